// The linker merges equal strings and constants, and every address within them stays right.
#include "constants.h"

static volatile struct Constants ours = CONSTANTS;

int main(void) {
    CHECK(ours.whole == theirs.whole && ours.narrow == theirs.narrow && ours.wide == theirs.wide);
    CHECK(!strcmp(theirs.end, "string") && !memcmp(theirs.inner_zero, "a\0b", 4) && ours.wide[5] == 'b');
    CHECK(past_the_end() - 11 == ours.whole);
    CHECK(scale(0) == OPAQUE(1.0) * 6.789 && scale(1) > OPAQUE(1.0) * 1.2345);
    lanes sum = shift(OPAQUE(((lanes){0})) + (lanes){1, 2, 3, 4});
    CHECK(sum[0] == 2 && sum[3] == 8);
}
