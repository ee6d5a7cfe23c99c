; A frame of more than 4 GiB, on a stack that the C side supplies.
; RUN

define void @mark(ptr %p, i8 %x) {
  store i8 %x, ptr %p
  ret void
}

define i32 @enormous(i32 %x) {
  %first = alloca [3221225472 x i8], align 64
  %small = alloca i8
  %second = alloca [2147483648 x i8]
  %first_end = getelementptr i8, ptr %first, i64 3221225471
  %second_end = getelementptr i8, ptr %second, i64 2147483647
  call void @mark(ptr %first, i8 1)
  call void @mark(ptr %first_end, i8 2)
  call void @mark(ptr %small, i8 4)
  call void @mark(ptr %second, i8 8)
  call void @mark(ptr %second_end, i8 16)
  %a = load i8, ptr %first
  %b = load i8, ptr %first_end
  %c = load i8, ptr %small
  %d = load i8, ptr %second
  %e = load i8, ptr %second_end
  %ab = add i8 %a, %b
  %cd = add i8 %c, %d
  %abcd = add i8 %ab, %cd
  %all = add i8 %abcd, %e
  %wide = zext i8 %all to i32
  %r = add i32 %wide, %x
  ret i32 %r
}
