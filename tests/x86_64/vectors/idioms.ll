; Operations that the IR spells in wider lanes are one instruction each.
; PIN
; SHOWS: vector-idioms

define <16 x i8> @average(<16 x i8> %a, <16 x i8> %b) nounwind {
  %wide.a = zext <16 x i8> %a to <16 x i16>
  %wide.b = zext <16 x i8> %b to <16 x i16>
  %raised = add <16 x i16> %wide.a, splat (i16 1)
  %sum = add <16 x i16> %raised, %wide.b
  %half = lshr <16 x i16> %sum, splat (i16 1)
  %result = trunc <16 x i16> %half to <16 x i8>
  ret <16 x i8> %result
}

define <8 x i16> @high_product(<8 x i16> %a, <8 x i16> %b) nounwind {
  %wide.a = sext <8 x i16> %a to <8 x i32>
  %wide.b = sext <8 x i16> %b to <8 x i32>
  %product = mul <8 x i32> %wide.a, %wide.b
  %high = lshr <8 x i32> %product, splat (i32 16)
  %result = trunc <8 x i32> %high to <8 x i16>
  ret <8 x i16> %result
}

define <16 x i8> @saturating_pack(<16 x i32> %a) nounwind {
  %raised = call <16 x i32> @llvm.smax.v16i32(<16 x i32> %a, <16 x i32> zeroinitializer)
  %clamped = call <16 x i32> @llvm.umin.v16i32(<16 x i32> %raised, <16 x i32> splat (i32 255))
  %result = trunc <16 x i32> %clamped to <16 x i8>
  ret <16 x i8> %result
}

define <4 x i32> @paired_products(<8 x i16> %a, <8 x i16> %b) nounwind {
  %wide.a = sext <8 x i16> %a to <8 x i32>
  %wide.b = sext <8 x i16> %b to <8 x i32>
  %product = mul <8 x i32> %wide.a, %wide.b
  %even = shufflevector <8 x i32> %product, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %odd = shufflevector <8 x i32> %product, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %result = add <4 x i32> %even, %odd
  ret <4 x i32> %result
}

define <16 x i8> @distance(<16 x i8> %a, <16 x i8> %b) nounwind {
  %wide.a = zext <16 x i8> %a to <16 x i32>
  %wide.b = zext <16 x i8> %b to <16 x i32>
  %difference = sub <16 x i32> %wide.a, %wide.b
  %distance = call <16 x i32> @llvm.abs.v16i32(<16 x i32> %difference, i1 true)
  %result = trunc <16 x i32> %distance to <16 x i8>
  ret <16 x i8> %result
}

define i16 @sign_bits(<16 x i8> %a) nounwind {
  %negative = icmp slt <16 x i8> %a, zeroinitializer
  %result = bitcast <16 x i1> %negative to i16
  ret i16 %result
}

define i1 @equal(<16 x i8> %a, <16 x i8> %b) nounwind "target-features"="+sse4.1" {
  %differs = icmp ne <16 x i8> %a, %b
  %bits = bitcast <16 x i1> %differs to i16
  %result = icmp eq i16 %bits, 0
  ret i1 %result
}

define <4 x float> @at_least_one(<4 x float> %a) nounwind {
  %is_more = fcmp oge <4 x float> %a, splat (float 1.0)
  %result = select <4 x i1> %is_more, <4 x float> %a, <4 x float> splat (float 1.0)
  ret <4 x float> %result
}

define <4 x i32> @count(<4 x i32> %total, <4 x i32> %a, <4 x i32> %b) nounwind {
  %is_equal = icmp eq <4 x i32> %a, %b
  %one = zext <4 x i1> %is_equal to <4 x i32>
  %result = add <4 x i32> %total, %one
  ret <4 x i32> %result
}
