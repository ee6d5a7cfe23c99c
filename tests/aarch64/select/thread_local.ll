; The three ways to a thread-local variable, whose instructions the linker may rewrite.
; PIN

@dynamic = external thread_local global i32
@initial = external thread_local(initialexec) global i32
@own = thread_local(localexec) global i32 0

define i32 @sum() nounwind {
  %a = load i32, ptr @dynamic
  %b = load i32, ptr @initial
  %c = load i32, ptr @own
  %ab = add i32 %a, %b
  %r = add i32 %ab, %c
  ret i32 %r
}
