; An `alloca` of no elements gives the top of the stack, even in the entry block.
; RUN

define i32 @main() {
entry:
  %cell = alloca [8 x ptr]
  %early = alloca i8, i32 0, align 16
  store volatile ptr %early, ptr %cell
  br label %later
later:
  %late = alloca i8, i32 0, align 16
  %kept = load volatile ptr, ptr %cell
  %differs = icmp ne ptr %kept, %late
  %status = zext i1 %differs to i32
  ret i32 %status
}
