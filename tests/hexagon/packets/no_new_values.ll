; A pair cannot be a new value, nor can a register that is also the address.
; LACKS: .new

define void @pair(ptr %place, i64 %a, i64 %b) nounwind {
  %sum = add i64 %a, %b
  store i64 %sum, ptr %place
  ret void
}

define void @half(ptr %place, i64 %a, i64 %b) nounwind {
  %sum = add i64 %a, %b
  %low = trunc i64 %sum to i32
  store i32 %low, ptr %place
  ret void
}

define void @address(ptr %cell) nounwind {
  %place = load ptr, ptr %cell
  store ptr %place, ptr %place
  ret void
}
