; Both registers that a truncation packs may be one value, and then both halves of the result matter.
; RUN

define internal <4 x i32> @narrow(<2 x i64> %a) noinline {
  %twice = shufflevector <2 x i64> %a, <2 x i64> poison, <4 x i32> <i32 0, i32 1, i32 0, i32 1>
  %result = trunc <4 x i64> %twice to <4 x i32>
  ret <4 x i32> %result
}

define i32 @main() {
  %narrow = call <4 x i32> @narrow(<2 x i64> <i64 u0x700000001, i64 u0x900000002>)
  %differs = icmp ne <4 x i32> %narrow, <i32 1, i32 2, i32 1, i32 2>
  %any = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %differs)
  %status = zext i1 %any to i32
  ret i32 %status
}
