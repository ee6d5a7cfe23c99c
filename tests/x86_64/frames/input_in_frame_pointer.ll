; Putting this input in place would lose the frame.
; REFUSES: the frame or base pointer

define void @step(i64 %number) "frame-pointer"="all" {
  call void asm sideeffect "nop", "{rbp}"(i64 %number)
  ret void
}
