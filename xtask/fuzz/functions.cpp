// Runs each generated function on several inputs, and prints a hash of the memory that it leaves.

#include <cstdint>
#include <cstdio>
#include <cstring>

enum { BYTES = 4096, ROUNDS = 6 };

extern "C" {
extern void (*const functions[])(unsigned char *);
alignas(64) unsigned char global[BYTES];

uint64_t mix(uint64_t value) {
  value = (value ^ value >> 29) * 0x9e3779b97f4a7c15;
  global[value >> 58] ^= static_cast<unsigned char>(value);
  return value ^ value >> 32;
}

#if __cpp_exceptions
uint64_t mix_or_throw(uint64_t value) {
  if (mix(value) % 3 == 0) throw 1;
  return mix(value + 1);
}
#endif
}

// Mostly words at which something changes.
static void fill(unsigned char *memory, uint64_t state) {
  for (int at = 0; at < BYTES; at += 4) {
    state = state * 6364136223846793005 + 1442695040888963407;
    const uint32_t any = state >> 24, words[] = {0, ~0u, any & 3, 1u << 31, ~0u >> 1, any & 0xff, any, any};
    memcpy(memory + at, &words[state >> 61], 4);
  }
}

int main() {
  alignas(64) static unsigned char memory[BYTES];
  for (auto function = functions; *function; function++) {
    uint64_t hash = 0;
    for (int round = 0; round < ROUNDS; round++) {
      fill(memory, round);
      fill(global, ROUNDS + round);
      (*function)(memory);
      for (int at = 0; at < BYTES; at++) hash = (hash * 31 + memory[at]) * 37 + global[at];
    }
    printf("%llx\n", static_cast<unsigned long long>(hash));
    fflush(stdout);
  }
}
