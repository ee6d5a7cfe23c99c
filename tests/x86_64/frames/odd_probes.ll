; The loop that probes a large frame spares the registers of `coldcc`, and an absurd interval still makes progress.
; RUN

define coldcc void @large() noinline "probe-stack"="inline-asm" {
  %bytes = alloca [65536 x i8]
  call void asm sideeffect "", "*m"(ptr elementtype([65536 x i8]) %bytes)
  ret void
}

define void @dynamic(i64 %size) noinline "probe-stack"="inline-asm" "stack-probe-size"="0" {
  %bytes = alloca i8, i64 %size
  store volatile i8 0, ptr %bytes
  ret void
}

define i32 @keeps_r11() naked noinline {
  call void asm sideeffect "pushq %rax\0Axorl %r11d, %r11d\0Acall large@PLT\0Apopq %rax\0Axorl %eax, %eax\0Atestq %r11, %r11\0Asetne %al\0Aret", ""()
  unreachable
}

define i32 @main() {
  call void @dynamic(i64 100)
  %status = call i32 @keeps_r11()
  ret i32 %status
}
