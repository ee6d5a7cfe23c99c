// Data before a function's entry, and tables of distances to functions and labels, lead where they should.
#include "../check.h"

char *entry(void);
int call_relative(int offset);
int eight(void) { return 8; }

__attribute__((noinline)) static int dispatch(int index) {
    static const int distances[] = {&&first - &&first, &&second - &&first, &&third - &&first};
    static void *const labels[] = {&&second, &&third};
    goto *(index < 3 ? &&first + distances[index] : labels[index - 3]);
first: return 10;
second: return eight();
third: return call_relative(0);
}

int main(void) {
    char *function = entry();
    CHECK(((int (*)(void))function)() == 1 && ((long *)function)[-1] == 88 && ((int *)function)[-3] == 77);
    CHECK(*(int *)(function + ((int *)function)[-4]) == 5);
    CHECK(call_relative(0) == 7 && call_relative(4) == 8);
    for (int index = 0; index < 5; index++) CHECK(dispatch(OPAQUE(index)) == "\12\10\7\10\7"[index]);
}
