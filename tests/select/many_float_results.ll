; Four floats come back in order from a call and from an invoke, wanted or not.
; RUN

declare i32 @__gcc_personality_v0(...)

define {float, double, float, double} @four(float %x) noinline {
  %all = insertvalue {float, double, float, double} {float 1.0, double 2.0, float poison, double 4.0}, float %x, 2
  ret {float, double, float, double} %all
}

define i32 @main() personality ptr @__gcc_personality_v0 {
entry:
  br label %loop
loop:
  %trip = phi i32 [0, %entry], [%next, %loop]
  %unwanted = call {float, double, float, double} @four(float 0.0)
  %next = add i32 %trip, 1
  %more = icmp ult i32 %next, 9
  br i1 %more, label %loop, label %after
after:
  %all = invoke {float, double, float, double} @four(float 3.0) to label %check unwind label %pad
check:
  %third = extractvalue {float, double, float, double} %all, 2
  %fourth = extractvalue {float, double, float, double} %all, 3
  %third_wrong = fcmp une float %third, 3.0
  %fourth_wrong = fcmp une double %fourth, 4.0
  %wrong = or i1 %third_wrong, %fourth_wrong
  %status = zext i1 %wrong to i32
  ret i32 %status
pad:
  %caught = landingpad {ptr, i32} cleanup
  ret i32 2
}
