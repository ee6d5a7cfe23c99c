// A call or a pointer reaches the function that an ifunc's resolver chose, never the resolver.
#include "../check.h"

int exported(int), both(int), tail(int);

static int negate(int value) { return -value; }
static void *choose(void) { return negate; }
int own(int) __attribute__((ifunc("choose")));

int main(void) {
    CHECK(exported(4) == 8 && both(5) == 33 && tail(2) == 6 && own(7) == -7);
    CHECK(OPAQUE(&own)(1) == -1);
}
