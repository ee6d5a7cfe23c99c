; Far accesses share a scratch register, and in a loop a base register that is set before it.
; RUN
; SHOWS: offset-reuse frame-bases

define i32 @main(i32 %count) {
entry:
  %big = alloca [100000 x i8], align 8
  %a = getelementptr i8, ptr %big, i64 90000
  %b = getelementptr i8, ptr %big, i64 90016
  store volatile i32 1, ptr %a
  store volatile i32 0, ptr %b
  br label %loop
loop:
  %step = load volatile i32, ptr %a
  %old = load volatile i32, ptr %b
  %new = add i32 %old, %step
  store volatile i32 %new, ptr %b
  %more = icmp ult i32 %new, 100
  br i1 %more, label %loop, label %done
done:
  %status = sub i32 %new, 100
  ret i32 %status
}
