; The arguments on the stack are padded to the alignment of the allocation above them.
; REFUSES: a stack frame of 2 GiB or more

define void @relay(ptr %function, i64 %count) {
  %bytes = alloca i8, i64 %count, align 1073741824
  call void %function(ptr %bytes, [12 x i64] zeroinitializer)
  ret void
}
