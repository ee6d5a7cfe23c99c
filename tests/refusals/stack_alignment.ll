; REFUSES: a stack alignment of 2147483648 bytes

define void @relay(ptr %function) {
  call void %function()
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"override-stack-alignment", i32 2147483648}
