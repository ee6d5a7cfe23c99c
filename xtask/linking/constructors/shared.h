#include "../check.h"

int note(char letter);

// Each object has a constructor for this, and only one of them may run.
inline int once = note('i');
