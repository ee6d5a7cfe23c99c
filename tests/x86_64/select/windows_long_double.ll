; On Linux, clang's ms_abi functions return a long double on the x87, as any other does.
; HAS: fldt (%rcx)

define win64cc x86_fp80 @first(ptr %from) nounwind {
  %r = load x86_fp80, ptr %from
  ret x86_fp80 %r
}
