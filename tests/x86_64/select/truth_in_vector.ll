; Inline assembly may leave a truth value in a vector register.
; RUN

define i32 @main() {
  %set = call i1 asm "pcmpeqd $0, $0", "=x"()
  %one = zext i1 %set to i32
  %status = sub i32 %one, 1
  ret i32 %status
}
