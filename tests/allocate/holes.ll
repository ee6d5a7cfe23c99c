; Neither value is live across a call, although one call lies between the definitions and a use.
; RUN
; SHOWS: exact-liveness

@cell = global i64 0

define void @pause() noinline {
  ret void
}

define i64 @either(i64 %a, i64 %b) {
entry:
  %less = icmp ult i64 %a, %b
  br i1 %less, label %first, label %second
first:
  store volatile i64 %a, ptr @cell
  call void @pause()
  ret i64 0
second:
  store volatile i64 %b, ptr @cell
  call void @pause()
  ret i64 1
}

define i32 @main() {
  %zero = call i64 @either(i64 1, i64 2)
  %status = trunc i64 %zero to i32
  ret i32 %status
}
