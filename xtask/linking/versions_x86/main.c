// Assembly may rename the module's symbols and change their binding.
#include "../check.h"

asm(".symver realpath, realpath@GLIBC_2.2.5");
asm(".weak never_defined");
asm(".globl second_name\n.set second_name, original");

extern int never_defined;
int second_name(void);
int original(void) { return 3; }

int main(void) {
    // The old version does not allocate its result.
    CHECK(!realpath(OPAQUE(&"/"[0]), 0));
    CHECK(!OPAQUE(&never_defined) && second_name() == 3);
}
