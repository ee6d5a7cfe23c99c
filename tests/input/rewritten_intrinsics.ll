; The intrinsics that the reader rewrites into other operations. The status is the number of the last that is wrong.
; RUN

define i32 @main() {
  %found1 = call i16 @llvm.clmul.i16(i16 45055, i16 259)
  %wrong1 = icmp ne i16 %found1, 3841
  %status1 = select i1 %wrong1, i32 1, i32 0

  %found2 = call i8 @llvm.smul.fix.i8(i8 -24, i8 20, i32 3)
  %wrong2 = icmp ne i8 %found2, -60
  %status2 = select i1 %wrong2, i32 2, i32 %status1

  %found3 = call i8 @llvm.smul.fix.sat.i8(i8 -100, i8 100, i32 2)
  %wrong3 = icmp ne i8 %found3, -128
  %status3 = select i1 %wrong3, i32 3, i32 %status2

  %found4 = call i64 @llvm.umul.fix.sat.i64(i64 -1, i64 8, i32 2)
  %wrong4 = icmp ne i64 %found4, -1
  %status4 = select i1 %wrong4, i32 4, i32 %status3

  %found5 = call i16 @llvm.sdiv.fix.i16(i16 -48, i16 32, i32 4)
  %wrong5 = icmp ne i16 %found5, -24
  %status5 = select i1 %wrong5, i32 5, i32 %status4

  %found6 = call i8 @llvm.udiv.fix.sat.i8(i8 200, i8 1, i32 4)
  %wrong6 = icmp ne i8 %found6, -1
  %status6 = select i1 %wrong6, i32 6, i32 %status5

  %found7 = call <2 x i8> @llvm.vector.partial.reduce.add.v2i8.v6i8(<2 x i8> <i8 1, i8 2>, <6 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6>)
  %lanes7 = icmp ne <2 x i8> %found7, <i8 10, i8 14>
  %wrong7 = call i1 @llvm.vector.reduce.or.v2i1(<2 x i1> %lanes7)
  %status7 = select i1 %wrong7, i32 7, i32 %status6

  %found8 = call <2 x i8> @llvm.vector.reverse.v2i8(<2 x i8> <i8 1, i8 2>)
  %lanes8 = icmp ne <2 x i8> %found8, <i8 2, i8 1>
  %wrong8 = call i1 @llvm.vector.reduce.or.v2i1(<2 x i1> %lanes8)
  %status8 = select i1 %wrong8, i32 8, i32 %status7

  %found9 = call <2 x i8> @llvm.vector.splice.left.v2i8(<2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, i32 1)
  %lanes9 = icmp ne <2 x i8> %found9, <i8 2, i8 3>
  %wrong9 = call i1 @llvm.vector.reduce.or.v2i1(<2 x i1> %lanes9)
  %status9 = select i1 %wrong9, i32 9, i32 %status8

  %found10 = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>)
  %lanes10 = icmp ne <4 x i8> %found10, <i8 1, i8 3, i8 2, i8 4>
  %wrong10 = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %lanes10)
  %status10 = select i1 %wrong10, i32 10, i32 %status9

  %found11 = call <4 x i8> @llvm.vector.insert.v4i8.v2i8(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <2 x i8> <i8 8, i8 9>, i64 2)
  %lanes11 = icmp ne <4 x i8> %found11, <i8 1, i8 2, i8 8, i8 9>
  %wrong11 = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %lanes11)
  %status11 = select i1 %wrong11, i32 11, i32 %status10

  %found12 = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, i64 2)
  %lanes12 = icmp ne <2 x i8> %found12, <i8 3, i8 4>
  %wrong12 = call i1 @llvm.vector.reduce.or.v2i1(<2 x i1> %lanes12)
  %status12 = select i1 %wrong12, i32 12, i32 %status11

  %found13 = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 5, i32 8)
  %lanes13 = icmp ne <4 x i1> %found13, <i1 1, i1 1, i1 1, i1 0>
  %wrong13 = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %lanes13)
  %status13 = select i1 %wrong13, i32 13, i32 %status12

  %found14 = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> <i1 0, i1 0, i1 1, i1 1>, i1 0)
  %wrong14 = icmp ne i32 %found14, 2
  %status14 = select i1 %wrong14, i32 14, i32 %status13

  %found15 = call i8 @llvm.experimental.vector.extract.last.active.v4i8(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i1> <i1 1, i1 0, i1 1, i1 0>, i8 7)
  %wrong15 = icmp ne i8 %found15, 3
  %status15 = select i1 %wrong15, i32 15, i32 %status14

  ret i32 %status15
}
