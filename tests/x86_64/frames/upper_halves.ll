; A function that used 256-bit registers clears their upper halves before it returns.
; FLAGS: -mattr=+avx
; SHOWS: upper-halves
; HAS: vzeroupper

define void @double(ptr %place) {
  %value = load <8 x float>, ptr %place
  %twice = fadd <8 x float> %value, %value
  store <8 x float> %twice, ptr %place
  ret void
}
