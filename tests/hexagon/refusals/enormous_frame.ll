; REFUSES: a frame larger than the address space

declare void @use(ptr, ptr)

define void @enormous() {
  %first = alloca [3000000000 x i8]
  %second = alloca [3000000000 x i8]
  call void @use(ptr %first, ptr %second)
  ret void
}
