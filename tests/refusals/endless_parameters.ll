; No instruction uses the lanes, but each is a parameter of its own.
; REFUSES: vectors that expand to over 16777216 values

define void @f([4000 x <65535 x i8>] %vectors) {
  ret void
}
