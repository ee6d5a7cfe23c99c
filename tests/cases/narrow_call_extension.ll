; Arguments marked signext or zeroext arrive extended to 32 bits, and unmarked narrow arguments and results are never
; assumed to be extended.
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
@inputs = internal global [11 x i64] [i64 0, i64 1, i64 2, i64 128, i64 383, i64 32768, i64 98303, i64 -1, i64 -256, i64 4354685564936845354, i64 -2691343689449507777]
; Calls go through a volatile pointer, so each side sees only the calling convention.
@target = global ptr null

define i64 @see32(i32 %x, i32 %y) noinline {
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %a
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %b
  ret i64 %fs1
}

define i64 @same(i64 %x) noinline {
  ret i64 %x
}

define i64 @pass_zeroext_i1(i64 %a, i64 %b) noinline {
  store volatile ptr @see32, ptr @target
  %f = load volatile ptr, ptr @target
  %x = trunc i64 %a to i1
  %y = trunc i64 %b to i1
  %s = add i1 %x, %y
  %r = call i64 %f(i1 zeroext %s, i1 zeroext %y)
  ret i64 %r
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

define i64 @pass_zeroext_i8(i64 %a, i64 %b) noinline {
  store volatile ptr @see32, ptr @target
  %f = load volatile ptr, ptr @target
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  %s = add i8 %x, %y
  %r = call i64 %f(i8 zeroext %s, i8 zeroext %y)
  ret i64 %r
}

define i64 @pass_signext_i8(i64 %a, i64 %b) noinline {
  store volatile ptr @see32, ptr @target
  %f = load volatile ptr, ptr @target
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  %s = add i8 %x, %y
  %r = call i64 %f(i8 signext %s, i8 signext %y)
  ret i64 %r
}

define i64 @pass_zeroext_i16(i64 %a, i64 %b) noinline {
  store volatile ptr @see32, ptr @target
  %f = load volatile ptr, ptr @target
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  %s = add i16 %x, %y
  %r = call i64 %f(i16 zeroext %s, i16 zeroext %y)
  ret i64 %r
}

define i64 @pass_signext_i16(i64 %a, i64 %b) noinline {
  store volatile ptr @see32, ptr @target
  %f = load volatile ptr, ptr @target
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  %s = add i16 %x, %y
  %r = call i64 %f(i16 signext %s, i16 signext %y)
  ret i64 %r
}

define i64 @take_i8(i8 %x0, i8 %x1, i8 %x2, i8 %x3, i8 %x4, i8 %x5, i8 %x6, i8 %x7, i8 %x8, i8 %x9) noinline {
  %e0 = zext i8 %x0 to i64
  %e1 = sext i8 %x1 to i64
  %e2 = zext i8 %x2 to i64
  %e3 = sext i8 %x3 to i64
  %e4 = zext i8 %x4 to i64
  %e5 = sext i8 %x5 to i64
  %e6 = zext i8 %x6 to i64
  %e7 = sext i8 %x7 to i64
  %e8 = zext i8 %x8 to i64
  %e9 = sext i8 %x9 to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %e1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %e2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %e3
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %e4
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %e5
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %e6
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %e7
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %e8
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %e9
  ret i64 %fs9
}

define i64 @dirty_args_i8(i64 %a, i64 %b) noinline {
  store volatile ptr @take_i8, ptr @target
  %f = load volatile ptr, ptr @target
  %r = call i64 %f(i64 %a, i64 %a, i64 %b, i64 %a, i64 %a, i64 %b, i64 %a, i64 %a, i64 %b, i64 %a)
  ret i64 %r
}

define i64 @dirty_result_i8(i64 %a, i64 %b) noinline {
  store volatile ptr @same, ptr @target
  %f = load volatile ptr, ptr @target
  %x = call i8 %f(i64 %a)
  %y = call i8 %f(i64 %b)
  %z = zext i8 %x to i64
  %s = sext i8 %y to i64
  %c = icmp ult i8 %x, %y
  %k = zext i1 %c to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %z
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %s
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %k
  ret i64 %fs2
}

define i64 @take_i16(i16 %x0, i16 %x1, i16 %x2, i16 %x3, i16 %x4, i16 %x5, i16 %x6, i16 %x7, i16 %x8, i16 %x9) noinline {
  %e0 = zext i16 %x0 to i64
  %e1 = sext i16 %x1 to i64
  %e2 = zext i16 %x2 to i64
  %e3 = sext i16 %x3 to i64
  %e4 = zext i16 %x4 to i64
  %e5 = sext i16 %x5 to i64
  %e6 = zext i16 %x6 to i64
  %e7 = sext i16 %x7 to i64
  %e8 = zext i16 %x8 to i64
  %e9 = sext i16 %x9 to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %e1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %e2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %e3
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %e4
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %e5
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %e6
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %e7
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %e8
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %e9
  ret i64 %fs9
}

define i64 @dirty_args_i16(i64 %a, i64 %b) noinline {
  store volatile ptr @take_i16, ptr @target
  %f = load volatile ptr, ptr @target
  %r = call i64 %f(i64 %a, i64 %a, i64 %b, i64 %a, i64 %a, i64 %b, i64 %a, i64 %a, i64 %b, i64 %a)
  ret i64 %r
}

define i64 @dirty_result_i16(i64 %a, i64 %b) noinline {
  store volatile ptr @same, ptr @target
  %f = load volatile ptr, ptr @target
  %x = call i16 %f(i64 %a)
  %y = call i16 %f(i64 %b)
  %z = zext i16 %x to i64
  %s = sext i16 %y to i64
  %c = icmp ult i16 %x, %y
  %k = zext i1 %c to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %z
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %s
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %k
  ret i64 %fs2
}

define i64 @take_i32(i32 %x0, i32 %x1, i32 %x2, i32 %x3, i32 %x4, i32 %x5, i32 %x6, i32 %x7, i32 %x8, i32 %x9) noinline {
  %e0 = zext i32 %x0 to i64
  %e1 = sext i32 %x1 to i64
  %e2 = zext i32 %x2 to i64
  %e3 = sext i32 %x3 to i64
  %e4 = zext i32 %x4 to i64
  %e5 = sext i32 %x5 to i64
  %e6 = zext i32 %x6 to i64
  %e7 = sext i32 %x7 to i64
  %e8 = zext i32 %x8 to i64
  %e9 = sext i32 %x9 to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %e0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %e1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %e2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %e3
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %e4
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %e5
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %e6
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %e7
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %e8
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %e9
  ret i64 %fs9
}

define i64 @dirty_args_i32(i64 %a, i64 %b) noinline {
  store volatile ptr @take_i32, ptr @target
  %f = load volatile ptr, ptr @target
  %r = call i64 %f(i64 %a, i64 %a, i64 %b, i64 %a, i64 %a, i64 %b, i64 %a, i64 %a, i64 %b, i64 %a)
  ret i64 %r
}

define i64 @dirty_result_i32(i64 %a, i64 %b) noinline {
  store volatile ptr @same, ptr @target
  %f = load volatile ptr, ptr @target
  %x = call i32 %f(i64 %a)
  %y = call i32 %f(i64 %b)
  %z = zext i32 %x to i64
  %s = sext i32 %y to i64
  %c = icmp ult i32 %x, %y
  %k = zext i1 %c to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %z
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %s
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %k
  ret i64 %fs2
}

define i32 @main() {
  %r1 = call i64 @sweep64(ptr @pass_zeroext_i1, ptr @inputs, i64 11)
  call void @check(i32 1, i64 %r1, i64 6807398173071351309)
  %r2 = call i64 @sweep64(ptr @pass_zeroext_i8, ptr @inputs, i64 11)
  call void @check(i32 2, i64 %r2, i64 4286953360615289178)
  %r3 = call i64 @sweep64(ptr @pass_signext_i8, ptr @inputs, i64 11)
  call void @check(i32 3, i64 %r3, i64 1587416640393697727)
  %r4 = call i64 @sweep64(ptr @pass_zeroext_i16, ptr @inputs, i64 11)
  call void @check(i32 4, i64 %r4, i64 -4726194369875438863)
  %r5 = call i64 @sweep64(ptr @pass_signext_i16, ptr @inputs, i64 11)
  call void @check(i32 5, i64 %r5, i64 4396155369706095066)
  %r6 = call i64 @sweep64(ptr @dirty_args_i8, ptr @inputs, i64 11)
  call void @check(i32 6, i64 %r6, i64 -9209167626497579620)
  %r7 = call i64 @sweep64(ptr @dirty_result_i8, ptr @inputs, i64 11)
  call void @check(i32 7, i64 %r7, i64 -1594925989275888742)
  %r8 = call i64 @sweep64(ptr @dirty_args_i16, ptr @inputs, i64 11)
  call void @check(i32 8, i64 %r8, i64 -7684599037712423969)
  %r9 = call i64 @sweep64(ptr @dirty_result_i16, ptr @inputs, i64 11)
  call void @check(i32 9, i64 %r9, i64 2382678917638992636)
  %r10 = call i64 @sweep64(ptr @dirty_args_i32, ptr @inputs, i64 11)
  call void @check(i32 10, i64 %r10, i64 7237831386333058399)
  %r11 = call i64 @sweep64(ptr @dirty_result_i32, ptr @inputs, i64 11)
  call void @check(i32 11, i64 %r11, i64 3588837150869943442)
  ret i32 0
}
