; Edges skip blocks that only jump or whose branch they decide, and conditions become branches.
; RUN
; SHOWS: jump-threading return-duplication short-circuits block-merging

@cell = global i32 3

define i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @threaded(i32 %a, i32 %b) {
entry:
  %first = icmp sgt i32 %a, 0
  br i1 %first, label %second, label %join
second:
  %positive = icmp sgt i32 %b, 0
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %positive, %second ]
  br i1 %both, label %yes, label %no
yes:
  ret i32 %a
no:
  ret i32 %b
}

define i32 @tail(i32 %x) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %done, label %call
call:
  %t = tail call i32 @twice(i32 %x)
  br label %done
done:
  %r = phi i32 [ 9, %entry ], [ %t, %call ]
  ret i32 %r
}

define i32 @either(i32 %a, i32 %b) {
  %small = icmp ult i32 %a, 5
  %equal = icmp eq i32 %a, %b
  %any = select i1 %small, i1 true, i1 %equal
  br i1 %any, label %yes, label %no
yes:
  %t = call i32 @twice(i32 %b)
  ret i32 %t
no:
  ret i32 0
}

define i32 @chained(i32 %x) {
entry:
  %loaded = load i32, ptr @cell
  br label %next
next:
  %same = phi i32 [ %loaded, %entry ]
  %r = add i32 %x, %same
  ret i32 %r
}

define i32 @main() {
  %r0 = call i32 @threaded(i32 1, i32 2)
  %w0 = icmp ne i32 %r0, 1
  %r1 = call i32 @threaded(i32 0, i32 2)
  %w1 = icmp ne i32 %r1, 2
  %a1 = or i1 %w0, %w1
  %r2 = call i32 @threaded(i32 1, i32 -2)
  %w2 = icmp ne i32 %r2, -2
  %a2 = or i1 %a1, %w2
  %r3 = call i32 @tail(i32 0)
  %w3 = icmp ne i32 %r3, 9
  %a3 = or i1 %a2, %w3
  %r4 = call i32 @tail(i32 4)
  %w4 = icmp ne i32 %r4, 8
  %a4 = or i1 %a3, %w4
  %r5 = call i32 @either(i32 1, i32 2)
  %w5 = icmp ne i32 %r5, 4
  %a5 = or i1 %a4, %w5
  %r6 = call i32 @either(i32 7, i32 7)
  %w6 = icmp ne i32 %r6, 14
  %a6 = or i1 %a5, %w6
  %r7 = call i32 @either(i32 7, i32 8)
  %w7 = icmp ne i32 %r7, 0
  %a7 = or i1 %a6, %w7
  %r8 = call i32 @chained(i32 1)
  %w8 = icmp ne i32 %r8, 4
  %a8 = or i1 %a7, %w8
  %status = zext i1 %a8 to i32
  ret i32 %status
}
