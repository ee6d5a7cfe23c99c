; Locals that are never alive together share space, and the busiest come nearest the base.
; RUN
; SHOWS: slot-coloring slot-order

define void @set(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  ret void
}

define i32 @disjoint() {
  %first = alloca [100 x i32]
  %second = alloca [100 x i32]
  %throughout = alloca i32
  call void @set(ptr %throughout, i32 1)
  call void @llvm.lifetime.start.p0(ptr %first)
  call void @set(ptr %first, i32 10)
  %a = load i32, ptr %first
  call void @llvm.lifetime.end.p0(ptr %first)
  call void @llvm.lifetime.start.p0(ptr %second)
  call void @set(ptr %second, i32 100)
  %b = load i32, ptr %second
  call void @llvm.lifetime.end.p0(ptr %second)
  %c = load i32, ptr %throughout
  %ab = add i32 %a, %b
  %r = add i32 %ab, %c
  ret i32 %r
}

define i32 @main() {
  %r0 = call i32 @disjoint()
  %w0 = icmp ne i32 %r0, 111
  %status = zext i1 %w0 to i32
  ret i32 %status
}
