// Inlined frames, and variables that move between registers and the stack or are never computed.
// levels: 2 plain

volatile long sink;
struct pair { int low; long high; };

__attribute__((noinline)) void observe(long value) { sink = value; }

static inline __attribute__((always_inline)) long inner(long amount) {
    observe(amount + 1); // @inner
    return amount * sink;
}

static inline __attribute__((always_inline)) long outer(long base, int step) {
    long sum = base + step;
    return inner(sum) + base; // @outer
}

__attribute__((noinline)) long crowded(long seed, const long *items) {
    long a = seed * 3, b = sink + 5, c = sink + 7, d = sink + 11, e = sink + 13, f = sink + 17, g = sink + 19;
    long h = sink + 23, i = sink + 29, j = sink + 31, k = sink + 37, l = sink + 41;
    const long *third = items + 2;
    struct pair pair = {(int)sink + 1, sink + 2};
    int fixed = -4;
    observe(0); // @crowded
    sink = a, sink = b, sink = c, sink = d, sink = e, sink = f, sink = g, sink = h, sink = i, sink = j, sink = k;
    sink = l, sink = *third, sink = pair.low, sink = pair.high;
    return fixed;
}

__attribute__((noinline)) long loop(int count) {
    long total = 1;
    for (int round = 0; round < count; round++) {
        observe(total); // @loop
        total = total * 2 + round;
    }
    return total;
}

__attribute__((noinline)) long forgetful(long kept, int constant, long *local) {
    observe(kept + constant + *local);
    return sink;
}

long unread[3];

static inline __attribute__((always_inline)) void lossy(long first, long kept, long last) {
    long local = unread[2];
    observe(kept);
}

int main(int count, char **words) {
    long items[] = {10, 19 + count, 30};
    long result = outer(count * 100, 5); // @main
    sink = 1000;
    result += crowded(count + 1, items);
    result += loop(count + 4);
    result += forgetful(count, -7, items);
    for (int turn = 0; turn != 100; turn++)
        observe(0);
    lossy(unread[0], 77, unread[1]);
    return result + count == 0;
}

// (gdb) break observe
// (gdb) run
// =106) at
// (gdb) backtrace
// #1
// inner (amount=105) at
// optimized.c:@inner
// #2  outer (base=100, step=5) at
// optimized.c:@outer
// #3  main (count=1
// optimized.c:@main
// (gdb) continue
// (gdb) up
// @crowded
// (gdb) output {a, b, c, d, e, f, g, h, i, j, k, l}
// {6, 1005, 1007, 1011, 1013, 1017, 1019, 1023, 1029, 1031, 1037, 1041}
// (gdb) print pair
// {low = 1001, high = 1002}
// (gdb) print *third + fixed
// = 26
// (gdb) continue 4
// =12) at
// (gdb) up
// @loop
// (gdb) print round
// = 3
// (gdb) print total
// = 12
// (gdb) continue 2
// =4) at
// (gdb) up
// forgetful (kept=
// constant=
// (gdb) print kept + constant + *local
// = 4
// (gdb) continue 3
// (gdb) up
// (gdb) print turn
// = 2
// (gdb) continue 98
// (gdb) up
// lossy (first=<optimized out>, kept=77, last=<optimized out>)
// (gdb) info locals
// local = <optimized out>
