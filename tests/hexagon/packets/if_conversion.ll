; Both arms of a small diamond run under guards, and the branch goes.
; SHOWS: if-conversion
; LACKS: jump:

define i32 @choose(ptr %left, ptr %right, i32 %key) nounwind {
  %small = icmp slt i32 %key, 100
  br i1 %small, label %low, label %high
low:
  store i32 %key, ptr %left
  br label %join
high:
  store i32 0, ptr %right
  br label %join
join:
  %first = mul i32 %key, %key
  %second = lshr i32 %first, 3
  %third = mul i32 %second, %first
  %result = xor i32 %third, 77
  ret i32 %result
}
