; A general register would hold only half of it.
; REFUSES: the assembly constraint "{x1}"

define void @quad(fp128 %value) {
  call void asm sideeffect "nop", "{x1}"(fp128 %value)
  ret void
}
