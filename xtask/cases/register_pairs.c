/* Words and 64-bit values that trade places across calls and round loops, under pressure. Where 64 bits are held in a
   pair of registers, these moves overlap only in part. */
#include <stdint.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

APART uint64_t digest(uint64_t a, uint32_t b, uint32_t c, uint64_t d) { return ((a * 3 + b) * 5 + c) * 7 + d; }
APART uint64_t turned(uint32_t b, uint32_t c, uint64_t d, uint64_t a) { return digest(a, b, c, d); }
APART uint64_t crossed(uint64_t d, uint64_t a, uint32_t c, uint32_t b) { return turned(b, c, d, a); }
APART uint64_t skipping(uint32_t c, uint64_t a, uint32_t b, uint64_t d) { return crossed(d, a, c, b); }

#define EACH(DO) DO(0, 1) DO(1, 2) DO(2, 3) DO(3, 4) DO(4, 5) DO(5, 6) DO(6, 7) DO(7, 8) DO(8, 9) DO(9, 0)
#define START(n, next) QUALIFIER uint64_t wide##n = seed * (n + 1); QUALIFIER uint32_t word##n = seed >> n;
#define KEEP(n, next) QUALIFIER uint64_t old_wide##n = wide##n; QUALIFIER uint32_t old_word##n = word##n;
#define TURN(n, next) wide##n = old_wide##next + (n % 3 ? 0 : old_word##n); word##n = old_word##next ^ (n % 4 ? 0 : old_wide##n >> 32);
#define SUM(n, next) sum = sum * 31 + wide##n + word##n;
#define BODY                                                      \
  uint64_t sum = 0;                                               \
  EACH(START)                                                     \
  for (int round = 0; round < rounds; round++) {                  \
    EACH(KEEP) EACH(TURN)                                         \
    if (word3 & 4) wide0 = skipping(word1, wide2, word5, wide7);  \
  }                                                               \
  EACH(SUM)                                                       \
  return sum;

#define QUALIFIER
APART uint64_t in_registers(uint64_t seed, int rounds) { BODY }
#undef QUALIFIER
#define QUALIFIER volatile
APART uint64_t in_memory(uint64_t seed, int rounds) { BODY }

int main(void) {
  volatile uint64_t seed = 0x9e3779b97f4a7c15;
  if (skipping(3, seed, 2, ~seed) != ((seed * 3 + 2) * 5 + 3) * 7 + ~seed) abort();
  for (int rounds = 0; rounds < 24; rounds++)
    if (in_registers(seed, rounds) != in_memory(seed, rounds)) abort();
  return 0;
}
