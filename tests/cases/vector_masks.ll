; Vectors of i1 and vectors with odd lane counts keep exactly their own lanes through compares, selects, bitcasts,
; reductions, division, calls and stores.
; RUN

@message = private constant [35 x i8] c"check %d: got %llx, expected %llx\0A\00"
declare i32 @printf(ptr, ...)
declare void @exit(i32)

define internal void @check(i32 %id, i64 %got, i64 %want) noinline {
  %ok = icmp eq i64 %got, %want
  br i1 %ok, label %good, label %bad
bad:
  %n = call i32 (ptr, ...) @printf(ptr @message, i32 %id, i64 %got, i64 %want)
  call void @exit(i32 1)
  unreachable
good:
  ret void
}

define internal i64 @hide(i64 %x) noinline {
  %p = alloca i64
  store volatile i64 %x, ptr %p
  %r = load volatile i64, ptr %p
  ret i64 %r
}
declare i1 @llvm.vector.reduce.or.v2i1(<2 x i1>)
declare i1 @llvm.vector.reduce.and.v2i1(<2 x i1>)
declare i1 @llvm.vector.reduce.xor.v2i1(<2 x i1>)
declare i32 @llvm.vector.reduce.add.v2i32(<2 x i32>)
declare i32 @llvm.vector.reduce.umin.v2i32(<2 x i32>)
declare i32 @llvm.vector.reduce.smax.v2i32(<2 x i32>)
declare i32 @llvm.vector.reduce.mul.v2i32(<2 x i32>)
declare i1 @llvm.vector.reduce.or.v3i1(<3 x i1>)
declare i1 @llvm.vector.reduce.and.v3i1(<3 x i1>)
declare i1 @llvm.vector.reduce.xor.v3i1(<3 x i1>)
declare i32 @llvm.vector.reduce.add.v3i32(<3 x i32>)
declare i32 @llvm.vector.reduce.umin.v3i32(<3 x i32>)
declare i32 @llvm.vector.reduce.smax.v3i32(<3 x i32>)
declare i32 @llvm.vector.reduce.mul.v3i32(<3 x i32>)
declare i8 @llvm.vector.reduce.add.v3i8(<3 x i8>)
declare i8 @llvm.vector.reduce.umin.v3i8(<3 x i8>)
declare i8 @llvm.vector.reduce.smax.v3i8(<3 x i8>)
declare i8 @llvm.vector.reduce.mul.v3i8(<3 x i8>)
declare i1 @llvm.vector.reduce.or.v5i1(<5 x i1>)
declare i1 @llvm.vector.reduce.and.v5i1(<5 x i1>)
declare i1 @llvm.vector.reduce.xor.v5i1(<5 x i1>)
declare i16 @llvm.vector.reduce.add.v5i16(<5 x i16>)
declare i16 @llvm.vector.reduce.umin.v5i16(<5 x i16>)
declare i16 @llvm.vector.reduce.smax.v5i16(<5 x i16>)
declare i16 @llvm.vector.reduce.mul.v5i16(<5 x i16>)
declare i1 @llvm.vector.reduce.or.v7i1(<7 x i1>)
declare i1 @llvm.vector.reduce.and.v7i1(<7 x i1>)
declare i1 @llvm.vector.reduce.xor.v7i1(<7 x i1>)
declare i64 @llvm.vector.reduce.add.v7i64(<7 x i64>)
declare i64 @llvm.vector.reduce.umin.v7i64(<7 x i64>)
declare i64 @llvm.vector.reduce.smax.v7i64(<7 x i64>)
declare i64 @llvm.vector.reduce.mul.v7i64(<7 x i64>)
declare i1 @llvm.vector.reduce.or.v10i1(<10 x i1>)
declare i1 @llvm.vector.reduce.and.v10i1(<10 x i1>)
declare i1 @llvm.vector.reduce.xor.v10i1(<10 x i1>)
declare i32 @llvm.vector.reduce.add.v10i32(<10 x i32>)
declare i32 @llvm.vector.reduce.umin.v10i32(<10 x i32>)
declare i32 @llvm.vector.reduce.smax.v10i32(<10 x i32>)
declare i32 @llvm.vector.reduce.mul.v10i32(<10 x i32>)
declare i1 @llvm.vector.reduce.or.v16i1(<16 x i1>)
declare i1 @llvm.vector.reduce.and.v16i1(<16 x i1>)
declare i1 @llvm.vector.reduce.xor.v16i1(<16 x i1>)
declare i8 @llvm.vector.reduce.add.v16i8(<16 x i8>)
declare i8 @llvm.vector.reduce.umin.v16i8(<16 x i8>)
declare i8 @llvm.vector.reduce.smax.v16i8(<16 x i8>)
declare i8 @llvm.vector.reduce.mul.v16i8(<16 x i8>)
declare i1 @llvm.vector.reduce.or.v13i1(<13 x i1>)
declare i1 @llvm.vector.reduce.and.v13i1(<13 x i1>)
declare i1 @llvm.vector.reduce.xor.v13i1(<13 x i1>)
declare i16 @llvm.vector.reduce.add.v13i16(<13 x i16>)
declare i16 @llvm.vector.reduce.umin.v13i16(<13 x i16>)
declare i16 @llvm.vector.reduce.smax.v13i16(<13 x i16>)
declare i16 @llvm.vector.reduce.mul.v13i16(<13 x i16>)
declare i1 @llvm.vector.reduce.or.v32i1(<32 x i1>)
declare i1 @llvm.vector.reduce.and.v32i1(<32 x i1>)
declare i1 @llvm.vector.reduce.xor.v32i1(<32 x i1>)
declare i8 @llvm.vector.reduce.add.v32i8(<32 x i8>)
declare i8 @llvm.vector.reduce.umin.v32i8(<32 x i8>)
declare i8 @llvm.vector.reduce.smax.v32i8(<32 x i8>)
declare i8 @llvm.vector.reduce.mul.v32i8(<32 x i8>)
@inputs = internal global [10 x i64] [i64 0, i64 1, i64 2, i64 -1, i64 -2, i64 128, i64 21845, i64 4354685564936845354, i64 -2691343689449507777, i64 -5382687378899015554]

define <2 x i32> @spread_v2i32(i64 %x) noinline {
  %t = trunc i64 %x to i32
  %i = insertelement <2 x i32> poison, i32 %t, i32 0
  %s = shufflevector <2 x i32> %i, <2 x i32> poison, <2 x i32> zeroinitializer
  %m = mul <2 x i32> %s, <i32 1929286905, i32 -436393487>
  %r = lshr <2 x i32> %m, <i32 0, i32 1>
  ret <2 x i32> %r
}

define <2 x i1> @flip_v2i32(<2 x i1> %m, <2 x i1> %k) noinline {
  %r = xor <2 x i1> %m, %k
  ret <2 x i1> %r
}

define i64 @test_v2i32(i64 %a, i64 %b) noinline {
  %buf = alloca [3 x i32], align 1
  %x = call <2 x i32> @spread_v2i32(i64 %a)
  %y = call <2 x i32> @spread_v2i32(i64 %b)
  %lt = icmp slt <2 x i32> %x, %y
  %low = trunc <2 x i32> %x to <2 x i1>
  %flip = call <2 x i1> @flip_v2i32(<2 x i1> %lt, <2 x i1> %low)
  %bits = bitcast <2 x i1> %flip to i2
  %mask = zext i2 %bits to i64
  %bn = trunc i64 %b to i2
  %from = bitcast i2 %bn to <2 x i1>
  %wide = sext <2 x i1> %lt to <2 x i32>
  %sel = select <2 x i1> %from, <2 x i32> %x, <2 x i32> %wide
  %odd = or <2 x i32> %y, splat (i32 1)
  %div = udiv <2 x i32> %x, %odd
  %q0 = call i1 @llvm.vector.reduce.or.v2i1(<2 x i1> %low)
  %e0 = zext i1 %q0 to i64
  %q1 = call i1 @llvm.vector.reduce.and.v2i1(<2 x i1> %low)
  %e1 = zext i1 %q1 to i64
  %q2 = call i1 @llvm.vector.reduce.xor.v2i1(<2 x i1> %flip)
  %e2 = zext i1 %q2 to i64
  %q3 = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %sel)
  %e3 = zext i32 %q3 to i64
  %q4 = call i32 @llvm.vector.reduce.umin.v2i32(<2 x i32> %div)
  %e4 = zext i32 %q4 to i64
  %q5 = call i32 @llvm.vector.reduce.smax.v2i32(<2 x i32> %y)
  %e5 = zext i32 %q5 to i64
  %q6 = call i32 @llvm.vector.reduce.mul.v2i32(<2 x i32> %odd)
  %e6 = zext i32 %q6 to i64
  %lane = urem i64 %b, 2
  %bit = extractelement <2 x i1> %lt, i64 %lane
  %picked = sext i1 %bit to i64
  %end = getelementptr i32, ptr %buf, i64 2
  store volatile i8 90, ptr %end
  store volatile <2 x i32> %sel, ptr %buf, align 1
  %after = load volatile i8, ptr %end
  %guard = zext i8 %after to i64
  %at = getelementptr i32, ptr %buf, i64 %lane
  %back = load volatile i32, ptr %at, align 1
  %stored = zext i32 %back to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %mask
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %e0
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %e1
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %e2
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %e3
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %e4
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %e5
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %e6
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %picked
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %guard
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %stored
  ret i64 %fs10
}
; Hashes f(a, b) over every ordered pair from a table.

define internal i64 @sweep64(ptr %f, ptr %table, i64 %n) noinline {
entry:
  %total = mul i64 %n, %n
  br label %loop
loop:
  %k = phi i64 [0, %entry], [%next, %loop]
  %h = phi i64 [1, %entry], [%h4, %loop]
  %i = udiv i64 %k, %n
  %j = urem i64 %k, %n
  %pa = getelementptr i64, ptr %table, i64 %i
  %pb = getelementptr i64, ptr %table, i64 %j
  %a = load volatile i64, ptr %pa
  %b = load volatile i64, ptr %pb
  %v = call i64 %f(i64 %a, i64 %b)
  %h1 = xor i64 %h, %v
  %h2 = mul i64 %h1, 1099511628211
  %h3 = lshr i64 %h2, 29
  %h4 = add i64 %h2, %h3
  %next = add i64 %k, 1
  %more = icmp ult i64 %next, %total
  br i1 %more, label %loop, label %done
done:
  ret i64 %h4
}

define <3 x i32> @spread_v3i32(i64 %x) noinline {
  %t = trunc i64 %x to i32
  %i = insertelement <3 x i32> poison, i32 %t, i32 0
  %s = shufflevector <3 x i32> %i, <3 x i32> poison, <3 x i32> zeroinitializer
  %m = mul <3 x i32> %s, <i32 1929286905, i32 -436393487, i32 1492893417>
  %r = lshr <3 x i32> %m, <i32 0, i32 1, i32 2>
  ret <3 x i32> %r
}

define <3 x i1> @flip_v3i32(<3 x i1> %m, <3 x i1> %k) noinline {
  %r = xor <3 x i1> %m, %k
  ret <3 x i1> %r
}

define i64 @test_v3i32(i64 %a, i64 %b) noinline {
  %buf = alloca [4 x i32], align 1
  %x = call <3 x i32> @spread_v3i32(i64 %a)
  %y = call <3 x i32> @spread_v3i32(i64 %b)
  %lt = icmp slt <3 x i32> %x, %y
  %low = trunc <3 x i32> %x to <3 x i1>
  %flip = call <3 x i1> @flip_v3i32(<3 x i1> %lt, <3 x i1> %low)
  %bits = bitcast <3 x i1> %flip to i3
  %mask = zext i3 %bits to i64
  %bn = trunc i64 %b to i3
  %from = bitcast i3 %bn to <3 x i1>
  %wide = sext <3 x i1> %lt to <3 x i32>
  %sel = select <3 x i1> %from, <3 x i32> %x, <3 x i32> %wide
  %odd = or <3 x i32> %y, splat (i32 1)
  %div = udiv <3 x i32> %x, %odd
  %q0 = call i1 @llvm.vector.reduce.or.v3i1(<3 x i1> %low)
  %e0 = zext i1 %q0 to i64
  %q1 = call i1 @llvm.vector.reduce.and.v3i1(<3 x i1> %low)
  %e1 = zext i1 %q1 to i64
  %q2 = call i1 @llvm.vector.reduce.xor.v3i1(<3 x i1> %flip)
  %e2 = zext i1 %q2 to i64
  %q3 = call i32 @llvm.vector.reduce.add.v3i32(<3 x i32> %sel)
  %e3 = zext i32 %q3 to i64
  %q4 = call i32 @llvm.vector.reduce.umin.v3i32(<3 x i32> %div)
  %e4 = zext i32 %q4 to i64
  %q5 = call i32 @llvm.vector.reduce.smax.v3i32(<3 x i32> %y)
  %e5 = zext i32 %q5 to i64
  %q6 = call i32 @llvm.vector.reduce.mul.v3i32(<3 x i32> %odd)
  %e6 = zext i32 %q6 to i64
  %lane = urem i64 %b, 3
  %bit = extractelement <3 x i1> %lt, i64 %lane
  %picked = sext i1 %bit to i64
  %end = getelementptr i32, ptr %buf, i64 3
  store volatile i8 90, ptr %end
  store volatile <3 x i32> %sel, ptr %buf, align 1
  %after = load volatile i8, ptr %end
  %guard = zext i8 %after to i64
  %at = getelementptr i32, ptr %buf, i64 %lane
  %back = load volatile i32, ptr %at, align 1
  %stored = zext i32 %back to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %mask
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %e0
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %e1
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %e2
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %e3
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %e4
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %e5
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %e6
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %picked
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %guard
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %stored
  ret i64 %fs10
}

define <3 x i8> @spread_v3i8(i64 %x) noinline {
  %t = trunc i64 %x to i8
  %i = insertelement <3 x i8> poison, i8 %t, i32 0
  %s = shufflevector <3 x i8> %i, <3 x i8> poison, <3 x i32> zeroinitializer
  %m = mul <3 x i8> %s, <i8 -7, i8 -15, i8 -23>
  %r = lshr <3 x i8> %m, <i8 0, i8 1, i8 2>
  ret <3 x i8> %r
}

define <3 x i1> @flip_v3i8(<3 x i1> %m, <3 x i1> %k) noinline {
  %r = xor <3 x i1> %m, %k
  ret <3 x i1> %r
}

define i64 @test_v3i8(i64 %a, i64 %b) noinline {
  %buf = alloca [4 x i8], align 1
  %x = call <3 x i8> @spread_v3i8(i64 %a)
  %y = call <3 x i8> @spread_v3i8(i64 %b)
  %lt = icmp slt <3 x i8> %x, %y
  %low = trunc <3 x i8> %x to <3 x i1>
  %flip = call <3 x i1> @flip_v3i8(<3 x i1> %lt, <3 x i1> %low)
  %bits = bitcast <3 x i1> %flip to i3
  %mask = zext i3 %bits to i64
  %bn = trunc i64 %b to i3
  %from = bitcast i3 %bn to <3 x i1>
  %wide = sext <3 x i1> %lt to <3 x i8>
  %sel = select <3 x i1> %from, <3 x i8> %x, <3 x i8> %wide
  %odd = or <3 x i8> %y, splat (i8 1)
  %div = udiv <3 x i8> %x, %odd
  %q0 = call i1 @llvm.vector.reduce.or.v3i1(<3 x i1> %low)
  %e0 = zext i1 %q0 to i64
  %q1 = call i1 @llvm.vector.reduce.and.v3i1(<3 x i1> %low)
  %e1 = zext i1 %q1 to i64
  %q2 = call i1 @llvm.vector.reduce.xor.v3i1(<3 x i1> %flip)
  %e2 = zext i1 %q2 to i64
  %q3 = call i8 @llvm.vector.reduce.add.v3i8(<3 x i8> %sel)
  %e3 = zext i8 %q3 to i64
  %q4 = call i8 @llvm.vector.reduce.umin.v3i8(<3 x i8> %div)
  %e4 = zext i8 %q4 to i64
  %q5 = call i8 @llvm.vector.reduce.smax.v3i8(<3 x i8> %y)
  %e5 = zext i8 %q5 to i64
  %q6 = call i8 @llvm.vector.reduce.mul.v3i8(<3 x i8> %odd)
  %e6 = zext i8 %q6 to i64
  %lane = urem i64 %b, 3
  %bit = extractelement <3 x i1> %lt, i64 %lane
  %picked = sext i1 %bit to i64
  %end = getelementptr i8, ptr %buf, i64 3
  store volatile i8 90, ptr %end
  store volatile <3 x i8> %sel, ptr %buf, align 1
  %after = load volatile i8, ptr %end
  %guard = zext i8 %after to i64
  %at = getelementptr i8, ptr %buf, i64 %lane
  %back = load volatile i8, ptr %at, align 1
  %stored = zext i8 %back to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %mask
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %e0
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %e1
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %e2
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %e3
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %e4
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %e5
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %e6
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %picked
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %guard
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %stored
  ret i64 %fs10
}

define <5 x i16> @spread_v5i16(i64 %x) noinline {
  %t = trunc i64 %x to i16
  %i = insertelement <5 x i16> poison, i16 %t, i32 0
  %s = shufflevector <5 x i16> %i, <5 x i16> poison, <5 x i32> zeroinitializer
  %m = mul <5 x i16> %s, <i16 -27399, i16 10737, i16 -16663, i16 21473, i16 -5927>
  %r = lshr <5 x i16> %m, <i16 0, i16 1, i16 2, i16 0, i16 1>
  ret <5 x i16> %r
}

define <5 x i1> @flip_v5i16(<5 x i1> %m, <5 x i1> %k) noinline {
  %r = xor <5 x i1> %m, %k
  ret <5 x i1> %r
}

define i64 @test_v5i16(i64 %a, i64 %b) noinline {
  %buf = alloca [6 x i16], align 1
  %x = call <5 x i16> @spread_v5i16(i64 %a)
  %y = call <5 x i16> @spread_v5i16(i64 %b)
  %lt = icmp slt <5 x i16> %x, %y
  %low = trunc <5 x i16> %x to <5 x i1>
  %flip = call <5 x i1> @flip_v5i16(<5 x i1> %lt, <5 x i1> %low)
  %bits = bitcast <5 x i1> %flip to i5
  %mask = zext i5 %bits to i64
  %bn = trunc i64 %b to i5
  %from = bitcast i5 %bn to <5 x i1>
  %wide = sext <5 x i1> %lt to <5 x i16>
  %sel = select <5 x i1> %from, <5 x i16> %x, <5 x i16> %wide
  %odd = or <5 x i16> %y, splat (i16 1)
  %div = udiv <5 x i16> %x, %odd
  %q0 = call i1 @llvm.vector.reduce.or.v5i1(<5 x i1> %low)
  %e0 = zext i1 %q0 to i64
  %q1 = call i1 @llvm.vector.reduce.and.v5i1(<5 x i1> %low)
  %e1 = zext i1 %q1 to i64
  %q2 = call i1 @llvm.vector.reduce.xor.v5i1(<5 x i1> %flip)
  %e2 = zext i1 %q2 to i64
  %q3 = call i16 @llvm.vector.reduce.add.v5i16(<5 x i16> %sel)
  %e3 = zext i16 %q3 to i64
  %q4 = call i16 @llvm.vector.reduce.umin.v5i16(<5 x i16> %div)
  %e4 = zext i16 %q4 to i64
  %q5 = call i16 @llvm.vector.reduce.smax.v5i16(<5 x i16> %y)
  %e5 = zext i16 %q5 to i64
  %q6 = call i16 @llvm.vector.reduce.mul.v5i16(<5 x i16> %odd)
  %e6 = zext i16 %q6 to i64
  %lane = urem i64 %b, 5
  %bit = extractelement <5 x i1> %lt, i64 %lane
  %picked = sext i1 %bit to i64
  %end = getelementptr i16, ptr %buf, i64 5
  store volatile i8 90, ptr %end
  store volatile <5 x i16> %sel, ptr %buf, align 1
  %after = load volatile i8, ptr %end
  %guard = zext i8 %after to i64
  %at = getelementptr i16, ptr %buf, i64 %lane
  %back = load volatile i16, ptr %at, align 1
  %stored = zext i16 %back to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %mask
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %e0
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %e1
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %e2
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %e3
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %e4
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %e5
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %e6
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %picked
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %guard
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %stored
  ret i64 %fs10
}

define <7 x i64> @spread_v7i64(i64 %x) noinline {
  %t = bitcast i64 %x to i64
  %i = insertelement <7 x i64> poison, i64 %t, i32 0
  %s = shufflevector <7 x i64> %i, <7 x i64> poison, <7 x i32> zeroinitializer
  %m = mul <7 x i64> %s, <i64 89068084525962489, i64 34020980976069105, i64 123089065502031593, i64 68041961952138209, i64 12994858402244825, i64 102062942928207313, i64 47015839378313929>
  %r = lshr <7 x i64> %m, <i64 0, i64 1, i64 2, i64 0, i64 1, i64 2, i64 0>
  ret <7 x i64> %r
}

define <7 x i1> @flip_v7i64(<7 x i1> %m, <7 x i1> %k) noinline {
  %r = xor <7 x i1> %m, %k
  ret <7 x i1> %r
}

define i64 @test_v7i64(i64 %a, i64 %b) noinline {
  %buf = alloca [8 x i64], align 1
  %x = call <7 x i64> @spread_v7i64(i64 %a)
  %y = call <7 x i64> @spread_v7i64(i64 %b)
  %lt = icmp slt <7 x i64> %x, %y
  %low = trunc <7 x i64> %x to <7 x i1>
  %flip = call <7 x i1> @flip_v7i64(<7 x i1> %lt, <7 x i1> %low)
  %bits = bitcast <7 x i1> %flip to i7
  %mask = zext i7 %bits to i64
  %bn = trunc i64 %b to i7
  %from = bitcast i7 %bn to <7 x i1>
  %wide = sext <7 x i1> %lt to <7 x i64>
  %sel = select <7 x i1> %from, <7 x i64> %x, <7 x i64> %wide
  %odd = or <7 x i64> %y, splat (i64 1)
  %div = udiv <7 x i64> %x, %odd
  %q0 = call i1 @llvm.vector.reduce.or.v7i1(<7 x i1> %low)
  %e0 = zext i1 %q0 to i64
  %q1 = call i1 @llvm.vector.reduce.and.v7i1(<7 x i1> %low)
  %e1 = zext i1 %q1 to i64
  %q2 = call i1 @llvm.vector.reduce.xor.v7i1(<7 x i1> %flip)
  %e2 = zext i1 %q2 to i64
  %q3 = call i64 @llvm.vector.reduce.add.v7i64(<7 x i64> %sel)
  %e3 = bitcast i64 %q3 to i64
  %q4 = call i64 @llvm.vector.reduce.umin.v7i64(<7 x i64> %div)
  %e4 = bitcast i64 %q4 to i64
  %q5 = call i64 @llvm.vector.reduce.smax.v7i64(<7 x i64> %y)
  %e5 = bitcast i64 %q5 to i64
  %q6 = call i64 @llvm.vector.reduce.mul.v7i64(<7 x i64> %odd)
  %e6 = bitcast i64 %q6 to i64
  %lane = urem i64 %b, 7
  %bit = extractelement <7 x i1> %lt, i64 %lane
  %picked = sext i1 %bit to i64
  %end = getelementptr i64, ptr %buf, i64 7
  store volatile i8 90, ptr %end
  store volatile <7 x i64> %sel, ptr %buf, align 1
  %after = load volatile i8, ptr %end
  %guard = zext i8 %after to i64
  %at = getelementptr i64, ptr %buf, i64 %lane
  %back = load volatile i64, ptr %at, align 1
  %stored = bitcast i64 %back to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %mask
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %e0
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %e1
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %e2
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %e3
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %e4
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %e5
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %e6
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %picked
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %guard
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %stored
  ret i64 %fs10
}

define <10 x i32> @spread_v10i32(i64 %x) noinline {
  %t = trunc i64 %x to i32
  %i = insertelement <10 x i32> poison, i32 %t, i32 0
  %s = shufflevector <10 x i32> %i, <10 x i32> poison, <10 x i32> zeroinitializer
  %m = mul <10 x i32> %s, <i32 1929286905, i32 -436393487, i32 1492893417, i32 -872786975, i32 1056499929, i32 -1309180463, i32 620106441, i32 -1745573951, i32 183712953, i32 2112999857>
  %r = lshr <10 x i32> %m, <i32 0, i32 1, i32 2, i32 0, i32 1, i32 2, i32 0, i32 1, i32 2, i32 0>
  ret <10 x i32> %r
}

define <10 x i1> @flip_v10i32(<10 x i1> %m, <10 x i1> %k) noinline {
  %r = xor <10 x i1> %m, %k
  ret <10 x i1> %r
}

define i64 @test_v10i32(i64 %a, i64 %b) noinline {
  %buf = alloca [11 x i32], align 1
  %x = call <10 x i32> @spread_v10i32(i64 %a)
  %y = call <10 x i32> @spread_v10i32(i64 %b)
  %lt = icmp slt <10 x i32> %x, %y
  %low = trunc <10 x i32> %x to <10 x i1>
  %flip = call <10 x i1> @flip_v10i32(<10 x i1> %lt, <10 x i1> %low)
  %bits = bitcast <10 x i1> %flip to i10
  %mask = zext i10 %bits to i64
  %bn = trunc i64 %b to i10
  %from = bitcast i10 %bn to <10 x i1>
  %wide = sext <10 x i1> %lt to <10 x i32>
  %sel = select <10 x i1> %from, <10 x i32> %x, <10 x i32> %wide
  %odd = or <10 x i32> %y, splat (i32 1)
  %div = udiv <10 x i32> %x, %odd
  %q0 = call i1 @llvm.vector.reduce.or.v10i1(<10 x i1> %low)
  %e0 = zext i1 %q0 to i64
  %q1 = call i1 @llvm.vector.reduce.and.v10i1(<10 x i1> %low)
  %e1 = zext i1 %q1 to i64
  %q2 = call i1 @llvm.vector.reduce.xor.v10i1(<10 x i1> %flip)
  %e2 = zext i1 %q2 to i64
  %q3 = call i32 @llvm.vector.reduce.add.v10i32(<10 x i32> %sel)
  %e3 = zext i32 %q3 to i64
  %q4 = call i32 @llvm.vector.reduce.umin.v10i32(<10 x i32> %div)
  %e4 = zext i32 %q4 to i64
  %q5 = call i32 @llvm.vector.reduce.smax.v10i32(<10 x i32> %y)
  %e5 = zext i32 %q5 to i64
  %q6 = call i32 @llvm.vector.reduce.mul.v10i32(<10 x i32> %odd)
  %e6 = zext i32 %q6 to i64
  %lane = urem i64 %b, 10
  %bit = extractelement <10 x i1> %lt, i64 %lane
  %picked = sext i1 %bit to i64
  %end = getelementptr i32, ptr %buf, i64 10
  store volatile i8 90, ptr %end
  store volatile <10 x i32> %sel, ptr %buf, align 1
  %after = load volatile i8, ptr %end
  %guard = zext i8 %after to i64
  %at = getelementptr i32, ptr %buf, i64 %lane
  %back = load volatile i32, ptr %at, align 1
  %stored = zext i32 %back to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %mask
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %e0
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %e1
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %e2
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %e3
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %e4
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %e5
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %e6
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %picked
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %guard
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %stored
  ret i64 %fs10
}

define <16 x i8> @spread_v16i8(i64 %x) noinline {
  %t = trunc i64 %x to i8
  %i = insertelement <16 x i8> poison, i8 %t, i32 0
  %s = shufflevector <16 x i8> %i, <16 x i8> poison, <16 x i32> zeroinitializer
  %m = mul <16 x i8> %s, <i8 -7, i8 -15, i8 -23, i8 -31, i8 -39, i8 -47, i8 -55, i8 -63, i8 -71, i8 -79, i8 -87, i8 -95, i8 -101, i8 -109, i8 -117, i8 -125>
  %r = lshr <16 x i8> %m, <i8 0, i8 1, i8 2, i8 0, i8 1, i8 2, i8 0, i8 1, i8 2, i8 0, i8 1, i8 2, i8 0, i8 1, i8 2, i8 0>
  ret <16 x i8> %r
}

define <16 x i1> @flip_v16i8(<16 x i1> %m, <16 x i1> %k) noinline {
  %r = xor <16 x i1> %m, %k
  ret <16 x i1> %r
}

define i64 @test_v16i8(i64 %a, i64 %b) noinline {
  %buf = alloca [17 x i8], align 1
  %x = call <16 x i8> @spread_v16i8(i64 %a)
  %y = call <16 x i8> @spread_v16i8(i64 %b)
  %lt = icmp slt <16 x i8> %x, %y
  %low = trunc <16 x i8> %x to <16 x i1>
  %flip = call <16 x i1> @flip_v16i8(<16 x i1> %lt, <16 x i1> %low)
  %bits = bitcast <16 x i1> %flip to i16
  %mask = zext i16 %bits to i64
  %bn = trunc i64 %b to i16
  %from = bitcast i16 %bn to <16 x i1>
  %wide = sext <16 x i1> %lt to <16 x i8>
  %sel = select <16 x i1> %from, <16 x i8> %x, <16 x i8> %wide
  %odd = or <16 x i8> %y, splat (i8 1)
  %div = udiv <16 x i8> %x, %odd
  %q0 = call i1 @llvm.vector.reduce.or.v16i1(<16 x i1> %low)
  %e0 = zext i1 %q0 to i64
  %q1 = call i1 @llvm.vector.reduce.and.v16i1(<16 x i1> %low)
  %e1 = zext i1 %q1 to i64
  %q2 = call i1 @llvm.vector.reduce.xor.v16i1(<16 x i1> %flip)
  %e2 = zext i1 %q2 to i64
  %q3 = call i8 @llvm.vector.reduce.add.v16i8(<16 x i8> %sel)
  %e3 = zext i8 %q3 to i64
  %q4 = call i8 @llvm.vector.reduce.umin.v16i8(<16 x i8> %div)
  %e4 = zext i8 %q4 to i64
  %q5 = call i8 @llvm.vector.reduce.smax.v16i8(<16 x i8> %y)
  %e5 = zext i8 %q5 to i64
  %q6 = call i8 @llvm.vector.reduce.mul.v16i8(<16 x i8> %odd)
  %e6 = zext i8 %q6 to i64
  %lane = urem i64 %b, 16
  %bit = extractelement <16 x i1> %lt, i64 %lane
  %picked = sext i1 %bit to i64
  %end = getelementptr i8, ptr %buf, i64 16
  store volatile i8 90, ptr %end
  store volatile <16 x i8> %sel, ptr %buf, align 1
  %after = load volatile i8, ptr %end
  %guard = zext i8 %after to i64
  %at = getelementptr i8, ptr %buf, i64 %lane
  %back = load volatile i8, ptr %at, align 1
  %stored = zext i8 %back to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %mask
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %e0
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %e1
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %e2
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %e3
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %e4
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %e5
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %e6
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %picked
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %guard
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %stored
  ret i64 %fs10
}

define <13 x i16> @spread_v13i16(i64 %x) noinline {
  %t = trunc i64 %x to i16
  %i = insertelement <13 x i16> poison, i16 %t, i32 0
  %s = shufflevector <13 x i16> %i, <13 x i16> poison, <13 x i32> zeroinitializer
  %m = mul <13 x i16> %s, <i16 -27399, i16 10737, i16 -16663, i16 21473, i16 -5927, i16 32209, i16 4809, i16 -22591, i16 15545, i16 -11855, i16 26281, i16 -1119, i16 -28517>
  %r = lshr <13 x i16> %m, <i16 0, i16 1, i16 2, i16 0, i16 1, i16 2, i16 0, i16 1, i16 2, i16 0, i16 1, i16 2, i16 0>
  ret <13 x i16> %r
}

define <13 x i1> @flip_v13i16(<13 x i1> %m, <13 x i1> %k) noinline {
  %r = xor <13 x i1> %m, %k
  ret <13 x i1> %r
}

define i64 @test_v13i16(i64 %a, i64 %b) noinline {
  %buf = alloca [14 x i16], align 1
  %x = call <13 x i16> @spread_v13i16(i64 %a)
  %y = call <13 x i16> @spread_v13i16(i64 %b)
  %lt = icmp slt <13 x i16> %x, %y
  %low = trunc <13 x i16> %x to <13 x i1>
  %flip = call <13 x i1> @flip_v13i16(<13 x i1> %lt, <13 x i1> %low)
  %bits = bitcast <13 x i1> %flip to i13
  %mask = zext i13 %bits to i64
  %bn = trunc i64 %b to i13
  %from = bitcast i13 %bn to <13 x i1>
  %wide = sext <13 x i1> %lt to <13 x i16>
  %sel = select <13 x i1> %from, <13 x i16> %x, <13 x i16> %wide
  %odd = or <13 x i16> %y, splat (i16 1)
  %div = udiv <13 x i16> %x, %odd
  %q0 = call i1 @llvm.vector.reduce.or.v13i1(<13 x i1> %low)
  %e0 = zext i1 %q0 to i64
  %q1 = call i1 @llvm.vector.reduce.and.v13i1(<13 x i1> %low)
  %e1 = zext i1 %q1 to i64
  %q2 = call i1 @llvm.vector.reduce.xor.v13i1(<13 x i1> %flip)
  %e2 = zext i1 %q2 to i64
  %q3 = call i16 @llvm.vector.reduce.add.v13i16(<13 x i16> %sel)
  %e3 = zext i16 %q3 to i64
  %q4 = call i16 @llvm.vector.reduce.umin.v13i16(<13 x i16> %div)
  %e4 = zext i16 %q4 to i64
  %q5 = call i16 @llvm.vector.reduce.smax.v13i16(<13 x i16> %y)
  %e5 = zext i16 %q5 to i64
  %q6 = call i16 @llvm.vector.reduce.mul.v13i16(<13 x i16> %odd)
  %e6 = zext i16 %q6 to i64
  %lane = urem i64 %b, 13
  %bit = extractelement <13 x i1> %lt, i64 %lane
  %picked = sext i1 %bit to i64
  %end = getelementptr i16, ptr %buf, i64 13
  store volatile i8 90, ptr %end
  store volatile <13 x i16> %sel, ptr %buf, align 1
  %after = load volatile i8, ptr %end
  %guard = zext i8 %after to i64
  %at = getelementptr i16, ptr %buf, i64 %lane
  %back = load volatile i16, ptr %at, align 1
  %stored = zext i16 %back to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %mask
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %e0
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %e1
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %e2
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %e3
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %e4
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %e5
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %e6
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %picked
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %guard
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %stored
  ret i64 %fs10
}

define <32 x i8> @spread_v32i8(i64 %x) noinline {
  %t = trunc i64 %x to i8
  %i = insertelement <32 x i8> poison, i8 %t, i32 0
  %s = shufflevector <32 x i8> %i, <32 x i8> poison, <32 x i32> zeroinitializer
  %m = mul <32 x i8> %s, <i8 -7, i8 -15, i8 -23, i8 -31, i8 -39, i8 -47, i8 -55, i8 -63, i8 -71, i8 -79, i8 -87, i8 -95, i8 -101, i8 -109, i8 -117, i8 -125, i8 123, i8 115, i8 107, i8 99, i8 91, i8 83, i8 75, i8 67, i8 61, i8 53, i8 45, i8 37, i8 29, i8 21, i8 13, i8 5>
  %r = lshr <32 x i8> %m, <i8 0, i8 1, i8 2, i8 0, i8 1, i8 2, i8 0, i8 1, i8 2, i8 0, i8 1, i8 2, i8 0, i8 1, i8 2, i8 0, i8 1, i8 2, i8 0, i8 1, i8 2, i8 0, i8 1, i8 2, i8 0, i8 1, i8 2, i8 0, i8 1, i8 2, i8 0, i8 1>
  ret <32 x i8> %r
}

define <32 x i1> @flip_v32i8(<32 x i1> %m, <32 x i1> %k) noinline {
  %r = xor <32 x i1> %m, %k
  ret <32 x i1> %r
}

define i64 @test_v32i8(i64 %a, i64 %b) noinline {
  %buf = alloca [33 x i8], align 1
  %x = call <32 x i8> @spread_v32i8(i64 %a)
  %y = call <32 x i8> @spread_v32i8(i64 %b)
  %lt = icmp slt <32 x i8> %x, %y
  %low = trunc <32 x i8> %x to <32 x i1>
  %flip = call <32 x i1> @flip_v32i8(<32 x i1> %lt, <32 x i1> %low)
  %bits = bitcast <32 x i1> %flip to i32
  %mask = zext i32 %bits to i64
  %bn = trunc i64 %b to i32
  %from = bitcast i32 %bn to <32 x i1>
  %wide = sext <32 x i1> %lt to <32 x i8>
  %sel = select <32 x i1> %from, <32 x i8> %x, <32 x i8> %wide
  %odd = or <32 x i8> %y, splat (i8 1)
  %div = udiv <32 x i8> %x, %odd
  %q0 = call i1 @llvm.vector.reduce.or.v32i1(<32 x i1> %low)
  %e0 = zext i1 %q0 to i64
  %q1 = call i1 @llvm.vector.reduce.and.v32i1(<32 x i1> %low)
  %e1 = zext i1 %q1 to i64
  %q2 = call i1 @llvm.vector.reduce.xor.v32i1(<32 x i1> %flip)
  %e2 = zext i1 %q2 to i64
  %q3 = call i8 @llvm.vector.reduce.add.v32i8(<32 x i8> %sel)
  %e3 = zext i8 %q3 to i64
  %q4 = call i8 @llvm.vector.reduce.umin.v32i8(<32 x i8> %div)
  %e4 = zext i8 %q4 to i64
  %q5 = call i8 @llvm.vector.reduce.smax.v32i8(<32 x i8> %y)
  %e5 = zext i8 %q5 to i64
  %q6 = call i8 @llvm.vector.reduce.mul.v32i8(<32 x i8> %odd)
  %e6 = zext i8 %q6 to i64
  %lane = urem i64 %b, 32
  %bit = extractelement <32 x i1> %lt, i64 %lane
  %picked = sext i1 %bit to i64
  %end = getelementptr i8, ptr %buf, i64 32
  store volatile i8 90, ptr %end
  store volatile <32 x i8> %sel, ptr %buf, align 1
  %after = load volatile i8, ptr %end
  %guard = zext i8 %after to i64
  %at = getelementptr i8, ptr %buf, i64 %lane
  %back = load volatile i8, ptr %at, align 1
  %stored = zext i8 %back to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %mask
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %e0
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %e1
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %e2
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %e3
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %e4
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %e5
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %e6
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %picked
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %guard
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %stored
  ret i64 %fs10
}

define i32 @main() {
  %r1 = call i64 @sweep64(ptr @test_v2i32, ptr @inputs, i64 10)
  call void @check(i32 1, i64 %r1, i64 8426548691305821620)
  %r2 = call i64 @sweep64(ptr @test_v3i32, ptr @inputs, i64 10)
  call void @check(i32 2, i64 %r2, i64 7813958066155792449)
  %r3 = call i64 @sweep64(ptr @test_v3i8, ptr @inputs, i64 10)
  call void @check(i32 3, i64 %r3, i64 -513820237119217005)
  %r4 = call i64 @sweep64(ptr @test_v5i16, ptr @inputs, i64 10)
  call void @check(i32 4, i64 %r4, i64 7610634297755132324)
  %r5 = call i64 @sweep64(ptr @test_v7i64, ptr @inputs, i64 10)
  call void @check(i32 5, i64 %r5, i64 -6374769220540135234)
  %r6 = call i64 @sweep64(ptr @test_v10i32, ptr @inputs, i64 10)
  call void @check(i32 6, i64 %r6, i64 -371335329201396782)
  %r7 = call i64 @sweep64(ptr @test_v16i8, ptr @inputs, i64 10)
  call void @check(i32 7, i64 %r7, i64 4233730295321132137)
  %r8 = call i64 @sweep64(ptr @test_v13i16, ptr @inputs, i64 10)
  call void @check(i32 8, i64 %r8, i64 1459890528176078207)
  %r9 = call i64 @sweep64(ptr @test_v32i8, ptr @inputs, i64 10)
  call void @check(i32 9, i64 %r9, i64 8379521427601860806)
  ret i32 0
}
