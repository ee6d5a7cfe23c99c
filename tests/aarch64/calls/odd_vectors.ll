; A vector of an odd length that no register holds goes lane by lane, in llc's places.
; PIN

; Each lane is in a vector register, so the last argument is in x0.
define <3 x i64> @words(<3 x i64> %a, ptr %out) nounwind {
  store <3 x i64> %a, ptr %out
  %r = load volatile <3 x i64>, ptr %out
  ret <3 x i64> %r
}

; The vector follows %odd on the stack with no gap, at offset 8.
define i32 @unaligned([8 x i64] %registers, i64 %odd, <5 x i32> %a) nounwind {
  %first = extractelement <5 x i32> %a, i32 0
  ret i32 %first
}

; No register holds the widened lanes, so they go one by one.
define i24 @odd_lanes(<8 x i24> %vector) nounwind {
  %lane = extractelement <8 x i24> %vector, i32 1
  ret i24 %lane
}
