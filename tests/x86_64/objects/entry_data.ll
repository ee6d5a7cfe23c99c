; Prefix data lies just before the entry, and a table of distances reaches functions here and in the C library.
; RUN

@target = hidden global i32 5
@table = internal constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @negate to i64), i64 ptrtoint (ptr @table to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @abs to i64), i64 ptrtoint (ptr @table to i64)) to i32)]

declare i32 @abs(i32)

define internal i32 @negate(i32 %value) align 8 prefix <{ i32, i32 }> <{
  i32 77, i32 trunc (i64 sub (i64 ptrtoint (ptr @target to i64), i64 ptrtoint (ptr @negate to i64)) to i32) }> {
  %result = sub i32 0, %value
  ret i32 %result
}

; The prologue data is a jump over two bytes.
define internal i32 @five() prologue [4 x i8] c"\EB\02\0F\0B" {
  ret i32 5
}

define i32 @main() {
  %field = getelementptr i8, ptr @negate, i64 -4
  %distance = load volatile i32, ptr %field
  %address = getelementptr i8, ptr @negate, i32 %distance
  %value = load i32, ptr %address
  %first = call ptr @llvm.load.relative.i32(ptr @table, i32 0)
  %second = call ptr @llvm.load.relative.i32(ptr @table, i32 4)
  %negative = call i32 %first(i32 %value)
  %positive = call i32 %second(i32 %negative)
  %five = call i32 @five()
  %status = xor i32 %positive, %five
  ret i32 %status
}
