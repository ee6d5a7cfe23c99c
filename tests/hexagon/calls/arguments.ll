; A pair skips an odd register, and variable arguments go on the stack. Words and pairs that trade registers overlap.
; PIN
; SHOWS: copy-propagation
; FLAGS: --disable=scheduling

target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64"

declare void @mixed(i32, i64, i32, i64, i32)
declare void @variable(i32, ...)
declare void @traded(i64, i32, i32)
declare void @whole(ptr byval([100 x i32]))

define void @pairs(i32 %word, i64 %pair) nounwind {
  call void @mixed(i32 %word, i64 %pair, i32 3, i64 4, i32 5)
  call void (i32, ...) @variable(i32 1, i32 %word, i64 %pair)
  ret void
}

define void @trading(i32 %first, i32 %second, i64 %pair) nounwind {
  tail call void @traded(i64 %pair, i32 %first, i32 %second)
  ret void
}

define void @large(ptr %structure) nounwind {
  call void @whole(ptr byval([100 x i32]) align 4 %structure)
  ret void
}
