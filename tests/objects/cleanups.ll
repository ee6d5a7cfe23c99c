; A forced unwind runs each frame's clean-up with its values intact, and passes calls that have none.
; PRINTS: 3
; PRINTS: 2
; PRINTS: 1

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @__gcc_personality_v0(...)
declare i32 @printf(ptr, ...)
declare void @pthread_exit(ptr)

define internal void @descend(i32 %depth) personality ptr @__gcc_personality_v0 {
entry:
  %is_deepest = icmp eq i32 %depth, 4
  br i1 %is_deepest, label %leave, label %deeper
leave:
  call void @pthread_exit(ptr null)
  unreachable
deeper:
  %next = add i32 %depth, 1
  invoke void @descend(i32 %next) to label %returned unwind label %cleanup
returned:
  ret void
cleanup:
  %exception = landingpad { ptr, i32 } cleanup
  call i32 (ptr, ...) @printf(ptr @format, i32 %depth)
  resume { ptr, i32 } %exception
}

define i32 @main() {
  call void @descend(i32 1)
  ret i32 1
}
