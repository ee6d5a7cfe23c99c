; Each lane that holds an address is inserted in turn, and each insertion makes a new list of all the lanes.
; REFUSES: vectors that expand to over 16777216 values

@target = global i8 0

define void @fill(ptr %place) {
  store <65535 x ptr> splat (ptr @target), ptr %place
  ret void
}
