; REFUSES: control-flow protection

define void @nothing() {
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"cf-protection-branch", i32 1}
