// Prints the values that a record leads to, and adds 1 to each derived pointer.

#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

enum { REGISTER = 1, DIRECT, INDIRECT, CONSTANT, POOLED };

typedef struct {
  uint16_t kind, size, number, reserved;
  int32_t offset;
} Location;

typedef struct {
  uint64_t id;
  uint32_t offset;
  uint16_t flags, count;
  Location locations[];
} Record;

extern const uint32_t *const stack_maps;
static const uint64_t *constants;
static const Record *records[5];
static char *places[5];
static uint64_t frame_sizes[5], registers[96];

static void read_maps(void) {
  const uint64_t *function = (const uint64_t *)(stack_maps + 4);
  constants = function + 3 * stack_maps[1];
  const Record *record = (const Record *)(constants + stack_maps[2]);
  for (; function < constants; function += 3) {
    for (uint64_t count = function[2]; count > 0; count--) {
      records[record->id] = record;
      places[record->id] = (char *)function[0] + record->offset;
      frame_sizes[record->id] = function[1];
      record = (const Record *)(((uintptr_t)(record->locations + record->count) + 7) / 8 * 8 + 8);
    }
  }
}

static void show(const char *before, Location location) {
  uint64_t words[2] = {0}, *address = (uint64_t *)(registers[location.number] + location.offset);
  if (location.kind == REGISTER) memcpy(words, &registers[location.number], location.size < 8 ? location.size : 8);
  if (location.kind == DIRECT || location.kind == INDIRECT) memcpy(words, address, location.size);
  if (location.kind == CONSTANT) words[0] = location.offset;
  if (location.kind == POOLED) words[0] = constants[location.offset];
  printf("%s%s%lx", before, location.kind == DIRECT ? "*" : "", words[0]);
  if (words[1]) printf(",%lx", words[1]);
}

// Sorts pairs by the value of their base, since the format gives them no order: 2000 first, and 1000 last.
static int compare_pairs(const void *left, const void *right) {
  const Location *bases[] = {left, right};
  int32_t keys[2];
  for (int side = 0; side < 2; side++)
    keys[side] = (*(int32_t *)(registers[bases[side]->number] + bases[side]->offset) + 0x2000) % 0x4000;
  return keys[0] - keys[1];
}

static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *wanted) {
  static uintptr_t caller;
  int id = *(int *)wanted;
  if (caller) {
    // The size leaves out a return address that the call pushed.
    uintptr_t excess = _Unwind_GetCFA(frame) - caller;
    caller = 0;
    if (excess > 8) abort();
    return _URC_END_OF_STACK;
  }
  if ((char *)_Unwind_GetIP(frame) != places[id]) return _URC_NO_REASON;
  registers[__builtin_dwarf_sp_column()] = _Unwind_GetCFA(frame);
  caller = _Unwind_GetCFA(frame) + frame_sizes[id];
  const Location *all = records[id]->locations, *next = all, *end = all + records[id]->count;
  printf("%d:", id);
  for (; next < all + 3 + all[2].offset; next++) show(next == all + 3 ? " | " : " ", *next);
  Location pairs[8][2];
  int count = 0;
  for (; next < end && next->kind != DIRECT; next += 2) memcpy(pairs[count++], next, sizeof pairs[0]);
  qsort(pairs, count, sizeof pairs[0], compare_pairs);
  printf("\npairs:");
  for (int pair = 0; pair < count; pair++) {
    show(" ", pairs[pair][0]);
    show("/", pairs[pair][1]);
    uint64_t *derived = (uint64_t *)(registers[pairs[pair][1].number] + pairs[pair][1].offset);
    for (int lane = 0; lane < pairs[pair][1].size / 8; lane++) derived[lane]++;
  }
  printf(" and");
  for (; next < end; next++) show(" ", *next);
  putchar('\n');
  return _URC_NO_REASON;
}

int inspect(signed char is_patched, int result) {
  int id = 1 + is_patched;
  _Unwind_Backtrace(visit, &id);
  return result;
}

static void at_trap(int signal, siginfo_t *information, void *context) {
  (void)signal, (void)information;
  const mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
#ifdef __x86_64__
  static const int order[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP,
                              REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
  for (int number = 0; number < 16; number++) {
    registers[number] = machine->gregs[order[number]];
    memcpy(&registers[17 + number], &machine->fpregs->_xmm[number], 8);
  }
#else
  for (int number = 0; number < 32; number++) {
    registers[number] = number < 31 ? machine->regs[number] : machine->sp;
    registers[64 + number] = ((const struct fpsimd_context *)machine->__reserved)->vregs[number];
  }
#endif
  printf("3:");
  for (int position = 0; position < records[3]->count; position++) show(" ", records[3]->locations[position]);
  putchar('\n');
  exit(0);
}

static void patch(char *place, const void *code, size_t size) {
  char *page = (char *)((uintptr_t)place & -(uintptr_t)getpagesize());
  if (mprotect(page, place + size - page, PROT_READ | PROT_WRITE | PROT_EXEC)) abort();
  memcpy(place, code, size);
  __builtin___clear_cache(place, place + size);
}

void statepoints(char, int, double, float, _Bool, long, long, const long *);
int stack_map(char, int, double, _Bool);

int main(void) {
  read_maps();
  if (places[4] - places[3] < 16) abort();
  int32_t distance = (char *)inspect - places[2];
#ifdef __x86_64__
  char call[12] = "\x90\x90\x90\x90\x90\x90\x90\xe8";
  memcpy(call + 8, &distance, 4);
  char trap[16] = "\x0f\x0b";
#else
  uint32_t call[3] = {0xd503201f, 0xd503201f, 0x94000000 | ((distance + 4) / 4 & 0x3ffffff)};
  char trap[16] = "";
#endif
  patch(places[2] - sizeof call, call, sizeof call);
  statepoints(-2, 0x1234, 2.5, 1.5, 1, 0x1000, 0x2000, (long[]){2, 1, 0x3000, 0x4000});
  if (stack_map(-2, 0x1234, 2.5, 1) != 0x123b) abort();
  patch(places[3], trap, sizeof trap);
  sigaction(SIGILL, &(struct sigaction){.sa_sigaction = at_trap, .sa_flags = SA_SIGINFO}, NULL);
  stack_map(-2, 0x1234, 2.5, 1);
  return 1;
}
