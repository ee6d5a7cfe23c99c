; Atomic read-modify-write and compare-exchange compare at their own width and sign, return the old value, leave
; neighbouring bytes alone and lose no update between threads.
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
@inputs = internal global [12 x i64] [i64 0, i64 1, i64 -1, i64 32, i64 272, i64 128, i64 383, i64 32768, i64 98303, i64 2147483648, i64 -9223372036854775808, i64 4354685564936845354]
@word = global i64 0, align 8

define i64 @xchg_i8(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 3
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  store atomic i8 %x, ptr %p seq_cst, align 1
  %old = atomicrmw xchg ptr %p, i8 %y monotonic
  %e = sext i8 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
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

define i64 @add_i8(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 3
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  store atomic i8 %x, ptr %p seq_cst, align 1
  %old = atomicrmw add ptr %p, i8 %y acquire
  %e = sext i8 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @sub_i8(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 3
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  store atomic i8 %x, ptr %p seq_cst, align 1
  %old = atomicrmw sub ptr %p, i8 %y release
  %e = sext i8 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @and_i8(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 3
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  store atomic i8 %x, ptr %p seq_cst, align 1
  %old = atomicrmw and ptr %p, i8 %y acq_rel
  %e = sext i8 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @nand_i8(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 3
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  store atomic i8 %x, ptr %p seq_cst, align 1
  %old = atomicrmw nand ptr %p, i8 %y seq_cst
  %e = sext i8 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @or_i8(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 3
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  store atomic i8 %x, ptr %p seq_cst, align 1
  %old = atomicrmw or ptr %p, i8 %y monotonic
  %e = sext i8 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @xor_i8(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 3
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  store atomic i8 %x, ptr %p seq_cst, align 1
  %old = atomicrmw xor ptr %p, i8 %y acquire
  %e = sext i8 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @min_i8(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 3
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  store atomic i8 %x, ptr %p seq_cst, align 1
  %old = atomicrmw min ptr %p, i8 %y release
  %e = sext i8 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @max_i8(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 3
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  store atomic i8 %x, ptr %p seq_cst, align 1
  %old = atomicrmw max ptr %p, i8 %y acq_rel
  %e = sext i8 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @umin_i8(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 3
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  store atomic i8 %x, ptr %p seq_cst, align 1
  %old = atomicrmw umin ptr %p, i8 %y seq_cst
  %e = sext i8 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @umax_i8(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 3
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  store atomic i8 %x, ptr %p seq_cst, align 1
  %old = atomicrmw umax ptr %p, i8 %y monotonic
  %e = sext i8 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @cas_i8(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 3
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  store atomic i8 %x, ptr %p seq_cst, align 1
  %pair = cmpxchg ptr %p, i8 %y, i8 42 seq_cst acquire
  %old = extractvalue {i8, i1} %pair, 0
  %won = extractvalue {i8, i1} %pair, 1
  %flag = zext i1 %won to i64
  %e = sext i8 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %flag
  ret i64 %fs2
}

define i64 @xchg_i16(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 2
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  store atomic i16 %x, ptr %p seq_cst, align 2
  %old = atomicrmw xchg ptr %p, i16 %y monotonic
  %e = sext i16 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @add_i16(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 2
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  store atomic i16 %x, ptr %p seq_cst, align 2
  %old = atomicrmw add ptr %p, i16 %y acquire
  %e = sext i16 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @sub_i16(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 2
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  store atomic i16 %x, ptr %p seq_cst, align 2
  %old = atomicrmw sub ptr %p, i16 %y release
  %e = sext i16 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @and_i16(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 2
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  store atomic i16 %x, ptr %p seq_cst, align 2
  %old = atomicrmw and ptr %p, i16 %y acq_rel
  %e = sext i16 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @nand_i16(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 2
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  store atomic i16 %x, ptr %p seq_cst, align 2
  %old = atomicrmw nand ptr %p, i16 %y seq_cst
  %e = sext i16 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @or_i16(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 2
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  store atomic i16 %x, ptr %p seq_cst, align 2
  %old = atomicrmw or ptr %p, i16 %y monotonic
  %e = sext i16 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @xor_i16(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 2
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  store atomic i16 %x, ptr %p seq_cst, align 2
  %old = atomicrmw xor ptr %p, i16 %y acquire
  %e = sext i16 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @min_i16(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 2
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  store atomic i16 %x, ptr %p seq_cst, align 2
  %old = atomicrmw min ptr %p, i16 %y release
  %e = sext i16 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @max_i16(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 2
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  store atomic i16 %x, ptr %p seq_cst, align 2
  %old = atomicrmw max ptr %p, i16 %y acq_rel
  %e = sext i16 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @umin_i16(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 2
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  store atomic i16 %x, ptr %p seq_cst, align 2
  %old = atomicrmw umin ptr %p, i16 %y seq_cst
  %e = sext i16 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @umax_i16(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 2
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  store atomic i16 %x, ptr %p seq_cst, align 2
  %old = atomicrmw umax ptr %p, i16 %y monotonic
  %e = sext i16 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @cas_i16(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 2
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  store atomic i16 %x, ptr %p seq_cst, align 2
  %pair = cmpxchg ptr %p, i16 %y, i16 42 seq_cst acquire
  %old = extractvalue {i16, i1} %pair, 0
  %won = extractvalue {i16, i1} %pair, 1
  %flag = zext i1 %won to i64
  %e = sext i16 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %flag
  ret i64 %fs2
}

define i64 @xchg_i32(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 4
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  store atomic i32 %x, ptr %p seq_cst, align 4
  %old = atomicrmw xchg ptr %p, i32 %y monotonic
  %e = sext i32 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @add_i32(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 4
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  store atomic i32 %x, ptr %p seq_cst, align 4
  %old = atomicrmw add ptr %p, i32 %y acquire
  %e = sext i32 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @sub_i32(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 4
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  store atomic i32 %x, ptr %p seq_cst, align 4
  %old = atomicrmw sub ptr %p, i32 %y release
  %e = sext i32 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @and_i32(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 4
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  store atomic i32 %x, ptr %p seq_cst, align 4
  %old = atomicrmw and ptr %p, i32 %y acq_rel
  %e = sext i32 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @nand_i32(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 4
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  store atomic i32 %x, ptr %p seq_cst, align 4
  %old = atomicrmw nand ptr %p, i32 %y seq_cst
  %e = sext i32 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @or_i32(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 4
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  store atomic i32 %x, ptr %p seq_cst, align 4
  %old = atomicrmw or ptr %p, i32 %y monotonic
  %e = sext i32 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @xor_i32(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 4
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  store atomic i32 %x, ptr %p seq_cst, align 4
  %old = atomicrmw xor ptr %p, i32 %y acquire
  %e = sext i32 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @min_i32(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 4
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  store atomic i32 %x, ptr %p seq_cst, align 4
  %old = atomicrmw min ptr %p, i32 %y release
  %e = sext i32 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @max_i32(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 4
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  store atomic i32 %x, ptr %p seq_cst, align 4
  %old = atomicrmw max ptr %p, i32 %y acq_rel
  %e = sext i32 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @umin_i32(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 4
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  store atomic i32 %x, ptr %p seq_cst, align 4
  %old = atomicrmw umin ptr %p, i32 %y seq_cst
  %e = sext i32 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @umax_i32(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 4
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  store atomic i32 %x, ptr %p seq_cst, align 4
  %old = atomicrmw umax ptr %p, i32 %y monotonic
  %e = sext i32 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @cas_i32(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 4
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  store atomic i32 %x, ptr %p seq_cst, align 4
  %pair = cmpxchg ptr %p, i32 %y, i32 42 seq_cst acquire
  %old = extractvalue {i32, i1} %pair, 0
  %won = extractvalue {i32, i1} %pair, 1
  %flag = zext i1 %won to i64
  %e = sext i32 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %flag
  ret i64 %fs2
}

define i64 @xchg_i64(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 0
  %x = bitcast i64 %a to i64
  %y = bitcast i64 %b to i64
  store atomic i64 %x, ptr %p seq_cst, align 8
  %old = atomicrmw xchg ptr %p, i64 %y monotonic
  %e = bitcast i64 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @add_i64(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 0
  %x = bitcast i64 %a to i64
  %y = bitcast i64 %b to i64
  store atomic i64 %x, ptr %p seq_cst, align 8
  %old = atomicrmw add ptr %p, i64 %y acquire
  %e = bitcast i64 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @sub_i64(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 0
  %x = bitcast i64 %a to i64
  %y = bitcast i64 %b to i64
  store atomic i64 %x, ptr %p seq_cst, align 8
  %old = atomicrmw sub ptr %p, i64 %y release
  %e = bitcast i64 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @and_i64(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 0
  %x = bitcast i64 %a to i64
  %y = bitcast i64 %b to i64
  store atomic i64 %x, ptr %p seq_cst, align 8
  %old = atomicrmw and ptr %p, i64 %y acq_rel
  %e = bitcast i64 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @nand_i64(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 0
  %x = bitcast i64 %a to i64
  %y = bitcast i64 %b to i64
  store atomic i64 %x, ptr %p seq_cst, align 8
  %old = atomicrmw nand ptr %p, i64 %y seq_cst
  %e = bitcast i64 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @or_i64(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 0
  %x = bitcast i64 %a to i64
  %y = bitcast i64 %b to i64
  store atomic i64 %x, ptr %p seq_cst, align 8
  %old = atomicrmw or ptr %p, i64 %y monotonic
  %e = bitcast i64 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @xor_i64(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 0
  %x = bitcast i64 %a to i64
  %y = bitcast i64 %b to i64
  store atomic i64 %x, ptr %p seq_cst, align 8
  %old = atomicrmw xor ptr %p, i64 %y acquire
  %e = bitcast i64 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @min_i64(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 0
  %x = bitcast i64 %a to i64
  %y = bitcast i64 %b to i64
  store atomic i64 %x, ptr %p seq_cst, align 8
  %old = atomicrmw min ptr %p, i64 %y release
  %e = bitcast i64 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @max_i64(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 0
  %x = bitcast i64 %a to i64
  %y = bitcast i64 %b to i64
  store atomic i64 %x, ptr %p seq_cst, align 8
  %old = atomicrmw max ptr %p, i64 %y acq_rel
  %e = bitcast i64 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @umin_i64(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 0
  %x = bitcast i64 %a to i64
  %y = bitcast i64 %b to i64
  store atomic i64 %x, ptr %p seq_cst, align 8
  %old = atomicrmw umin ptr %p, i64 %y seq_cst
  %e = bitcast i64 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @umax_i64(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 0
  %x = bitcast i64 %a to i64
  %y = bitcast i64 %b to i64
  store atomic i64 %x, ptr %p seq_cst, align 8
  %old = atomicrmw umax ptr %p, i64 %y monotonic
  %e = bitcast i64 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  ret i64 %fs1
}

define i64 @cas_i64(i64 %a, i64 %b) noinline {
  store volatile i64 -1, ptr @word
  %p = getelementptr i8, ptr @word, i64 0
  %x = bitcast i64 %a to i64
  %y = bitcast i64 %b to i64
  store atomic i64 %x, ptr %p seq_cst, align 8
  %pair = cmpxchg ptr %p, i64 %y, i64 42 seq_cst acquire
  %old = extractvalue {i64, i1} %pair, 0
  %won = extractvalue {i64, i1} %pair, 1
  %flag = zext i1 %won to i64
  %e = bitcast i64 %old to i64
  %all = load volatile i64, ptr @word
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %all
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %flag
  ret i64 %fs2
}
@shared = global i64 0, align 8
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_join(i64, ptr)

define ptr @worker(ptr %unused) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %won]
  %a = atomicrmw add ptr @shared, i8 1 monotonic
  %b = atomicrmw sub ptr getelementptr (i8, ptr @shared, i64 2), i16 3 seq_cst
  br label %retry
retry:
  %seen = phi i32 [0, %loop], [%old, %retry]
  %new = add i32 %seen, 5
  %pair = cmpxchg weak ptr getelementptr (i8, ptr @shared, i64 4), i32 %seen, i32 %new acq_rel monotonic
  %old = extractvalue {i32, i1} %pair, 0
  %ok = extractvalue {i32, i1} %pair, 1
  br i1 %ok, label %won, label %retry
won:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 200001
  br i1 %more, label %loop, label %done
done:
  ret ptr null
}

define i64 @race() noinline {
  %t = alloca i64
  %e = call i32 @pthread_create(ptr %t, ptr null, ptr @worker, ptr null)
  %w = call ptr @worker(ptr null)
  %id = load i64, ptr %t
  %j = call i32 @pthread_join(i64 %id, ptr null)
  %r = load atomic i64, ptr @shared seq_cst, align 8
  ret i64 %r
}

define i32 @main() {
  %r1 = call i64 @sweep64(ptr @xchg_i8, ptr @inputs, i64 12)
  call void @check(i32 1, i64 %r1, i64 -7106577543935347753)
  %r2 = call i64 @sweep64(ptr @add_i8, ptr @inputs, i64 12)
  call void @check(i32 2, i64 %r2, i64 -8761909044529859661)
  %r3 = call i64 @sweep64(ptr @sub_i8, ptr @inputs, i64 12)
  call void @check(i32 3, i64 %r3, i64 1210018557648253399)
  %r4 = call i64 @sweep64(ptr @and_i8, ptr @inputs, i64 12)
  call void @check(i32 4, i64 %r4, i64 7379970014708260287)
  %r5 = call i64 @sweep64(ptr @nand_i8, ptr @inputs, i64 12)
  call void @check(i32 5, i64 %r5, i64 -8258272569797421958)
  %r6 = call i64 @sweep64(ptr @or_i8, ptr @inputs, i64 12)
  call void @check(i32 6, i64 %r6, i64 457277134778301688)
  %r7 = call i64 @sweep64(ptr @xor_i8, ptr @inputs, i64 12)
  call void @check(i32 7, i64 %r7, i64 -3049746750473442554)
  %r8 = call i64 @sweep64(ptr @min_i8, ptr @inputs, i64 12)
  call void @check(i32 8, i64 %r8, i64 -1165699330433861303)
  %r9 = call i64 @sweep64(ptr @max_i8, ptr @inputs, i64 12)
  call void @check(i32 9, i64 %r9, i64 -3535640582306852859)
  %r10 = call i64 @sweep64(ptr @umin_i8, ptr @inputs, i64 12)
  call void @check(i32 10, i64 %r10, i64 7767090043691781969)
  %r11 = call i64 @sweep64(ptr @umax_i8, ptr @inputs, i64 12)
  call void @check(i32 11, i64 %r11, i64 -8217536550456528216)
  %r12 = call i64 @sweep64(ptr @cas_i8, ptr @inputs, i64 12)
  call void @check(i32 12, i64 %r12, i64 7902859160910734454)
  %r13 = call i64 @sweep64(ptr @xchg_i16, ptr @inputs, i64 12)
  call void @check(i32 13, i64 %r13, i64 6165773361176112560)
  %r14 = call i64 @sweep64(ptr @add_i16, ptr @inputs, i64 12)
  call void @check(i32 14, i64 %r14, i64 -5955207116081160983)
  %r15 = call i64 @sweep64(ptr @sub_i16, ptr @inputs, i64 12)
  call void @check(i32 15, i64 %r15, i64 -6811628679545930891)
  %r16 = call i64 @sweep64(ptr @and_i16, ptr @inputs, i64 12)
  call void @check(i32 16, i64 %r16, i64 -3514998086154958041)
  %r17 = call i64 @sweep64(ptr @nand_i16, ptr @inputs, i64 12)
  call void @check(i32 17, i64 %r17, i64 -3685961593286849099)
  %r18 = call i64 @sweep64(ptr @or_i16, ptr @inputs, i64 12)
  call void @check(i32 18, i64 %r18, i64 3307206770940420682)
  %r19 = call i64 @sweep64(ptr @xor_i16, ptr @inputs, i64 12)
  call void @check(i32 19, i64 %r19, i64 8158034819736097215)
  %r20 = call i64 @sweep64(ptr @min_i16, ptr @inputs, i64 12)
  call void @check(i32 20, i64 %r20, i64 -6632629201030300437)
  %r21 = call i64 @sweep64(ptr @max_i16, ptr @inputs, i64 12)
  call void @check(i32 21, i64 %r21, i64 -2704877402143917796)
  %r22 = call i64 @sweep64(ptr @umin_i16, ptr @inputs, i64 12)
  call void @check(i32 22, i64 %r22, i64 2188336350158897333)
  %r23 = call i64 @sweep64(ptr @umax_i16, ptr @inputs, i64 12)
  call void @check(i32 23, i64 %r23, i64 -215381709538406678)
  %r24 = call i64 @sweep64(ptr @cas_i16, ptr @inputs, i64 12)
  call void @check(i32 24, i64 %r24, i64 7453852972894001974)
  %r25 = call i64 @sweep64(ptr @xchg_i32, ptr @inputs, i64 12)
  call void @check(i32 25, i64 %r25, i64 -3062972268093785042)
  %r26 = call i64 @sweep64(ptr @add_i32, ptr @inputs, i64 12)
  call void @check(i32 26, i64 %r26, i64 974549191005456851)
  %r27 = call i64 @sweep64(ptr @sub_i32, ptr @inputs, i64 12)
  call void @check(i32 27, i64 %r27, i64 758870474445013499)
  %r28 = call i64 @sweep64(ptr @and_i32, ptr @inputs, i64 12)
  call void @check(i32 28, i64 %r28, i64 -2957060847131158436)
  %r29 = call i64 @sweep64(ptr @nand_i32, ptr @inputs, i64 12)
  call void @check(i32 29, i64 %r29, i64 2593368629755101312)
  %r30 = call i64 @sweep64(ptr @or_i32, ptr @inputs, i64 12)
  call void @check(i32 30, i64 %r30, i64 -6806429360666901273)
  %r31 = call i64 @sweep64(ptr @xor_i32, ptr @inputs, i64 12)
  call void @check(i32 31, i64 %r31, i64 3956668808881251422)
  %r32 = call i64 @sweep64(ptr @min_i32, ptr @inputs, i64 12)
  call void @check(i32 32, i64 %r32, i64 -7761644200502470871)
  %r33 = call i64 @sweep64(ptr @max_i32, ptr @inputs, i64 12)
  call void @check(i32 33, i64 %r33, i64 6061395799196092441)
  %r34 = call i64 @sweep64(ptr @umin_i32, ptr @inputs, i64 12)
  call void @check(i32 34, i64 %r34, i64 -6320386053118981751)
  %r35 = call i64 @sweep64(ptr @umax_i32, ptr @inputs, i64 12)
  call void @check(i32 35, i64 %r35, i64 -89613962085199512)
  %r36 = call i64 @sweep64(ptr @cas_i32, ptr @inputs, i64 12)
  call void @check(i32 36, i64 %r36, i64 2951583161036492907)
  %r37 = call i64 @sweep64(ptr @xchg_i64, ptr @inputs, i64 12)
  call void @check(i32 37, i64 %r37, i64 8230391518794028989)
  %r38 = call i64 @sweep64(ptr @add_i64, ptr @inputs, i64 12)
  call void @check(i32 38, i64 %r38, i64 4266275515534754159)
  %r39 = call i64 @sweep64(ptr @sub_i64, ptr @inputs, i64 12)
  call void @check(i32 39, i64 %r39, i64 -454536609264303589)
  %r40 = call i64 @sweep64(ptr @and_i64, ptr @inputs, i64 12)
  call void @check(i32 40, i64 %r40, i64 1714004380910951705)
  %r41 = call i64 @sweep64(ptr @nand_i64, ptr @inputs, i64 12)
  call void @check(i32 41, i64 %r41, i64 -7280074751897620929)
  %r42 = call i64 @sweep64(ptr @or_i64, ptr @inputs, i64 12)
  call void @check(i32 42, i64 %r42, i64 7695402090596140180)
  %r43 = call i64 @sweep64(ptr @xor_i64, ptr @inputs, i64 12)
  call void @check(i32 43, i64 %r43, i64 -1502026070100104175)
  %r44 = call i64 @sweep64(ptr @min_i64, ptr @inputs, i64 12)
  call void @check(i32 44, i64 %r44, i64 -5239745308961156219)
  %r45 = call i64 @sweep64(ptr @max_i64, ptr @inputs, i64 12)
  call void @check(i32 45, i64 %r45, i64 -2252221054582382640)
  %r46 = call i64 @sweep64(ptr @umin_i64, ptr @inputs, i64 12)
  call void @check(i32 46, i64 %r46, i64 -1992509073922940831)
  %r47 = call i64 @sweep64(ptr @umax_i64, ptr @inputs, i64 12)
  call void @check(i32 47, i64 %r47, i64 84090806305621197)
  %r48 = call i64 @sweep64(ptr @cas_i64, ptr @inputs, i64 12)
  call void @check(i32 48, i64 %r48, i64 -4204631183023660302)
  %r49 = call i64 @race()
  call void @check(i32 49, i64 %r49, i64 8589980502458498)
  ret i32 0
}
