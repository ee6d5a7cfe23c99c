; A call keeps only the low halves of v8 to v15, so a whole vector does not wait there.
; RUN

@cell = global <2 x i64> <i64 1, i64 2>

define void @scramble() noinline {
  call void asm sideeffect "movi v8.2d, #0\0Amovi v9.2d, #0", "~{v8},~{v9}"()
  ret void
}

define i32 @main() {
  %vector = load volatile <2 x i64>, ptr @cell
  call void @scramble()
  %high = extractelement <2 x i64> %vector, i32 1
  %low = trunc i64 %high to i32
  %status = sub i32 %low, 2
  ret i32 %status
}
