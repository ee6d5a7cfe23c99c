; REFUSES: the intrinsic llvm.x86.ssse3.pshuf.b.128 without the feature ssse3

define <16 x i8> @f(<16 x i8> %a) {
  %result = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %a, <16 x i8> %a)
  ret <16 x i8> %result
}
