/* Branches and counted loops over bodies of growing size, past the reach of each short form of a branch. */
#include <stdlib.h>

static volatile unsigned total;
static volatile int source;

#define TIMES_1 total += 3;
#define TIMES_4 TIMES_1 TIMES_1 TIMES_1 TIMES_1
#define TIMES_12 TIMES_4 TIMES_4 TIMES_4
#define TIMES_48 TIMES_12 TIMES_12 TIMES_12 TIMES_12
#define TIMES_96 TIMES_48 TIMES_48
#define TIMES_576 TIMES_96 TIMES_96 TIMES_96 TIMES_96 TIMES_96 TIMES_96
#define TIMES_2304 TIMES_576 TIMES_576 TIMES_576 TIMES_576
#define TIMES_6912 TIMES_2304 TIMES_2304 TIMES_2304

#define CHECK(count) \
    __attribute__((noinline)) static void over_##count(int trips) { \
        _Pragma("clang loop unroll(disable)") for (int trip = 0; trip < trips; trip++) { \
            if (__builtin_expect(source++ != 1, 1)) { \
                TIMES_##count \
            } \
        } \
    } \
    static void check_##count(void) { \
        total = source = 0; \
        over_##count(source + 4); \
        if (total != 3 * 3 * count) abort(); \
    }

CHECK(4)
CHECK(12)
CHECK(48)
CHECK(96)
CHECK(576)
CHECK(6912)

int main(void) { check_4(), check_12(), check_48(), check_96(), check_576(), check_6912(); }
