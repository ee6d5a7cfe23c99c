; A million guaranteed tail calls use no extra stack and deliver permuted register and stack arguments, directly and
; through a pointer.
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
@next = global ptr null

define i64 @regs_ping(i64 %n, i64 %x0, i64 %x1, i64 %x2, i64 %x3, double %d, double %e) noinline {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %done, label %go
go:
  %m = sub i64 %n, 1
  %s = add i64 %x0, %n
  %r = musttail call i64 @regs_pong(i64 %m, i64 %x1, i64 %x2, i64 %x3, i64 %s, double %e, double %d)
  ret i64 %r
done:
  %di = fptosi double %d to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %x0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %x1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %x2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %x3
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %di
  ret i64 %fs4
}

define i64 @regs_pong(i64 %n, i64 %x0, i64 %x1, i64 %x2, i64 %x3, double %d, double %e) noinline {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %done, label %go
go:
  %m = sub i64 %n, 1
  %f = load volatile ptr, ptr @next
  %r = musttail call i64 %f(i64 %m, i64 %x1, i64 %x0, i64 %x3, i64 %x2, double %e, double %d)
  ret i64 %r
done:
  %di = fptosi double %d to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %x0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %x1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %x2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %x3
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %di
  ret i64 %fs4
}

define i64 @regs(i64 %n, i64 %k) noinline {
  store volatile ptr @regs_ping, ptr @next
  %r = call i64 @regs_ping(i64 %n, i64 1, i64 2, i64 3, i64 4, double 3.0, double 4.0)
  %s = add i64 %r, %k
  ret i64 %s
}

define i64 @stack_ping(i64 %n, i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9, i64 %x10, i64 %x11, double %d, double %e) noinline {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %done, label %go
go:
  %m = sub i64 %n, 1
  %s = add i64 %x0, %n
  %r = musttail call i64 @stack_pong(i64 %m, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9, i64 %x10, i64 %x11, i64 %s, double %e, double %d)
  ret i64 %r
done:
  %di = fptosi double %d to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %x0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %x1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %x2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %x3
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %x4
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %x5
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %x6
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %x7
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %x8
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %x9
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %x10
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %x11
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %di
  ret i64 %fs12
}

define i64 @stack_pong(i64 %n, i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9, i64 %x10, i64 %x11, double %d, double %e) noinline {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %done, label %go
go:
  %m = sub i64 %n, 1
  %f = load volatile ptr, ptr @next
  %r = musttail call i64 %f(i64 %m, i64 %x1, i64 %x0, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9, i64 %x11, i64 %x10, double %e, double %d)
  ret i64 %r
done:
  %di = fptosi double %d to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %x0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %x1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %x2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %x3
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %x4
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %x5
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %x6
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %x7
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %x8
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %x9
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %x10
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %x11
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %di
  ret i64 %fs12
}

define i64 @stack(i64 %n, i64 %k) noinline {
  store volatile ptr @stack_ping, ptr @next
  %r = call i64 @stack_ping(i64 %n, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9, i64 10, i64 11, i64 12, double 3.0, double 4.0)
  %s = add i64 %r, %k
  ret i64 %s
}

define tailcc i64 @fast_ping(i64 %n, i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9, i64 %x10, i64 %x11, double %d, double %e) noinline {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %done, label %go
go:
  %m = sub i64 %n, 1
  %s = add i64 %x0, %n
  %r = musttail call tailcc i64 @fast_pong(i64 %m, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9, i64 %x10, i64 %x11, i64 %s, double %e, double %d)
  ret i64 %r
done:
  %di = fptosi double %d to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %x0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %x1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %x2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %x3
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %x4
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %x5
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %x6
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %x7
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %x8
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %x9
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %x10
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %x11
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %di
  ret i64 %fs12
}

define tailcc i64 @fast_pong(i64 %n, i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9, i64 %x10, i64 %x11, double %d, double %e) noinline {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %done, label %go
go:
  %m = sub i64 %n, 1
  %f = load volatile ptr, ptr @next
  %r = musttail call tailcc i64 %f(i64 %m, i64 %x1, i64 %x0, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9, i64 %x11, i64 %x10, double %e, double %d)
  ret i64 %r
done:
  %di = fptosi double %d to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %x0
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %x1
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %x2
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %x3
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %x4
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %x5
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %x6
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %x7
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %x8
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %x9
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %x10
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %x11
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %di
  ret i64 %fs12
}

define i64 @fast(i64 %n, i64 %k) noinline {
  store volatile ptr @fast_ping, ptr @next
  %r = call tailcc i64 @fast_ping(i64 %n, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9, i64 10, i64 11, i64 12, double 3.0, double 4.0)
  %s = add i64 %r, %k
  ret i64 %s
}

define i32 @main() {
  %h1 = call i64 @hide(i64 3)
  %h2 = call i64 @hide(i64 5)
  %r1 = call i64 @regs(i64 %h1, i64 %h2)
  call void @check(i32 1, i64 %r1, i64 2520087)
  %h3 = call i64 @hide(i64 1000000)
  %h4 = call i64 @hide(i64 5)
  %r2 = call i64 @regs(i64 %h3, i64 %h4)
  call void @check(i32 2, i64 %r2, i64 148376842961761202)
  %h5 = call i64 @hide(i64 3)
  %h6 = call i64 @hide(i64 5)
  %r3 = call i64 @stack(i64 %h5, i64 %h6)
  call void @check(i32 3, i64 %r3, i64 3545894017629250395)
  %h7 = call i64 @hide(i64 1000000)
  %h8 = call i64 @hide(i64 5)
  %r4 = call i64 @stack(i64 %h7, i64 %h8)
  call void @check(i32 4, i64 %r4, i64 4749204021016106742)
  %h9 = call i64 @hide(i64 3)
  %h10 = call i64 @hide(i64 5)
  %r5 = call i64 @fast(i64 %h9, i64 %h10)
  call void @check(i32 5, i64 %r5, i64 3545894017629250395)
  %h11 = call i64 @hide(i64 1000000)
  %h12 = call i64 @hide(i64 5)
  %r6 = call i64 @fast(i64 %h11, i64 %h12)
  call void @check(i32 6, i64 %r6, i64 4749204021016106742)
  ret i32 0
}
