; Values that calls force into memory are reloaded once for a run of uses, and later ones reuse their slots.
; FLAGS: --few-registers
; RUN
; SHOWS: local-splitting spill-slot-sharing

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

define i32 @main() {
  %six = call i64 @stages()
  %zero = sub i64 %six, 6
  %status = trunc i64 %zero to i32
  ret i32 %status
}
