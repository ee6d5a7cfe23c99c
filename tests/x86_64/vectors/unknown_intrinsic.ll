; REFUSES: the intrinsic llvm.x86.avx512.pternlog.d.512

define <16 x i32> @f(<16 x i32> %a) "target-features"="+avx512f" {
  %result = call <16 x i32> @llvm.x86.avx512.pternlog.d.512(<16 x i32> %a, <16 x i32> %a, <16 x i32> %a, i32 1)
  ret <16 x i32> %result
}
