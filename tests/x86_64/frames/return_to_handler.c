#include <unwind.h>

long install(void *handler);
// Calls `install` with 32 more bytes on the stack. The handler returns rax + rdx + rbx + r15, from its own level.
long call_install(void);
extern char resumption[];
__asm__(".text\n"
        "call_install:\n"
        "  push %rbx; push %r15; push %rax; sub $32, %rsp\n"
        "  lea handler(%rip), %rdi; call install\n"
        "resumption:\n"
        "  ud2\n"
        "handler:\n"
        "  add %rdx, %rax; add %rbx, %rax; add %r15, %rax\n"
        "  pop %rcx; pop %r15; pop %rbx; ret\n");

static _Unwind_Reason_Code overwrite(struct _Unwind_Context *frame, void *unused) {
    if (_Unwind_GetIP(frame) == (_Unwind_Ptr)resumption) {
        _Unwind_SetGR(frame, 0, 1);
        _Unwind_SetGR(frame, 1, 20);
        _Unwind_SetGR(frame, 3, 300);
        _Unwind_SetGR(frame, 15, 4000);
    }
    return _URC_NO_REASON;
}

long overwrite_saved_registers(void) {
    _Unwind_Backtrace(overwrite, 0);
    return 32;
}

int main(void) { return call_install() != 4321 || install(0) != 77; }
