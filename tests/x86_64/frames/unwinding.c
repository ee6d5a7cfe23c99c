// Runs each function one instruction at a time, and unwinds out of it at every step.
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#include <unwind.h>

typedef long Subject(long);
Subject leaf, saves, early_exit, pointer, realigned, dynamic, realigned_dynamic, probed, probed_in_loop,
    probed_realigned, sibling, preserving, windows, forgetful, shifting, protected;

// Gives each preserved register its own DWARF number times 1000, and calls with the trap flag set.
long step_through(long argument, Subject *subject);
extern char resumption[];
void *stack_at_call;
__asm__(".text\n"
        "step_through:\n"
        "  push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15; push %rax\n"
        "  mov $3000, %ebx; mov $6000, %ebp\n"
        "  mov $12000, %r12d; mov $13000, %r13d; mov $14000, %r14d; mov $15000, %r15d\n"
        "  mov %rsp, stack_at_call(%rip)\n"
        "  pushf; orl $0x100, (%rsp); popf\n"
        "  call *%rsi\n"
        "resumption:\n"
        "  pop %rcx; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret\n");

static const char *name;
static long steps;

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *verdict) {
  if (_Unwind_GetIP(context) != (_Unwind_Ptr)resumption) return _URC_NO_REASON;
  static const int preserved[] = {3, 6, 12, 13, 14, 15};
  int right = _Unwind_GetCFA(context) == (_Unwind_Word)stack_at_call;
  for (int i = 0; i < 6; i++) right &= _Unwind_GetGR(context, preserved[i]) == preserved[i] * 1000u;
  *(int *)verdict = right;
  return _URC_END_OF_STACK;
}

static void on_step(int number, siginfo_t *information, void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (registers[REG_RIP] == (greg_t)resumption) registers[REG_EFL] &= ~0x100;
  int right = 0;
  _Unwind_Backtrace(visit, &right);
  steps++;
  if (!right) {
    printf("%s: cannot unwind at step %ld\n", name, steps);
    exit(1);
  }
}

static void check(const char *what, Subject *subject, long argument, long expected) {
  name = what, steps = 0;
  long result = step_through(argument, subject);
  if (result != expected || steps < 2) {
    printf("%s: %ld after %ld steps\n", name, result, steps);
    exit(1);
  }
}

#define CHECK(subject, argument, expected) check(#subject, subject, argument, expected)

int main(void) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, 0);
  CHECK(leaf, 1, 2);
  CHECK(saves, 1, 15);
  CHECK(early_exit, 0, 0);
  CHECK(early_exit, 1, 7);
  CHECK(early_exit, 9, 19);
  CHECK(pointer, 1, 3);
  CHECK(realigned, 1, 3);
  CHECK(dynamic, 40, 81);
  CHECK(realigned_dynamic, 40, 122);
  CHECK(probed, 1, 3);
  CHECK(probed_in_loop, 1, 3);
  CHECK(probed_realigned, 1, 3);
  CHECK(sibling, 1, 4);
  CHECK(preserving, 1, 7);
  CHECK(windows, 1, 4);
  CHECK(forgetful, 1, 4);
  CHECK(shifting, 1, 10);
  CHECK(protected, 1, 3);
}
