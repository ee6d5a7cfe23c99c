// flags: -fsanitize=undefined
// reports: overflow shift incorrect caught
#include <climits>
#include <cstdio>

static long wide(long value) { return value; }

int main(int count, char **) {
    volatile int sum = INT_MAX + count, shifted = 1 << (count + 40);
    // The check reads the callee's type from the data before its entry.
    auto volatile narrow = reinterpret_cast<int (*)(int)>(wide);
    try { throw narrow(count); } catch (int) { std::puts("caught"); }
}
