; The stack pointer is back in place, after a callee pops its arguments, before anything is reloaded.
; RUN

define tailcc i64 @last([8 x i64] %first, i64 %ninth) noinline {
  ret i64 %ninth
}

define i32 @main(i32 %count) {
  %kept = sext i32 %count to i64
  %one = call tailcc i64 @last([8 x i64] zeroinitializer, i64 1)
  %difference = sub i64 %one, %kept
  %status = trunc i64 %difference to i32
  ret i32 %status
}
