; An aligned argument is aligned in a call that comes before the function's first dynamic allocation.
; RUN

define i64 @misalignment(ptr byval([8 x i64]) align 64 %copy) noinline {
  %address = ptrtoint ptr %copy to i64
  %hidden = call i64 asm "", "=r,0"(i64 %address)
  %low = and i64 %hidden, 63
  ret i64 %low
}

@block = global [8 x i64] zeroinitializer, align 64

define i64 @caller(i64 %size) noinline {
  %low = call i64 @misalignment(ptr byval([8 x i64]) align 64 @block)
  %space = alloca i8, i64 %size
  store volatile i8 0, ptr %space
  ret i64 %low
}

; The calls are 16 bytes apart on the stack.
define i32 @main(i32 %one) {
  %first = call i64 @caller(i64 1)
  %space = alloca i8, i32 %one
  store volatile i8 0, ptr %space
  %second = call i64 @caller(i64 1)
  %either = or i64 %first, %second
  %status = trunc i64 %either to i32
  ret i32 %status
}
