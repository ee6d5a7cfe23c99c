; Arguments that the ABI does not name are in llc's places.
; PIN

; Only a whole `i128` is kept from straddling r9 and the stack.
define i64 @member([5 x i64] %registers, { i128 } %pair) nounwind {
  %wide = extractvalue { i128 } %pair, 0
  %low = trunc i128 %wide to i64
  ret i64 %low
}

define i64 @narrower([5 x i64] %registers, i70 %wide) nounwind {
  %low = trunc i70 %wide to i64
  ret i64 %low
}

; No register holds the widened lanes, so they go one by one.
define i24 @odd_lanes(<8 x i24> %vector) nounwind {
  %lane = extractelement <8 x i24> %vector, i32 1
  ret i24 %lane
}

; The first takes 16 bytes of the stack.
define double @after_one_half([8 x double] %registers, <1 x half> %first, double %second) nounwind {
  ret double %second
}

define i64 @after_long_mask(<64 x i1> %mask, i64 %last) nounwind "target-features"="+avx512f" {
  ret i64 %last
}

define i64 @after_short_mask(<64 x i1> %mask, i64 %last) nounwind "target-features"="+avx512bw" {
  ret i64 %last
}

; A narrow integer skips r12 to r15, and leaves them to later arguments.
define preserve_nonecc i64 @narrow_unpreserved(i64 %first, i8 %narrow, i64 %third) nounwind {
  %wide = zext i8 %narrow to i64
  %sum = add i64 %wide, %third
  ret i64 %sum
}

; Thirteen integers leave one on the stack, and the `i128` after it is aligned.
define preserve_nonecc i128 @pair_unpreserved([13 x i64] %many, i128 %pair) nounwind {
  ret i128 %pair
}
