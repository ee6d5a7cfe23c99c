; Values of 64 bits are in pairs, whose halves are read directly.
; PIN
; FLAGS: --disable=scheduling

target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64"

define i64 @accumulated(i64 %sum, i32 %left, i32 %right) nounwind {
  %wide_left = sext i32 %left to i64
  %wide_right = sext i32 %right to i64
  %product = mul i64 %wide_left, %wide_right
  %next = add i64 %sum, %product
  ret i64 %next
}

define i64 @product(i64 %left, i64 %right) nounwind {
  %product = mul i64 %left, %right
  ret i64 %product
}

define i32 @folded(i64 %value) nounwind {
  %upper = lshr i64 %value, 32
  %high = trunc i64 %upper to i32
  %low = trunc i64 %value to i32
  %sum = add i32 %high, %low
  ret i32 %sum
}

define i64 @constants(i64 %value) nounwind {
  %sum = add i64 %value, 81985529216486895
  %flipped = xor i64 %sum, -9223372036854775808
  ret i64 %flipped
}

define double @doubles(double %left, float %right) nounwind {
  %wide = fpext float %right to double
  %product = fmul double %left, %wide
  %negated = fneg double %product
  ret double %negated
}
