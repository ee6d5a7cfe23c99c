; With AVX-512, 512 bits are passed in one register, and what has no 512-bit instruction here is done by halves.
; PIN

define <8 x i64> @fold(<8 x i64> %state, <8 x i64> %factors, ptr %from) nounwind "target-features"="+avx512f,+vpclmulqdq" {
  %data = load <8 x i64>, ptr %from, align 1
  %low = call <8 x i64> @llvm.x86.pclmulqdq.512(<8 x i64> %state, <8 x i64> %factors, i8 0)
  %result = xor <8 x i64> %low, %data
  ret <8 x i64> %result
}

define <16 x i32> @by_halves(<16 x i32> %a, <16 x i32> %b) nounwind "target-features"="+avx512f" {
  %is_equal = icmp eq <16 x i32> %a, %b
  %result = sext <16 x i1> %is_equal to <16 x i32>
  ret <16 x i32> %result
}
