; REFUSES: the intrinsic llvm.x86.sse2.pavg.b with these types

define <16 x i8> @f(<16 x i8> %a, i32 %b) {
  %result = call <16 x i8> @llvm.x86.sse2.pavg.b(<16 x i8> %a, i32 %b)
  ret <16 x i8> %result
}
