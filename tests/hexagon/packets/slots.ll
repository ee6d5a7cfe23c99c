; Independent instructions share a packet, as far as the slots go: only two of them are for loads.
; SHOWS: packets
; COUNTS: packets-made 4

define i32 @sum(ptr %a, ptr %b, ptr %c, i32 %x) nounwind {
  %first = load i32, ptr %a
  %second = load i32, ptr %b
  %both = xor i32 %first, %second
  %third = load i32, ptr %c
  %scaled = mul i32 %x, %x
  %other = and i32 %third, %scaled
  %result = sub i32 %both, %other
  ret i32 %result
}
