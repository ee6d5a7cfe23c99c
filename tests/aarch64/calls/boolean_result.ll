; A caller may read all 32 bits of a `zeroext i1` result, as those that llc compiles do.
; RUN

define zeroext i1 @wrapped(i8 %byte) noinline {
  %next = add i8 %byte, 2
  %truth = trunc nuw i8 %next to i1
  ret i1 %truth
}

@callee = global ptr @wrapped

define i32 @main() {
  %callee = load ptr, ptr @callee
  %word = call i32 %callee(i32 255)
  %is_wrong = icmp ne i32 %word, 1
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
