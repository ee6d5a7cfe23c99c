; Divisors whose multiplier fits, is one bit too long, or is negative, at the ends of the range.
; SHOWS: constant-division
; PRINTS: 429496729 613566756 306783378 -8 2635249153387078802

@format = constant [18 x i8] c"%u %u %d %d %llu\0A\00"
declare i32 @printf(ptr, ...)

define void @divide(i32 %greatest, i32 %least, i64 %wide) noinline {
  %tenth = udiv i32 %greatest, 10
  %seventh = udiv i32 %greatest, 7
  %negated = sdiv i32 %least, -7
  %digit = srem i32 %least, 10
  %long = udiv i64 %wide, 7
  call i32 (ptr, ...) @printf(ptr @format, i32 %tenth, i32 %seventh, i32 %negated, i32 %digit, i64 %long)
  ret void
}

define i32 @main() {
  call void @divide(i32 -1, i32 -2147483648, i64 -1)
  ret i32 0
}
