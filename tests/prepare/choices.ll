; A branch that only picks a value becomes a select, and a select with a costly arm a branch.
; RUN
; SHOWS: branch-to-select select-to-branch known-arguments branch-hints

define i32 @larger(i32 %a, i32 %b) {
entry:
  %above = icmp sgt i32 %a, %b
  br i1 %above, label %first, label %done
first:
  br label %done
done:
  %r = phi i32 [ %a, %first ], [ %b, %entry ]
  ret i32 %r
}

define i32 @ratio(double %a, double %b, i1 %wanted) {
  %quotient = fdiv double %a, %b
  %chosen = select i1 %wanted, double %a, double %quotient
  %double = fadd double %b, %b
  %other = select i1 %wanted, double 0.0, double %double
  %sum = fadd double %chosen, %other
  %r = fptosi double %sum to i32
  ret i32 %r
}

; A null result is taken to be rare, and is returned as it is.
define i64 @checked(i64 %x) {
entry:
  %p = call i64 @same(i64 %x)
  %null = icmp eq i64 %p, 0
  br i1 %null, label %done, label %work
work:
  %q = call i64 @same(i64 9)
  br label %done
done:
  %r = phi i64 [ 0, %entry ], [ %q, %work ]
  ret i64 %r
}

define i32 @failing(i32 %x) {
  %bad = icmp ugt i32 %x, 9
  br i1 %bad, label %fail, label %work
fail:
  ret i32 -1
work:
  %r = mul i32 %x, %x
  ret i32 %r
}

define i64 @same(i64 %x) {
  ret i64 %x
}

define i32 @main() {
  %r0 = call i32 @larger(i32 1, i32 2)
  %w0 = icmp ne i32 %r0, 2
  %r1 = call i32 @larger(i32 3, i32 2)
  %w1 = icmp ne i32 %r1, 3
  %a1 = or i1 %w0, %w1
  %r2 = call i32 @ratio(double 8.0, double 2.0, i1 true)
  %w2 = icmp ne i32 %r2, 8
  %a2 = or i1 %a1, %w2
  %r3 = call i32 @ratio(double 8.0, double 2.0, i1 false)
  %w3 = icmp ne i32 %r3, 8
  %a3 = or i1 %a2, %w3
  %r4 = call i64 @checked(i64 0)
  %w4 = icmp ne i64 %r4, 0
  %a4 = or i1 %a3, %w4
  %r5 = call i64 @checked(i64 1)
  %w5 = icmp ne i64 %r5, 9
  %a5 = or i1 %a4, %w5
  %r6 = call i32 @failing(i32 3)
  %w6 = icmp ne i32 %r6, 9
  %a6 = or i1 %a5, %w6
  %r7 = call i32 @failing(i32 10)
  %w7 = icmp ne i32 %r7, -1
  %a7 = or i1 %a6, %w7
  %status = zext i1 %a7 to i32
  ret i32 %status
}
