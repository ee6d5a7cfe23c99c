; REFUSES: in @f: unsupported: a call with the attribute "trap-func-name"

define void @f() {
  call void @g() #0
  call void @llvm.trap() #0
  ret void
}

declare void @g()

attributes #0 = { "trap-func-name"="report" }
