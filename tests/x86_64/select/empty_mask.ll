; A test of no bits at all must not read beyond the byte that it loads.
; LACKS: 7(%rdi)

define i1 @none_set(ptr %address) {
  %byte = load i8, ptr %address
  %masked = and i8 %byte, 0
  %none = icmp eq i8 %masked, 0
  ret i1 %none
}
