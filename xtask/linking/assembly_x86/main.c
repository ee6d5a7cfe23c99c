// Functions with inline assembly, and module-level assembly, share symbols and sections with the rest of the module.
#include "../check.h"

extern const int forty;
int in_library(int), from_assembly(void);

__attribute__((used)) static int helper(void) { return 8; }
asm(".text\n.globl from_assembly\n.type from_assembly,@function\nfrom_assembly: jmp helper");

__attribute__((noinline)) static int is_zero(int value) {
    asm goto("testl %0, %0\njz %l1" : : "r"(value) : "cc" : zero);
    return 0;
zero:
    return 1;
}

__attribute__((naked)) static int bare(void) { asm("movl $9, %eax\nret"); }

int main(void) {
    CHECK(forty == 40 && from_assembly() == 8 && bare() == 9 && is_zero(OPAQUE(0)) && !is_zero(OPAQUE(2)));
    CHECK(in_library(0) == 11 && in_library(1) == 'z' + 1 && in_library(2) == 8 && in_library(3) == 'n');
    CHECK(in_library(4) == 55 && in_library(9) == -1);
}
