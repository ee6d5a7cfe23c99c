#include <sys/mman.h>
#include <ucontext.h>

int enormous(int);
static int result;

static void run(void) { result = enormous(100); }

int main(void) {
  ucontext_t outer, inner;
  getcontext(&inner);
  inner.uc_link = &outer;
  inner.uc_stack.ss_size = 6ul << 30;
  inner.uc_stack.ss_sp =
      mmap(0, inner.uc_stack.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  makecontext(&inner, run, 0);
  swapcontext(&outer, &inner);
  return result != 131;
}
