; Tests of a count of ones that need no counting.
; PRINTS: 9 5 5 10 10 5

define i32 @classify(i64 %value) noinline {
  %ones = call i64 @llvm.ctpop.i64(i64 %value)
  %few = icmp ult i64 %ones, 2
  %many = icmp ugt i64 %ones, 1
  %one = icmp eq i64 %ones, 1
  %other = icmp ne i64 %ones, 1
  %a = select i1 %few, i32 1, i32 0
  %b = select i1 %many, i32 2, i32 %a
  %c = select i1 %one, i32 4, i32 0
  %d = select i1 %other, i32 8, i32 %c
  %all = or i32 %b, %d
  ret i32 %all
}

@format = constant [19 x i8] c"%d %d %d %d %d %d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %a = call i32 @classify(i64 0)
  %b = call i32 @classify(i64 1)
  %c = call i32 @classify(i64 4096)
  %d = call i32 @classify(i64 6)
  %e = call i32 @classify(i64 -1)
  %f = call i32 @classify(i64 -9223372036854775808)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f)
  ret i32 0
}
