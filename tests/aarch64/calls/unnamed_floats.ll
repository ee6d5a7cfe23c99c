; `noimplicitfloat` does not change where the variable arguments arrive.
; RUN

declare void @llvm.va_start(ptr)

define double @first(i32 %unused, ...) noinline noimplicitfloat {
  %list = alloca [4 x i64]
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, double
  ret double %first
}

define i32 @main() {
  %got = call double (i32, ...) @first(i32 0, double 2.5)
  %is_wrong = fcmp une double %got, 2.5
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
