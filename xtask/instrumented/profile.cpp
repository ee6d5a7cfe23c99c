// flags: -fprofile-instr-generate -fcoverage-mapping
// reports: steps 111
template <class T> T next(T value) { return value % 2 ? 3 * value + 1 : value / 2; }

inline int never() { return 0; }

static int steps(long value) {
    int count = 0;
    for (; value != 1; value = next(value)) count++;
    return count;
}

int main() { return steps(27) != 111; }
