// Runs each line of the file `rows` through its function, and prints the first that gets a wrong answer.

#include <cstdint>
#include <cstdio>
#include <cstring>

struct alignas(32) Cell {
  uint64_t words[4];
};

extern "C" const struct {
  void (*run)(const Cell *operands, Cell *result);
  const char *name;
} functions[];

static void print(const char *label, const Cell &cell) {
  printf(" %s 0x", label);
  for (int word = 3; word >= 0; word--) printf("%016llx", static_cast<unsigned long long>(cell.words[word]));
}

int main() {
  struct {
    Cell function, operands[3], answer;
  } row;
  long count = 0;
  for (FILE *rows = fopen("rows", "rb"); rows && fread(&row, sizeof row, 1, rows); count++) {
    Cell result = {};
    const auto &function = functions[row.function.words[0]];
    function.run(row.operands, &result);
    if (memcmp(&result, &row.answer, sizeof result) != 0) {
      printf("%s:", function.name);
      for (const Cell &operand : row.operands) print("operand", operand);
      print("gives", result);
      print("and not", row.answer);
      return 0;
    }
  }
  if (count > 0) puts("right");
}
