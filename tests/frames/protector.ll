; An overflow of a protected buffer is caught before the function returns.
; PRINTS: intact
; PRINTS: caught
; COUNTS: protected 1

@intact = constant [7 x i8] c"intact\00"
@caught = constant [7 x i8] c"caught\00"

declare i32 @puts(ptr)
declare void @exit(i32)

define void @__stack_chk_fail() {
  call i32 @puts(ptr @caught)
  call void @exit(i32 0)
  unreachable
}

define void @fill(i64 %length) sspstrong {
  %buffer = alloca [16 x i8]
  call void @llvm.memset.p0.i64(ptr %buffer, i8 65, i64 %length, i1 true)
  ret void
}

define i32 @main() {
  call void @fill(i64 16)
  call i32 @puts(ptr @intact)
  call void @fill(i64 32)
  ret i32 1
}
