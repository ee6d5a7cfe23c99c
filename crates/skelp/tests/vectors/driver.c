/* Calls every function of the module on its share of standard input, and writes what each one stored. */

#include <stdio.h>
#include <string.h>

enum { INPUT_BYTES = 4096, OUTPUT_BYTES = 1024, ROUNDS = 4, UNTOUCHED = 0xa5 };

extern void (*const functions[])(const unsigned char *, unsigned char *);

int main(void) {
  static _Alignas(64) unsigned char input[INPUT_BYTES], output[OUTPUT_BYTES];
  for (int call = 0; fread(input, sizeof input, 1, stdin) == 1; call++) {
    memset(output, UNTOUCHED, sizeof output);
    functions[call / ROUNDS](input, output);
    fwrite(output, sizeof output, 1, stdout);
    fflush(stdout);
  }
  return 0;
}
