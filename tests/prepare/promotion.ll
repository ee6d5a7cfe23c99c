; Locals become values, field by field, and what that uncovers is folded and reused.
; RUN
; SHOWS: promotion folding reuse
; COUNTS: promotion 5

@cell = global i32 7

define i32 @sum_below(i32 %n) {
  %total = alloca i32
  %i = alloca i32
  store i32 0, ptr %total
  store i32 0, ptr %i
  br label %test
test:
  %i1 = load i32, ptr %i
  %more = icmp slt i32 %i1, %n
  br i1 %more, label %body, label %done
body:
  %t = load i32, ptr %total
  %first = load i32, ptr @cell
  %second = load i32, ptr @cell
  %square = mul i32 %first, %second
  %t1 = add i32 %t, %square
  store i32 %t1, ptr %total
  %i2 = add i32 %i1, 1
  store i32 %i2, ptr %i
  br label %test
done:
  %r = load i32, ptr %total
  ret i32 %r
}

define i64 @joined(i32 %low) {
  %pair = alloca { i32, i32 }
  %copy = alloca { i32, i32 }
  call void @llvm.memset.p0.i64(ptr %pair, i8 1, i64 8, i1 false)
  store i32 %low, ptr %pair
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %pair, i64 8, i1 false)
  %r = load i64, ptr %copy
  ret i64 %r
}

define i32 @punned(float %x) {
  %union = alloca float
  %kept = alloca i32
  store float %x, ptr %union
  %bits = load i32, ptr %union
  store volatile i32 %bits, ptr %kept
  %r = load volatile i32, ptr %kept
  ret i32 %r
}

define i32 @untouched(i32 %x) noinline optnone {
  %local = alloca i32
  store i32 %x, ptr %local
  %r = load i32, ptr %local
  ret i32 %r
}

define i32 @main() {
  %r0 = call i32 @sum_below(i32 3)
  %w0 = icmp ne i32 %r0, 147
  %r1 = call i64 @joined(i32 5)
  %w1 = icmp ne i64 %r1, u0x0101010100000005
  %a1 = or i1 %w0, %w1
  %r2 = call i32 @punned(float 1.0)
  %w2 = icmp ne i32 %r2, u0x3f800000
  %a2 = or i1 %a1, %w2
  %r3 = call i32 @untouched(i32 4)
  %w3 = icmp ne i32 %r3, 4
  %a3 = or i1 %a2, %w3
  %status = zext i1 %a3 to i32
  ret i32 %status
}
