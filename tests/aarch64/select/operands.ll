; Arithmetic absorbs shifts, extensions and products, and masks and shifts become bit fields.
; PIN
; SHOWS: operand-folding multiply-add bit-fields

define i64 @shifted(i64 %a, i64 %b) nounwind {
  %s = lshr i64 %b, 7
  %r = add i64 %a, %s
  ret i64 %r
}

define i64 @extended(i64 %a, i32 %b) nounwind {
  %e = sext i32 %b to i64
  %s = shl i64 %e, 3
  %r = sub i64 %a, %s
  ret i64 %r
}

define i64 @long_product(i64 %a, i32 %b, i32 %c) nounwind {
  %x = sext i32 %b to i64
  %y = sext i32 %c to i64
  %p = mul i64 %x, %y
  %r = add i64 %p, %a
  ret i64 %r
}

define i32 @inverted(i32 %a, i32 %b) nounwind {
  %n = xor i32 %b, -1
  %r = and i32 %n, %a
  ret i32 %r
}

define i32 @extract(i32 %a) nounwind {
  %s = lshr i32 %a, 3
  %r = and i32 %s, 31
  ret i32 %r
}

define i32 @extract_signed(i32 %a) nounwind {
  %up = shl i32 %a, 20
  %r = ashr i32 %up, 24
  ret i32 %r
}

define i32 @insert(i32 %old, i32 %new) nounwind {
  %kept = and i32 %old, -3841
  %moved = shl i32 %new, 8
  %field = and i32 %moved, 3840
  %r = or i32 %kept, %field
  ret i32 %r
}

define i128 @carry(i128 %a, i128 %b) nounwind {
  %r = add i128 %a, %b
  ret i128 %r
}

define void @constants(ptr %p) nounwind {
  store volatile i64 -2, ptr %p
  store volatile i64 6148914691236517205, ptr %p
  store volatile i64 -6148914691236517205, ptr %p
  store volatile i64 81985529216486895, ptr %p
  store volatile double 1.5, ptr %p
  store volatile double 0.1, ptr %p
  ret void
}
