; The twelfth argument of preserve_nonecc takes rax, where a variadic call counts its vectors.
; REFUSES: no register for their count

define void @f(ptr %callee) {
  call preserve_nonecc void (...) %callee([12 x i64] zeroinitializer)
  ret void
}
