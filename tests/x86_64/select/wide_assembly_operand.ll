; An integer of two words goes in and out of a vector register, beside an output of one word.
; RUN

define i32 @main() {
  %both = call { i64, i128 } asm "pshufd $$0x4e, $2, $1\0Amovq $2, $0", "=&r,=&x,x"(i128 129127208515966861315)
  %low = extractvalue { i64, i128 } %both, 0
  %swapped = extractvalue { i64, i128 } %both, 1
  %first = icmp ne i64 %low, 3
  %second = icmp ne i128 %swapped, 55340232221128654855
  %wrong = or i1 %first, %second
  %status = zext i1 %wrong to i32
  ret i32 %status
}
