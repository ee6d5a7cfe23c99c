; The hardware runs a loop whose trips are known to be at least one, and fewer than 2^32.
; SHOWS: hardware-loops
; COUNTS: hardware-loops 3
; HAS: ,#25)
; HAS: :endloop0

define void @constant(ptr %place, i32 %count) nounwind {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 1, ptr %place
  %next = add i32 %index, 4
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @guarded(ptr %place, i32 %count) nounwind {
entry:
  %any = icmp sgt i32 %count, 0
  br i1 %any, label %loop, label %exit
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 1, ptr %place
  %next = add i32 %index, 1
  %done = icmp eq i32 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @never_wraps(ptr %place, i32 %count) nounwind {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 1, ptr %place
  %next = add nuw i32 %index, 2
  %done = icmp eq i32 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
