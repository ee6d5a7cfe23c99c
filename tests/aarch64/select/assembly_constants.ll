; A constant is an immediate only if the instruction that its constraint stands for can take it.
; HAS: // fits 4095 -4096 255 -256 65536 -65537
; LACKS: // unfit 7

define void @ranges() {
  call void asm sideeffect "nop // fits $0 $1 $2 $3 $4 $5", "Ir,Jr,Kr,Lr,Mr,Nr"(i64 4095, i64 -4096, i32 255, i64 -256, i32 65536, i64 -65537)
  call void asm sideeffect "nop // unfit $0", "Ir"(i64 70001)
  call void asm sideeffect "nop // unfit $0", "Jr"(i64 7)
  call void asm sideeffect "nop // unfit $0", "Kr"(i32 77)
  call void asm sideeffect "nop // unfit $0", "Lr"(i64 77)
  call void asm sideeffect "nop // unfit $0", "Mr"(i32 70001)
  call void asm sideeffect "nop // unfit $0", "Nr"(i64 70001)
  call void asm sideeffect "nop // unfit $0", "Zr"(i64 7)
  ret void
}
