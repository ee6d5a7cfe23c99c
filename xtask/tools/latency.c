// The CPU time from bitcode in memory, read from standard input, to the address of `scan`: with skelp and with LLVM's ORC
// JIT, both at -O2. Then the memory in use over many rounds of compiling and dropping it.

#include <assert.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <skelp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BATCHES = 10, BATCH = 30, ROUNDS = 100000 };

typedef long Scan(const char *, long *, long);

static uint8_t bitcode[1 << 16];
static size_t size;
static LLVMOrcLLJITRef jit;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

static void check(Scan *scan) {
    static long expected;
    long counts[8] = {0}, found = scan("12 (ab 34) cd 5", counts, 100);
    assert(found && (!expected || found == expected));
    expected = found;
}

static double with_skelp(const SkelpOptions *options) {
    double start = now();
    SkelpModule *module;
    assert(!skelp_jit_load(bitcode, size, options, NULL, &module));
    Scan *scan = (Scan *)skelp_jit_address(module, "scan");
    double time = now() - start;
    check(scan);
    skelp_jit_free(module);
    return time;
}

// The JIT itself is made once, and no IR pass is run.
static double with_orc(void) {
    double start = now();
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange((char *)bitcode, size, "", 0);
    LLVMModuleRef module;
    assert(!LLVMParseBitcodeInContext2(context, buffer, &module));
    LLVMOrcThreadSafeContextRef shared = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(context);
    LLVMOrcResourceTrackerRef tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(jit));
    assert(!LLVMOrcLLJITAddLLVMIRModuleWithRT(jit, tracker, LLVMOrcCreateNewThreadSafeModule(module, shared)));
    LLVMOrcExecutorAddress address;
    assert(!LLVMOrcLLJITLookup(jit, &address, "scan"));
    double time = now() - start;
    check((Scan *)address);
    assert(!LLVMOrcResourceTrackerRemove(tracker));
    LLVMOrcReleaseResourceTracker(tracker);
    LLVMOrcDisposeThreadSafeContext(shared);
    LLVMDisposeMemoryBuffer(buffer);
    return time;
}

static int compare(const void *one, const void *other) {
    return (*(double *)one > *(double *)other) - (*(double *)one < *(double *)other);
}

static double median(double *times) {
    qsort(times, BATCHES * BATCH, sizeof *times, compare);
    return times[BATCHES * BATCH / 2];
}

static void print_memory(int round) {
    long mapped, resident;
    FILE *file = fopen("/proc/self/statm", "r");
    assert(fscanf(file, "%ld %ld", &mapped, &resident) == 2);
    fclose(file);
    printf("after %6d rounds: %ld KiB mapped, %ld KiB resident\n", round, 4 * mapped, 4 * resident);
}

int main(void) {
    size = fread(bitcode, 1, sizeof bitcode, stdin);
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    assert(!LLVMOrcCreateLLJIT(&jit, NULL));

    SkelpOptions options = {.workspace = skelp_workspace_new()};
    static double ours[BATCHES * BATCH], afresh[BATCHES * BATCH], theirs[BATCHES * BATCH];
    for (int first = 0; first < BATCHES * BATCH; first += BATCH) {
        for (int i = first; i < first + BATCH; i++) ours[i] = with_skelp(&options);
        for (int i = first; i < first + BATCH; i++) afresh[i] = with_skelp(NULL);
        for (int i = first; i < first + BATCH; i++) theirs[i] = with_orc();
    }
    printf("median: skelp %.0f us, or %.0f us without a workspace; ORC %.0f us\n", median(ours), median(afresh),
           median(theirs));

    for (int round = 1; round <= ROUNDS; round++) {
        with_skelp(&options);
        if (round == 1000 || round % (ROUNDS / 2) == 0) print_memory(round);
    }
}
