; A load passes a store through a `noalias` parameter, even round a loop, but not one that may be through either.
; COUNTS: disambiguation 1

define void @apart(ptr noalias %out, ptr %in, i32 %a) nounwind {
  br label %loop
loop:
  %to = phi ptr [ %out, %0 ], [ %next, %loop ]
  %square = mul i32 %a, %a
  %cell = load i32, ptr %to
  %product = mul i32 %square, %cell
  %cube = mul i32 %product, %cell
  store i32 %cube, ptr %to
  %step = load i32, ptr %in
  %next = getelementptr i32, ptr %to, i32 %step
  %done = icmp eq i32 %step, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define i32 @either(ptr noalias %out, ptr %in, i32 %a, i1 %which) nounwind {
  %to = select i1 %which, ptr %out, ptr %in
  %square = mul i32 %a, %a
  %fourth = mul i32 %square, %square
  %eighth = mul i32 %fourth, %fourth
  store i32 %eighth, ptr %to
  %loaded = load i32, ptr %in
  ret i32 %loaded
}
