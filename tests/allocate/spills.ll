; Values that calls force into memory are reloaded once for a run of uses, and later ones reuse their slots. A stack
; argument is read again from where it came.
; FLAGS: --few-registers
; RUN
; SHOWS: local-splitting spill-slot-sharing rematerialization

@cell = global i64 3

define void @pause() noinline {
  ret void
}

define i64 @stages() {
  %a = load volatile i64, ptr @cell
  %b = load volatile i64, ptr @cell
  %c = load volatile i64, ptr @cell
  call void @pause()
  store volatile i64 %a, ptr @cell
  store volatile i64 %a, ptr @cell
  store volatile i64 %b, ptr @cell
  store volatile i64 %b, ptr @cell
  store volatile i64 %c, ptr @cell
  store volatile i64 %c, ptr @cell
  %d = load volatile i64, ptr @cell
  %e = load volatile i64, ptr @cell
  %f = load volatile i64, ptr @cell
  call void @pause()
  %partial = mul i64 %d, %e
  %result = sub i64 %partial, %f
  ret i64 %result
}

define i64 @last_two(i64, i64, i64, i64, i64, i64, i64, i64, i64 %ninth, i64 %tenth) {
  call void @pause()
  %result = sub i64 %ninth, %tenth
  ret i64 %result
}

define i32 @main() {
  %six = call i64 @stages()
  %zero = call i64 @last_two(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 %six, i64 6)
  %status = trunc i64 %zero to i32
  ret i32 %status
}
