; No allocation steps over a guard page, wherever the stack pointer starts.
; RUN

define void @touch(ptr %p) {
  ret void
}

define void @unrolled(i64 %n) "probe-stack"="inline-asm" {
  %p = alloca [16000 x i8]
  call void @touch(ptr %p)
  ret void
}

define void @looped(i64 %n) "probe-stack"="inline-asm" {
  %p = alloca [100000 x i8]
  call void @touch(ptr %p)
  ret void
}

define void @realigned(i64 %n) "probe-stack"="inline-asm" {
  %p = alloca [20000 x i8], align 16384
  call void @touch(ptr %p)
  ret void
}

define void @dynamic(i64 %n) "probe-stack"="inline-asm" {
  %p = alloca [4000 x i8]
  %q = alloca i8, i64 %n
  call void @touch(ptr %p)
  call void @touch(ptr %q)
  ret void
}
