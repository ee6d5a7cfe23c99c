; Only the sum of the products is used, but whether each overflows depends on its own lane.
; RUN

@overflows = global i8 0

define i32 @dot(<8 x i16> %a, <8 x i16> %b) {
  %x = sext <8 x i16> %a to <8 x i32>
  %y = sext <8 x i16> %b to <8 x i32>
  %both = call { <8 x i32>, <8 x i1> } @llvm.smul.with.overflow.v8i32(<8 x i32> %x, <8 x i32> %y)
  %products = extractvalue { <8 x i32>, <8 x i1> } %both, 0
  %flags = extractvalue { <8 x i32>, <8 x i1> } %both, 1
  store <8 x i1> %flags, ptr @overflows
  %sum = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %products)
  ret i32 %sum
}

define i32 @main() {
  %sum = call i32 @dot(<8 x i16> splat (i16 -1), <8 x i16> splat (i16 3))
  %error = add i32 %sum, 24
  %flags = load i8, ptr @overflows
  %wide = zext i8 %flags to i32
  %status = or i32 %error, %wide
  ret i32 %status
}
