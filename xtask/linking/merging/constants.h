#include <uchar.h>
#include "../check.h"

typedef int lanes __attribute__((vector_size(16)));

struct Constants { const char *whole, *end, *inner_zero; const char16_t *narrow; const char32_t *wide; };
#define CONSTANTS {"one string", &"another string"[8], "a\0b", u"two bytes", U"four bytes"}
extern const struct Constants theirs;
const char *past_the_end(void);
double scale(double);
lanes shift(lanes);
