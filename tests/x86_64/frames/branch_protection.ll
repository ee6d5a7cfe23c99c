; Under -fcf-protection, a marker comes before the prologue and after a call that returns twice.
; PIN

declare i32 @_setjmp(ptr) returns_twice

define i32 @f(ptr %buffer) {
  %r = call i32 @_setjmp(ptr %buffer)
  ret i32 %r
}

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"cf-protection-branch", i32 1}
