// Each linkage, visibility, comdat and alias leads every user to the one right definition.
// flags: -fcommon
#include <stdint.h>
#include "../check.h"

extern int exported, shared, member, pair[2], *const addresses[4];
extern char aligned;
int replaced = 100, tentative[4];
extern int absent __attribute__((weak)), absent_function(void) __attribute__((weak));
int sum(void), copies(void), direct_alias(void), weak_alias(void), alias_of_alias(void), in_group(void);
void *address_of_sum(void), *address_of_shared(void), *address_of_absent(void);

int replaced_function(void) { return 1000; }
int elsewhere(void) { return 25; }

int main(void) {
    CHECK(sum() == 20 + 20 + 22 + 1000 + 23 + 24 + 25 + 3 + 4 + 100 + 5 + 9 + 12 + 2 + 11);
    CHECK(copies() == 140 && in_group() == 24 && member == 8 && pair[1] == 11 && tentative[3] == 0);
    CHECK(direct_alias() == 20 && weak_alias() == 21 && alias_of_alias() == 21);
    CHECK(address_of_sum() == (void *)sum && address_of_shared() == &shared);
    CHECK(!&absent && !absent_function && !address_of_absent() && !addresses[0]);
    CHECK(addresses[1] == &exported && *addresses[2] == 6 && addresses[3][1] == 3);
    CHECK(aligned == 13 && OPAQUE((uintptr_t)&aligned) % 4096 == 0);
}
