; A function marked for inline stack probes touches every page of its fixed or dynamic frame and still sees its
; arguments intact.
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
declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare i32 @madvise(ptr, i64, i32)
declare i32 @mincore(ptr, i64, ptr)
declare i32 @getpagesize()
declare i32 @pthread_attr_init(ptr)
declare i32 @pthread_attr_setstack(ptr, ptr, i64)
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_join(i64, ptr)
@resident = global [1024 x i8] zeroinitializer
@stack = global ptr null
@seed = global i64 5
; Counts the pages from the one above p to the end of the n bytes at p that were never touched.

define i64 @untouched(ptr %p, i64 %n) noinline {
entry:
  %base = load ptr, ptr @stack
  %e = call i32 @mincore(ptr %base, i64 4194304, ptr @resident)
  %ps = call i32 @getpagesize()
  %page = zext i32 %ps to i64
  %pi = ptrtoint ptr %p to i64
  %bi = ptrtoint ptr %base to i64
  %from = sub i64 %pi, %bi
  %to = add i64 %from, %n
  %first = udiv i64 %from, %page
  %last = udiv i64 %to, %page
  br label %head
head:
  %i = phi i64 [%first, %entry], [%next, %body]
  %count = phi i64 [0, %entry], [%sum, %body]
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %last
  br i1 %more, label %body, label %done
body:
  %at = getelementptr i8, ptr @resident, i64 %next
  %v = load volatile i8, ptr %at
  %in = trunc i8 %v to i1
  %miss = select i1 %in, i64 0, i64 1
  %sum = add i64 %count, %miss
  br label %head
done:
  ret i64 %count
}
; Runs body on a thread whose stack is freshly mapped, without huge pages.

define i64 @on_fresh_stack(ptr %body) noinline {
  %attr = alloca [128 x i8], align 16
  %t = alloca i64
  %out = alloca i64
  %s = call ptr @mmap(ptr null, i64 4194304, i32 3, i32 34, i32 -1, i64 0)
  %a = call i32 @madvise(ptr %s, i64 4194304, i32 15)
  store ptr %s, ptr @stack
  %b = call i32 @pthread_attr_init(ptr %attr)
  %c = call i32 @pthread_attr_setstack(ptr %attr, ptr %s, i64 4194304)
  %d = call i32 @pthread_create(ptr %t, ptr %attr, ptr %body, ptr null)
  %id = load i64, ptr %t
  %e = call i32 @pthread_join(i64 %id, ptr %out)
  %r = load i64, ptr %out
  ret i64 %r
}

define i64 @short(i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9) noinline uwtable "probe-stack"="inline-asm" {
  %buf = alloca [20000 x i8], align 16
  %u = call i64 @untouched(ptr %buf, i64 20000)
  %addr = ptrtoint ptr %buf to i64
  %seen = call i64 @hide(i64 %addr)
  %off = and i64 %seen, 15
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %u
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %off
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %x0
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %x1
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %x2
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %x3
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %x4
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %x5
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %x6
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %x7
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %x8
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %x9
  ret i64 %fs11
}

define ptr @run_short(ptr %unused) noinline {
  %x = load volatile i64, ptr @seed
  %r = call i64 @short(i64 %x, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9)
  %p = inttoptr i64 %r to ptr
  ret ptr %p
}

define i64 @exact(i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9) noinline uwtable "probe-stack"="inline-asm" {
  %buf = alloca [65536 x i8], align 16
  %u = call i64 @untouched(ptr %buf, i64 65536)
  %addr = ptrtoint ptr %buf to i64
  %seen = call i64 @hide(i64 %addr)
  %off = and i64 %seen, 15
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %u
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %off
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %x0
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %x1
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %x2
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %x3
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %x4
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %x5
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %x6
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %x7
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %x8
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %x9
  ret i64 %fs11
}

define ptr @run_exact(ptr %unused) noinline {
  %x = load volatile i64, ptr @seed
  %r = call i64 @exact(i64 %x, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9)
  %p = inttoptr i64 %r to ptr
  ret ptr %p
}

define i64 @long(i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9) noinline uwtable "probe-stack"="inline-asm" {
  %buf = alloca [1000008 x i8], align 16
  %u = call i64 @untouched(ptr %buf, i64 1000008)
  %addr = ptrtoint ptr %buf to i64
  %seen = call i64 @hide(i64 %addr)
  %off = and i64 %seen, 15
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %u
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %off
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %x0
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %x1
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %x2
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %x3
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %x4
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %x5
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %x6
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %x7
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %x8
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %x9
  ret i64 %fs11
}

define ptr @run_long(ptr %unused) noinline {
  %x = load volatile i64, ptr @seed
  %r = call i64 @long(i64 %x, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9)
  %p = inttoptr i64 %r to ptr
  ret ptr %p
}

define i64 @aligned(i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9) noinline uwtable "probe-stack"="inline-asm" {
  %buf = alloca [300000 x i8], align 8192
  %u = call i64 @untouched(ptr %buf, i64 300000)
  %addr = ptrtoint ptr %buf to i64
  %seen = call i64 @hide(i64 %addr)
  %off = and i64 %seen, 8191
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %u
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %off
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %x0
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %x1
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %x2
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %x3
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %x4
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %x5
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %x6
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %x7
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %x8
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %x9
  ret i64 %fs11
}

define ptr @run_aligned(ptr %unused) noinline {
  %x = load volatile i64, ptr @seed
  %r = call i64 @aligned(i64 %x, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9)
  %p = inttoptr i64 %r to ptr
  ret ptr %p
}

define i64 @dynamic(i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9) noinline uwtable "probe-stack"="inline-asm" {
  %n = mul i64 %x0, 100000
  %buf = alloca i8, i64 %n, align 16
  %u = call i64 @untouched(ptr %buf, i64 500000)
  %addr = ptrtoint ptr %buf to i64
  %seen = call i64 @hide(i64 %addr)
  %off = and i64 %seen, 15
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %u
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %off
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %x0
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %x1
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %x2
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %x3
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %x4
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %x5
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %x6
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %x7
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %x8
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %x9
  ret i64 %fs11
}

define ptr @run_dynamic(ptr %unused) noinline {
  %x = load volatile i64, ptr @seed
  %r = call i64 @dynamic(i64 %x, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9)
  %p = inttoptr i64 %r to ptr
  ret ptr %p
}

define i64 @dynamic_aligned(i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9) noinline uwtable "probe-stack"="inline-asm" {
  %n = mul i64 %x0, 40000
  %buf = alloca i8, i64 %n, align 256
  %u = call i64 @untouched(ptr %buf, i64 200000)
  %addr = ptrtoint ptr %buf to i64
  %seen = call i64 @hide(i64 %addr)
  %off = and i64 %seen, 255
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %u
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %off
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %x0
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %x1
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %x2
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %x3
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %x4
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %x5
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %x6
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %x7
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %x8
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %x9
  ret i64 %fs11
}

define ptr @run_dynamic_aligned(ptr %unused) noinline {
  %x = load volatile i64, ptr @seed
  %r = call i64 @dynamic_aligned(i64 %x, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9)
  %p = inttoptr i64 %r to ptr
  ret ptr %p
}

define i32 @main() {
  %r1 = call i64 @on_fresh_stack(ptr @run_short)
  call void @check(i32 1, i64 %r1, i64 233553104612562)
  %r2 = call i64 @on_fresh_stack(ptr @run_exact)
  call void @check(i32 2, i64 %r2, i64 233553104612562)
  %r3 = call i64 @on_fresh_stack(ptr @run_long)
  call void @check(i32 3, i64 %r3, i64 233553104612562)
  %r4 = call i64 @on_fresh_stack(ptr @run_aligned)
  call void @check(i32 4, i64 %r4, i64 233553104612562)
  %r5 = call i64 @on_fresh_stack(ptr @run_dynamic)
  call void @check(i32 5, i64 %r5, i64 233553104612562)
  %r6 = call i64 @on_fresh_stack(ptr @run_dynamic_aligned)
  call void @check(i32 6, i64 %r6, i64 233553104612562)
  ret i32 0
}
