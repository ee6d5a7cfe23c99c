; A vector of integers is padded to a register or a pair, or is cut into pairs. Any other goes lane by lane, from an even
; register.
; PIN

define i8 @padded_word(i32 %first, <3 x i8> %vector) nounwind {
  %lane = extractelement <3 x i8> %vector, i32 2
  ret i8 %lane
}

define <3 x i16> @padded_pair(i32 %first, <3 x i16> %vector) nounwind {
  ret <3 x i16> %vector
}

define i32 @after_pairs(<16 x i8> %vector, i32 %last) nounwind {
  ret i32 %last
}

define i32 @pairs_on_the_stack(i64 %first, i64 %second, i64 %third, i32 %fourth, <4 x i32> %vector) nounwind {
  %lane = extractelement <4 x i32> %vector, i32 0
  ret i32 %lane
}

define <2 x float> @lanes(i32 %first, <2 x float> %vector) nounwind {
  ret <2 x float> %vector
}

define i32 @after_short_lanes(i32 %first, <2 x i8> %vector, i32 %last) nounwind {
  ret i32 %last
}

; Eight lanes of `i1` take a pair, and odd lanes are widened to fill a register.
define i32 @after_predicates(<16 x i1> %mask, <4 x i4> %odd, i32 %last) nounwind {
  ret i32 %last
}
