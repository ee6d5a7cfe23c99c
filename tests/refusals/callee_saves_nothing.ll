; REFUSES: in @f: unsupported: a call with the attribute "no_callee_saved_registers"

define void @f() {
  call void @g()
  ret void
}

declare void @g() "no_callee_saved_registers"
