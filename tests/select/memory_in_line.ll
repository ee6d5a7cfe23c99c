; Short copies, fills and comparisons need no call, and a move may overlap.
; SHOWS: inline-memory
; PRINTS: ababcdefghijklm-----uvwxyz 0 1

@text = global [27 x i8] c"abcdefghijklmnopqrstuvwxyz\00"
@start = constant [7 x i8] c"ababcdf"
@format = constant [10 x i8] c"%s %d %d\0A\00"
declare i32 @printf(ptr, ...)
declare i32 @memcmp(ptr, ptr, i64)

define i32 @main() {
  %third = getelementptr i8, ptr @text, i64 2
  call void @llvm.memmove.p0.p0.i64(ptr %third, ptr @text, i64 13, i1 false)
  %later = getelementptr i8, ptr @text, i64 15
  call void @llvm.memset.p0.i64(ptr %later, i8 45, i64 5, i1 false)
  %same = call i32 @memcmp(ptr @text, ptr @start, i64 6)
  %order = call i32 @memcmp(ptr @text, ptr @start, i64 7)
  %is_less = icmp slt i32 %order, 0
  %less = zext i1 %is_less to i32
  call i32 (ptr, ...) @printf(ptr @format, ptr @text, i32 %same, i32 %less)
  ret i32 0
}
