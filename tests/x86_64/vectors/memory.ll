; Without VEX only aligned loads fold. A short vector is read and written by exactly its own bytes.
; PIN
; SHOWS: load-folding

define <4 x i32> @aligned(<4 x i32> %a, ptr %from) nounwind {
  %b = load <4 x i32>, ptr %from, align 16
  %result = add <4 x i32> %b, %a
  ret <4 x i32> %result
}

define <4 x i32> @unaligned(<4 x i32> %a, ptr %from) nounwind {
  %b = load <4 x i32>, ptr %from, align 4
  %result = add <4 x i32> %b, %a
  ret <4 x i32> %result
}

define <4 x i32> @unaligned_avx(<4 x i32> %a, ptr %from) nounwind "target-features"="+avx" {
  %b = load <4 x i32>, ptr %from, align 4
  %result = add <4 x i32> %b, %a
  ret <4 x i32> %result
}

define void @short(ptr %to, ptr %from) nounwind {
  %a = load <2 x float>, ptr %from, align 4
  %result = fadd <2 x float> %a, %a
  store <2 x float> %result, ptr %to, align 4
  ret void
}

define <4 x i32> @extending(ptr %from) nounwind "target-features"="+sse4.1" {
  %bytes = load <4 x i8>, ptr %from, align 1
  %result = zext <4 x i8> %bytes to <4 x i32>
  ret <4 x i32> %result
}

define <8 x float> @broadcast(ptr %from) nounwind "target-features"="+avx" {
  %scalar = load float, ptr %from
  %first = insertelement <8 x float> poison, float %scalar, i64 0
  %result = shufflevector <8 x float> %first, <8 x float> poison, <8 x i32> zeroinitializer
  ret <8 x float> %result
}

define void @one_zero_register(ptr %to, <16 x i8> %bytes) nounwind {
  %words = zext <16 x i8> %bytes to <16 x i16>
  store <16 x i16> %words, ptr %to, align 16
  ret void
}
