; Before LLVM 15, the labels of a callbr were also arguments. The empty template falls through.
; RUN

define i32 @main(i32 %count) {
  %same = callbr i32 asm "", "=r,0,i,~{memory}"(i32 %count, i8* blockaddress(@main, %jumped))
      to label %fell [label %jumped]
fell:
  %status = sub i32 %same, 1
  ret i32 %status
jumped:
  ret i32 9
}
