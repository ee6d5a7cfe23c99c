; Undefined weak symbols have address zero in code and data, while weak, comdat, common and aliased definitions resolve
; to one right object.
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
$group = comdat any
@missing = extern_weak global i64
@missing_hidden = extern_weak hidden global [4 x i64]
declare extern_weak i64 @missing_function(i64)
declare extern_weak i64 @atol(ptr)
@digits = private constant [4 x i8] c"321\00"
@soft = weak global i64 11
@tentative = common global [3 x i64] zeroinitializer, align 64
@counter = linkonce_odr global i64 20, comdat($group)
@row = global [3 x i64] [i64 1, i64 2, i64 3]
@middle = alias i64, getelementptr (i64, ptr @row, i64 1)
@other_name = weak alias i64 (i64), ptr @group
@pointers = constant [5 x ptr] [ptr @missing, ptr @missing_function, ptr getelementptr (i8, ptr @missing, i64 24), ptr @middle, ptr @atol]
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 65535, ptr @start, ptr @counter}]

define internal void @start() noinline comdat($group) {
  store i64 30, ptr @counter
  ret void
}

define linkonce_odr i64 @group(i64 %k) noinline comdat {
  %v = load i64, ptr @counter
  switch i64 %k, label %d [i64 0, label %c0 i64 1, label %c1 i64 2, label %c2 i64 3, label %c3 i64 4, label %c4 i64 5, label %c5]
c0:
  %r0 = add i64 %v, 3
  ret i64 %r0
c1:
  %r1 = mul i64 %v, 4
  ret i64 %r1
c2:
  %r2 = xor i64 %v, 5
  ret i64 %r2
c3:
  %r3 = shl i64 %v, 6
  ret i64 %r3
c4:
  %r4 = sub i64 %v, 7
  ret i64 %r4
c5:
  %r5 = or i64 %v, 8
  ret i64 %r5
d:
  ret i64 0
}

define i64 @address(ptr %p) noinline {
  %i = ptrtoint ptr %p to i64
  %r = call i64 @hide(i64 %i)
  ret i64 %r
}

define i64 @entry(i64 %i) noinline {
  %p = getelementptr ptr, ptr @pointers, i64 %i
  %r = load volatile i64, ptr %p
  ret i64 %r
}

define i64 @guarded(i64 %x) noinline {
  %c = icmp ne ptr @missing_function, null
  br i1 %c, label %yes, label %no
yes:
  %r = tail call i64 @missing_function(i64 %x)
  ret i64 %r
no:
  ret i64 %x
}

define i32 @main() {
  %r1 = call i64 @address(ptr @missing)
  call void @check(i32 1, i64 %r1, i64 0)
  %r2 = call i64 @address(ptr @missing_hidden)
  call void @check(i32 2, i64 %r2, i64 0)
  %r3 = call i64 @address(ptr @missing_function)
  call void @check(i32 3, i64 %r3, i64 0)
  %r4 = call i64 @address(ptr getelementptr (i8, ptr @missing, i64 16))
  call void @check(i32 4, i64 %r4, i64 16)
  %h1 = call i64 @hide(i64 0)
  %r5 = call i64 @entry(i64 %h1)
  call void @check(i32 5, i64 %r5, i64 0)
  %h2 = call i64 @hide(i64 1)
  %r6 = call i64 @entry(i64 %h2)
  call void @check(i32 6, i64 %r6, i64 0)
  %h3 = call i64 @hide(i64 2)
  %r7 = call i64 @entry(i64 %h3)
  call void @check(i32 7, i64 %r7, i64 24)
  %h4 = call i64 @hide(i64 8)
  %r8 = call i64 @guarded(i64 %h4)
  call void @check(i32 8, i64 %r8, i64 8)
  %r9 = call i64 @atol(ptr @digits)
  call void @check(i32 9, i64 %r9, i64 321)
  %r10 = load volatile i64, ptr @soft
  call void @check(i32 10, i64 %r10, i64 11)
  %r11 = load volatile i64, ptr @middle
  call void @check(i32 11, i64 %r11, i64 2)
  %h5 = call i64 @hide(i64 1)
  %r12 = call i64 @group(i64 %h5)
  call void @check(i32 12, i64 %r12, i64 120)
  %h6 = call i64 @hide(i64 3)
  %r13 = call i64 @other_name(i64 %h6)
  call void @check(i32 13, i64 %r13, i64 1920)
  %data3 = call i64 @entry(i64 3)
  %code3 = call i64 @address(ptr getelementptr (i64, ptr @row, i64 1))
  %r14 = sub i64 %data3, %code3
  call void @check(i32 14, i64 %r14, i64 0)
  %data4 = call i64 @entry(i64 4)
  %code4 = call i64 @address(ptr @atol)
  %r15 = sub i64 %data4, %code4
  call void @check(i32 15, i64 %r15, i64 0)
  %common = call i64 @address(ptr @tentative)
  %r16 = and i64 %common, 63
  call void @check(i32 16, i64 %r16, i64 0)
  ret i32 0
}
