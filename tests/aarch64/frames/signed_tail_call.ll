; The arguments of a tail call stay above the stack pointer while the return address is authenticated.
; RUN
; HAS: hint #12

define tailcc i64 @longer([8 x i64] %registers, i64 %on_stack) noinline #0 {
  ret i64 %on_stack
}

define tailcc i64 @shorter(ptr %callee) noinline #0 {
  %result = musttail call tailcc i64 %callee([8 x i64] zeroinitializer, i64 7)
  ret i64 %result
}

define i32 @main() #0 {
  %got = call tailcc i64 @shorter(ptr @longer)
  %is_wrong = icmp ne i64 %got, 7
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}

attributes #0 = { uwtable "sign-return-address"="all" "sign-return-address-key"="a_key" "branch-target-enforcement" }
