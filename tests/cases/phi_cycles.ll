; All phis of a block read their inputs at once, even in cycles wider than the register file, on critical edges, and
; when the old value is used after the loop.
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

define i64 @rotate_2_i64(i64 %x, i64 %n) noinline {
entry:
  %k0 = mul i64 %x, 3
  %a0 = xor i64 %k0, 1
  %k1 = mul i64 %x, 5
  %a1 = xor i64 %k1, 1
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop], [%next, %back]
  %p0 = phi i64 [%a0, %entry], [%p1, %loop], [%p1, %back]
  %p1 = phi i64 [%a1, %entry], [%p0, %loop], [%p0, %back]
  %next = add i64 %i, 1
  %low = and i64 %next, 3
  %stay = icmp ne i64 %low, 0
  br i1 %stay, label %loop, label %back
back:
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %o0 = xor i64 %p0, 1
  %o1 = xor i64 %p1, 1
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %o0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %o1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %i
  ret i64 %fs2
}

define i64 @rotate_3_i64(i64 %x, i64 %n) noinline {
entry:
  %k0 = mul i64 %x, 3
  %a0 = xor i64 %k0, 1
  %k1 = mul i64 %x, 5
  %a1 = xor i64 %k1, 1
  %k2 = mul i64 %x, 7
  %a2 = xor i64 %k2, 1
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop], [%next, %back]
  %p0 = phi i64 [%a0, %entry], [%p1, %loop], [%p2, %back]
  %p1 = phi i64 [%a1, %entry], [%p2, %loop], [%p1, %back]
  %p2 = phi i64 [%a2, %entry], [%p0, %loop], [%p0, %back]
  %next = add i64 %i, 1
  %low = and i64 %next, 3
  %stay = icmp ne i64 %low, 0
  br i1 %stay, label %loop, label %back
back:
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %o0 = xor i64 %p0, 1
  %o1 = xor i64 %p1, 1
  %o2 = xor i64 %p2, 1
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %o0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %o1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %o2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %i
  ret i64 %fs3
}

define i64 @rotate_40_i64(i64 %x, i64 %n) noinline {
entry:
  %k0 = mul i64 %x, 3
  %a0 = xor i64 %k0, 1
  %k1 = mul i64 %x, 5
  %a1 = xor i64 %k1, 1
  %k2 = mul i64 %x, 7
  %a2 = xor i64 %k2, 1
  %k3 = mul i64 %x, 9
  %a3 = xor i64 %k3, 1
  %k4 = mul i64 %x, 11
  %a4 = xor i64 %k4, 1
  %k5 = mul i64 %x, 13
  %a5 = xor i64 %k5, 1
  %k6 = mul i64 %x, 15
  %a6 = xor i64 %k6, 1
  %k7 = mul i64 %x, 17
  %a7 = xor i64 %k7, 1
  %k8 = mul i64 %x, 19
  %a8 = xor i64 %k8, 1
  %k9 = mul i64 %x, 21
  %a9 = xor i64 %k9, 1
  %k10 = mul i64 %x, 23
  %a10 = xor i64 %k10, 1
  %k11 = mul i64 %x, 25
  %a11 = xor i64 %k11, 1
  %k12 = mul i64 %x, 27
  %a12 = xor i64 %k12, 1
  %k13 = mul i64 %x, 29
  %a13 = xor i64 %k13, 1
  %k14 = mul i64 %x, 31
  %a14 = xor i64 %k14, 1
  %k15 = mul i64 %x, 33
  %a15 = xor i64 %k15, 1
  %k16 = mul i64 %x, 35
  %a16 = xor i64 %k16, 1
  %k17 = mul i64 %x, 37
  %a17 = xor i64 %k17, 1
  %k18 = mul i64 %x, 39
  %a18 = xor i64 %k18, 1
  %k19 = mul i64 %x, 41
  %a19 = xor i64 %k19, 1
  %k20 = mul i64 %x, 43
  %a20 = xor i64 %k20, 1
  %k21 = mul i64 %x, 45
  %a21 = xor i64 %k21, 1
  %k22 = mul i64 %x, 47
  %a22 = xor i64 %k22, 1
  %k23 = mul i64 %x, 49
  %a23 = xor i64 %k23, 1
  %k24 = mul i64 %x, 51
  %a24 = xor i64 %k24, 1
  %k25 = mul i64 %x, 53
  %a25 = xor i64 %k25, 1
  %k26 = mul i64 %x, 55
  %a26 = xor i64 %k26, 1
  %k27 = mul i64 %x, 57
  %a27 = xor i64 %k27, 1
  %k28 = mul i64 %x, 59
  %a28 = xor i64 %k28, 1
  %k29 = mul i64 %x, 61
  %a29 = xor i64 %k29, 1
  %k30 = mul i64 %x, 63
  %a30 = xor i64 %k30, 1
  %k31 = mul i64 %x, 65
  %a31 = xor i64 %k31, 1
  %k32 = mul i64 %x, 67
  %a32 = xor i64 %k32, 1
  %k33 = mul i64 %x, 69
  %a33 = xor i64 %k33, 1
  %k34 = mul i64 %x, 71
  %a34 = xor i64 %k34, 1
  %k35 = mul i64 %x, 73
  %a35 = xor i64 %k35, 1
  %k36 = mul i64 %x, 75
  %a36 = xor i64 %k36, 1
  %k37 = mul i64 %x, 77
  %a37 = xor i64 %k37, 1
  %k38 = mul i64 %x, 79
  %a38 = xor i64 %k38, 1
  %k39 = mul i64 %x, 81
  %a39 = xor i64 %k39, 1
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop], [%next, %back]
  %p0 = phi i64 [%a0, %entry], [%p1, %loop], [%p39, %back]
  %p1 = phi i64 [%a1, %entry], [%p2, %loop], [%p38, %back]
  %p2 = phi i64 [%a2, %entry], [%p3, %loop], [%p37, %back]
  %p3 = phi i64 [%a3, %entry], [%p4, %loop], [%p36, %back]
  %p4 = phi i64 [%a4, %entry], [%p5, %loop], [%p35, %back]
  %p5 = phi i64 [%a5, %entry], [%p6, %loop], [%p34, %back]
  %p6 = phi i64 [%a6, %entry], [%p7, %loop], [%p33, %back]
  %p7 = phi i64 [%a7, %entry], [%p8, %loop], [%p32, %back]
  %p8 = phi i64 [%a8, %entry], [%p9, %loop], [%p31, %back]
  %p9 = phi i64 [%a9, %entry], [%p10, %loop], [%p30, %back]
  %p10 = phi i64 [%a10, %entry], [%p11, %loop], [%p29, %back]
  %p11 = phi i64 [%a11, %entry], [%p12, %loop], [%p28, %back]
  %p12 = phi i64 [%a12, %entry], [%p13, %loop], [%p27, %back]
  %p13 = phi i64 [%a13, %entry], [%p14, %loop], [%p26, %back]
  %p14 = phi i64 [%a14, %entry], [%p15, %loop], [%p25, %back]
  %p15 = phi i64 [%a15, %entry], [%p16, %loop], [%p24, %back]
  %p16 = phi i64 [%a16, %entry], [%p17, %loop], [%p23, %back]
  %p17 = phi i64 [%a17, %entry], [%p18, %loop], [%p22, %back]
  %p18 = phi i64 [%a18, %entry], [%p19, %loop], [%p21, %back]
  %p19 = phi i64 [%a19, %entry], [%p20, %loop], [%p20, %back]
  %p20 = phi i64 [%a20, %entry], [%p21, %loop], [%p19, %back]
  %p21 = phi i64 [%a21, %entry], [%p22, %loop], [%p18, %back]
  %p22 = phi i64 [%a22, %entry], [%p23, %loop], [%p17, %back]
  %p23 = phi i64 [%a23, %entry], [%p24, %loop], [%p16, %back]
  %p24 = phi i64 [%a24, %entry], [%p25, %loop], [%p15, %back]
  %p25 = phi i64 [%a25, %entry], [%p26, %loop], [%p14, %back]
  %p26 = phi i64 [%a26, %entry], [%p27, %loop], [%p13, %back]
  %p27 = phi i64 [%a27, %entry], [%p28, %loop], [%p12, %back]
  %p28 = phi i64 [%a28, %entry], [%p29, %loop], [%p11, %back]
  %p29 = phi i64 [%a29, %entry], [%p30, %loop], [%p10, %back]
  %p30 = phi i64 [%a30, %entry], [%p31, %loop], [%p9, %back]
  %p31 = phi i64 [%a31, %entry], [%p32, %loop], [%p8, %back]
  %p32 = phi i64 [%a32, %entry], [%p33, %loop], [%p7, %back]
  %p33 = phi i64 [%a33, %entry], [%p34, %loop], [%p6, %back]
  %p34 = phi i64 [%a34, %entry], [%p35, %loop], [%p5, %back]
  %p35 = phi i64 [%a35, %entry], [%p36, %loop], [%p4, %back]
  %p36 = phi i64 [%a36, %entry], [%p37, %loop], [%p3, %back]
  %p37 = phi i64 [%a37, %entry], [%p38, %loop], [%p2, %back]
  %p38 = phi i64 [%a38, %entry], [%p39, %loop], [%p1, %back]
  %p39 = phi i64 [%a39, %entry], [%p0, %loop], [%p0, %back]
  %next = add i64 %i, 1
  %low = and i64 %next, 3
  %stay = icmp ne i64 %low, 0
  br i1 %stay, label %loop, label %back
back:
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %o0 = xor i64 %p0, 1
  %o1 = xor i64 %p1, 1
  %o2 = xor i64 %p2, 1
  %o3 = xor i64 %p3, 1
  %o4 = xor i64 %p4, 1
  %o5 = xor i64 %p5, 1
  %o6 = xor i64 %p6, 1
  %o7 = xor i64 %p7, 1
  %o8 = xor i64 %p8, 1
  %o9 = xor i64 %p9, 1
  %o10 = xor i64 %p10, 1
  %o11 = xor i64 %p11, 1
  %o12 = xor i64 %p12, 1
  %o13 = xor i64 %p13, 1
  %o14 = xor i64 %p14, 1
  %o15 = xor i64 %p15, 1
  %o16 = xor i64 %p16, 1
  %o17 = xor i64 %p17, 1
  %o18 = xor i64 %p18, 1
  %o19 = xor i64 %p19, 1
  %o20 = xor i64 %p20, 1
  %o21 = xor i64 %p21, 1
  %o22 = xor i64 %p22, 1
  %o23 = xor i64 %p23, 1
  %o24 = xor i64 %p24, 1
  %o25 = xor i64 %p25, 1
  %o26 = xor i64 %p26, 1
  %o27 = xor i64 %p27, 1
  %o28 = xor i64 %p28, 1
  %o29 = xor i64 %p29, 1
  %o30 = xor i64 %p30, 1
  %o31 = xor i64 %p31, 1
  %o32 = xor i64 %p32, 1
  %o33 = xor i64 %p33, 1
  %o34 = xor i64 %p34, 1
  %o35 = xor i64 %p35, 1
  %o36 = xor i64 %p36, 1
  %o37 = xor i64 %p37, 1
  %o38 = xor i64 %p38, 1
  %o39 = xor i64 %p39, 1
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %o0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %o1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %o2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %o3
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %o4
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %o5
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %o6
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %o7
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %o8
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %o9
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %o10
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %o11
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %o12
  %fm13 = mul i64 %fs12, 33
  %fs13 = add i64 %fm13, %o13
  %fm14 = mul i64 %fs13, 33
  %fs14 = add i64 %fm14, %o14
  %fm15 = mul i64 %fs14, 33
  %fs15 = add i64 %fm15, %o15
  %fm16 = mul i64 %fs15, 33
  %fs16 = add i64 %fm16, %o16
  %fm17 = mul i64 %fs16, 33
  %fs17 = add i64 %fm17, %o17
  %fm18 = mul i64 %fs17, 33
  %fs18 = add i64 %fm18, %o18
  %fm19 = mul i64 %fs18, 33
  %fs19 = add i64 %fm19, %o19
  %fm20 = mul i64 %fs19, 33
  %fs20 = add i64 %fm20, %o20
  %fm21 = mul i64 %fs20, 33
  %fs21 = add i64 %fm21, %o21
  %fm22 = mul i64 %fs21, 33
  %fs22 = add i64 %fm22, %o22
  %fm23 = mul i64 %fs22, 33
  %fs23 = add i64 %fm23, %o23
  %fm24 = mul i64 %fs23, 33
  %fs24 = add i64 %fm24, %o24
  %fm25 = mul i64 %fs24, 33
  %fs25 = add i64 %fm25, %o25
  %fm26 = mul i64 %fs25, 33
  %fs26 = add i64 %fm26, %o26
  %fm27 = mul i64 %fs26, 33
  %fs27 = add i64 %fm27, %o27
  %fm28 = mul i64 %fs27, 33
  %fs28 = add i64 %fm28, %o28
  %fm29 = mul i64 %fs28, 33
  %fs29 = add i64 %fm29, %o29
  %fm30 = mul i64 %fs29, 33
  %fs30 = add i64 %fm30, %o30
  %fm31 = mul i64 %fs30, 33
  %fs31 = add i64 %fm31, %o31
  %fm32 = mul i64 %fs31, 33
  %fs32 = add i64 %fm32, %o32
  %fm33 = mul i64 %fs32, 33
  %fs33 = add i64 %fm33, %o33
  %fm34 = mul i64 %fs33, 33
  %fs34 = add i64 %fm34, %o34
  %fm35 = mul i64 %fs34, 33
  %fs35 = add i64 %fm35, %o35
  %fm36 = mul i64 %fs35, 33
  %fs36 = add i64 %fm36, %o36
  %fm37 = mul i64 %fs36, 33
  %fs37 = add i64 %fm37, %o37
  %fm38 = mul i64 %fs37, 33
  %fs38 = add i64 %fm38, %o38
  %fm39 = mul i64 %fs38, 33
  %fs39 = add i64 %fm39, %o39
  %fm40 = mul i64 %fs39, 33
  %fs40 = add i64 %fm40, %i
  ret i64 %fs40
}

define i64 @rotate_40_double(i64 %x, i64 %n) noinline {
entry:
  %k0 = mul i64 %x, 3
  %a0 = bitcast i64 %k0 to double
  %k1 = mul i64 %x, 5
  %a1 = bitcast i64 %k1 to double
  %k2 = mul i64 %x, 7
  %a2 = bitcast i64 %k2 to double
  %k3 = mul i64 %x, 9
  %a3 = bitcast i64 %k3 to double
  %k4 = mul i64 %x, 11
  %a4 = bitcast i64 %k4 to double
  %k5 = mul i64 %x, 13
  %a5 = bitcast i64 %k5 to double
  %k6 = mul i64 %x, 15
  %a6 = bitcast i64 %k6 to double
  %k7 = mul i64 %x, 17
  %a7 = bitcast i64 %k7 to double
  %k8 = mul i64 %x, 19
  %a8 = bitcast i64 %k8 to double
  %k9 = mul i64 %x, 21
  %a9 = bitcast i64 %k9 to double
  %k10 = mul i64 %x, 23
  %a10 = bitcast i64 %k10 to double
  %k11 = mul i64 %x, 25
  %a11 = bitcast i64 %k11 to double
  %k12 = mul i64 %x, 27
  %a12 = bitcast i64 %k12 to double
  %k13 = mul i64 %x, 29
  %a13 = bitcast i64 %k13 to double
  %k14 = mul i64 %x, 31
  %a14 = bitcast i64 %k14 to double
  %k15 = mul i64 %x, 33
  %a15 = bitcast i64 %k15 to double
  %k16 = mul i64 %x, 35
  %a16 = bitcast i64 %k16 to double
  %k17 = mul i64 %x, 37
  %a17 = bitcast i64 %k17 to double
  %k18 = mul i64 %x, 39
  %a18 = bitcast i64 %k18 to double
  %k19 = mul i64 %x, 41
  %a19 = bitcast i64 %k19 to double
  %k20 = mul i64 %x, 43
  %a20 = bitcast i64 %k20 to double
  %k21 = mul i64 %x, 45
  %a21 = bitcast i64 %k21 to double
  %k22 = mul i64 %x, 47
  %a22 = bitcast i64 %k22 to double
  %k23 = mul i64 %x, 49
  %a23 = bitcast i64 %k23 to double
  %k24 = mul i64 %x, 51
  %a24 = bitcast i64 %k24 to double
  %k25 = mul i64 %x, 53
  %a25 = bitcast i64 %k25 to double
  %k26 = mul i64 %x, 55
  %a26 = bitcast i64 %k26 to double
  %k27 = mul i64 %x, 57
  %a27 = bitcast i64 %k27 to double
  %k28 = mul i64 %x, 59
  %a28 = bitcast i64 %k28 to double
  %k29 = mul i64 %x, 61
  %a29 = bitcast i64 %k29 to double
  %k30 = mul i64 %x, 63
  %a30 = bitcast i64 %k30 to double
  %k31 = mul i64 %x, 65
  %a31 = bitcast i64 %k31 to double
  %k32 = mul i64 %x, 67
  %a32 = bitcast i64 %k32 to double
  %k33 = mul i64 %x, 69
  %a33 = bitcast i64 %k33 to double
  %k34 = mul i64 %x, 71
  %a34 = bitcast i64 %k34 to double
  %k35 = mul i64 %x, 73
  %a35 = bitcast i64 %k35 to double
  %k36 = mul i64 %x, 75
  %a36 = bitcast i64 %k36 to double
  %k37 = mul i64 %x, 77
  %a37 = bitcast i64 %k37 to double
  %k38 = mul i64 %x, 79
  %a38 = bitcast i64 %k38 to double
  %k39 = mul i64 %x, 81
  %a39 = bitcast i64 %k39 to double
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop], [%next, %back]
  %p0 = phi double [%a0, %entry], [%p1, %loop], [%p39, %back]
  %p1 = phi double [%a1, %entry], [%p2, %loop], [%p38, %back]
  %p2 = phi double [%a2, %entry], [%p3, %loop], [%p37, %back]
  %p3 = phi double [%a3, %entry], [%p4, %loop], [%p36, %back]
  %p4 = phi double [%a4, %entry], [%p5, %loop], [%p35, %back]
  %p5 = phi double [%a5, %entry], [%p6, %loop], [%p34, %back]
  %p6 = phi double [%a6, %entry], [%p7, %loop], [%p33, %back]
  %p7 = phi double [%a7, %entry], [%p8, %loop], [%p32, %back]
  %p8 = phi double [%a8, %entry], [%p9, %loop], [%p31, %back]
  %p9 = phi double [%a9, %entry], [%p10, %loop], [%p30, %back]
  %p10 = phi double [%a10, %entry], [%p11, %loop], [%p29, %back]
  %p11 = phi double [%a11, %entry], [%p12, %loop], [%p28, %back]
  %p12 = phi double [%a12, %entry], [%p13, %loop], [%p27, %back]
  %p13 = phi double [%a13, %entry], [%p14, %loop], [%p26, %back]
  %p14 = phi double [%a14, %entry], [%p15, %loop], [%p25, %back]
  %p15 = phi double [%a15, %entry], [%p16, %loop], [%p24, %back]
  %p16 = phi double [%a16, %entry], [%p17, %loop], [%p23, %back]
  %p17 = phi double [%a17, %entry], [%p18, %loop], [%p22, %back]
  %p18 = phi double [%a18, %entry], [%p19, %loop], [%p21, %back]
  %p19 = phi double [%a19, %entry], [%p20, %loop], [%p20, %back]
  %p20 = phi double [%a20, %entry], [%p21, %loop], [%p19, %back]
  %p21 = phi double [%a21, %entry], [%p22, %loop], [%p18, %back]
  %p22 = phi double [%a22, %entry], [%p23, %loop], [%p17, %back]
  %p23 = phi double [%a23, %entry], [%p24, %loop], [%p16, %back]
  %p24 = phi double [%a24, %entry], [%p25, %loop], [%p15, %back]
  %p25 = phi double [%a25, %entry], [%p26, %loop], [%p14, %back]
  %p26 = phi double [%a26, %entry], [%p27, %loop], [%p13, %back]
  %p27 = phi double [%a27, %entry], [%p28, %loop], [%p12, %back]
  %p28 = phi double [%a28, %entry], [%p29, %loop], [%p11, %back]
  %p29 = phi double [%a29, %entry], [%p30, %loop], [%p10, %back]
  %p30 = phi double [%a30, %entry], [%p31, %loop], [%p9, %back]
  %p31 = phi double [%a31, %entry], [%p32, %loop], [%p8, %back]
  %p32 = phi double [%a32, %entry], [%p33, %loop], [%p7, %back]
  %p33 = phi double [%a33, %entry], [%p34, %loop], [%p6, %back]
  %p34 = phi double [%a34, %entry], [%p35, %loop], [%p5, %back]
  %p35 = phi double [%a35, %entry], [%p36, %loop], [%p4, %back]
  %p36 = phi double [%a36, %entry], [%p37, %loop], [%p3, %back]
  %p37 = phi double [%a37, %entry], [%p38, %loop], [%p2, %back]
  %p38 = phi double [%a38, %entry], [%p39, %loop], [%p1, %back]
  %p39 = phi double [%a39, %entry], [%p0, %loop], [%p0, %back]
  %next = add i64 %i, 1
  %low = and i64 %next, 3
  %stay = icmp ne i64 %low, 0
  br i1 %stay, label %loop, label %back
back:
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %o0 = bitcast double %p0 to i64
  %o1 = bitcast double %p1 to i64
  %o2 = bitcast double %p2 to i64
  %o3 = bitcast double %p3 to i64
  %o4 = bitcast double %p4 to i64
  %o5 = bitcast double %p5 to i64
  %o6 = bitcast double %p6 to i64
  %o7 = bitcast double %p7 to i64
  %o8 = bitcast double %p8 to i64
  %o9 = bitcast double %p9 to i64
  %o10 = bitcast double %p10 to i64
  %o11 = bitcast double %p11 to i64
  %o12 = bitcast double %p12 to i64
  %o13 = bitcast double %p13 to i64
  %o14 = bitcast double %p14 to i64
  %o15 = bitcast double %p15 to i64
  %o16 = bitcast double %p16 to i64
  %o17 = bitcast double %p17 to i64
  %o18 = bitcast double %p18 to i64
  %o19 = bitcast double %p19 to i64
  %o20 = bitcast double %p20 to i64
  %o21 = bitcast double %p21 to i64
  %o22 = bitcast double %p22 to i64
  %o23 = bitcast double %p23 to i64
  %o24 = bitcast double %p24 to i64
  %o25 = bitcast double %p25 to i64
  %o26 = bitcast double %p26 to i64
  %o27 = bitcast double %p27 to i64
  %o28 = bitcast double %p28 to i64
  %o29 = bitcast double %p29 to i64
  %o30 = bitcast double %p30 to i64
  %o31 = bitcast double %p31 to i64
  %o32 = bitcast double %p32 to i64
  %o33 = bitcast double %p33 to i64
  %o34 = bitcast double %p34 to i64
  %o35 = bitcast double %p35 to i64
  %o36 = bitcast double %p36 to i64
  %o37 = bitcast double %p37 to i64
  %o38 = bitcast double %p38 to i64
  %o39 = bitcast double %p39 to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %o0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %o1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %o2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %o3
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %o4
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %o5
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %o6
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %o7
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %o8
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %o9
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %o10
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %o11
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %o12
  %fm13 = mul i64 %fs12, 33
  %fs13 = add i64 %fm13, %o13
  %fm14 = mul i64 %fs13, 33
  %fs14 = add i64 %fm14, %o14
  %fm15 = mul i64 %fs14, 33
  %fs15 = add i64 %fm15, %o15
  %fm16 = mul i64 %fs15, 33
  %fs16 = add i64 %fm16, %o16
  %fm17 = mul i64 %fs16, 33
  %fs17 = add i64 %fm17, %o17
  %fm18 = mul i64 %fs17, 33
  %fs18 = add i64 %fm18, %o18
  %fm19 = mul i64 %fs18, 33
  %fs19 = add i64 %fm19, %o19
  %fm20 = mul i64 %fs19, 33
  %fs20 = add i64 %fm20, %o20
  %fm21 = mul i64 %fs20, 33
  %fs21 = add i64 %fm21, %o21
  %fm22 = mul i64 %fs21, 33
  %fs22 = add i64 %fm22, %o22
  %fm23 = mul i64 %fs22, 33
  %fs23 = add i64 %fm23, %o23
  %fm24 = mul i64 %fs23, 33
  %fs24 = add i64 %fm24, %o24
  %fm25 = mul i64 %fs24, 33
  %fs25 = add i64 %fm25, %o25
  %fm26 = mul i64 %fs25, 33
  %fs26 = add i64 %fm26, %o26
  %fm27 = mul i64 %fs26, 33
  %fs27 = add i64 %fm27, %o27
  %fm28 = mul i64 %fs27, 33
  %fs28 = add i64 %fm28, %o28
  %fm29 = mul i64 %fs28, 33
  %fs29 = add i64 %fm29, %o29
  %fm30 = mul i64 %fs29, 33
  %fs30 = add i64 %fm30, %o30
  %fm31 = mul i64 %fs30, 33
  %fs31 = add i64 %fm31, %o31
  %fm32 = mul i64 %fs31, 33
  %fs32 = add i64 %fm32, %o32
  %fm33 = mul i64 %fs32, 33
  %fs33 = add i64 %fm33, %o33
  %fm34 = mul i64 %fs33, 33
  %fs34 = add i64 %fm34, %o34
  %fm35 = mul i64 %fs34, 33
  %fs35 = add i64 %fm35, %o35
  %fm36 = mul i64 %fs35, 33
  %fs36 = add i64 %fm36, %o36
  %fm37 = mul i64 %fs36, 33
  %fs37 = add i64 %fm37, %o37
  %fm38 = mul i64 %fs37, 33
  %fs38 = add i64 %fm38, %o38
  %fm39 = mul i64 %fs38, 33
  %fs39 = add i64 %fm39, %o39
  %fm40 = mul i64 %fs39, 33
  %fs40 = add i64 %fm40, %i
  ret i64 %fs40
}

define i64 @rotate_9_i128(i64 %x, i64 %n) noinline {
entry:
  %k0 = mul i64 %x, 3
  %w0 = zext i64 %k0 to i128
  %a0 = shl i128 %w0, 32
  %k1 = mul i64 %x, 5
  %w1 = zext i64 %k1 to i128
  %a1 = shl i128 %w1, 32
  %k2 = mul i64 %x, 7
  %w2 = zext i64 %k2 to i128
  %a2 = shl i128 %w2, 32
  %k3 = mul i64 %x, 9
  %w3 = zext i64 %k3 to i128
  %a3 = shl i128 %w3, 32
  %k4 = mul i64 %x, 11
  %w4 = zext i64 %k4 to i128
  %a4 = shl i128 %w4, 32
  %k5 = mul i64 %x, 13
  %w5 = zext i64 %k5 to i128
  %a5 = shl i128 %w5, 32
  %k6 = mul i64 %x, 15
  %w6 = zext i64 %k6 to i128
  %a6 = shl i128 %w6, 32
  %k7 = mul i64 %x, 17
  %w7 = zext i64 %k7 to i128
  %a7 = shl i128 %w7, 32
  %k8 = mul i64 %x, 19
  %w8 = zext i64 %k8 to i128
  %a8 = shl i128 %w8, 32
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop], [%next, %back]
  %p0 = phi i128 [%a0, %entry], [%p1, %loop], [%p8, %back]
  %p1 = phi i128 [%a1, %entry], [%p2, %loop], [%p7, %back]
  %p2 = phi i128 [%a2, %entry], [%p3, %loop], [%p6, %back]
  %p3 = phi i128 [%a3, %entry], [%p4, %loop], [%p5, %back]
  %p4 = phi i128 [%a4, %entry], [%p5, %loop], [%p4, %back]
  %p5 = phi i128 [%a5, %entry], [%p6, %loop], [%p3, %back]
  %p6 = phi i128 [%a6, %entry], [%p7, %loop], [%p2, %back]
  %p7 = phi i128 [%a7, %entry], [%p8, %loop], [%p1, %back]
  %p8 = phi i128 [%a8, %entry], [%p0, %loop], [%p0, %back]
  %next = add i64 %i, 1
  %low = and i64 %next, 3
  %stay = icmp ne i64 %low, 0
  br i1 %stay, label %loop, label %back
back:
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %u0 = lshr i128 %p0, 32
  %o0 = trunc i128 %u0 to i64
  %u1 = lshr i128 %p1, 32
  %o1 = trunc i128 %u1 to i64
  %u2 = lshr i128 %p2, 32
  %o2 = trunc i128 %u2 to i64
  %u3 = lshr i128 %p3, 32
  %o3 = trunc i128 %u3 to i64
  %u4 = lshr i128 %p4, 32
  %o4 = trunc i128 %u4 to i64
  %u5 = lshr i128 %p5, 32
  %o5 = trunc i128 %u5 to i64
  %u6 = lshr i128 %p6, 32
  %o6 = trunc i128 %u6 to i64
  %u7 = lshr i128 %p7, 32
  %o7 = trunc i128 %u7 to i64
  %u8 = lshr i128 %p8, 32
  %o8 = trunc i128 %u8 to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %o0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %o1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %o2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %o3
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %o4
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %o5
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %o6
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %o7
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %o8
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %i
  ret i64 %fs9
}

define i64 @rotate_36_v2i64(i64 %x, i64 %n) noinline {
entry:
  %k0 = mul i64 %x, 3
  %a0 = insertelement <2 x i64> zeroinitializer, i64 %k0, i32 1
  %k1 = mul i64 %x, 5
  %a1 = insertelement <2 x i64> zeroinitializer, i64 %k1, i32 1
  %k2 = mul i64 %x, 7
  %a2 = insertelement <2 x i64> zeroinitializer, i64 %k2, i32 1
  %k3 = mul i64 %x, 9
  %a3 = insertelement <2 x i64> zeroinitializer, i64 %k3, i32 1
  %k4 = mul i64 %x, 11
  %a4 = insertelement <2 x i64> zeroinitializer, i64 %k4, i32 1
  %k5 = mul i64 %x, 13
  %a5 = insertelement <2 x i64> zeroinitializer, i64 %k5, i32 1
  %k6 = mul i64 %x, 15
  %a6 = insertelement <2 x i64> zeroinitializer, i64 %k6, i32 1
  %k7 = mul i64 %x, 17
  %a7 = insertelement <2 x i64> zeroinitializer, i64 %k7, i32 1
  %k8 = mul i64 %x, 19
  %a8 = insertelement <2 x i64> zeroinitializer, i64 %k8, i32 1
  %k9 = mul i64 %x, 21
  %a9 = insertelement <2 x i64> zeroinitializer, i64 %k9, i32 1
  %k10 = mul i64 %x, 23
  %a10 = insertelement <2 x i64> zeroinitializer, i64 %k10, i32 1
  %k11 = mul i64 %x, 25
  %a11 = insertelement <2 x i64> zeroinitializer, i64 %k11, i32 1
  %k12 = mul i64 %x, 27
  %a12 = insertelement <2 x i64> zeroinitializer, i64 %k12, i32 1
  %k13 = mul i64 %x, 29
  %a13 = insertelement <2 x i64> zeroinitializer, i64 %k13, i32 1
  %k14 = mul i64 %x, 31
  %a14 = insertelement <2 x i64> zeroinitializer, i64 %k14, i32 1
  %k15 = mul i64 %x, 33
  %a15 = insertelement <2 x i64> zeroinitializer, i64 %k15, i32 1
  %k16 = mul i64 %x, 35
  %a16 = insertelement <2 x i64> zeroinitializer, i64 %k16, i32 1
  %k17 = mul i64 %x, 37
  %a17 = insertelement <2 x i64> zeroinitializer, i64 %k17, i32 1
  %k18 = mul i64 %x, 39
  %a18 = insertelement <2 x i64> zeroinitializer, i64 %k18, i32 1
  %k19 = mul i64 %x, 41
  %a19 = insertelement <2 x i64> zeroinitializer, i64 %k19, i32 1
  %k20 = mul i64 %x, 43
  %a20 = insertelement <2 x i64> zeroinitializer, i64 %k20, i32 1
  %k21 = mul i64 %x, 45
  %a21 = insertelement <2 x i64> zeroinitializer, i64 %k21, i32 1
  %k22 = mul i64 %x, 47
  %a22 = insertelement <2 x i64> zeroinitializer, i64 %k22, i32 1
  %k23 = mul i64 %x, 49
  %a23 = insertelement <2 x i64> zeroinitializer, i64 %k23, i32 1
  %k24 = mul i64 %x, 51
  %a24 = insertelement <2 x i64> zeroinitializer, i64 %k24, i32 1
  %k25 = mul i64 %x, 53
  %a25 = insertelement <2 x i64> zeroinitializer, i64 %k25, i32 1
  %k26 = mul i64 %x, 55
  %a26 = insertelement <2 x i64> zeroinitializer, i64 %k26, i32 1
  %k27 = mul i64 %x, 57
  %a27 = insertelement <2 x i64> zeroinitializer, i64 %k27, i32 1
  %k28 = mul i64 %x, 59
  %a28 = insertelement <2 x i64> zeroinitializer, i64 %k28, i32 1
  %k29 = mul i64 %x, 61
  %a29 = insertelement <2 x i64> zeroinitializer, i64 %k29, i32 1
  %k30 = mul i64 %x, 63
  %a30 = insertelement <2 x i64> zeroinitializer, i64 %k30, i32 1
  %k31 = mul i64 %x, 65
  %a31 = insertelement <2 x i64> zeroinitializer, i64 %k31, i32 1
  %k32 = mul i64 %x, 67
  %a32 = insertelement <2 x i64> zeroinitializer, i64 %k32, i32 1
  %k33 = mul i64 %x, 69
  %a33 = insertelement <2 x i64> zeroinitializer, i64 %k33, i32 1
  %k34 = mul i64 %x, 71
  %a34 = insertelement <2 x i64> zeroinitializer, i64 %k34, i32 1
  %k35 = mul i64 %x, 73
  %a35 = insertelement <2 x i64> zeroinitializer, i64 %k35, i32 1
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop], [%next, %back]
  %p0 = phi <2 x i64> [%a0, %entry], [%p1, %loop], [%p35, %back]
  %p1 = phi <2 x i64> [%a1, %entry], [%p2, %loop], [%p34, %back]
  %p2 = phi <2 x i64> [%a2, %entry], [%p3, %loop], [%p33, %back]
  %p3 = phi <2 x i64> [%a3, %entry], [%p4, %loop], [%p32, %back]
  %p4 = phi <2 x i64> [%a4, %entry], [%p5, %loop], [%p31, %back]
  %p5 = phi <2 x i64> [%a5, %entry], [%p6, %loop], [%p30, %back]
  %p6 = phi <2 x i64> [%a6, %entry], [%p7, %loop], [%p29, %back]
  %p7 = phi <2 x i64> [%a7, %entry], [%p8, %loop], [%p28, %back]
  %p8 = phi <2 x i64> [%a8, %entry], [%p9, %loop], [%p27, %back]
  %p9 = phi <2 x i64> [%a9, %entry], [%p10, %loop], [%p26, %back]
  %p10 = phi <2 x i64> [%a10, %entry], [%p11, %loop], [%p25, %back]
  %p11 = phi <2 x i64> [%a11, %entry], [%p12, %loop], [%p24, %back]
  %p12 = phi <2 x i64> [%a12, %entry], [%p13, %loop], [%p23, %back]
  %p13 = phi <2 x i64> [%a13, %entry], [%p14, %loop], [%p22, %back]
  %p14 = phi <2 x i64> [%a14, %entry], [%p15, %loop], [%p21, %back]
  %p15 = phi <2 x i64> [%a15, %entry], [%p16, %loop], [%p20, %back]
  %p16 = phi <2 x i64> [%a16, %entry], [%p17, %loop], [%p19, %back]
  %p17 = phi <2 x i64> [%a17, %entry], [%p18, %loop], [%p18, %back]
  %p18 = phi <2 x i64> [%a18, %entry], [%p19, %loop], [%p17, %back]
  %p19 = phi <2 x i64> [%a19, %entry], [%p20, %loop], [%p16, %back]
  %p20 = phi <2 x i64> [%a20, %entry], [%p21, %loop], [%p15, %back]
  %p21 = phi <2 x i64> [%a21, %entry], [%p22, %loop], [%p14, %back]
  %p22 = phi <2 x i64> [%a22, %entry], [%p23, %loop], [%p13, %back]
  %p23 = phi <2 x i64> [%a23, %entry], [%p24, %loop], [%p12, %back]
  %p24 = phi <2 x i64> [%a24, %entry], [%p25, %loop], [%p11, %back]
  %p25 = phi <2 x i64> [%a25, %entry], [%p26, %loop], [%p10, %back]
  %p26 = phi <2 x i64> [%a26, %entry], [%p27, %loop], [%p9, %back]
  %p27 = phi <2 x i64> [%a27, %entry], [%p28, %loop], [%p8, %back]
  %p28 = phi <2 x i64> [%a28, %entry], [%p29, %loop], [%p7, %back]
  %p29 = phi <2 x i64> [%a29, %entry], [%p30, %loop], [%p6, %back]
  %p30 = phi <2 x i64> [%a30, %entry], [%p31, %loop], [%p5, %back]
  %p31 = phi <2 x i64> [%a31, %entry], [%p32, %loop], [%p4, %back]
  %p32 = phi <2 x i64> [%a32, %entry], [%p33, %loop], [%p3, %back]
  %p33 = phi <2 x i64> [%a33, %entry], [%p34, %loop], [%p2, %back]
  %p34 = phi <2 x i64> [%a34, %entry], [%p35, %loop], [%p1, %back]
  %p35 = phi <2 x i64> [%a35, %entry], [%p0, %loop], [%p0, %back]
  %next = add i64 %i, 1
  %low = and i64 %next, 3
  %stay = icmp ne i64 %low, 0
  br i1 %stay, label %loop, label %back
back:
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %o0 = extractelement <2 x i64> %p0, i32 1
  %o1 = extractelement <2 x i64> %p1, i32 1
  %o2 = extractelement <2 x i64> %p2, i32 1
  %o3 = extractelement <2 x i64> %p3, i32 1
  %o4 = extractelement <2 x i64> %p4, i32 1
  %o5 = extractelement <2 x i64> %p5, i32 1
  %o6 = extractelement <2 x i64> %p6, i32 1
  %o7 = extractelement <2 x i64> %p7, i32 1
  %o8 = extractelement <2 x i64> %p8, i32 1
  %o9 = extractelement <2 x i64> %p9, i32 1
  %o10 = extractelement <2 x i64> %p10, i32 1
  %o11 = extractelement <2 x i64> %p11, i32 1
  %o12 = extractelement <2 x i64> %p12, i32 1
  %o13 = extractelement <2 x i64> %p13, i32 1
  %o14 = extractelement <2 x i64> %p14, i32 1
  %o15 = extractelement <2 x i64> %p15, i32 1
  %o16 = extractelement <2 x i64> %p16, i32 1
  %o17 = extractelement <2 x i64> %p17, i32 1
  %o18 = extractelement <2 x i64> %p18, i32 1
  %o19 = extractelement <2 x i64> %p19, i32 1
  %o20 = extractelement <2 x i64> %p20, i32 1
  %o21 = extractelement <2 x i64> %p21, i32 1
  %o22 = extractelement <2 x i64> %p22, i32 1
  %o23 = extractelement <2 x i64> %p23, i32 1
  %o24 = extractelement <2 x i64> %p24, i32 1
  %o25 = extractelement <2 x i64> %p25, i32 1
  %o26 = extractelement <2 x i64> %p26, i32 1
  %o27 = extractelement <2 x i64> %p27, i32 1
  %o28 = extractelement <2 x i64> %p28, i32 1
  %o29 = extractelement <2 x i64> %p29, i32 1
  %o30 = extractelement <2 x i64> %p30, i32 1
  %o31 = extractelement <2 x i64> %p31, i32 1
  %o32 = extractelement <2 x i64> %p32, i32 1
  %o33 = extractelement <2 x i64> %p33, i32 1
  %o34 = extractelement <2 x i64> %p34, i32 1
  %o35 = extractelement <2 x i64> %p35, i32 1
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %o0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %o1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %o2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %o3
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %o4
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %o5
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %o6
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %o7
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %o8
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %o9
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %o10
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %o11
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %o12
  %fm13 = mul i64 %fs12, 33
  %fs13 = add i64 %fm13, %o13
  %fm14 = mul i64 %fs13, 33
  %fs14 = add i64 %fm14, %o14
  %fm15 = mul i64 %fs14, 33
  %fs15 = add i64 %fm15, %o15
  %fm16 = mul i64 %fs15, 33
  %fs16 = add i64 %fm16, %o16
  %fm17 = mul i64 %fs16, 33
  %fs17 = add i64 %fm17, %o17
  %fm18 = mul i64 %fs17, 33
  %fs18 = add i64 %fm18, %o18
  %fm19 = mul i64 %fs18, 33
  %fs19 = add i64 %fm19, %o19
  %fm20 = mul i64 %fs19, 33
  %fs20 = add i64 %fm20, %o20
  %fm21 = mul i64 %fs20, 33
  %fs21 = add i64 %fm21, %o21
  %fm22 = mul i64 %fs21, 33
  %fs22 = add i64 %fm22, %o22
  %fm23 = mul i64 %fs22, 33
  %fs23 = add i64 %fm23, %o23
  %fm24 = mul i64 %fs23, 33
  %fs24 = add i64 %fm24, %o24
  %fm25 = mul i64 %fs24, 33
  %fs25 = add i64 %fm25, %o25
  %fm26 = mul i64 %fs25, 33
  %fs26 = add i64 %fm26, %o26
  %fm27 = mul i64 %fs26, 33
  %fs27 = add i64 %fm27, %o27
  %fm28 = mul i64 %fs27, 33
  %fs28 = add i64 %fm28, %o28
  %fm29 = mul i64 %fs28, 33
  %fs29 = add i64 %fm29, %o29
  %fm30 = mul i64 %fs29, 33
  %fs30 = add i64 %fm30, %o30
  %fm31 = mul i64 %fs30, 33
  %fs31 = add i64 %fm31, %o31
  %fm32 = mul i64 %fs31, 33
  %fs32 = add i64 %fm32, %o32
  %fm33 = mul i64 %fs32, 33
  %fs33 = add i64 %fm33, %o33
  %fm34 = mul i64 %fs33, 33
  %fs34 = add i64 %fm34, %o34
  %fm35 = mul i64 %fs34, 33
  %fs35 = add i64 %fm35, %o35
  %fm36 = mul i64 %fs35, 33
  %fs36 = add i64 %fm36, %i
  ret i64 %fs36
}

define i64 @rotate_20_i8(i64 %x, i64 %n) noinline {
entry:
  %k0 = mul i64 %x, 3
  %a0 = trunc i64 %k0 to i8
  %k1 = mul i64 %x, 5
  %a1 = trunc i64 %k1 to i8
  %k2 = mul i64 %x, 7
  %a2 = trunc i64 %k2 to i8
  %k3 = mul i64 %x, 9
  %a3 = trunc i64 %k3 to i8
  %k4 = mul i64 %x, 11
  %a4 = trunc i64 %k4 to i8
  %k5 = mul i64 %x, 13
  %a5 = trunc i64 %k5 to i8
  %k6 = mul i64 %x, 15
  %a6 = trunc i64 %k6 to i8
  %k7 = mul i64 %x, 17
  %a7 = trunc i64 %k7 to i8
  %k8 = mul i64 %x, 19
  %a8 = trunc i64 %k8 to i8
  %k9 = mul i64 %x, 21
  %a9 = trunc i64 %k9 to i8
  %k10 = mul i64 %x, 23
  %a10 = trunc i64 %k10 to i8
  %k11 = mul i64 %x, 25
  %a11 = trunc i64 %k11 to i8
  %k12 = mul i64 %x, 27
  %a12 = trunc i64 %k12 to i8
  %k13 = mul i64 %x, 29
  %a13 = trunc i64 %k13 to i8
  %k14 = mul i64 %x, 31
  %a14 = trunc i64 %k14 to i8
  %k15 = mul i64 %x, 33
  %a15 = trunc i64 %k15 to i8
  %k16 = mul i64 %x, 35
  %a16 = trunc i64 %k16 to i8
  %k17 = mul i64 %x, 37
  %a17 = trunc i64 %k17 to i8
  %k18 = mul i64 %x, 39
  %a18 = trunc i64 %k18 to i8
  %k19 = mul i64 %x, 41
  %a19 = trunc i64 %k19 to i8
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop], [%next, %back]
  %p0 = phi i8 [%a0, %entry], [%p1, %loop], [%p19, %back]
  %p1 = phi i8 [%a1, %entry], [%p2, %loop], [%p18, %back]
  %p2 = phi i8 [%a2, %entry], [%p3, %loop], [%p17, %back]
  %p3 = phi i8 [%a3, %entry], [%p4, %loop], [%p16, %back]
  %p4 = phi i8 [%a4, %entry], [%p5, %loop], [%p15, %back]
  %p5 = phi i8 [%a5, %entry], [%p6, %loop], [%p14, %back]
  %p6 = phi i8 [%a6, %entry], [%p7, %loop], [%p13, %back]
  %p7 = phi i8 [%a7, %entry], [%p8, %loop], [%p12, %back]
  %p8 = phi i8 [%a8, %entry], [%p9, %loop], [%p11, %back]
  %p9 = phi i8 [%a9, %entry], [%p10, %loop], [%p10, %back]
  %p10 = phi i8 [%a10, %entry], [%p11, %loop], [%p9, %back]
  %p11 = phi i8 [%a11, %entry], [%p12, %loop], [%p8, %back]
  %p12 = phi i8 [%a12, %entry], [%p13, %loop], [%p7, %back]
  %p13 = phi i8 [%a13, %entry], [%p14, %loop], [%p6, %back]
  %p14 = phi i8 [%a14, %entry], [%p15, %loop], [%p5, %back]
  %p15 = phi i8 [%a15, %entry], [%p16, %loop], [%p4, %back]
  %p16 = phi i8 [%a16, %entry], [%p17, %loop], [%p3, %back]
  %p17 = phi i8 [%a17, %entry], [%p18, %loop], [%p2, %back]
  %p18 = phi i8 [%a18, %entry], [%p19, %loop], [%p1, %back]
  %p19 = phi i8 [%a19, %entry], [%p0, %loop], [%p0, %back]
  %next = add i64 %i, 1
  %low = and i64 %next, 3
  %stay = icmp ne i64 %low, 0
  br i1 %stay, label %loop, label %back
back:
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %o0 = zext i8 %p0 to i64
  %o1 = zext i8 %p1 to i64
  %o2 = zext i8 %p2 to i64
  %o3 = zext i8 %p3 to i64
  %o4 = zext i8 %p4 to i64
  %o5 = zext i8 %p5 to i64
  %o6 = zext i8 %p6 to i64
  %o7 = zext i8 %p7 to i64
  %o8 = zext i8 %p8 to i64
  %o9 = zext i8 %p9 to i64
  %o10 = zext i8 %p10 to i64
  %o11 = zext i8 %p11 to i64
  %o12 = zext i8 %p12 to i64
  %o13 = zext i8 %p13 to i64
  %o14 = zext i8 %p14 to i64
  %o15 = zext i8 %p15 to i64
  %o16 = zext i8 %p16 to i64
  %o17 = zext i8 %p17 to i64
  %o18 = zext i8 %p18 to i64
  %o19 = zext i8 %p19 to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %o0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %o1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %o2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %o3
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %o4
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %o5
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %o6
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %o7
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %o8
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %o9
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %o10
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %o11
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %o12
  %fm13 = mul i64 %fs12, 33
  %fs13 = add i64 %fm13, %o13
  %fm14 = mul i64 %fs13, 33
  %fs14 = add i64 %fm14, %o14
  %fm15 = mul i64 %fs14, 33
  %fs15 = add i64 %fm15, %o15
  %fm16 = mul i64 %fs15, 33
  %fs16 = add i64 %fm16, %o16
  %fm17 = mul i64 %fs16, 33
  %fs17 = add i64 %fm17, %o17
  %fm18 = mul i64 %fs17, 33
  %fs18 = add i64 %fm18, %o18
  %fm19 = mul i64 %fs18, 33
  %fs19 = add i64 %fm19, %o19
  %fm20 = mul i64 %fs19, 33
  %fs20 = add i64 %fm20, %i
  ret i64 %fs20
}

define i64 @shared_edges(i64 %k, i64 %x) noinline {
entry:
  switch i64 %k, label %other [i64 1, label %join i64 5, label %join i64 9, label %join]
other:
  %c = icmp eq i64 %k, 2
  br i1 %c, label %join, label %join
join:
  %a = phi i64 [%k, %entry], [%k, %entry], [%k, %entry], [%x, %other], [%x, %other]
  %b = phi i64 [%x, %entry], [%x, %entry], [%x, %entry], [%k, %other], [%k, %other]
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %a
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %b
  ret i64 %fs1
}

define i32 @main() {
  %h1 = call i64 @hide(i64 4354685564936845354)
  %h2 = call i64 @hide(i64 4)
  %r1 = call i64 @rotate_2_i64(i64 %h1, i64 %h2)
  call void @check(i32 1, i64 %r1, i64 -4411220475932422765)
  %h3 = call i64 @hide(i64 4354685564936845354)
  %h4 = call i64 @hide(i64 8)
  %r2 = call i64 @rotate_2_i64(i64 %h3, i64 %h4)
  call void @check(i32 2, i64 %r2, i64 -4411220475932422761)
  %h5 = call i64 @hide(i64 4354685564936845354)
  %h6 = call i64 @hide(i64 12)
  %r3 = call i64 @rotate_2_i64(i64 %h5, i64 %h6)
  call void @check(i32 3, i64 %r3, i64 -4411220475932422757)
  %h7 = call i64 @hide(i64 4354685564936845354)
  %h8 = call i64 @hide(i64 4)
  %r4 = call i64 @rotate_3_i64(i64 %h7, i64 %h8)
  call void @check(i32 4, i64 %r4, i64 -6519770764828654855)
  %h9 = call i64 @hide(i64 4354685564936845354)
  %h10 = call i64 @hide(i64 8)
  %r5 = call i64 @rotate_3_i64(i64 %h9, i64 %h10)
  call void @check(i32 5, i64 %r5, i64 -3962007769774732035)
  %h11 = call i64 @hide(i64 4354685564936845354)
  %h12 = call i64 @hide(i64 12)
  %r6 = call i64 @rotate_3_i64(i64 %h11, i64 %h12)
  call void @check(i32 6, i64 %r6, i64 -6519770764828654847)
  %h13 = call i64 @hide(i64 4354685564936845354)
  %h14 = call i64 @hide(i64 4)
  %r7 = call i64 @rotate_40_i64(i64 %h13, i64 %h14)
  call void @check(i32 7, i64 %r7, i64 5945105880000286371)
  %h15 = call i64 @hide(i64 4354685564936845354)
  %h16 = call i64 @hide(i64 8)
  %r8 = call i64 @rotate_40_i64(i64 %h15, i64 %h16)
  call void @check(i32 8, i64 %r8, i64 1970933156682939047)
  %h17 = call i64 @hide(i64 4354685564936845354)
  %h18 = call i64 @hide(i64 12)
  %r9 = call i64 @rotate_40_i64(i64 %h17, i64 %h18)
  call void @check(i32 9, i64 %r9, i64 5945105880000286379)
  %h19 = call i64 @hide(i64 4354685564936845354)
  %h20 = call i64 @hide(i64 4)
  %r10 = call i64 @rotate_40_double(i64 %h19, i64 %h20)
  call void @check(i32 10, i64 %r10, i64 5945105880000286371)
  %h21 = call i64 @hide(i64 4354685564936845354)
  %h22 = call i64 @hide(i64 8)
  %r11 = call i64 @rotate_40_double(i64 %h21, i64 %h22)
  call void @check(i32 11, i64 %r11, i64 1970933156682939047)
  %h23 = call i64 @hide(i64 4354685564936845354)
  %h24 = call i64 @hide(i64 12)
  %r12 = call i64 @rotate_40_double(i64 %h23, i64 %h24)
  call void @check(i32 12, i64 %r12, i64 5945105880000286379)
  %h25 = call i64 @hide(i64 4354685564936845354)
  %h26 = call i64 @hide(i64 4)
  %r13 = call i64 @rotate_9_i128(i64 %h25, i64 %h26)
  call void @check(i32 13, i64 %r13, i64 -8672404113415267455)
  %h27 = call i64 @hide(i64 4354685564936845354)
  %h28 = call i64 @hide(i64 8)
  %r14 = call i64 @rotate_9_i128(i64 %h27, i64 %h28)
  call void @check(i32 14, i64 %r14, i64 -8805454741957233403)
  %h29 = call i64 @hide(i64 4354685564936845354)
  %h30 = call i64 @hide(i64 12)
  %r15 = call i64 @rotate_9_i128(i64 %h29, i64 %h30)
  call void @check(i32 15, i64 %r15, i64 -8672404113415267447)
  %h31 = call i64 @hide(i64 4354685564936845354)
  %h32 = call i64 @hide(i64 4)
  %r16 = call i64 @rotate_36_v2i64(i64 %h31, i64 %h32)
  call void @check(i32 16, i64 %r16, i64 6009511246469956083)
  %h33 = call i64 @hide(i64 4354685564936845354)
  %h34 = call i64 @hide(i64 8)
  %r17 = call i64 @rotate_36_v2i64(i64 %h33, i64 %h34)
  call void @check(i32 17, i64 %r17, i64 -5269267937063535625)
  %h35 = call i64 @hide(i64 4354685564936845354)
  %h36 = call i64 @hide(i64 12)
  %r18 = call i64 @rotate_36_v2i64(i64 %h35, i64 %h36)
  call void @check(i32 18, i64 %r18, i64 6009511246469956091)
  %h37 = call i64 @hide(i64 4354685564936845354)
  %h38 = call i64 @hide(i64 4)
  %r19 = call i64 @rotate_20_i8(i64 %h37, i64 %h38)
  call void @check(i32 19, i64 %r19, i64 -7788523911988589389)
  %h39 = call i64 @hide(i64 4354685564936845354)
  %h40 = call i64 @hide(i64 8)
  %r20 = call i64 @rotate_20_i8(i64 %h39, i64 %h40)
  call void @check(i32 20, i64 %r20, i64 5561228706116062903)
  %h41 = call i64 @hide(i64 4354685564936845354)
  %h42 = call i64 @hide(i64 12)
  %r21 = call i64 @rotate_20_i8(i64 %h41, i64 %h42)
  call void @check(i32 21, i64 %r21, i64 -7788523911988589381)
  %h43 = call i64 @hide(i64 1)
  %h44 = call i64 @hide(i64 77)
  %r22 = call i64 @shared_edges(i64 %h43, i64 %h44)
  call void @check(i32 22, i64 %r22, i64 110)
  %h45 = call i64 @hide(i64 2)
  %h46 = call i64 @hide(i64 77)
  %r23 = call i64 @shared_edges(i64 %h45, i64 %h46)
  call void @check(i32 23, i64 %r23, i64 2543)
  %h47 = call i64 @hide(i64 3)
  %h48 = call i64 @hide(i64 77)
  %r24 = call i64 @shared_edges(i64 %h47, i64 %h48)
  call void @check(i32 24, i64 %r24, i64 2544)
  %h49 = call i64 @hide(i64 9)
  %h50 = call i64 @hide(i64 77)
  %r25 = call i64 @shared_edges(i64 %h49, i64 %h50)
  call void @check(i32 25, i64 %r25, i64 374)
  ret i32 0
}
