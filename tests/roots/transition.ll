; A transition has its flag and no code. The roots are in callee-saved registers, as far as the option allows, and
; inline assembly leaves the offsets to the assembler.
; FLAGS: -max-registers-for-gc-values=1 -fixup-allow-gcptr-in-csr
; PRINTS: 3
; COUNTS: roots 2
; COUNTS: register-roots 1

declare ptr addrspace(1) @allocate(i64)
declare ptr addrspace(1) @print(ptr addrspace(1))
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.result.p1(token)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)

@__LLVM_StackMaps = external global i8
@stack_maps = constant ptr @__LLVM_StackMaps
@state = thread_local global i32 0

define ptr addrspace(1) @start() gc "coreclr" {
  %first = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 1, i32 0, i32 0)
  %object = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %first)
  %field = getelementptr i8, ptr addrspace(1) %object, i64 8
  call void asm sideeffect "nop", ""()
  %second = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 1, i64 1, i32 0, i32 0)
      ["gc-transition"(ptr @state), "gc-live"(ptr addrspace(1) %object, ptr addrspace(1) %field)]
  %object.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 0, i32 0)
  %field.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 0, i32 1)
  store i64 3, ptr addrspace(1) %field.1
  call ptr addrspace(1) @print(ptr addrspace(1) %object.1)
  ret ptr addrspace(1) null
}
