; A counter's step that comes after the loop which needs it.
; REFUSES: dominate

define i64 @f(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %done = icmp eq i64 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  %next = add i64 %i, 1
  ret i64 %i
}
