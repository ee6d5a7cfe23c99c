#include <assert.h>
#include <stdint.h>
#include <string.h>

typedef signed char bytes __attribute__((vector_size(16)));
typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));

bytes pshufb(bytes, bytes);
ints shift(ints, int);
floats floor_low(floats, floats);
int equal_and_less(floats, floats);
int find(bytes, int, bytes);
ints gather(const int *, ints);
uint8_t add_three_words(uint64_t *, const uint64_t *);
uint64_t deposit_checksum(uint32_t, uint8_t, uint64_t);
uint64_t enabled_state(void);
int rounded_with(int, floats);
uint64_t flags(void);
floats through_half(floats, float);

#define GIVES(call, ...)                                 \
  do {                                                   \
    __typeof__(call) found = call, wanted = {__VA_ARGS__}; \
    assert(memcmp(&found, &wanted, sizeof found) == 0);  \
  } while (0)

int main(void) {
  GIVES(pshufb((bytes){0, 11, 12, 13}, (bytes){3, -1, 17}), 13, 0, 11);
  GIVES(shift((ints){-64, 64, 7, 0}, 2), -8, 8, 0, 0);
  GIVES(shift((ints){-64, 64, 7, 0}, 256), -1, 0, 0, 0);
  GIVES(floor_low((floats){9, 1.5, 2.5, 3.5}, (floats){-1.5, 7, 7, 7}), -2, 1.5, 2.5, 3.5);
  GIVES(equal_and_less((floats){1}, (floats){1}), 1);
  GIVES(equal_and_less((floats){1}, (floats){2}), 2);
  GIVES(equal_and_less((floats){__builtin_nanf("")}, (floats){2}), 0);
  GIVES(find((bytes){'x', 'c', 'a'}, 2, (bytes){'a', 'b', 'c'}), 2);
  GIVES(gather((const int[]){10, 20, 30, 40} + 3, (ints){-1, 5, -3, 0}), 30, 5, 10, 0);

  uint64_t words[] = {UINT64_MAX, 5, UINT64_MAX};
  assert(add_three_words(words, (const uint64_t[]){2, UINT64_MAX - 5}) == 1);
  assert(words[0] == 1 && words[1] == 0 && words[2] == 0);
  assert(add_three_words(words, (const uint64_t[]){2, 4}) == 0);
  assert(words[0] == 3 && words[1] == 4 && words[2] == 0);

  /* The second entry of the table of CRC-32C. */
  GIVES(deposit_checksum(0, 1, 0xffffffff00000000), 0xf26b830300000000);
  GIVES(enabled_state() & 7, 7);
  GIVES(rounded_with(0x5f80, (floats){1.25}), 2);
  GIVES(rounded_with(0x3f80, (floats){1.75}), 1);
  GIVES(flags() & 0x202, 0x202);
  GIVES(through_half((floats){1, 2049, 1e6, 0}, 3), 2, 4096, __builtin_inff(), 18);
  return 0;
}
