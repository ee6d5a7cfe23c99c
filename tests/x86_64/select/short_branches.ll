; A branch over a few bytes takes two.
; FLAGS: -filetype=obj
; SHOWS: short-branches

define void @clear(ptr %place, i1 %wanted) {
  br i1 %wanted, label %yes, label %no
yes:
  store volatile i32 0, ptr %place
  br label %no
no:
  store volatile i8 1, ptr %place
  ret void
}
