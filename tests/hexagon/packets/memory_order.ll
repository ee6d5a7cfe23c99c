; A load stays after a store that may be to the same place, or that is volatile as it is.
; COUNTS: disambiguation 0

define i32 @unknown(ptr %one, ptr %other, i32 %a) nounwind {
  %square = mul i32 %a, %a
  %fourth = mul i32 %square, %square
  store i32 %fourth, ptr %one
  %loaded = load i32, ptr %other
  ret i32 %loaded
}

define i8 @overlapping(ptr %word, i32 %a) nounwind {
  %square = mul i32 %a, %a
  %fourth = mul i32 %square, %square
  store i32 %fourth, ptr %word
  %last = getelementptr i8, ptr %word, i32 3
  %loaded = load i8, ptr %last
  ret i8 %loaded
}

define i32 @device(ptr %registers, i32 %a) nounwind {
  %square = mul i32 %a, %a
  %fourth = mul i32 %square, %square
  store volatile i32 %fourth, ptr %registers
  %status = getelementptr i32, ptr %registers, i32 1
  %loaded = load volatile i32, ptr %status
  ret i32 %loaded
}
