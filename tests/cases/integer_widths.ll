; Integer operations of narrow, odd and double-word widths depend only on the bits of their own type, whatever lies
; above them in the register.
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
declare i7 @llvm.fshl.i7(i7, i7, i7)
declare i7 @llvm.fshr.i7(i7, i7, i7)
declare i7 @llvm.ctpop.i7(i7)
declare i7 @llvm.ctlz.i7(i7, i1)
declare i7 @llvm.cttz.i7(i7, i1)
declare i7 @llvm.bitreverse.i7(i7)
declare i7 @llvm.smin.i7(i7, i7)
declare i7 @llvm.umax.i7(i7, i7)
declare i16 @llvm.fshl.i16(i16, i16, i16)
declare i16 @llvm.fshr.i16(i16, i16, i16)
declare i16 @llvm.ctpop.i16(i16)
declare i16 @llvm.ctlz.i16(i16, i1)
declare i16 @llvm.cttz.i16(i16, i1)
declare i16 @llvm.bitreverse.i16(i16)
declare i16 @llvm.smin.i16(i16, i16)
declare i16 @llvm.umax.i16(i16, i16)
declare i33 @llvm.fshl.i33(i33, i33, i33)
declare i33 @llvm.fshr.i33(i33, i33, i33)
declare i33 @llvm.ctpop.i33(i33)
declare i33 @llvm.ctlz.i33(i33, i1)
declare i33 @llvm.cttz.i33(i33, i1)
declare i33 @llvm.bitreverse.i33(i33)
declare i33 @llvm.smin.i33(i33, i33)
declare i33 @llvm.umax.i33(i33, i33)
declare i65 @llvm.fshl.i65(i65, i65, i65)
declare i65 @llvm.fshr.i65(i65, i65, i65)
declare i65 @llvm.ctpop.i65(i65)
declare i65 @llvm.ctlz.i65(i65, i1)
declare i65 @llvm.cttz.i65(i65, i1)
declare i65 @llvm.bitreverse.i65(i65)
declare i65 @llvm.smin.i65(i65, i65)
declare i65 @llvm.umax.i65(i65, i65)
declare i128 @llvm.fshl.i128(i128, i128, i128)
declare i128 @llvm.fshr.i128(i128, i128, i128)
declare i128 @llvm.ctpop.i128(i128)
declare i128 @llvm.ctlz.i128(i128, i1)
declare i128 @llvm.cttz.i128(i128, i1)
declare i128 @llvm.bitreverse.i128(i128)
declare i128 @llvm.smin.i128(i128, i128)
declare i128 @llvm.umax.i128(i128, i128)
@inputs7 = internal global [14 x i128] [i128 0, i128 -45324086845505267249792253310872428928, i128 -45324086845505267249792253310872428927, i128 2, i128 -45324086845505267249792253310872428801, i128 -45324086845505267249792253310872428802, i128 64, i128 -45324086845505267249792253310872428865, i128 -45324086845505267249792253310872428863, i128 6, i128 -45324086845505267249792253310872428921, i128 -45324086845505267249792253310872428864, i128 8, i128 -45324086845505267249792253310872428823]

define i128 @shl_i7(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i7
  %b = trunc i128 %wb to i7
  %n = urem i7 %b, 7
  %r = shl i7 %a, %n
  %out = zext i7 %r to i128
  ret i128 %out
}
; Hashes f(a, b) over every ordered pair from a table.

define internal i64 @sweep128(ptr %f, ptr %table, i64 %n) noinline {
entry:
  %total = mul i64 %n, %n
  br label %loop
loop:
  %k = phi i64 [0, %entry], [%next, %loop]
  %h = phi i64 [1, %entry], [%h4, %loop]
  %i = udiv i64 %k, %n
  %j = urem i64 %k, %n
  %pa = getelementptr i128, ptr %table, i64 %i
  %pb = getelementptr i128, ptr %table, i64 %j
  %a = load volatile i128, ptr %pa
  %b = load volatile i128, ptr %pb
  %v = call i128 %f(i128 %a, i128 %b)
  %lo = trunc i128 %v to i64
  %up = lshr i128 %v, 64
  %hi = trunc i128 %up to i64
  %hm = mul i64 %hi, 1000003
  %both = add i64 %lo, %hm
  %h1 = xor i64 %h, %both
  %h2 = mul i64 %h1, 1099511628211
  %h3 = lshr i64 %h2, 29
  %h4 = add i64 %h2, %h3
  %next = add i64 %k, 1
  %more = icmp ult i64 %next, %total
  br i1 %more, label %loop, label %done
done:
  ret i64 %h4
}

define i128 @lshr_i7(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i7
  %b = trunc i128 %wb to i7
  %n = urem i7 %b, 7
  %r = lshr i7 %a, %n
  %out = zext i7 %r to i128
  ret i128 %out
}

define i128 @ashr_i7(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i7
  %b = trunc i128 %wb to i7
  %n = urem i7 %b, 7
  %r = ashr i7 %a, %n
  %out = zext i7 %r to i128
  ret i128 %out
}

define i128 @fshl_i7(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i7
  %b = trunc i128 %wb to i7
  %c = xor i7 %a, -1
  %r = call i7 @llvm.fshl.i7(i7 %a, i7 %c, i7 %b)
  %out = zext i7 %r to i128
  ret i128 %out
}

define i128 @rotr_i7(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i7
  %b = trunc i128 %wb to i7
  %r = call i7 @llvm.fshr.i7(i7 %a, i7 %a, i7 %b)
  %out = zext i7 %r to i128
  ret i128 %out
}

define i128 @sdiv_i7(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i7
  %b = trunc i128 %wb to i7
  %e = and i7 %b, -4
  %d = or i7 %e, 2
  %r = sdiv i7 %a, %d
  %out = zext i7 %r to i128
  ret i128 %out
}

define i128 @by_constant_i7(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i7
  %b = trunc i128 %wb to i7
  %m = mul i7 %a, %b
  %p = udiv i7 %m, 7
  %q = srem i7 %m, -8
  %r = xor i7 %p, %q
  %out = zext i7 %r to i128
  ret i128 %out
}

define i128 @ctpop_i7(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i7
  %b = trunc i128 %wb to i7
  %c = sub i7 %a, %b
  %r = call i7 @llvm.ctpop.i7(i7 %c)
  %out = zext i7 %r to i128
  ret i128 %out
}

define i128 @ctlz_i7(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i7
  %b = trunc i128 %wb to i7
  %r = call i7 @llvm.ctlz.i7(i7 %a, i1 false)
  %out = zext i7 %r to i128
  ret i128 %out
}

define i128 @cttz_i7(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i7
  %b = trunc i128 %wb to i7
  %r = call i7 @llvm.cttz.i7(i7 %a, i1 false)
  %out = zext i7 %r to i128
  ret i128 %out
}

define i128 @bitreverse_i7(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i7
  %b = trunc i128 %wb to i7
  %r = call i7 @llvm.bitreverse.i7(i7 %a)
  %out = zext i7 %r to i128
  ret i128 %out
}

define i128 @minmax_i7(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i7
  %b = trunc i128 %wb to i7
  %p = call i7 @llvm.smin.i7(i7 %a, i7 %b)
  %q = call i7 @llvm.umax.i7(i7 %a, i7 %b)
  %r = add i7 %p, %q
  %out = zext i7 %r to i128
  ret i128 %out
}
@inputs16 = internal global [14 x i128] [i128 0, i128 28336715626345140516261920830469570560, i128 28336715626345140516261920830469570561, i128 2, i128 28336715626345140516261920830469636095, i128 28336715626345140516261920830469636094, i128 32768, i128 28336715626345140516261920830469603327, i128 28336715626345140516261920830469603329, i128 15, i128 28336715626345140516261920830469570576, i128 28336715626345140516261920830469570624, i128 256, i128 28336715626345140516261920830469598313]

define i128 @shl_i16(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i16
  %b = trunc i128 %wb to i16
  %n = urem i16 %b, 16
  %r = shl i16 %a, %n
  %out = zext i16 %r to i128
  ret i128 %out
}

define i128 @lshr_i16(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i16
  %b = trunc i128 %wb to i16
  %n = urem i16 %b, 16
  %r = lshr i16 %a, %n
  %out = zext i16 %r to i128
  ret i128 %out
}

define i128 @ashr_i16(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i16
  %b = trunc i128 %wb to i16
  %n = urem i16 %b, 16
  %r = ashr i16 %a, %n
  %out = zext i16 %r to i128
  ret i128 %out
}

define i128 @fshl_i16(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i16
  %b = trunc i128 %wb to i16
  %c = xor i16 %a, -1
  %r = call i16 @llvm.fshl.i16(i16 %a, i16 %c, i16 %b)
  %out = zext i16 %r to i128
  ret i128 %out
}

define i128 @rotr_i16(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i16
  %b = trunc i128 %wb to i16
  %r = call i16 @llvm.fshr.i16(i16 %a, i16 %a, i16 %b)
  %out = zext i16 %r to i128
  ret i128 %out
}

define i128 @sdiv_i16(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i16
  %b = trunc i128 %wb to i16
  %e = and i16 %b, -4
  %d = or i16 %e, 2
  %r = sdiv i16 %a, %d
  %out = zext i16 %r to i128
  ret i128 %out
}

define i128 @by_constant_i16(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i16
  %b = trunc i128 %wb to i16
  %m = mul i16 %a, %b
  %p = udiv i16 %m, 7
  %q = srem i16 %m, -8
  %r = xor i16 %p, %q
  %out = zext i16 %r to i128
  ret i128 %out
}

define i128 @ctpop_i16(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i16
  %b = trunc i128 %wb to i16
  %c = sub i16 %a, %b
  %r = call i16 @llvm.ctpop.i16(i16 %c)
  %out = zext i16 %r to i128
  ret i128 %out
}

define i128 @ctlz_i16(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i16
  %b = trunc i128 %wb to i16
  %r = call i16 @llvm.ctlz.i16(i16 %a, i1 false)
  %out = zext i16 %r to i128
  ret i128 %out
}

define i128 @cttz_i16(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i16
  %b = trunc i128 %wb to i16
  %r = call i16 @llvm.cttz.i16(i16 %a, i1 false)
  %out = zext i16 %r to i128
  ret i128 %out
}

define i128 @bitreverse_i16(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i16
  %b = trunc i128 %wb to i16
  %r = call i16 @llvm.bitreverse.i16(i16 %a)
  %out = zext i16 %r to i128
  ret i128 %out
}

define i128 @minmax_i16(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i16
  %b = trunc i128 %wb to i16
  %p = call i16 @llvm.smin.i16(i16 %a, i16 %b)
  %q = call i16 @llvm.umax.i16(i16 %a, i16 %b)
  %r = add i16 %p, %q
  %out = zext i16 %r to i128
  ret i128 %out
}
@inputs33 = internal global [14 x i128] [i128 0, i128 -64088731405616980074208750392246796288, i128 -64088731405616980074208750392246796287, i128 2, i128 -64088731405616980074208750383656861697, i128 -64088731405616980074208750383656861698, i128 4294967296, i128 -64088731405616980074208750387951828993, i128 -64088731405616980074208750387951828991, i128 32, i128 -64088731405616980074208750392246796255, i128 -64088731405616980074208750392246796224, i128 65536, i128 -64088731405616980074208750385863824279]

define i128 @shl_i33(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i33
  %b = trunc i128 %wb to i33
  %n = urem i33 %b, 33
  %r = shl i33 %a, %n
  %out = zext i33 %r to i128
  ret i128 %out
}

define i128 @lshr_i33(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i33
  %b = trunc i128 %wb to i33
  %n = urem i33 %b, 33
  %r = lshr i33 %a, %n
  %out = zext i33 %r to i128
  ret i128 %out
}

define i128 @ashr_i33(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i33
  %b = trunc i128 %wb to i33
  %n = urem i33 %b, 33
  %r = ashr i33 %a, %n
  %out = zext i33 %r to i128
  ret i128 %out
}

define i128 @fshl_i33(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i33
  %b = trunc i128 %wb to i33
  %c = xor i33 %a, -1
  %r = call i33 @llvm.fshl.i33(i33 %a, i33 %c, i33 %b)
  %out = zext i33 %r to i128
  ret i128 %out
}

define i128 @rotr_i33(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i33
  %b = trunc i128 %wb to i33
  %r = call i33 @llvm.fshr.i33(i33 %a, i33 %a, i33 %b)
  %out = zext i33 %r to i128
  ret i128 %out
}

define i128 @sdiv_i33(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i33
  %b = trunc i128 %wb to i33
  %e = and i33 %b, -4
  %d = or i33 %e, 2
  %r = sdiv i33 %a, %d
  %out = zext i33 %r to i128
  ret i128 %out
}

define i128 @by_constant_i33(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i33
  %b = trunc i128 %wb to i33
  %m = mul i33 %a, %b
  %p = udiv i33 %m, 7
  %q = srem i33 %m, -8
  %r = xor i33 %p, %q
  %out = zext i33 %r to i128
  ret i128 %out
}

define i128 @ctpop_i33(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i33
  %b = trunc i128 %wb to i33
  %c = sub i33 %a, %b
  %r = call i33 @llvm.ctpop.i33(i33 %c)
  %out = zext i33 %r to i128
  ret i128 %out
}

define i128 @ctlz_i33(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i33
  %b = trunc i128 %wb to i33
  %r = call i33 @llvm.ctlz.i33(i33 %a, i1 false)
  %out = zext i33 %r to i128
  ret i128 %out
}

define i128 @cttz_i33(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i33
  %b = trunc i128 %wb to i33
  %r = call i33 @llvm.cttz.i33(i33 %a, i1 false)
  %out = zext i33 %r to i128
  ret i128 %out
}

define i128 @bitreverse_i33(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i33
  %b = trunc i128 %wb to i33
  %r = call i33 @llvm.bitreverse.i33(i33 %a)
  %out = zext i33 %r to i128
  ret i128 %out
}

define i128 @minmax_i33(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i33
  %b = trunc i128 %wb to i33
  %p = call i33 @llvm.smin.i33(i33 %a, i33 %b)
  %q = call i33 @llvm.umax.i33(i33 %a, i33 %b)
  %r = add i33 %p, %q
  %out = zext i33 %r to i128
  ret i128 %out
}
@inputs65 = internal global [14 x i128] [i128 0, i128 -62423271497907465603670526049814315008, i128 -62423271497907465603670526049814315007, i128 2, i128 -62423271497907465566777037902395211777, i128 -62423271497907465566777037902395211778, i128 18446744073709551616, i128 -62423271497907465585223781976104763393, i128 -62423271497907465585223781976104763391, i128 64, i128 -62423271497907465603670526049814314943, i128 -62423271497907465603670526049814314944, i128 4294967296, i128 -62423271497907465602007184174326977431]

define i128 @shl_i65(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i65
  %b = trunc i128 %wb to i65
  %n = urem i65 %b, 65
  %r = shl i65 %a, %n
  %out = zext i65 %r to i128
  ret i128 %out
}

define i128 @lshr_i65(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i65
  %b = trunc i128 %wb to i65
  %n = urem i65 %b, 65
  %r = lshr i65 %a, %n
  %out = zext i65 %r to i128
  ret i128 %out
}

define i128 @ashr_i65(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i65
  %b = trunc i128 %wb to i65
  %n = urem i65 %b, 65
  %r = ashr i65 %a, %n
  %out = zext i65 %r to i128
  ret i128 %out
}

define i128 @fshl_i65(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i65
  %b = trunc i128 %wb to i65
  %c = xor i65 %a, -1
  %r = call i65 @llvm.fshl.i65(i65 %a, i65 %c, i65 %b)
  %out = zext i65 %r to i128
  ret i128 %out
}

define i128 @rotr_i65(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i65
  %b = trunc i128 %wb to i65
  %r = call i65 @llvm.fshr.i65(i65 %a, i65 %a, i65 %b)
  %out = zext i65 %r to i128
  ret i128 %out
}

define i128 @sdiv_i65(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i65
  %b = trunc i128 %wb to i65
  %e = and i65 %b, -4
  %d = or i65 %e, 2
  %r = sdiv i65 %a, %d
  %out = zext i65 %r to i128
  ret i128 %out
}

define i128 @by_constant_i65(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i65
  %b = trunc i128 %wb to i65
  %m = mul i65 %a, %b
  %p = udiv i65 %m, 7
  %q = srem i65 %m, -8
  %r = xor i65 %p, %q
  %out = zext i65 %r to i128
  ret i128 %out
}

define i128 @ctpop_i65(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i65
  %b = trunc i128 %wb to i65
  %c = sub i65 %a, %b
  %r = call i65 @llvm.ctpop.i65(i65 %c)
  %out = zext i65 %r to i128
  ret i128 %out
}

define i128 @ctlz_i65(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i65
  %b = trunc i128 %wb to i65
  %r = call i65 @llvm.ctlz.i65(i65 %a, i1 false)
  %out = zext i65 %r to i128
  ret i128 %out
}

define i128 @cttz_i65(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i65
  %b = trunc i128 %wb to i65
  %r = call i65 @llvm.cttz.i65(i65 %a, i1 false)
  %out = zext i65 %r to i128
  ret i128 %out
}

define i128 @bitreverse_i65(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i65
  %b = trunc i128 %wb to i65
  %r = call i65 @llvm.bitreverse.i65(i65 %a)
  %out = zext i65 %r to i128
  ret i128 %out
}

define i128 @minmax_i65(i128 %wa, i128 %wb) noinline {
  %a = trunc i128 %wa to i65
  %b = trunc i128 %wb to i65
  %p = call i65 @llvm.smin.i65(i65 %a, i65 %b)
  %q = call i65 @llvm.umax.i65(i65 %a, i65 %b)
  %r = add i65 %p, %q
  %out = zext i65 %r to i128
  ret i128 %out
}
@inputs128 = internal global [14 x i128] [i128 0, i128 0, i128 1, i128 2, i128 -1, i128 -2, i128 -170141183460469231731687303715884105728, i128 170141183460469231731687303715884105727, i128 -170141183460469231731687303715884105727, i128 127, i128 128, i128 64, i128 18446744073709551616, i128 160659540275734565667643138677232921705]

define i128 @shl_i128(i128 %wa, i128 %wb) noinline {
  %a = bitcast i128 %wa to i128
  %b = bitcast i128 %wb to i128
  %n = urem i128 %b, 128
  %r = shl i128 %a, %n
  %out = bitcast i128 %r to i128
  ret i128 %out
}

define i128 @lshr_i128(i128 %wa, i128 %wb) noinline {
  %a = bitcast i128 %wa to i128
  %b = bitcast i128 %wb to i128
  %n = urem i128 %b, 128
  %r = lshr i128 %a, %n
  %out = bitcast i128 %r to i128
  ret i128 %out
}

define i128 @ashr_i128(i128 %wa, i128 %wb) noinline {
  %a = bitcast i128 %wa to i128
  %b = bitcast i128 %wb to i128
  %n = urem i128 %b, 128
  %r = ashr i128 %a, %n
  %out = bitcast i128 %r to i128
  ret i128 %out
}

define i128 @fshl_i128(i128 %wa, i128 %wb) noinline {
  %a = bitcast i128 %wa to i128
  %b = bitcast i128 %wb to i128
  %c = xor i128 %a, -1
  %r = call i128 @llvm.fshl.i128(i128 %a, i128 %c, i128 %b)
  %out = bitcast i128 %r to i128
  ret i128 %out
}

define i128 @rotr_i128(i128 %wa, i128 %wb) noinline {
  %a = bitcast i128 %wa to i128
  %b = bitcast i128 %wb to i128
  %r = call i128 @llvm.fshr.i128(i128 %a, i128 %a, i128 %b)
  %out = bitcast i128 %r to i128
  ret i128 %out
}

define i128 @sdiv_i128(i128 %wa, i128 %wb) noinline {
  %a = bitcast i128 %wa to i128
  %b = bitcast i128 %wb to i128
  %e = and i128 %b, -4
  %d = or i128 %e, 2
  %r = sdiv i128 %a, %d
  %out = bitcast i128 %r to i128
  ret i128 %out
}

define i128 @by_constant_i128(i128 %wa, i128 %wb) noinline {
  %a = bitcast i128 %wa to i128
  %b = bitcast i128 %wb to i128
  %m = mul i128 %a, %b
  %p = udiv i128 %m, 7
  %q = srem i128 %m, -8
  %r = xor i128 %p, %q
  %out = bitcast i128 %r to i128
  ret i128 %out
}

define i128 @ctpop_i128(i128 %wa, i128 %wb) noinline {
  %a = bitcast i128 %wa to i128
  %b = bitcast i128 %wb to i128
  %c = sub i128 %a, %b
  %r = call i128 @llvm.ctpop.i128(i128 %c)
  %out = bitcast i128 %r to i128
  ret i128 %out
}

define i128 @ctlz_i128(i128 %wa, i128 %wb) noinline {
  %a = bitcast i128 %wa to i128
  %b = bitcast i128 %wb to i128
  %r = call i128 @llvm.ctlz.i128(i128 %a, i1 false)
  %out = bitcast i128 %r to i128
  ret i128 %out
}

define i128 @cttz_i128(i128 %wa, i128 %wb) noinline {
  %a = bitcast i128 %wa to i128
  %b = bitcast i128 %wb to i128
  %r = call i128 @llvm.cttz.i128(i128 %a, i1 false)
  %out = bitcast i128 %r to i128
  ret i128 %out
}

define i128 @bitreverse_i128(i128 %wa, i128 %wb) noinline {
  %a = bitcast i128 %wa to i128
  %b = bitcast i128 %wb to i128
  %r = call i128 @llvm.bitreverse.i128(i128 %a)
  %out = bitcast i128 %r to i128
  ret i128 %out
}

define i128 @minmax_i128(i128 %wa, i128 %wb) noinline {
  %a = bitcast i128 %wa to i128
  %b = bitcast i128 %wb to i128
  %p = call i128 @llvm.smin.i128(i128 %a, i128 %b)
  %q = call i128 @llvm.umax.i128(i128 %a, i128 %b)
  %r = add i128 %p, %q
  %out = bitcast i128 %r to i128
  ret i128 %out
}

define i32 @main() {
  %r1 = call i64 @sweep128(ptr @shl_i7, ptr @inputs7, i64 14)
  call void @check(i32 1, i64 %r1, i64 1154635150925562435)
  %r2 = call i64 @sweep128(ptr @lshr_i7, ptr @inputs7, i64 14)
  call void @check(i32 2, i64 %r2, i64 -3543314189420520064)
  %r3 = call i64 @sweep128(ptr @ashr_i7, ptr @inputs7, i64 14)
  call void @check(i32 3, i64 %r3, i64 -1817624880670021759)
  %r4 = call i64 @sweep128(ptr @fshl_i7, ptr @inputs7, i64 14)
  call void @check(i32 4, i64 %r4, i64 4728361125127128600)
  %r5 = call i64 @sweep128(ptr @rotr_i7, ptr @inputs7, i64 14)
  call void @check(i32 5, i64 %r5, i64 -1542860403869967729)
  %r6 = call i64 @sweep128(ptr @sdiv_i7, ptr @inputs7, i64 14)
  call void @check(i32 6, i64 %r6, i64 -7958855895367395305)
  %r7 = call i64 @sweep128(ptr @by_constant_i7, ptr @inputs7, i64 14)
  call void @check(i32 7, i64 %r7, i64 3379373871405013876)
  %r8 = call i64 @sweep128(ptr @ctpop_i7, ptr @inputs7, i64 14)
  call void @check(i32 8, i64 %r8, i64 -484436013418085630)
  %r9 = call i64 @sweep128(ptr @ctlz_i7, ptr @inputs7, i64 14)
  call void @check(i32 9, i64 %r9, i64 -8269730903842635461)
  %r10 = call i64 @sweep128(ptr @cttz_i7, ptr @inputs7, i64 14)
  call void @check(i32 10, i64 %r10, i64 8616943260453858864)
  %r11 = call i64 @sweep128(ptr @bitreverse_i7, ptr @inputs7, i64 14)
  call void @check(i32 11, i64 %r11, i64 1459990894768656595)
  %r12 = call i64 @sweep128(ptr @minmax_i7, ptr @inputs7, i64 14)
  call void @check(i32 12, i64 %r12, i64 -8510091644318329917)
  %r13 = call i64 @sweep128(ptr @shl_i16, ptr @inputs16, i64 14)
  call void @check(i32 13, i64 %r13, i64 5401107980714292758)
  %r14 = call i64 @sweep128(ptr @lshr_i16, ptr @inputs16, i64 14)
  call void @check(i32 14, i64 %r14, i64 5429599433810796956)
  %r15 = call i64 @sweep128(ptr @ashr_i16, ptr @inputs16, i64 14)
  call void @check(i32 15, i64 %r15, i64 8715797944335528193)
  %r16 = call i64 @sweep128(ptr @fshl_i16, ptr @inputs16, i64 14)
  call void @check(i32 16, i64 %r16, i64 -315429105987592590)
  %r17 = call i64 @sweep128(ptr @rotr_i16, ptr @inputs16, i64 14)
  call void @check(i32 17, i64 %r17, i64 -8980998853227308668)
  %r18 = call i64 @sweep128(ptr @sdiv_i16, ptr @inputs16, i64 14)
  call void @check(i32 18, i64 %r18, i64 -4064770307578405070)
  %r19 = call i64 @sweep128(ptr @by_constant_i16, ptr @inputs16, i64 14)
  call void @check(i32 19, i64 %r19, i64 -2355493173238663000)
  %r20 = call i64 @sweep128(ptr @ctpop_i16, ptr @inputs16, i64 14)
  call void @check(i32 20, i64 %r20, i64 -3982933683758457993)
  %r21 = call i64 @sweep128(ptr @ctlz_i16, ptr @inputs16, i64 14)
  call void @check(i32 21, i64 %r21, i64 8864854537023558682)
  %r22 = call i64 @sweep128(ptr @cttz_i16, ptr @inputs16, i64 14)
  call void @check(i32 22, i64 %r22, i64 1989333581167365114)
  %r23 = call i64 @sweep128(ptr @bitreverse_i16, ptr @inputs16, i64 14)
  call void @check(i32 23, i64 %r23, i64 1885465153993444841)
  %r24 = call i64 @sweep128(ptr @minmax_i16, ptr @inputs16, i64 14)
  call void @check(i32 24, i64 %r24, i64 -2017844215960707208)
  %r25 = call i64 @sweep128(ptr @shl_i33, ptr @inputs33, i64 14)
  call void @check(i32 25, i64 %r25, i64 -4604631791135535154)
  %r26 = call i64 @sweep128(ptr @lshr_i33, ptr @inputs33, i64 14)
  call void @check(i32 26, i64 %r26, i64 919396692138529150)
  %r27 = call i64 @sweep128(ptr @ashr_i33, ptr @inputs33, i64 14)
  call void @check(i32 27, i64 %r27, i64 7084568383844795075)
  %r28 = call i64 @sweep128(ptr @fshl_i33, ptr @inputs33, i64 14)
  call void @check(i32 28, i64 %r28, i64 1889205610831950284)
  %r29 = call i64 @sweep128(ptr @rotr_i33, ptr @inputs33, i64 14)
  call void @check(i32 29, i64 %r29, i64 -2802513159372156152)
  %r30 = call i64 @sweep128(ptr @sdiv_i33, ptr @inputs33, i64 14)
  call void @check(i32 30, i64 %r30, i64 1030839653920831207)
  %r31 = call i64 @sweep128(ptr @by_constant_i33, ptr @inputs33, i64 14)
  call void @check(i32 31, i64 %r31, i64 -897994641099028898)
  %r32 = call i64 @sweep128(ptr @ctpop_i33, ptr @inputs33, i64 14)
  call void @check(i32 32, i64 %r32, i64 8466493096915432668)
  %r33 = call i64 @sweep128(ptr @ctlz_i33, ptr @inputs33, i64 14)
  call void @check(i32 33, i64 %r33, i64 -2758143191641066817)
  %r34 = call i64 @sweep128(ptr @cttz_i33, ptr @inputs33, i64 14)
  call void @check(i32 34, i64 %r34, i64 -5376559220513912252)
  %r35 = call i64 @sweep128(ptr @bitreverse_i33, ptr @inputs33, i64 14)
  call void @check(i32 35, i64 %r35, i64 3684303841389145918)
  %r36 = call i64 @sweep128(ptr @minmax_i33, ptr @inputs33, i64 14)
  call void @check(i32 36, i64 %r36, i64 -5406044969943787382)
  %r37 = call i64 @sweep128(ptr @shl_i65, ptr @inputs65, i64 14)
  call void @check(i32 37, i64 %r37, i64 -1580705036558135856)
  %r38 = call i64 @sweep128(ptr @lshr_i65, ptr @inputs65, i64 14)
  call void @check(i32 38, i64 %r38, i64 5971558202295810544)
  %r39 = call i64 @sweep128(ptr @ashr_i65, ptr @inputs65, i64 14)
  call void @check(i32 39, i64 %r39, i64 4261384918333815040)
  %r40 = call i64 @sweep128(ptr @fshl_i65, ptr @inputs65, i64 14)
  call void @check(i32 40, i64 %r40, i64 -2231371957058475760)
  %r41 = call i64 @sweep128(ptr @rotr_i65, ptr @inputs65, i64 14)
  call void @check(i32 41, i64 %r41, i64 239641191106434510)
  %r42 = call i64 @sweep128(ptr @sdiv_i65, ptr @inputs65, i64 14)
  call void @check(i32 42, i64 %r42, i64 8746273385074207170)
  %r43 = call i64 @sweep128(ptr @by_constant_i65, ptr @inputs65, i64 14)
  call void @check(i32 43, i64 %r43, i64 -2891457698356741830)
  %r44 = call i64 @sweep128(ptr @ctpop_i65, ptr @inputs65, i64 14)
  call void @check(i32 44, i64 %r44, i64 3158543648894908696)
  %r45 = call i64 @sweep128(ptr @ctlz_i65, ptr @inputs65, i64 14)
  call void @check(i32 45, i64 %r45, i64 2945143920250260945)
  %r46 = call i64 @sweep128(ptr @cttz_i65, ptr @inputs65, i64 14)
  call void @check(i32 46, i64 %r46, i64 8166707968977491610)
  %r47 = call i64 @sweep128(ptr @bitreverse_i65, ptr @inputs65, i64 14)
  call void @check(i32 47, i64 %r47, i64 -4947611404622332396)
  %r48 = call i64 @sweep128(ptr @minmax_i65, ptr @inputs65, i64 14)
  call void @check(i32 48, i64 %r48, i64 7066815086212510423)
  %r49 = call i64 @sweep128(ptr @shl_i128, ptr @inputs128, i64 14)
  call void @check(i32 49, i64 %r49, i64 -7226844605823773351)
  %r50 = call i64 @sweep128(ptr @lshr_i128, ptr @inputs128, i64 14)
  call void @check(i32 50, i64 %r50, i64 -2727868613264849668)
  %r51 = call i64 @sweep128(ptr @ashr_i128, ptr @inputs128, i64 14)
  call void @check(i32 51, i64 %r51, i64 1690982200268485218)
  %r52 = call i64 @sweep128(ptr @fshl_i128, ptr @inputs128, i64 14)
  call void @check(i32 52, i64 %r52, i64 6242808343564926990)
  %r53 = call i64 @sweep128(ptr @rotr_i128, ptr @inputs128, i64 14)
  call void @check(i32 53, i64 %r53, i64 562361736194442689)
  %r54 = call i64 @sweep128(ptr @sdiv_i128, ptr @inputs128, i64 14)
  call void @check(i32 54, i64 %r54, i64 -5755553432636488935)
  %r55 = call i64 @sweep128(ptr @by_constant_i128, ptr @inputs128, i64 14)
  call void @check(i32 55, i64 %r55, i64 7421678444080660813)
  %r56 = call i64 @sweep128(ptr @ctpop_i128, ptr @inputs128, i64 14)
  call void @check(i32 56, i64 %r56, i64 -5044115459261567067)
  %r57 = call i64 @sweep128(ptr @ctlz_i128, ptr @inputs128, i64 14)
  call void @check(i32 57, i64 %r57, i64 -3605159173253810855)
  %r58 = call i64 @sweep128(ptr @cttz_i128, ptr @inputs128, i64 14)
  call void @check(i32 58, i64 %r58, i64 -5057829699074462947)
  %r59 = call i64 @sweep128(ptr @bitreverse_i128, ptr @inputs128, i64 14)
  call void @check(i32 59, i64 %r59, i64 -7414306362456598952)
  %r60 = call i64 @sweep128(ptr @minmax_i128, ptr @inputs128, i64 14)
  call void @check(i32 60, i64 %r60, i64 3778862270135796680)
  ret i32 0
}
