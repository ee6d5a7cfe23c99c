// Thread-local variables, and a function that goes through the assembler.
// levels: 0 2

_Thread_local long padding = 1, own = 33;

__attribute__((noinline)) long twice(long value) {
    long result;
    own += padding++;
    __asm__ volatile("lea (%1,%1), %0" : "=r"(result) : "r"(value) : "memory"); // @assembly
    return result; // @result
}

int main(int count, char **words) { return twice(count + 20) != 42; }

// (gdb) break @assembly
// (gdb) run
// twice (value=21)
// (gdb) print own
// = 34
// (gdb) next
// @result
// (gdb) print result
// = 42
