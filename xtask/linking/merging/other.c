#include "constants.h"

const struct Constants theirs = CONSTANTS;
const char *past_the_end(void) { return &"one string"[11]; }
double scale(double value) { return value * 1.2345 + 6.789; }
lanes shift(lanes value) { return value + (lanes){1, 2, 3, 4}; }
