#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAGE = 4096, ROOM = 64 * PAGE };

void unrolled(long), looped(long), realigned(long), dynamic(long);
static sigjmp_buf on_guard;
static char signal_stack[ROOM];

static void on_fault(int number) { siglongjmp(on_guard, 1); }

// Whether `subject` faults when its stack has `left` bytes above a guard page, with usable memory below that.
static int meets_guard(void (*subject)(long), char *guard, int left) {
  ucontext_t outer, inner;
  if (sigsetjmp(on_guard, 1)) return 1;
  getcontext(&inner);
  inner.uc_link = &outer;
  inner.uc_stack = (stack_t){.ss_sp = guard + PAGE, .ss_size = left};
  makecontext(&inner, (void (*)(void))subject, 1, 30000l);
  swapcontext(&outer, &inner);
  return 0;
}

int main(void) {
  char *guard = (char *)mmap(0, 2 * ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + ROOM;
  mprotect(guard, PAGE, PROT_NONE);
  sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = ROOM}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_ONSTACK}, 0);
  void (*subjects[])(long) = {unrolled, looped, realigned, dynamic};
  for (int subject = 0; subject < 4; subject++)
    for (int left = 128; left < 3 * PAGE; left += 112)
      if (!meets_guard(subjects[subject], guard, left)) return printf("%d passed it from %d\n", subject, left);
}
