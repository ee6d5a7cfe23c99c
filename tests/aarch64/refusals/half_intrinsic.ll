; REFUSES: llvm.aarch64.neon.fmulx.v4f16 without the feature fullfp16

declare <4 x half> @llvm.aarch64.neon.fmulx.v4f16(<4 x half>, <4 x half>)

define <4 x half> @square(<4 x half> %halves) {
  %product = call <4 x half> @llvm.aarch64.neon.fmulx.v4f16(<4 x half> %halves, <4 x half> %halves)
  ret <4 x half> %product
}
