; A counter in memory is stepped and tested by one instruction, and the test is right at the ends of the range.
; RUN
; SHOWS: read-modify-write
; HAS: decl (%rdi)
; LACKS: cmpl $2,

define i32 @was_last(ptr %counter) noinline {
  %old = load i32, ptr %counter
  %new = add i32 %old, -1
  store i32 %new, ptr %counter
  %last = icmp slt i32 %old, 2
  br i1 %last, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; The sum may wrap, so its sign is not that of the exact sum.
define i32 @becomes_negative(ptr %counter) noinline {
  %old = load i32, ptr %counter
  %new = add i32 %old, 5
  store i32 %new, ptr %counter
  %negative = icmp slt i32 %new, 0
  br i1 %negative, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; The answer, with the counter's final value above it.
define i32 @try(ptr %step, i32 %start) noinline {
  %counter = alloca i32
  store i32 %start, ptr %counter
  %answer = call i32 %step(ptr %counter)
  %end = load i32, ptr %counter
  %raised = shl i32 %end, 1
  %both = or i32 %raised, %answer
  ret i32 %both
}

@format = constant [16 x i8] c"%d %d %d %d %d\0A\00"
declare i32 @printf(ptr, ...)

; PRINTS: 2 1 -1 -4 9
define i32 @main() {
  %two = call i32 @try(ptr @was_last, i32 2)
  %one = call i32 @try(ptr @was_last, i32 1)
  %least = call i32 @try(ptr @was_last, i32 -2147483648)
  %greatest = call i32 @try(ptr @was_last, i32 2147483647)
  %wrapped = call i32 @try(ptr @becomes_negative, i32 2147483647)
  call i32 (ptr, ...) @printf(ptr @format, i32 %two, i32 %one, i32 %least, i32 %greatest, i32 %wrapped)
  ret i32 0
}
