; One shuffle for each layer of the planner.
; PIN
; COUNTS: scalarized 0

define <8 x i16> @interleave(<8 x i16> %a, <8 x i16> %b) nounwind {
  %result = shufflevector <8 x i16> %a, <8 x i16> %b,
    <8 x i32> <i32 4, i32 12, i32 5, i32 13, i32 6, i32 14, i32 7, i32 15>
  ret <8 x i16> %result
}

define <4 x i32> @shift_in_zeros(<4 x i32> %a, <4 x i32> %b) nounwind {
  %result = shufflevector <4 x i32> %a, <4 x i32> zeroinitializer,
    <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i32> %result
}

define <4 x i32> @combine_and_permute(<4 x i32> %a, <4 x i32> %b) nounwind {
  %result = shufflevector <4 x i32> %a, <4 x i32> %b,
    <4 x i32> <i32 5, i32 0, i32 4, i32 1>
  ret <4 x i32> %result
}

define <4 x float> @three_and_one(<4 x float> %a, <4 x float> %b) nounwind {
  %result = shufflevector <4 x float> %a, <4 x float> %b,
    <4 x i32> <i32 0, i32 1, i32 6, i32 3>
  ret <4 x float> %result
}

define <8 x i16> @reverse_words(<8 x i16> %a, <8 x i16> %b) nounwind {
  %result = shufflevector <8 x i16> %a, <8 x i16> %b,
    <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  ret <8 x i16> %result
}

define <8 x i16> @even_words(<8 x i16> %a, <8 x i16> %b) nounwind {
  %result = shufflevector <8 x i16> %a, <8 x i16> %b,
    <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  ret <8 x i16> %result
}

define <8 x i16> @rotate_words(<8 x i16> %a, <8 x i16> %b) nounwind {
  %result = shufflevector <8 x i16> %a, <8 x i16> %b,
    <8 x i32> <i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10>
  ret <8 x i16> %result
}

define <8 x i16> @rotate_words_ssse3(<8 x i16> %a, <8 x i16> %b) nounwind "target-features"="+ssse3" {
  %result = shufflevector <8 x i16> %a, <8 x i16> %b,
    <8 x i32> <i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10>
  ret <8 x i16> %result
}

define <8 x i16> @blend_words_sse41(<8 x i16> %a, <8 x i16> %b) nounwind "target-features"="+sse4.1" {
  %result = shufflevector <8 x i16> %a, <8 x i16> %b,
    <8 x i32> <i32 0, i32 9, i32 2, i32 3, i32 12, i32 5, i32 6, i32 15>
  ret <8 x i16> %result
}

define <8 x float> @reverse_avx(<8 x float> %a, <8 x float> %b) nounwind "target-features"="+avx" {
  %result = shufflevector <8 x float> %a, <8 x float> %b,
    <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  ret <8 x float> %result
}

define <8 x float> @even_avx2(<8 x float> %a, <8 x float> %b) nounwind "target-features"="+avx2" {
  %result = shufflevector <8 x float> %a, <8 x float> %b,
    <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  ret <8 x float> %result
}
