; A safepoint's results may come back in memory, beside a root that moves.
; COUNTS: roots 2

declare [9 x i64] @many()
declare i32 @__gcc_personality_v0(...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare [9 x i64] @llvm.experimental.gc.result.a9i64(token)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)

define [9 x i64] @twice(ptr addrspace(1) %object) gc "statepoint-example" personality ptr @__gcc_personality_v0 {
  %first = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype([9 x i64] ()) @many, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %object)]
      to label %next unwind label %pad
next:
  %early = call [9 x i64] @llvm.experimental.gc.result.a9i64(token %first)
  %object.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 0, i32 0)
  %second = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype([9 x i64] ()) @many, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %object.1)]
  %late = call [9 x i64] @llvm.experimental.gc.result.a9i64(token %second)
  %object.2 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 0, i32 0)
  store [9 x i64] %early, ptr addrspace(1) %object.2
  ret [9 x i64] %late
pad:
  %exception = landingpad token cleanup
  unreachable
}
