@table = internal constant [2 x i32] [i32 0,
  i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @in_program to i64), i64 ptrtoint (ptr @table to i64)) to i32)]

declare i32 @in_program()

define i32 @call_relative(i32 %offset) {
  %function = call ptr @llvm.load.relative.i32(ptr @table, i32 %offset)
  %result = call i32 %function()
  ret i32 %result
}
