@target = hidden global i32 5

; The distance from the entry to the variable, as GHC's tables have it.
define hidden i32 @with_prefix() align 8 prefix <{ i32, i32, i64 }> <{
  i32 trunc (i64 sub (i64 ptrtoint (ptr @target to i64), i64 ptrtoint (ptr @with_prefix to i64)) to i32),
  i32 77, i64 88 }> {
  ret i32 1
}

@relative = internal constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @seven to i64), i64 ptrtoint (ptr @relative to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @hidden_eight to i64), i64 ptrtoint (ptr @relative to i64)) to i32)]

define hidden i32 @hidden_eight() { ret i32 8 }
define internal i32 @seven() { ret i32 7 }
define ptr @entry() { ret ptr @with_prefix }

define i32 @call_relative(i32 %offset) {
  %function = call ptr @llvm.load.relative.i32(ptr @relative, i32 %offset)
  %result = call i32 %function()
  ret i32 %result
}
