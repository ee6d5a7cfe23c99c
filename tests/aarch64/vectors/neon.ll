; Vector arithmetic absorbs extensions, products and lanes, and shuffles take the permutation that fits.
; PIN

define <4 x i32> @accumulate(<4 x i32> %sum, <4 x i16> %a, <4 x i16> %b) nounwind {
  %x = zext <4 x i16> %a to <4 x i32>
  %y = zext <4 x i16> %b to <4 x i32>
  %p = mul <4 x i32> %x, %y
  %r = add <4 x i32> %sum, %p
  ret <4 x i32> %r
}

define <4 x float> @by_lane(<4 x float> %sum, <4 x float> %a, <4 x float> %b) nounwind {
  %lane = shufflevector <4 x float> %b, <4 x float> poison, <4 x i32> <i32 2, i32 2, i32 2, i32 2>
  %r = call <4 x float> @llvm.fma.v4f32(<4 x float> %a, <4 x float> %lane, <4 x float> %sum)
  ret <4 x float> %r
}

define <8 x i8> @narrow(<8 x i16> %a) nounwind {
  %s = lshr <8 x i16> %a, splat (i16 4)
  %r = trunc <8 x i16> %s to <8 x i8>
  ret <8 x i8> %r
}

define <8 x i16> @interleave(<8 x i16> %a, <8 x i16> %b) nounwind {
  %r = shufflevector <8 x i16> %a, <8 x i16> %b, <8 x i32> <i32 12, i32 4, i32 13, i32 5, i32 14, i32 6, i32 15, i32 7>
  ret <8 x i16> %r
}

define i32 @total(<4 x i32> %a) nounwind {
  %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %a)
  ret i32 %r
}

define <16 x i8> @intrinsics(ptr %p, i32 %crc) nounwind "target-features"="+aes,+crc" {
  %both = call { <16 x i8>, <16 x i8> } @llvm.aarch64.neon.ld2.v16i8.p0(ptr %p)
  %a = extractvalue { <16 x i8>, <16 x i8> } %both, 0
  %b = extractvalue { <16 x i8>, <16 x i8> } %both, 1
  %mean = call <16 x i8> @llvm.aarch64.neon.urhadd.v16i8(<16 x i8> %a, <16 x i8> %b)
  %r = call <16 x i8> @llvm.aarch64.crypto.aese(<16 x i8> %mean, <16 x i8> %b)
  %next = call i32 @llvm.aarch64.crc32cb(i32 %crc, i32 1)
  store i32 %next, ptr %p
  ret <16 x i8> %r
}

declare <4 x float> @llvm.fma.v4f32(<4 x float>, <4 x float>, <4 x float>)
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
declare { <16 x i8>, <16 x i8> } @llvm.aarch64.neon.ld2.v16i8.p0(ptr)
declare <16 x i8> @llvm.aarch64.neon.urhadd.v16i8(<16 x i8>, <16 x i8>)
declare <16 x i8> @llvm.aarch64.crypto.aese(<16 x i8>, <16 x i8>)
declare i32 @llvm.aarch64.crc32cb(i32, i32)
