; REFUSES: __builtin_setjmp and __builtin_longjmp on Hexagon

define i32 @mark(ptr %buffer) {
  %is_second = call i32 @llvm.eh.sjlj.setjmp(ptr %buffer)
  ret i32 %is_second
}
