; Comparisons are shared and joined in predicates, and choices are made under guards.
; PIN
; SHOWS: guards comparison-chains flag-reuse
; FLAGS: --disable=scheduling

target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64"

define i32 @guarded(i32 %value, i32 %limit) nounwind {
  %is_over = icmp uge i32 %value, %limit
  %excess = select i1 %is_over, i32 %limit, i32 0
  %rest = sub i32 %value, %excess
  ret i32 %rest
}

define i32 @shared(i32 %left, i32 %right, i32 %other) nounwind {
  %is_less = icmp slt i32 %left, %right
  %first = select i1 %is_less, i32 3, i32 100000
  %second = select i1 %is_less, i32 %other, i32 %left
  %product = mul i32 %first, %second
  ret i32 %product
}

define i32 @joined(i32 %bits, float %number) nounwind {
  %bit = and i32 %bits, 64
  %is_clear = icmp eq i32 %bit, 0
  %is_small = fcmp olt float %number, 1.0
  %both = and i1 %is_clear, %is_small
  %answer = zext i1 %both to i32
  ret i32 %answer
}
