// This module-level assembly names nothing of the module's, so it is assembled apart.
asm(".pushsection .rodata\n.globl forty\n.type forty,@object\n.size forty,4\nforty: .long 40\n.popsection");

extern "C" void raise_int(int value) { throw value; }

static __thread int calls;
static const char *const names[] = {"zero", "one"};
static __attribute__((noinline)) int plain(int value) { return names[value & 1][0] + ++calls; }

// Each object has a copy, with its tables and its entry in a section of its own making.
template <int N> __attribute__((noinline)) int with_tables(int kind) {
    asm volatile("1: addl %1, %0\n.pushsection marks,\"a?\"\n.long 1b - .\n.popsection" : "+r"(kind) : "i"(N));
    try {
        switch (kind) {
        case 1: raise_int(11);
        case 2: return plain(kind);
        case 3: return kind * 2.5 + calls;
        case 4: return names[calls & 1][1];
        case 5: raise_int(55);
        }
    } catch (int value) { return value; }
    return -1;
}

extern "C" int in_library(int kind) { return with_tables<1>(kind); }
