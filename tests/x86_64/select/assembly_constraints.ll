; A constant is an immediate only within the range of its constraint, and an output that is written early shares its
; register with no input but its own, even an equal one.
; RUN
; HAS: # fits $31 $-128 $255 $65535 $-2147483648 $4294967295
; LACKS: # too large $

@cell = global i64 1

define i64 @five() noinline {
  ret i64 5
}

define void @ranges() {
  call void asm sideeffect "nop # fits $0 $1 $2 $3 $4 $5", "Ir,Kr,Nr,Lr,er,Zr"(i32 31, i32 -128, i32 255, i32 65535, i64 -2147483648, i64 4294967295)
  call void asm sideeffect "nop # too large $0", "Ir"(i32 32)
  call void asm sideeffect "nop # too large $0", "Jr"(i32 64)
  call void asm sideeffect "nop # too large $0", "Kr"(i32 128)
  call void asm sideeffect "nop # too large $0", "Lr"(i32 7)
  call void asm sideeffect "nop # too large $0", "Mr"(i32 4)
  call void asm sideeffect "nop # too large $0", "N{dx}"(i16 1016)
  call void asm sideeffect "nop # too large $0", "Or"(i32 128)
  call void asm sideeffect "nop # too large $0", "Zr"(i64 -1)
  call void asm sideeffect "nop # too large $0", "nr"(ptr @cell)
  ret void
}

define i32 @main() {
  call void asm sideeffect "addq $1, $0", "=*m,er,*m"(ptr elementtype(i64) @cell, i64 4294967296, ptr elementtype(i64) @cell)
  %address = call ptr asm "movq $1, $0", "=r,imr"(ptr @cell)
  %sum = load i64, ptr %address
  %bad_sum = icmp ne i64 %sum, 4294967297

  %first = call i64 @five()
  %eleven = call i64 asm "incq $0\0Aaddq $1, $0", "=&{ax},r,0"(i64 %first, i64 %first)
  %bad_fixed = icmp ne i64 %eleven, 11

  %second = call i64 @five()
  %pair = call i128 asm "xorl %eax, %eax\0Axorl %edx, %edx\0Aaddq $1, %rax", "=&A,r"(i64 %second)
  %bad_pair = icmp ne i128 %pair, 5

  %bad_output = or i1 %bad_fixed, %bad_pair
  %wrong = or i1 %bad_sum, %bad_output
  %status = zext i1 %wrong to i32
  ret i32 %status
}
