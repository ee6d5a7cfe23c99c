; A landing pad could not know where a callee that pops its arguments left the stack pointer.
; REFUSES: an invoke of a tailcc function

declare i32 @__gxx_personality_v0(...)

define tailcc i64 @last(i64, i64, i64, i64, i64, i64, i64, i64 %eighth) noinline {
  ret i64 %eighth
}

define i32 @main() personality ptr @__gxx_personality_v0 {
  %result = invoke tailcc i64 @last(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8) to label %done unwind label %pad
done:
  %wrong = icmp ne i64 %result, 8
  %status = zext i1 %wrong to i32
  ret i32 %status
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}
