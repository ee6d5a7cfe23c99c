/* An atomic update of a narrow integer changes only its own bytes, wherever in a word they are. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(TYPE)                                                                                    \
  for (volatile unsigned at = 0; at < 16 / sizeof(TYPE); at++) {                                       \
    _Alignas(8) TYPE cells[16 / sizeof(TYPE)], wanted[16 / sizeof(TYPE)];                              \
    memset(cells, 0xa5, 16), memset(wanted, 0xa5, 16);                                                 \
    TYPE *cell = &cells[at], old = *cell, wrong = 3;                                                   \
    if (__atomic_fetch_add(cell, (TYPE)-7, __ATOMIC_SEQ_CST) != old) abort();                          \
    old -= 7;                                                                                          \
    if (__atomic_fetch_nand(cell, 0x3c, __ATOMIC_RELAXED) != old) abort();                             \
    old = ~(old & 0x3c);                                                                               \
    if (__atomic_compare_exchange_n(cell, &wrong, 1, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) abort();  \
    if (wrong != old || !__sync_bool_compare_and_swap(cell, old, (TYPE)-100)) abort();                 \
    if (__atomic_fetch_max(cell, 5, __ATOMIC_SEQ_CST) != -100) abort();                                \
    if (__atomic_exchange_n(cell, (TYPE)-2, __ATOMIC_SEQ_CST) != 5) abort();                           \
    wanted[at] = -2;                                                                                   \
    if (memcmp(cells, wanted, 16)) abort();                                                            \
  }

int main(void) {
  CHECK(int8_t) CHECK(int16_t) CHECK(int32_t) CHECK(int64_t)
  return 0;
}
