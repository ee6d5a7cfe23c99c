; A loop that tests at its top is turned so that each trip takes one branch, and its cold arm goes out of line.
; RUN
; SHOWS: placement loop-rotation forwarding

@cell = global i32 0

define void @complain() cold {
  store i32 100, ptr @cell
  ret void
}

define i32 @count(i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %step ]
  %seen = load volatile i32, ptr @cell
  %scaled = mul i32 %i, 7
  %sum = add i32 %scaled, %seen
  %more = icmp slt i32 %sum, %n
  br i1 %more, label %body, label %done
body:
  %odd = icmp eq i32 %i, 5
  br i1 %odd, label %rare, label %step
rare:
  call void @complain()
  br label %step
step:
  %next = add i32 %i, 1
  br label %test
done:
  br i1 %more, label %same, label %leave
same:
  %unused = freeze i32 %i
  br label %leave
leave:
  ret i32 %i
}

define i32 @main() {
  %r0 = call i32 @count(i32 20)
  %w0 = icmp ne i32 %r0, 3
  %r1 = call i32 @count(i32 130)
  %w1 = icmp ne i32 %r1, 6
  %a1 = or i1 %w0, %w1
  %status = zext i1 %a1 to i32
  ret i32 %status
}
