; After a second return from setjmp, a local holds what was last stored.
; RUN
; COUNTS: promotion 0

@buffer = global [64 x i64] zeroinitializer, align 16

declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32) noreturn

define i32 @main() {
  %status = alloca i32
  store i32 1, ptr %status
  %again = call i32 @_setjmp(ptr @buffer)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %jump, label %done
jump:
  store i32 0, ptr %status
  call void @_longjmp(ptr @buffer, i32 1)
  unreachable
done:
  %r = load i32, ptr %status
  ret i32 %r
}
