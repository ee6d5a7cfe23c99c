; Locals, spills and stack arguments are addressed correctly in frames whose offsets pass every immediate-field limit
; while all registers are busy.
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
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
@inputs = internal global [34 x i64] [i64 -7046029254386353131, i64 4354685564936845354, i64 -2691343689449507777, i64 8709371129873690708, i64 1663341875487337577, i64 -5382687378899015554, i64 6018027440424182931, i64 -1028001813962170200, i64 -8074031068348523331, i64 3326683750974675154, i64 -3719345503411677977, i64 7681369315911520508, i64 635340061525167377, i64 -6410689192861185754, i64 4990025626462012731, i64 -2056003627924340400, i64 -9102032882310693531, i64 2298681937012504954, i64 -4747347317373848177, i64 6653367501949350308, i64 -392661752437002823, i64 -7438691006823355954, i64 3962023812499842531, i64 -3084005441886510600, i64 8316709377436687885, i64 1270680123050334754, i64 -5775349131336018377, i64 5625365687987180108, i64 -1420663566399173023, i64 -8466692820785526154, i64 2934021998537672331, i64 -4112007255848680800, i64 7288707563474517685, i64 242678309088164554]

define void @fill(ptr %p, i64 %n) noinline {
  call void @llvm.memset.p0.i64(ptr %p, i8 17, i64 %n, i1 false)
  ret void
}

define i64 @frame264(i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9) noinline {
  %lo = alloca [264 x i8], align 8
  %mid = alloca i64
  %hi = alloca [264 x i8], align 8
  call void @fill(ptr %lo, i64 264)
  call void @fill(ptr %hi, i64 264)
  store volatile i64 %x8, ptr %mid
  %v0 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 0)
  %v1 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 1)
  %v2 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 2)
  %v3 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 3)
  %v4 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 4)
  %v5 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 5)
  %v6 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 6)
  %v7 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 7)
  %v8 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 8)
  %v9 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 9)
  %v10 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 10)
  %v11 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 11)
  %v12 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 12)
  %v13 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 13)
  %v14 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 14)
  %v15 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 15)
  %v16 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 16)
  %v17 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 17)
  %v18 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 18)
  %v19 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 19)
  %v20 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 20)
  %v21 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 21)
  %v22 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 22)
  %v23 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 23)
  %v24 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 24)
  %v25 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 25)
  %v26 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 26)
  %v27 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 27)
  %v28 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 28)
  %v29 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 29)
  %v30 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 30)
  %v31 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 31)
  %v32 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 32)
  %v33 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 33)
  %p0 = getelementptr i8, ptr %lo, i64 1
  store volatile i64 %v0, ptr %p0, align 1
  %p1 = getelementptr i8, ptr %lo, i64 133
  store volatile i64 %v1, ptr %p1, align 1
  %p2 = getelementptr i8, ptr %lo, i64 255
  store volatile i64 %v2, ptr %p2, align 1
  %p3 = getelementptr i8, ptr %hi, i64 1
  store volatile i64 %v3, ptr %p3, align 1
  %p4 = getelementptr i8, ptr %hi, i64 133
  store volatile i64 %v4, ptr %p4, align 1
  %p5 = getelementptr i8, ptr %hi, i64 255
  store volatile i64 %v5, ptr %p5, align 1
  %q0 = getelementptr i8, ptr %lo, i64 0
  %l0 = load volatile i64, ptr %q0, align 1
  %q1 = getelementptr i8, ptr %lo, i64 132
  %l1 = load volatile i64, ptr %q1, align 1
  %q2 = getelementptr i8, ptr %lo, i64 254
  %l2 = load volatile i64, ptr %q2, align 1
  %q3 = getelementptr i8, ptr %hi, i64 0
  %l3 = load volatile i64, ptr %q3, align 1
  %q4 = getelementptr i8, ptr %hi, i64 132
  %l4 = load volatile i64, ptr %q4, align 1
  %q5 = getelementptr i8, ptr %hi, i64 254
  %l5 = load volatile i64, ptr %q5, align 1
  %m = load volatile i64, ptr %mid
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %m
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %l0
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %l1
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %l2
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %l3
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %l4
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %l5
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %v0
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %v1
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %v2
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %v3
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %v4
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %v5
  %fm13 = mul i64 %fs12, 33
  %fs13 = add i64 %fm13, %v6
  %fm14 = mul i64 %fs13, 33
  %fs14 = add i64 %fm14, %v7
  %fm15 = mul i64 %fs14, 33
  %fs15 = add i64 %fm15, %v8
  %fm16 = mul i64 %fs15, 33
  %fs16 = add i64 %fm16, %v9
  %fm17 = mul i64 %fs16, 33
  %fs17 = add i64 %fm17, %v10
  %fm18 = mul i64 %fs17, 33
  %fs18 = add i64 %fm18, %v11
  %fm19 = mul i64 %fs18, 33
  %fs19 = add i64 %fm19, %v12
  %fm20 = mul i64 %fs19, 33
  %fs20 = add i64 %fm20, %v13
  %fm21 = mul i64 %fs20, 33
  %fs21 = add i64 %fm21, %v14
  %fm22 = mul i64 %fs21, 33
  %fs22 = add i64 %fm22, %v15
  %fm23 = mul i64 %fs22, 33
  %fs23 = add i64 %fm23, %v16
  %fm24 = mul i64 %fs23, 33
  %fs24 = add i64 %fm24, %v17
  %fm25 = mul i64 %fs24, 33
  %fs25 = add i64 %fm25, %v18
  %fm26 = mul i64 %fs25, 33
  %fs26 = add i64 %fm26, %v19
  %fm27 = mul i64 %fs26, 33
  %fs27 = add i64 %fm27, %v20
  %fm28 = mul i64 %fs27, 33
  %fs28 = add i64 %fm28, %v21
  %fm29 = mul i64 %fs28, 33
  %fs29 = add i64 %fm29, %v22
  %fm30 = mul i64 %fs29, 33
  %fs30 = add i64 %fm30, %v23
  %fm31 = mul i64 %fs30, 33
  %fs31 = add i64 %fm31, %v24
  %fm32 = mul i64 %fs31, 33
  %fs32 = add i64 %fm32, %v25
  %fm33 = mul i64 %fs32, 33
  %fs33 = add i64 %fm33, %v26
  %fm34 = mul i64 %fs33, 33
  %fs34 = add i64 %fm34, %v27
  %fm35 = mul i64 %fs34, 33
  %fs35 = add i64 %fm35, %v28
  %fm36 = mul i64 %fs35, 33
  %fs36 = add i64 %fm36, %v29
  %fm37 = mul i64 %fs36, 33
  %fs37 = add i64 %fm37, %v30
  %fm38 = mul i64 %fs37, 33
  %fs38 = add i64 %fm38, %v31
  %fm39 = mul i64 %fs38, 33
  %fs39 = add i64 %fm39, %v32
  %fm40 = mul i64 %fs39, 33
  %fs40 = add i64 %fm40, %v33
  %fm41 = mul i64 %fs40, 33
  %fs41 = add i64 %fm41, %x0
  %fm42 = mul i64 %fs41, 33
  %fs42 = add i64 %fm42, %x9
  ret i64 %fs42
}

define i64 @frame4104(i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9) noinline {
  %lo = alloca [4104 x i8], align 8
  %mid = alloca i64
  %hi = alloca [4104 x i8], align 8
  call void @fill(ptr %lo, i64 4104)
  call void @fill(ptr %hi, i64 4104)
  store volatile i64 %x8, ptr %mid
  %v0 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 0)
  %v1 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 1)
  %v2 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 2)
  %v3 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 3)
  %v4 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 4)
  %v5 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 5)
  %v6 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 6)
  %v7 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 7)
  %v8 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 8)
  %v9 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 9)
  %v10 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 10)
  %v11 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 11)
  %v12 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 12)
  %v13 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 13)
  %v14 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 14)
  %v15 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 15)
  %v16 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 16)
  %v17 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 17)
  %v18 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 18)
  %v19 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 19)
  %v20 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 20)
  %v21 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 21)
  %v22 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 22)
  %v23 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 23)
  %v24 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 24)
  %v25 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 25)
  %v26 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 26)
  %v27 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 27)
  %v28 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 28)
  %v29 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 29)
  %v30 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 30)
  %v31 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 31)
  %v32 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 32)
  %v33 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 33)
  %p0 = getelementptr i8, ptr %lo, i64 1
  store volatile i64 %v0, ptr %p0, align 1
  %p1 = getelementptr i8, ptr %lo, i64 2053
  store volatile i64 %v1, ptr %p1, align 1
  %p2 = getelementptr i8, ptr %lo, i64 4095
  store volatile i64 %v2, ptr %p2, align 1
  %p3 = getelementptr i8, ptr %hi, i64 1
  store volatile i64 %v3, ptr %p3, align 1
  %p4 = getelementptr i8, ptr %hi, i64 2053
  store volatile i64 %v4, ptr %p4, align 1
  %p5 = getelementptr i8, ptr %hi, i64 4095
  store volatile i64 %v5, ptr %p5, align 1
  %q0 = getelementptr i8, ptr %lo, i64 0
  %l0 = load volatile i64, ptr %q0, align 1
  %q1 = getelementptr i8, ptr %lo, i64 2052
  %l1 = load volatile i64, ptr %q1, align 1
  %q2 = getelementptr i8, ptr %lo, i64 4094
  %l2 = load volatile i64, ptr %q2, align 1
  %q3 = getelementptr i8, ptr %hi, i64 0
  %l3 = load volatile i64, ptr %q3, align 1
  %q4 = getelementptr i8, ptr %hi, i64 2052
  %l4 = load volatile i64, ptr %q4, align 1
  %q5 = getelementptr i8, ptr %hi, i64 4094
  %l5 = load volatile i64, ptr %q5, align 1
  %m = load volatile i64, ptr %mid
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %m
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %l0
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %l1
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %l2
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %l3
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %l4
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %l5
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %v0
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %v1
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %v2
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %v3
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %v4
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %v5
  %fm13 = mul i64 %fs12, 33
  %fs13 = add i64 %fm13, %v6
  %fm14 = mul i64 %fs13, 33
  %fs14 = add i64 %fm14, %v7
  %fm15 = mul i64 %fs14, 33
  %fs15 = add i64 %fm15, %v8
  %fm16 = mul i64 %fs15, 33
  %fs16 = add i64 %fm16, %v9
  %fm17 = mul i64 %fs16, 33
  %fs17 = add i64 %fm17, %v10
  %fm18 = mul i64 %fs17, 33
  %fs18 = add i64 %fm18, %v11
  %fm19 = mul i64 %fs18, 33
  %fs19 = add i64 %fm19, %v12
  %fm20 = mul i64 %fs19, 33
  %fs20 = add i64 %fm20, %v13
  %fm21 = mul i64 %fs20, 33
  %fs21 = add i64 %fm21, %v14
  %fm22 = mul i64 %fs21, 33
  %fs22 = add i64 %fm22, %v15
  %fm23 = mul i64 %fs22, 33
  %fs23 = add i64 %fm23, %v16
  %fm24 = mul i64 %fs23, 33
  %fs24 = add i64 %fm24, %v17
  %fm25 = mul i64 %fs24, 33
  %fs25 = add i64 %fm25, %v18
  %fm26 = mul i64 %fs25, 33
  %fs26 = add i64 %fm26, %v19
  %fm27 = mul i64 %fs26, 33
  %fs27 = add i64 %fm27, %v20
  %fm28 = mul i64 %fs27, 33
  %fs28 = add i64 %fm28, %v21
  %fm29 = mul i64 %fs28, 33
  %fs29 = add i64 %fm29, %v22
  %fm30 = mul i64 %fs29, 33
  %fs30 = add i64 %fm30, %v23
  %fm31 = mul i64 %fs30, 33
  %fs31 = add i64 %fm31, %v24
  %fm32 = mul i64 %fs31, 33
  %fs32 = add i64 %fm32, %v25
  %fm33 = mul i64 %fs32, 33
  %fs33 = add i64 %fm33, %v26
  %fm34 = mul i64 %fs33, 33
  %fs34 = add i64 %fm34, %v27
  %fm35 = mul i64 %fs34, 33
  %fs35 = add i64 %fm35, %v28
  %fm36 = mul i64 %fs35, 33
  %fs36 = add i64 %fm36, %v29
  %fm37 = mul i64 %fs36, 33
  %fs37 = add i64 %fm37, %v30
  %fm38 = mul i64 %fs37, 33
  %fs38 = add i64 %fm38, %v31
  %fm39 = mul i64 %fs38, 33
  %fs39 = add i64 %fm39, %v32
  %fm40 = mul i64 %fs39, 33
  %fs40 = add i64 %fm40, %v33
  %fm41 = mul i64 %fs40, 33
  %fs41 = add i64 %fm41, %x0
  %fm42 = mul i64 %fs41, 33
  %fs42 = add i64 %fm42, %x9
  ret i64 %fs42
}

define i64 @frame32776(i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9) noinline {
  %lo = alloca [32776 x i8], align 8
  %mid = alloca i64
  %hi = alloca [32776 x i8], align 8
  call void @fill(ptr %lo, i64 32776)
  call void @fill(ptr %hi, i64 32776)
  store volatile i64 %x8, ptr %mid
  %v0 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 0)
  %v1 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 1)
  %v2 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 2)
  %v3 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 3)
  %v4 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 4)
  %v5 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 5)
  %v6 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 6)
  %v7 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 7)
  %v8 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 8)
  %v9 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 9)
  %v10 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 10)
  %v11 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 11)
  %v12 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 12)
  %v13 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 13)
  %v14 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 14)
  %v15 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 15)
  %v16 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 16)
  %v17 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 17)
  %v18 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 18)
  %v19 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 19)
  %v20 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 20)
  %v21 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 21)
  %v22 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 22)
  %v23 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 23)
  %v24 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 24)
  %v25 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 25)
  %v26 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 26)
  %v27 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 27)
  %v28 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 28)
  %v29 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 29)
  %v30 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 30)
  %v31 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 31)
  %v32 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 32)
  %v33 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 33)
  %p0 = getelementptr i8, ptr %lo, i64 1
  store volatile i64 %v0, ptr %p0, align 1
  %p1 = getelementptr i8, ptr %lo, i64 16389
  store volatile i64 %v1, ptr %p1, align 1
  %p2 = getelementptr i8, ptr %lo, i64 32767
  store volatile i64 %v2, ptr %p2, align 1
  %p3 = getelementptr i8, ptr %hi, i64 1
  store volatile i64 %v3, ptr %p3, align 1
  %p4 = getelementptr i8, ptr %hi, i64 16389
  store volatile i64 %v4, ptr %p4, align 1
  %p5 = getelementptr i8, ptr %hi, i64 32767
  store volatile i64 %v5, ptr %p5, align 1
  %q0 = getelementptr i8, ptr %lo, i64 0
  %l0 = load volatile i64, ptr %q0, align 1
  %q1 = getelementptr i8, ptr %lo, i64 16388
  %l1 = load volatile i64, ptr %q1, align 1
  %q2 = getelementptr i8, ptr %lo, i64 32766
  %l2 = load volatile i64, ptr %q2, align 1
  %q3 = getelementptr i8, ptr %hi, i64 0
  %l3 = load volatile i64, ptr %q3, align 1
  %q4 = getelementptr i8, ptr %hi, i64 16388
  %l4 = load volatile i64, ptr %q4, align 1
  %q5 = getelementptr i8, ptr %hi, i64 32766
  %l5 = load volatile i64, ptr %q5, align 1
  %m = load volatile i64, ptr %mid
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %m
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %l0
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %l1
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %l2
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %l3
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %l4
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %l5
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %v0
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %v1
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %v2
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %v3
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %v4
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %v5
  %fm13 = mul i64 %fs12, 33
  %fs13 = add i64 %fm13, %v6
  %fm14 = mul i64 %fs13, 33
  %fs14 = add i64 %fm14, %v7
  %fm15 = mul i64 %fs14, 33
  %fs15 = add i64 %fm15, %v8
  %fm16 = mul i64 %fs15, 33
  %fs16 = add i64 %fm16, %v9
  %fm17 = mul i64 %fs16, 33
  %fs17 = add i64 %fm17, %v10
  %fm18 = mul i64 %fs17, 33
  %fs18 = add i64 %fm18, %v11
  %fm19 = mul i64 %fs18, 33
  %fs19 = add i64 %fm19, %v12
  %fm20 = mul i64 %fs19, 33
  %fs20 = add i64 %fm20, %v13
  %fm21 = mul i64 %fs20, 33
  %fs21 = add i64 %fm21, %v14
  %fm22 = mul i64 %fs21, 33
  %fs22 = add i64 %fm22, %v15
  %fm23 = mul i64 %fs22, 33
  %fs23 = add i64 %fm23, %v16
  %fm24 = mul i64 %fs23, 33
  %fs24 = add i64 %fm24, %v17
  %fm25 = mul i64 %fs24, 33
  %fs25 = add i64 %fm25, %v18
  %fm26 = mul i64 %fs25, 33
  %fs26 = add i64 %fm26, %v19
  %fm27 = mul i64 %fs26, 33
  %fs27 = add i64 %fm27, %v20
  %fm28 = mul i64 %fs27, 33
  %fs28 = add i64 %fm28, %v21
  %fm29 = mul i64 %fs28, 33
  %fs29 = add i64 %fm29, %v22
  %fm30 = mul i64 %fs29, 33
  %fs30 = add i64 %fm30, %v23
  %fm31 = mul i64 %fs30, 33
  %fs31 = add i64 %fm31, %v24
  %fm32 = mul i64 %fs31, 33
  %fs32 = add i64 %fm32, %v25
  %fm33 = mul i64 %fs32, 33
  %fs33 = add i64 %fm33, %v26
  %fm34 = mul i64 %fs33, 33
  %fs34 = add i64 %fm34, %v27
  %fm35 = mul i64 %fs34, 33
  %fs35 = add i64 %fm35, %v28
  %fm36 = mul i64 %fs35, 33
  %fs36 = add i64 %fm36, %v29
  %fm37 = mul i64 %fs36, 33
  %fs37 = add i64 %fm37, %v30
  %fm38 = mul i64 %fs37, 33
  %fs38 = add i64 %fm38, %v31
  %fm39 = mul i64 %fs38, 33
  %fs39 = add i64 %fm39, %v32
  %fm40 = mul i64 %fs39, 33
  %fs40 = add i64 %fm40, %v33
  %fm41 = mul i64 %fs40, 33
  %fs41 = add i64 %fm41, %x0
  %fm42 = mul i64 %fs41, 33
  %fs42 = add i64 %fm42, %x9
  ret i64 %fs42
}

define i64 @frame1100000(i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9) noinline {
  %lo = alloca [1100000 x i8], align 8
  %mid = alloca i64
  %hi = alloca [1100000 x i8], align 8
  call void @fill(ptr %lo, i64 1100000)
  call void @fill(ptr %hi, i64 1100000)
  store volatile i64 %x8, ptr %mid
  %v0 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 0)
  %v1 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 1)
  %v2 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 2)
  %v3 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 3)
  %v4 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 4)
  %v5 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 5)
  %v6 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 6)
  %v7 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 7)
  %v8 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 8)
  %v9 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 9)
  %v10 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 10)
  %v11 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 11)
  %v12 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 12)
  %v13 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 13)
  %v14 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 14)
  %v15 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 15)
  %v16 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 16)
  %v17 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 17)
  %v18 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 18)
  %v19 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 19)
  %v20 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 20)
  %v21 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 21)
  %v22 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 22)
  %v23 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 23)
  %v24 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 24)
  %v25 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 25)
  %v26 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 26)
  %v27 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 27)
  %v28 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 28)
  %v29 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 29)
  %v30 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 30)
  %v31 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 31)
  %v32 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 32)
  %v33 = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 33)
  %p0 = getelementptr i8, ptr %lo, i64 1
  store volatile i64 %v0, ptr %p0, align 1
  %p1 = getelementptr i8, ptr %lo, i64 550001
  store volatile i64 %v1, ptr %p1, align 1
  %p2 = getelementptr i8, ptr %lo, i64 1099991
  store volatile i64 %v2, ptr %p2, align 1
  %p3 = getelementptr i8, ptr %hi, i64 1
  store volatile i64 %v3, ptr %p3, align 1
  %p4 = getelementptr i8, ptr %hi, i64 550001
  store volatile i64 %v4, ptr %p4, align 1
  %p5 = getelementptr i8, ptr %hi, i64 1099991
  store volatile i64 %v5, ptr %p5, align 1
  %q0 = getelementptr i8, ptr %lo, i64 0
  %l0 = load volatile i64, ptr %q0, align 1
  %q1 = getelementptr i8, ptr %lo, i64 550000
  %l1 = load volatile i64, ptr %q1, align 1
  %q2 = getelementptr i8, ptr %lo, i64 1099990
  %l2 = load volatile i64, ptr %q2, align 1
  %q3 = getelementptr i8, ptr %hi, i64 0
  %l3 = load volatile i64, ptr %q3, align 1
  %q4 = getelementptr i8, ptr %hi, i64 550000
  %l4 = load volatile i64, ptr %q4, align 1
  %q5 = getelementptr i8, ptr %hi, i64 1099990
  %l5 = load volatile i64, ptr %q5, align 1
  %m = load volatile i64, ptr %mid
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %m
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %l0
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %l1
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %l2
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %l3
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %l4
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %l5
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %v0
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %v1
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %v2
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %v3
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %v4
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %v5
  %fm13 = mul i64 %fs12, 33
  %fs13 = add i64 %fm13, %v6
  %fm14 = mul i64 %fs13, 33
  %fs14 = add i64 %fm14, %v7
  %fm15 = mul i64 %fs14, 33
  %fs15 = add i64 %fm15, %v8
  %fm16 = mul i64 %fs15, 33
  %fs16 = add i64 %fm16, %v9
  %fm17 = mul i64 %fs16, 33
  %fs17 = add i64 %fm17, %v10
  %fm18 = mul i64 %fs17, 33
  %fs18 = add i64 %fm18, %v11
  %fm19 = mul i64 %fs18, 33
  %fs19 = add i64 %fm19, %v12
  %fm20 = mul i64 %fs19, 33
  %fs20 = add i64 %fm20, %v13
  %fm21 = mul i64 %fs20, 33
  %fs21 = add i64 %fm21, %v14
  %fm22 = mul i64 %fs21, 33
  %fs22 = add i64 %fm22, %v15
  %fm23 = mul i64 %fs22, 33
  %fs23 = add i64 %fm23, %v16
  %fm24 = mul i64 %fs23, 33
  %fs24 = add i64 %fm24, %v17
  %fm25 = mul i64 %fs24, 33
  %fs25 = add i64 %fm25, %v18
  %fm26 = mul i64 %fs25, 33
  %fs26 = add i64 %fm26, %v19
  %fm27 = mul i64 %fs26, 33
  %fs27 = add i64 %fm27, %v20
  %fm28 = mul i64 %fs27, 33
  %fs28 = add i64 %fm28, %v21
  %fm29 = mul i64 %fs28, 33
  %fs29 = add i64 %fm29, %v22
  %fm30 = mul i64 %fs29, 33
  %fs30 = add i64 %fm30, %v23
  %fm31 = mul i64 %fs30, 33
  %fs31 = add i64 %fm31, %v24
  %fm32 = mul i64 %fs31, 33
  %fs32 = add i64 %fm32, %v25
  %fm33 = mul i64 %fs32, 33
  %fs33 = add i64 %fm33, %v26
  %fm34 = mul i64 %fs33, 33
  %fs34 = add i64 %fm34, %v27
  %fm35 = mul i64 %fs34, 33
  %fs35 = add i64 %fm35, %v28
  %fm36 = mul i64 %fs35, 33
  %fs36 = add i64 %fm36, %v29
  %fm37 = mul i64 %fs36, 33
  %fs37 = add i64 %fm37, %v30
  %fm38 = mul i64 %fs37, 33
  %fs38 = add i64 %fm38, %v31
  %fm39 = mul i64 %fs38, 33
  %fs39 = add i64 %fm39, %v32
  %fm40 = mul i64 %fs39, 33
  %fs40 = add i64 %fm40, %v33
  %fm41 = mul i64 %fs40, 33
  %fs41 = add i64 %fm41, %x0
  %fm42 = mul i64 %fs41, 33
  %fs42 = add i64 %fm42, %x9
  ret i64 %fs42
}

define i32 @main() {
  %h1 = call i64 @hide(i64 1)
  %h2 = call i64 @hide(i64 2)
  %h3 = call i64 @hide(i64 3)
  %h4 = call i64 @hide(i64 4)
  %h5 = call i64 @hide(i64 5)
  %h6 = call i64 @hide(i64 6)
  %h7 = call i64 @hide(i64 7)
  %h8 = call i64 @hide(i64 8)
  %h9 = call i64 @hide(i64 9)
  %h10 = call i64 @hide(i64 10)
  %r1 = call i64 @frame264(i64 %h1, i64 %h2, i64 %h3, i64 %h4, i64 %h5, i64 %h6, i64 %h7, i64 %h8, i64 %h9, i64 %h10)
  call void @check(i32 1, i64 %r1, i64 7350945887087907049)
  %h11 = call i64 @hide(i64 1)
  %h12 = call i64 @hide(i64 2)
  %h13 = call i64 @hide(i64 3)
  %h14 = call i64 @hide(i64 4)
  %h15 = call i64 @hide(i64 5)
  %h16 = call i64 @hide(i64 6)
  %h17 = call i64 @hide(i64 7)
  %h18 = call i64 @hide(i64 8)
  %h19 = call i64 @hide(i64 9)
  %h20 = call i64 @hide(i64 10)
  %r2 = call i64 @frame4104(i64 %h11, i64 %h12, i64 %h13, i64 %h14, i64 %h15, i64 %h16, i64 %h17, i64 %h18, i64 %h19, i64 %h20)
  call void @check(i32 2, i64 %r2, i64 7350945887087907049)
  %h21 = call i64 @hide(i64 1)
  %h22 = call i64 @hide(i64 2)
  %h23 = call i64 @hide(i64 3)
  %h24 = call i64 @hide(i64 4)
  %h25 = call i64 @hide(i64 5)
  %h26 = call i64 @hide(i64 6)
  %h27 = call i64 @hide(i64 7)
  %h28 = call i64 @hide(i64 8)
  %h29 = call i64 @hide(i64 9)
  %h30 = call i64 @hide(i64 10)
  %r3 = call i64 @frame32776(i64 %h21, i64 %h22, i64 %h23, i64 %h24, i64 %h25, i64 %h26, i64 %h27, i64 %h28, i64 %h29, i64 %h30)
  call void @check(i32 3, i64 %r3, i64 7350945887087907049)
  %h31 = call i64 @hide(i64 1)
  %h32 = call i64 @hide(i64 2)
  %h33 = call i64 @hide(i64 3)
  %h34 = call i64 @hide(i64 4)
  %h35 = call i64 @hide(i64 5)
  %h36 = call i64 @hide(i64 6)
  %h37 = call i64 @hide(i64 7)
  %h38 = call i64 @hide(i64 8)
  %h39 = call i64 @hide(i64 9)
  %h40 = call i64 @hide(i64 10)
  %r4 = call i64 @frame1100000(i64 %h31, i64 %h32, i64 %h33, i64 %h34, i64 %h35, i64 %h36, i64 %h37, i64 %h38, i64 %h39, i64 %h40)
  call void @check(i32 4, i64 %r4, i64 7350945887087907049)
  ret i32 0
}
