; Neighbouring loads and stores are joined, but never across an access that may touch them.
; RUN
; SHOWS: load-merging store-merging
; COUNTS: load-merging 2
; COUNTS: store-merging 3

@bytes = global [32 x i8] c"\01\02\03\04\05\06\07\08abcdefghijklmnopqrstuvwx", align 8

define i32 @big_endian(ptr %p) {
  %p1 = getelementptr i8, ptr %p, i64 1
  %b0 = load i8, ptr %p
  %b1 = load i8, ptr %p1
  %w0 = zext i8 %b0 to i32
  %w1 = zext i8 %b1 to i32
  %s0 = shl i32 %w0, 16
  %s1 = shl i32 %w1, 8
  %r = or i32 %s1, %s0
  ret i32 %r
}

define i32 @little_endian(ptr %p) {
  %p2 = getelementptr i8, ptr %p, i64 2
  %h0 = load i16, ptr %p, align 1
  %h1 = load i16, ptr %p2, align 1
  %w0 = zext i16 %h0 to i32
  %w1 = zext i16 %h1 to i32
  %s1 = shl i32 %w1, 16
  %r = or i32 %w0, %s1
  ret i32 %r
}

define i32 @store_between(ptr %p, ptr %q) {
  %p1 = getelementptr i8, ptr %p, i64 1
  %b0 = load i8, ptr %p
  store i8 9, ptr %q
  %b1 = load i8, ptr %p1
  %w0 = zext i8 %b0 to i32
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 8
  %r = or i32 %w0, %s1
  ret i32 %r
}

define i32 @put(ptr %p, i32 %x) {
  %p1 = getelementptr i8, ptr %p, i64 1
  %p2 = getelementptr i8, ptr %p, i64 2
  %p3 = getelementptr i8, ptr %p, i64 3
  %x16 = lshr i32 %x, 16
  %x8 = lshr i32 %x, 8
  %high = trunc i32 %x16 to i8
  %low = trunc i32 %x8 to i8
  store i8 %low, ptr %p1
  store i8 %high, ptr %p
  store i8 -1, ptr %p2
  store i8 2, ptr %p3
  %r = load i32, ptr %p, align 1
  ret i32 %r
}

define i64 @clear(ptr %p) {
  %p8 = getelementptr i8, ptr %p, i64 8
  %p16 = getelementptr i8, ptr %p, i64 16
  store i64 0, ptr %p
  store i64 0, ptr %p8
  store i32 0, ptr %p16
  %r = load i64, ptr %p16
  ret i64 %r
}

define i8 @load_between(ptr %p, ptr %q) {
  %p1 = getelementptr i8, ptr %p, i64 1
  store i8 5, ptr %p
  %r = load i8, ptr %q
  store i8 6, ptr %p1
  ret i8 %r
}

define i32 @main() {
  %r0 = call i32 @big_endian(ptr @bytes)
  %w0 = icmp ne i32 %r0, u0x10200
  %r1 = call i32 @little_endian(ptr @bytes)
  %w1 = icmp ne i32 %r1, u0x04030201
  %a1 = or i1 %w0, %w1
  %r2 = call i32 @store_between(ptr @bytes, ptr @bytes)
  %w2 = icmp ne i32 %r2, u0x201
  %a2 = or i1 %a1, %w2
  %r3 = call i32 @put(ptr @bytes, i32 u0x11223344)
  %w3 = icmp ne i32 %r3, u0x02ff3322
  %a3 = or i1 %a2, %w3
  %r4 = call i64 @clear(ptr @bytes)
  %w4 = icmp ne i64 %r4, u0x706f6e6d00000000
  %a4 = or i1 %a3, %w4
  %r5 = call i8 @load_between(ptr @bytes, ptr @bytes)
  %w5 = icmp ne i8 %r5, 5
  %a5 = or i1 %a4, %w5
  %status = zext i1 %a5 to i32
  ret i32 %status
}
