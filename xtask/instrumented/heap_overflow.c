// flags: -fsanitize=address,undefined
// reports: heap-buffer-overflow peek main
#include <stdlib.h>

__attribute__((noinline)) int peek(int *cells, int index) { return cells[index] + 1; }

int main(int count, char **words) { return 2 * peek(calloc(4, sizeof(int)), count + 3); }
