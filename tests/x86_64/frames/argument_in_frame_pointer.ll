; GHC's convention passes its second argument in rbp, so such a function cannot have a frame pointer.
; REFUSES: the frame or base pointer

declare ghccc void @next(i64, i64)

define ghccc void @step(i64 %base, i64 %stack) "frame-pointer"="all" {
  musttail call ghccc void @next(i64 %stack, i64 %base)
  ret void
}
