; -fsanitize=function looks for two words just before a function.
; RUN

@callee = global ptr @checked

define void @checked() !func_sanitize !0 {
  ret void
}

define i32 @main() {
  %callee = load volatile ptr, ptr @callee
  %place = getelementptr i8, ptr %callee, i32 -8
  %words = load i64, ptr %place, align 1
  %wrong = icmp ne i64 %words, u0x00003039C105CAFE
  %status = zext i1 %wrong to i32
  ret i32 %status
}

!0 = !{i32 -1056584962, i32 12345}
