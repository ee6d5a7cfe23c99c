// Named sections gather their members, and the linker keeps and drops what it is told to.
#include "../check.h"

#define ENTRY(name, value) __attribute__((used, retain, section("table"))) static const int name = value
ENTRY(one, 1);
ENTRY(two, 20);
ENTRY(three, 300);
extern const int __start_table[], __stop_table[], fixed;
extern int live, changing;
extern char __start_code[], __stop_code[], zeros[64], zeros_in_data[64];

__attribute__((section("code"), noinline)) int placed(int kind) {
    switch (kind) {
    case 0: return rand();
    case 1: return puts("");
    case 2: return getchar();
    case 3: return putchar(0);
    case 4: return 44;
    }
    return 0;
}

__attribute__((cold, noinline)) int rare(int value) { return value + 1; }
__attribute__((hot, noinline)) int often(int value) { return rare(value) + 1; }

int main(void) {
    int sum = 0;
    for (const int *entry = __start_table; entry != __stop_table; entry++) sum += *entry;
    CHECK(sum == 321);
    char *address = OPAQUE((char *)placed);
    CHECK(__start_code <= address && address < __stop_code && placed(OPAQUE(4)) == 44);
    CHECK(live == 4 && fixed == 6 && ++changing == 8 && !zeros[63]++ && !zeros_in_data[63]++ && often(OPAQUE(1)) == 3);
}
