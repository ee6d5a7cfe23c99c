; Arguments that C front ends never pass in this form are where llc has them.
; PIN

; s9, d13 and q5.
define ghccc void @haskell(ptr %out, float %a, double %b, <4 x i32> %c, float %d, double %e, <4 x i32> %f) nounwind {
  store volatile float %d, ptr %out
  store volatile double %e, ptr %out
  store volatile <4 x i32> %f, ptr %out
  ret void
}

; The last of the 24 registers is x15.
define preserve_nonecc i64 @last_register([23 x i64] %others, i64 %last) nounwind {
  ret i64 %last
}

; Only arrays of words and of floats stay together, so %after is the second on the stack.
define i64 @narrow_elements([7 x i64] %words, [2 x i32] %array, i64 %after) nounwind {
  ret i64 %after
}

; An array starts at any register, so %after is in x5.
define i64 @wide_elements(i64 %word, [2 x i128] %array, i64 %after) nounwind {
  ret i64 %after
}

; Two words of the integer are in x6 and x7, and two on the stack.
define i64 @wide_integer([5 x i64] %words, i256 %wide, i64 %after) nounwind {
  ret i64 %after
}

; A short vector fills its register with wider lanes.
define i8 @four_bytes(<4 x i8> %vector) nounwind {
  %lane = extractelement <4 x i8> %vector, i32 1
  ret i8 %lane
}

define <2 x i16> @two_halfwords() nounwind {
  ret <2 x i16> <i16 3, i16 3>
}

define i32 @one_word(<1 x i32> %vector) nounwind {
  %lane = extractelement <1 x i32> %vector, i32 0
  ret i32 %lane
}

; Three bytes go one by one.
define i8 @three_bytes(<3 x i8> %vector) nounwind {
  %lane = extractelement <3 x i8> %vector, i32 1
  ret i8 %lane
}

define fp128 @quad_without_neon(fp128 %first, fp128 %second) nounwind "target-features"="-neon" {
  ret fp128 %second
}

; A convention with registers of its own sets none aside for the result's address.
define preserve_nonecc void @unpreserved_result(ptr sret([9 x i64]) %result, i64 %first) nounwind {
  store i64 %first, ptr %result
  ret void
}

; A narrow integer skips x20 to x28, and leaves them to later arguments. One of an odd width does not.
define preserve_nonecc i64 @narrow_unpreserved(i8 %narrow, i4 %odd, i64 %third) nounwind {
  %wide = zext i8 %narrow to i64
  %sum = add i64 %wide, %third
  ret i64 %sum
}

; An array of one is still a block, which need not start at an even register.
define i128 @array_of_one(i64 %first, [1 x i128] %array) nounwind {
  %element = extractvalue [1 x i128] %array, 0
  ret i128 %element
}

; On the stack, the elements of an array keep the alignment that they had, and take the size of their register.
define float @widened_elements([8 x double] %fill, float %odd, [2 x <16 x i1>] %masks, [2 x <1 x float>] %short) nounwind {
  %element = extractvalue [2 x <1 x float>] %short, 1
  %lane = extractelement <1 x float> %element, i32 0
  ret float %lane
}

; A lone `half` is not widened.
define half @lone_halves([8 x double] %fill, [2 x <1 x half>] %short) nounwind {
  %element = extractvalue [2 x <1 x half>] %short, 1
  %lane = extractelement <1 x half> %element, i32 0
  ret half %lane
}
