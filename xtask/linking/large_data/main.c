// Variables above the threshold of the medium code model are reached wherever they lie.
#include "../check.h"

#if defined __code_model_medium__ || defined __code_model_large__
#define SIZE (3L << 30)
#else
#define SIZE (1L << 20)
#endif

extern char zeros[1 << 20];
extern int numbers[];
int look_up(int);
static volatile char before[SIZE], after[SIZE];
static volatile int small = 5;

int main(void) {
    before[SIZE - 1] = 6, after[OPAQUE(SIZE - 1)] = 7, zeros[0] = 8;
    CHECK(before[OPAQUE(SIZE - 1)] == 6 && after[SIZE - 1] == 7 && !before[0] && !after[0] && small == 5);
    CHECK(numbers[0] == 1 && numbers[(1 << 15) - 1] == 2 && look_up(0) == 11 && look_up((1 << 16) - 1) == 4);
}
