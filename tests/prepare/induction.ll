; Multiplications leave addresses, idle counters run to zero, and no old value outlives its step.
; RUN
; SHOWS: strength-reduction loop-tests counter-steps counter-sharing

@table = global [12 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12]

define i32 @column(ptr %p, i64 %width, i64 %k, i64 %from, i64 %to) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %from, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %row = mul i64 %i, %width
  %index = add i64 %row, %k
  %address = getelementptr i32, ptr %p, i64 %index
  %item = load i32, ptr %address
  %sum = add i32 %total, %item
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %to
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %sum
}

; It counts down, tests the old value, and reads two arrays at one stride.
define i32 @records(ptr %p, ptr %q, i64 %last) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %last, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %left = getelementptr [3 x i32], ptr %p, i64 %i, i64 1
  %right = getelementptr [3 x i32], ptr %q, i64 %i
  %a = load i32, ptr %left
  %b = load i32, ptr %right
  %product = mul i32 %a, %b
  %sum = add i32 %total, %product
  %next = add nsw i64 %i, -1
  %done = icmp eq i64 0, %i
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %sum
}

define i32 @shift_until(ptr %start, i32 %wanted) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr i32, ptr %p, i64 1
  %item = load i32, ptr %next
  store i32 %item, ptr %p
  %found = icmp eq i32 %item, %wanted
  br i1 %found, label %exit, label %loop
exit:
  %after = getelementptr i32, ptr %next, i64 1
  %r = load i32, ptr %after
  ret i32 %r
}

define i32 @dot(ptr %left, ptr %right, i64 %from, i64 %to) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %left, %entry ], [ %p1, %loop ]
  %q = phi ptr [ %right, %entry ], [ %q1, %loop ]
  %i = phi i64 [ %from, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %next = add i64 %i, 1
  %p1 = getelementptr i32, ptr %p, i64 1
  %q1 = getelementptr i32, ptr %q, i64 2
  %a = load i32, ptr %p
  %b = load i32, ptr %q1
  %product = mul i32 %a, %b
  %sum = add i32 %total, %product
  %done = icmp eq i64 %next, %to
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %sum
}

define i32 @main() {
  %r0 = call i32 @column(ptr @table, i64 3, i64 2, i64 1, i64 4)
  %w0 = icmp ne i32 %r0, 27
  %r1 = call i32 @column(ptr @table, i64 0, i64 2, i64 0, i64 2)
  %w1 = icmp ne i32 %r1, 6
  %a1 = or i1 %w0, %w1
  %r2 = call i32 @records(ptr @table, ptr @table, i64 2)
  %w2 = icmp ne i32 %r2, 78
  %a2 = or i1 %a1, %w2
  %r3 = call i32 @dot(ptr @table, ptr @table, i64 5, i64 8)
  %w3 = icmp ne i32 %r3, 34
  %a3 = or i1 %a2, %w3
  %r4 = call i32 @shift_until(ptr @table, i32 4)
  %w4 = icmp ne i32 %r4, 5
  %a4 = or i1 %a3, %w4
  %r5 = call i32 @column(ptr @table, i64 1, i64 0, i64 0, i64 4)
  %w5 = icmp ne i32 %r5, 13
  %a5 = or i1 %a4, %w5
  %status = zext i1 %a5 to i32
  ret i32 %status
}
