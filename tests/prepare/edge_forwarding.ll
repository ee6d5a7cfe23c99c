; Cases whose empty blocks lead to one place with the same values share a test.
; RUN
; SHOWS: edge-forwarding

define i32 @classify(i32 %x) {
entry:
  switch i32 %x, label %done [ i32 1, label %one  i32 2, label %two  i32 3, label %three ]
one:
  br label %done
two:
  br label %done
three:
  br label %done
done:
  %r = phi i32 [ %x, %entry ], [ 7, %one ], [ 7, %two ], [ 7, %three ]
  ret i32 %r
}

define i32 @main() {
  %r0 = call i32 @classify(i32 0)
  %w0 = icmp ne i32 %r0, 0
  %r1 = call i32 @classify(i32 1)
  %w1 = icmp ne i32 %r1, 7
  %a1 = or i1 %w0, %w1
  %r2 = call i32 @classify(i32 3)
  %w2 = icmp ne i32 %r2, 7
  %a2 = or i1 %a1, %w2
  %r3 = call i32 @classify(i32 4)
  %w3 = icmp ne i32 %r3, 4
  %a3 = or i1 %a2, %w3
  %status = zext i1 %a3 to i32
  ret i32 %status
}
