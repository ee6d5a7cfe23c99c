; With every register in use and none about to be overwritten, a far access borrows one through the emergency slot.
; RUN
; HAS: str x0, [sp]
; HAS: ldr x0, [sp]

@in = global [32 x i64] [i64 0, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9, i64 10, i64 11, i64 12, i64 13, i64 14, i64 15, i64 16, i64 17, i64 18, i64 19, i64 20, i64 21, i64 22, i64 23, i64 24, i64 25, i64 26, i64 27, i64 28, i64 29, i64 30, i64 31]

define void @fill(ptr %p) noinline {
  %last = getelementptr i8, ptr %p, i64 70000
  store i64 5, ptr %last
  ret void
}

define i32 @main() {
entry:
  %big = alloca [80000 x i8], align 8
  call void @fill(ptr %big)
  %far = getelementptr i8, ptr %big, i64 70000
  %v0 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 0)
  %v1 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 1)
  %v2 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 2)
  %v3 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 3)
  %v4 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 4)
  %v5 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 5)
  %v6 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 6)
  %v7 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 7)
  %v8 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 8)
  %v9 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 9)
  %v10 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 10)
  %v11 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 11)
  %v12 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 12)
  %v13 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 13)
  %v14 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 14)
  %v15 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 15)
  %v16 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 16)
  %v17 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 17)
  %v18 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 18)
  %v19 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 19)
  %v20 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 20)
  %v21 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 21)
  %v22 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 22)
  %v23 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 23)
  %v24 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 24)
  %v25 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 25)
  %v26 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 26)
  %v27 = load volatile i64, ptr getelementptr (i64, ptr @in, i64 27)
  store volatile i64 %v27, ptr %far
  store volatile i64 %v1, ptr %big
  store volatile i64 %v2, ptr %big
  store volatile i64 %v3, ptr %big
  store volatile i64 %v4, ptr %big
  store volatile i64 %v5, ptr %big
  store volatile i64 %v6, ptr %big
  store volatile i64 %v7, ptr %big
  store volatile i64 %v8, ptr %big
  store volatile i64 %v9, ptr %big
  store volatile i64 %v10, ptr %big
  store volatile i64 %v11, ptr %big
  store volatile i64 %v12, ptr %big
  store volatile i64 %v13, ptr %big
  store volatile i64 %v14, ptr %big
  store volatile i64 %v15, ptr %big
  store volatile i64 %v16, ptr %big
  store volatile i64 %v17, ptr %big
  store volatile i64 %v18, ptr %big
  store volatile i64 %v19, ptr %big
  store volatile i64 %v20, ptr %big
  store volatile i64 %v21, ptr %big
  store volatile i64 %v22, ptr %big
  store volatile i64 %v23, ptr %big
  store volatile i64 %v24, ptr %big
  store volatile i64 %v25, ptr %big
  store volatile i64 %v26, ptr %big
  store volatile i64 %v27, ptr %big
  %back = load volatile i64, ptr %far
  %last = load volatile i64, ptr %big
  %sum = add i64 %back, %v0
  %status = icmp ne i64 %sum, %last
  %r = zext i1 %status to i32
  ret i32 %r
}
