; Threading leaves %head and %body a dead cycle, and then breaks it. %pass, which it led to, is still needed.
; RUN

@sink = global i32 0

define i32 @run(i1 %again, i1 %goes_on) {
entry:
  br label %head
head:
  %done = phi i1 [ true, %entry ], [ true, %body ]
  br i1 %done, label %after, label %body
body:
  store volatile i32 1, ptr @sink
  br i1 %again, label %head, label %pass
after:
  store volatile i32 2, ptr @sink
  br i1 %goes_on, label %more, label %other
more:
  store volatile i32 3, ptr @sink
  br i1 %goes_on, label %pass, label %other
pass:
  br label %last
last:
  store volatile i32 4, ptr @sink
  ret i32 0
other:
  ret i32 1
}

define i32 @main() {
  %status = call i32 @run(i1 true, i1 true)
  ret i32 %status
}
