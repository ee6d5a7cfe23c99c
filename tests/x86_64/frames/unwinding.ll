; The unwind table is right at every instruction of every kind of frame.
; RUN

define i64 @leaf(i64 %x) uwtable {
  %r = add i64 %x, 1
  ret i64 %r
}

define internal i64 @next(i64 %x) uwtable {
  %r = add i64 %x, 1
  ret i64 %r
}

define internal i64 @through(ptr %p, i64 %x) uwtable {
  store volatile i64 %x, ptr %p
  %a = load volatile i64, ptr %p
  %r = add i64 %a, 1
  ret i64 %r
}

define i64 @saves(i64 %x) uwtable {
  %a = call i64 @next(i64 %x)
  %b = call i64 @next(i64 %a)
  %c = call i64 @next(i64 %b)
  %d = call i64 @next(i64 %c)
  %s = add i64 %x, %a
  %t = add i64 %s, %b
  %u = add i64 %t, %c
  %r = add i64 %u, %d
  ret i64 %r
}

define i64 @early_exit(i64 %x) uwtable {
  %zero = icmp eq i64 %x, 0
  br i1 %zero, label %done, label %work
work:
  %a = call i64 @next(i64 %x)
  %small = icmp ult i64 %a, 5
  br i1 %small, label %more, label %other
more:
  %b = call i64 @next(i64 %a)
  %m = mul i64 %a, %b
  %c = add i64 %m, %x
  br label %done
other:
  %d = add i64 %a, %x
  ret i64 %d
done:
  %r = phi i64 [ 0, %0 ], [ %c, %more ]
  ret i64 %r
}

define i64 @pointer(i64 %x) uwtable "frame-pointer"="all" {
  %p = alloca i64
  %a = call i64 @through(ptr %p, i64 %x)
  %r = add i64 %a, %x
  ret i64 %r
}

define i64 @realigned(i64 %x) uwtable {
  %p = alloca i64, align 128
  %a = call i64 @through(ptr %p, i64 %x)
  %r = add i64 %a, %x
  ret i64 %r
}

define i64 @dynamic(i64 %x) uwtable "probe-stack"="inline-asm" {
  %p = alloca i8, i64 %x
  %a = call i64 @through(ptr %p, i64 %x)
  %r = add i64 %a, %x
  ret i64 %r
}

define i64 @realigned_dynamic(i64 %x) uwtable {
  %p = alloca i64, align 64
  %q = alloca i8, i64 %x
  %a = call i64 @through(ptr %p, i64 %x)
  %b = call i64 @through(ptr %q, i64 %x)
  %s = add i64 %a, %b
  %r = add i64 %s, %x
  ret i64 %r
}

define i64 @probed(i64 %x) uwtable "probe-stack"="inline-asm" {
  %p = alloca [9000 x i8]
  %a = call i64 @through(ptr %p, i64 %x)
  %r = add i64 %a, %x
  ret i64 %r
}

define i64 @probed_in_loop(i64 %x) uwtable "probe-stack"="inline-asm" {
  %p = alloca [50000 x i8]
  %a = call i64 @through(ptr %p, i64 %x)
  %r = add i64 %a, %x
  ret i64 %r
}

define i64 @probed_realigned(i64 %x) uwtable "probe-stack"="inline-asm" {
  %p = alloca [50000 x i8], align 8192
  %a = call i64 @through(ptr %p, i64 %x)
  %r = add i64 %a, %x
  ret i64 %r
}

define i64 @protected(i64 %x) uwtable sspreq {
  %p = alloca [16 x i8]
  %a = call i64 @through(ptr %p, i64 %x)
  %r = add i64 %a, %x
  ret i64 %r
}

define i64 @sibling(i64 %x) uwtable {
  %a = call i64 @next(i64 %x)
  %b = add i64 %a, %x
  %r = tail call i64 @next(i64 %b)
  ret i64 %r
}

define internal preserve_mostcc i64 @keeps_most(i64 %x) uwtable {
  %a = call i64 @next(i64 %x)
  %r = add i64 %a, %x
  ret i64 %r
}

define internal preserve_allcc i64 @keeps_all(i64 %x) uwtable {
  %a = call i64 @next(i64 %x)
  %r = add i64 %a, %x
  ret i64 %r
}

define internal win64cc i64 @keeps_windows(i64 %x) uwtable {
  %a = call i64 @next(i64 %x)
  %r = add i64 %a, %x
  ret i64 %r
}

define internal preserve_nonecc i64 @keeps_none(i64 %x) uwtable {
  %a = call i64 @next(i64 %x)
  %r = add i64 %a, %x
  ret i64 %r
}

define i64 @preserving(i64 %x) uwtable {
  %a = call preserve_mostcc i64 @keeps_most(i64 %x)
  %r = call preserve_allcc i64 @keeps_all(i64 %a)
  ret i64 %r
}

define i64 @windows(i64 %x) uwtable {
  %a = call win64cc i64 @keeps_windows(i64 %x)
  %r = add i64 %a, %x
  ret i64 %r
}

define i64 @forgetful(i64 %x) uwtable {
  %a = call preserve_nonecc i64 @keeps_none(i64 %x)
  %r = add i64 %a, %x
  ret i64 %r
}

define internal tailcc i64 @many(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i64 %i) uwtable {
  %r = add i64 %a, %i
  ret i64 %r
}

define internal tailcc i64 @few(i64 %x) uwtable {
  %r = musttail call tailcc i64 @many(i64 %x, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9)
  ret i64 %r
}

define i64 @shifting(i64 %x) uwtable {
  %r = call tailcc i64 @few(i64 %x)
  ret i64 %r
}
