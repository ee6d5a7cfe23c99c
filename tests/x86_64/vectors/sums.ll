; A sum that goes round a loop may move between lanes, unless something else reads them.
; RUN
; SHOWS: vector-idioms
; HAS: psadbw
; HAS: pmaddwd

@first = constant [16 x i8] c"\00\FF\10\80\7F\01\02\03\C8\00\00\05\06\07\08\09"
@second = constant [16 x i8] c"\FF\00\20\7F\80\01\01\01\00\64\00\00\00\00\00\FF"

define internal i32 @distances(ptr %a, ptr %b, ptr %lanes) noinline {
entry:
  br label %loop
loop:
  %at = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi <4 x i32> [ zeroinitializer, %entry ], [ %sum, %loop ]
  %apart = phi <4 x i32> [ zeroinitializer, %entry ], [ %kept, %loop ]
  %from.a = getelementptr i8, ptr %a, i64 %at
  %from.b = getelementptr i8, ptr %b, i64 %at
  %bytes.a = load <4 x i8>, ptr %from.a, align 1
  %bytes.b = load <4 x i8>, ptr %from.b, align 1
  %wide.a = zext <4 x i8> %bytes.a to <4 x i32>
  %wide.b = zext <4 x i8> %bytes.b to <4 x i32>
  %difference = sub <4 x i32> %wide.a, %wide.b
  %summed = call <4 x i32> @llvm.abs.v4i32(<4 x i32> %difference, i1 true)
  %sum = add <4 x i32> %total, %summed
  %reversed = sub <4 x i32> %wide.b, %wide.a
  %read = call <4 x i32> @llvm.abs.v4i32(<4 x i32> %reversed, i1 true)
  %kept = add <4 x i32> %apart, %read
  %next = add i64 %at, 4
  %again = icmp ult i64 %next, 16
  br i1 %again, label %loop, label %exit
exit:
  store <4 x i32> %apart, ptr %lanes
  %one = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %sum)
  %other = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %kept)
  %result = add i32 %one, %other
  ret i32 %result
}

define internal i32 @dot(<8 x i16> %a, <8 x i16> %b) noinline {
  %wide.a = sext <8 x i16> %a to <8 x i32>
  %wide.b = sext <8 x i16> %b to <8 x i32>
  %products = mul <8 x i32> %wide.a, %wide.b
  %result = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %products)
  ret i32 %result
}

define i32 @main() {
  %lanes = alloca <4 x i32>
  %distances = call i32 @distances(ptr @first, ptr @second, ptr %lanes)
  %stored = load <4 x i32>, ptr %lanes
  %dot = call i32 @dot(<8 x i16> <i16 -32768, i16 -32768, i16 1, i16 2, i16 3, i16 4, i16 5, i16 -6>,
                       <8 x i16> <i16 -32768, i16 -32768, i16 1, i16 1, i16 1, i16 1, i16 1, i16 1>)
  %lanes.differ = icmp ne <4 x i32> %stored, <i32 456, i32 355, i32 17, i32 8>
  %any = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %lanes.differ)
  %distances.differ = icmp ne i32 %distances, 2206
  %dot.differs = icmp ne i32 %dot, -2147483639
  %either = or i1 %any, %distances.differ
  %wrong = or i1 %either, %dot.differs
  %status = zext i1 %wrong to i32
  ret i32 %status
}
