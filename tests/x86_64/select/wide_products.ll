; A factor whose upper halves are masked away through narrower lanes needs one multiplication, and a load folds into a
; multiplication by a constant.
; HAS: pmuludq
; LACKS: psllq
; HAS: imull $1000003, (%rdi), %eax

define <2 x i64> @low_times_high(<2 x i64> %value) {
  %low = and <2 x i64> %value, splat (i64 4294967295)
  %halves = bitcast <2 x i64> %value to <4 x i32>
  %odd = and <4 x i32> %halves, <i32 0, i32 -1, i32 0, i32 -1>
  %moved = shufflevector <4 x i32> %odd, <4 x i32> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 0>
  %high = bitcast <4 x i32> %moved to <2 x i64>
  %product = mul <2 x i64> %low, %high
  ret <2 x i64> %product
}

define i32 @scaled(ptr %place) {
  %value = load i32, ptr %place
  %product = mul i32 %value, 1000003
  ret i32 %product
}
