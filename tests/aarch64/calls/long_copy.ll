; The loop that copies a long argument leaves reserved registers alone.
; FLAGS: -mattr=+reserve-x9,+reserve-x10,+reserve-x11,+reserve-x12
; RUN
; LACKS: x9
; LACKS: x10
; LACKS: x11
; LACKS: w12

@bytes = global { [399 x i8], i8 } { [399 x i8] zeroinitializer, i8 7 }

define i8 @last(ptr byval([400 x i8]) %first, ptr byval([400 x i8]) %second) noinline {
  %first_end = getelementptr i8, ptr %first, i64 399
  %second_end = getelementptr i8, ptr %second, i64 399
  %one = load i8, ptr %first_end
  %other = load i8, ptr %second_end
  %sum = add i8 %one, %other
  ret i8 %sum
}

define i32 @main() {
  %sum = call i8 @last(ptr byval([400 x i8]) @bytes, ptr byval([400 x i8]) @bytes)
  %is_wrong = icmp ne i8 %sum, 14
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
