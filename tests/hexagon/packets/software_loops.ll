; It does not run one that may go all the way round, step over its limit, or call.
; LACKS: loop0

declare void @work()

define void @may_wrap(ptr %place, i32 %count) nounwind {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 1, ptr %place
  %next = add i32 %index, 1
  %done = icmp eq i32 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @may_miss(ptr %place, i32 %count) nounwind {
entry:
  %any = icmp sgt i32 %count, 0
  br i1 %any, label %loop, label %exit
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 1, ptr %place
  %next = add i32 %index, 2
  %done = icmp eq i32 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @calls(ptr %place, i32 %count) nounwind {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @work()
  %next = add i32 %index, 1
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The step has no positive counterpart, and is weighed against that of a counter which cannot wrap.
define void @steps_by_the_least(ptr %base, i64 %limit) nounwind {
entry:
  br label %loop
loop:
  %wide = phi i64 [ 0, %entry ], [ %further, %loop ]
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr %base, i32 %index
  store volatile i32 1, ptr %place
  %next = add nuw nsw i32 %index, 1
  %further = add i64 %wide, -9223372036854775808
  %done = icmp eq i64 %further, %limit
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
