// Calls each of `functions` on varied inputs, and prints a hash of what it leaves behind.
#include <arm_neon.h>
#include <stdio.h>
#include <string.h>

// The arguments, and then the result.
enum { RESULT = 4, ROUNDS = 32 };
static _Alignas(16) unsigned char memory[RESULT + 1][64];
static unsigned char inputs[2][ROUNDS][sizeof memory];
#define AT(type, place) (*(type *)memory[place])

struct function {
  const char *name;
  void (*call)(void);
};

// Any byte, the top of a middling float, a likely shift, or an extreme.
static unsigned char shaped(unsigned char byte, int round) {
  unsigned char kinds[] = {byte, (byte & 0x83) | 0x40, byte % 19 - 9, "\x00\x7f\x80\xff"[byte & 3]};
  return kinds[round % 4];
}

static int run(const struct function *functions) {
  uint64_t state = 1;
  for (int round = 0; round < ROUNDS; round++) {
    for (size_t at = 0; at < sizeof memory; at++) {
      state = state * 6364136223846793005u + 1;
      unsigned char byte = inputs[0][round][at] = shaped(state >> 56, round);
      // Which NaN comes out is the compiler's choice, so floats are finite.
      inputs[1][round][at] = at % 2 && (byte & 0x7c) == 0x7c ? byte ^ 0x10 : byte;
    }
  }
  for (; functions->name; functions++) {
    uint64_t hash = 0, word;
    int has_floats = strstr(functions->name, "_f") != NULL;
    for (int round = 0; round < ROUNDS; round++) {
      memcpy(memory, inputs[has_floats][round], sizeof memory);
      functions->call();
      for (size_t at = 0; at < sizeof memory; at += sizeof word) {
        memcpy(&word, (unsigned char *)memory + at, sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * 6364136223846793005u;
      }
    }
    printf("%s %016lx\n", functions->name, hash);
  }
  return 0;
}
