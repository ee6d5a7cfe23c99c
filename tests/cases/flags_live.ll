; A comparison or carry keeps its value while constants, spills, arithmetic, calls and a late prologue are placed
; between it and its uses.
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
declare {i64, i1} @llvm.uadd.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.ssub.with.overflow.i64(i64, i64)
@inputs = internal global [10 x i64] [i64 0, i64 1, i64 2, i64 -1, i64 -2, i64 -9223372036854775808, i64 9223372036854775807, i64 4294967296, i64 4354685564936845354, i64 -2691343689449507777]

define i64 @zero_selects(i64 %a, i64 %b) noinline {
  %c = icmp slt i64 %a, %b
  %t0 = add i64 %a, 0
  %s0 = select i1 %c, i64 0, i64 %t0
  %t1 = add i64 %a, 4099
  %s1 = select i1 %c, i64 -1, i64 %t1
  %t2 = add i64 %a, 8198
  %s2 = select i1 %c, i64 1099511627776, i64 %t2
  %t3 = add i64 %a, 12297
  %s3 = select i1 %c, i64 0, i64 %t3
  %t4 = add i64 %a, 16396
  %s4 = select i1 %c, i64 -1, i64 %t4
  %t5 = add i64 %a, 20495
  %s5 = select i1 %c, i64 1099511627776, i64 %t5
  %t6 = add i64 %a, 24594
  %s6 = select i1 %c, i64 0, i64 %t6
  %t7 = add i64 %a, 28693
  %s7 = select i1 %c, i64 -1, i64 %t7
  %t8 = add i64 %a, 32792
  %s8 = select i1 %c, i64 1099511627776, i64 %t8
  %t9 = add i64 %a, 36891
  %s9 = select i1 %c, i64 0, i64 %t9
  %t10 = add i64 %a, 40990
  %s10 = select i1 %c, i64 -1, i64 %t10
  %t11 = add i64 %a, 45089
  %s11 = select i1 %c, i64 1099511627776, i64 %t11
  %t12 = add i64 %a, 49188
  %s12 = select i1 %c, i64 0, i64 %t12
  %t13 = add i64 %a, 53287
  %s13 = select i1 %c, i64 -1, i64 %t13
  %t14 = add i64 %a, 57386
  %s14 = select i1 %c, i64 1099511627776, i64 %t14
  %t15 = add i64 %a, 61485
  %s15 = select i1 %c, i64 0, i64 %t15
  %t16 = add i64 %a, 65584
  %s16 = select i1 %c, i64 -1, i64 %t16
  %t17 = add i64 %a, 69683
  %s17 = select i1 %c, i64 1099511627776, i64 %t17
  %t18 = add i64 %a, 73782
  %s18 = select i1 %c, i64 0, i64 %t18
  %t19 = add i64 %a, 77881
  %s19 = select i1 %c, i64 -1, i64 %t19
  %t20 = add i64 %a, 81980
  %s20 = select i1 %c, i64 1099511627776, i64 %t20
  %t21 = add i64 %a, 86079
  %s21 = select i1 %c, i64 0, i64 %t21
  %t22 = add i64 %a, 90178
  %s22 = select i1 %c, i64 -1, i64 %t22
  %t23 = add i64 %a, 94277
  %s23 = select i1 %c, i64 1099511627776, i64 %t23
  %h = call i64 @hide(i64 %b)
  %last = select i1 %c, i64 %h, i64 0
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %last
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %s0
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %s1
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %s2
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %s3
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %s4
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %s5
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %s6
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %s7
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %s8
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %s9
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %s10
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %s11
  %fm13 = mul i64 %fs12, 33
  %fs13 = add i64 %fm13, %s12
  %fm14 = mul i64 %fs13, 33
  %fs14 = add i64 %fm14, %s13
  %fm15 = mul i64 %fs14, 33
  %fs15 = add i64 %fm15, %s14
  %fm16 = mul i64 %fs15, 33
  %fs16 = add i64 %fm16, %s15
  %fm17 = mul i64 %fs16, 33
  %fs17 = add i64 %fm17, %s16
  %fm18 = mul i64 %fs17, 33
  %fs18 = add i64 %fm18, %s17
  %fm19 = mul i64 %fs18, 33
  %fs19 = add i64 %fm19, %s18
  %fm20 = mul i64 %fs19, 33
  %fs20 = add i64 %fm20, %s19
  %fm21 = mul i64 %fs20, 33
  %fs21 = add i64 %fm21, %s20
  %fm22 = mul i64 %fs21, 33
  %fs22 = add i64 %fm22, %s21
  %fm23 = mul i64 %fs22, 33
  %fs23 = add i64 %fm23, %s22
  %fm24 = mul i64 %fs23, 33
  %fs24 = add i64 %fm24, %s23
  ret i64 %fs24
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

define i64 @two_carries(i64 %a, i64 %b) noinline {
  %p = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %a, i64 %b)
  %q = call {i64, i1} @llvm.ssub.with.overflow.i64(i64 %a, i64 %b)
  %pv = extractvalue {i64, i1} %p, 0
  %qv = extractvalue {i64, i1} %q, 0
  %pc = extractvalue {i64, i1} %p, 1
  %qc = extractvalue {i64, i1} %q, 1
  %x = xor i64 %pv, %qv
  %pz = zext i1 %pc to i64
  %y = add i64 %x, %pz
  br i1 %qc, label %yes, label %no
yes:
  %z = select i1 %pc, i64 0, i64 %y
  ret i64 %z
no:
  %ps = sext i1 %pc to i64
  %w = mul i64 %y, 5
  %v = xor i64 %w, %ps
  ret i64 %v
}

define i64 @edge_constants(i64 %a, i64 %b) noinline {
entry:
  %eq = icmp eq i64 %a, %b
  br i1 %eq, label %join, label %differ
differ:
  %lt = icmp ult i64 %a, %b
  br i1 %lt, label %join, label %more
more:
  br label %join
join:
  %p = phi i64 [0, %entry], [-1, %differ], [1, %more]
  %q = phi i64 [%a, %entry], [0, %differ], [0, %more]
  %gt = icmp sgt i64 %a, %b
  %r = select i1 %gt, i64 %q, i64 7
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %p
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %r
  ret i64 %fs1
}

define i64 @late_prologue(i64 %a, i64 %b) noinline "probe-stack"="inline-asm" {
  %buf = alloca [70000 x i8], align 16
  %lt = icmp ult i64 %a, %b
  br i1 %lt, label %early, label %rest
early:
  ret i64 3
rest:
  %eq = icmp eq i64 %a, %b
  %v = select i1 %eq, i64 11, i64 %a
  store volatile i64 %v, ptr %buf
  %r = load volatile i64, ptr %buf
  ret i64 %r
}

define i64 @shift_by_zero(i64 %a, i64 %b) noinline {
  %n = and i64 %b, 63
  %s = shl i64 %a, %n
  %z = icmp eq i64 %s, 0
  %r = select i1 %z, i64 %b, i64 9
  %d = sub i64 %a, %b
  %neg = icmp slt i64 %d, 0
  %e = select i1 %neg, i64 %r, i64 %d
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %r
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %e
  ret i64 %fs1
}

define i32 @main() {
  %r1 = call i64 @sweep64(ptr @zero_selects, ptr @inputs, i64 10)
  call void @check(i32 1, i64 %r1, i64 3079906860989635055)
  %r2 = call i64 @sweep64(ptr @two_carries, ptr @inputs, i64 10)
  call void @check(i32 2, i64 %r2, i64 -4073822546096232191)
  %r3 = call i64 @sweep64(ptr @edge_constants, ptr @inputs, i64 10)
  call void @check(i32 3, i64 %r3, i64 -7947639878713580236)
  %r4 = call i64 @sweep64(ptr @late_prologue, ptr @inputs, i64 10)
  call void @check(i32 4, i64 %r4, i64 -6734288573243394471)
  %r5 = call i64 @sweep64(ptr @shift_by_zero, ptr @inputs, i64 10)
  call void @check(i32 5, i64 %r5, i64 -6805992298935735536)
  ret i32 0
}
