/* Loops whose trips a back end may count beforehand: each way to test the counter, from one trip upwards, with
   counters that pass through zero and through the sign bit. */
#include <stdlib.h>

static volatile unsigned trips;

#define LOOP __attribute__((noinline)) static void
#define ROLLED _Pragma("clang loop unroll(disable)")

LOOP up_to(unsigned from, unsigned to) {
    if (from != to) ROLLED do trips++;
        while (++from != to);
}

LOOP down_to(unsigned from, unsigned to) {
    ROLLED for (; from != to; from--) trips++;
}

LOOP up_by_eights(unsigned from, unsigned to) {
    from &= -8u, to &= -8u;
    ROLLED do trips++;
    while ((from += 8) != to);
}

LOOP down_by_fours_inclusive(unsigned from, unsigned to) {
    from &= -4u, to &= -4u;
    ROLLED for (;; from -= 4) {
        trips++;
        if (from == to) break;
    }
}

LOOP nested(int outer, int inner) {
    ROLLED for (int i = 0; i < outer; i++) ROLLED for (int j = 0; j < inner; j++) trips++;
}

LOOP in_turn(int first, int second) {
    ROLLED for (int i = 0; i < first; i++) trips++;
    ROLLED for (int i = 0; i < second; i++) trips += 2;
}

LOOP many(void) {
    ROLLED for (int i = 0; i < 1023; i++) trips++;
    ROLLED for (int i = 0; i < 1024; i++) trips++;
}

static void expect(unsigned count) {
    if (trips != count) abort();
    trips = 0;
}

int main(void) {
    static const volatile unsigned starts[] = {0, 64, -16u, 0x7ffffff0, 0x80000008};
    for (int which = 0; which < 5; which++)
        for (volatile unsigned count = 0; count < 7; count++) {
            unsigned start = starts[which];
            up_to(start, start + count), expect(count);
            down_to(start, start - count), expect(count);
            up_by_eights(start, start + 8 * (count + 1)), expect(count + 1);
            down_by_fours_inclusive(start, start - 4 * count), expect(count + 1);
            nested(which, count), expect(which * count);
            in_turn(which, count), expect(which + 2 * count);
        }
    many(), expect(2047);
}
