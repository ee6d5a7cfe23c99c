; A load reads the source of the sum that makes its base, and so need not wait for it.
; SHOWS: bypassing

define ptr @skip(ptr %text, i8 %wanted) nounwind {
  br label %loop
loop:
  %at = phi ptr [ %text, %0 ], [ %next, %loop ]
  %next = getelementptr i8, ptr %at, i32 1
  %character = load i8, ptr %next
  %found = icmp eq i8 %character, %wanted
  br i1 %found, label %exit, label %loop
exit:
  ret ptr %next
}
