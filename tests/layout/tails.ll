; Equal tails are shared, each handler gets its own computed goto, and a quick path has no prologue.
; RUN
; SHOWS: tail-merging tail-duplication shrink-wrapping repeated-compares

@cells = global [4 x i32] zeroinitializer
@code = global [4 x ptr] [ptr blockaddress(@interpret, %add), ptr blockaddress(@interpret, %double),
                          ptr blockaddress(@interpret, %add), ptr blockaddress(@interpret, %stop)]

define i32 @interpret(i32 %x) {
entry:
  br label %dispatch
dispatch:
  %counter = phi ptr [ @code, %entry ], [ %next, %add ], [ %next, %double ]
  %value = phi i32 [ %x, %entry ], [ %sum, %add ], [ %product, %double ]
  %target = load ptr, ptr %counter
  %next = getelementptr ptr, ptr %counter, i64 1
  indirectbr ptr %target, [label %add, label %double, label %stop]
add:
  %sum = add i32 %value, 3
  br label %dispatch
double:
  %product = shl i32 %value, 1
  br label %dispatch
stop:
  ret i32 %value
}

define i32 @shared(ptr %p, i1 %c) {
  %q = getelementptr i32, ptr %p, i64 1
  br i1 %c, label %left, label %right
left:
  store volatile i32 1, ptr %q
  store volatile i32 5, ptr %p
  store volatile i32 6, ptr %p
  store volatile i32 7, ptr %p
  br label %done
right:
  store volatile i32 2, ptr %q
  store volatile i32 5, ptr %p
  store volatile i32 6, ptr %p
  store volatile i32 7, ptr %p
  br label %done
done:
  %r = load volatile i32, ptr %q
  ret i32 %r
}

define i32 @quick(i32 %a, i32 %b) {
  %equal = icmp eq i32 %a, %b
  br i1 %equal, label %same, label %differ
differ:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %slow, label %greater
slow:
  %t = call i32 @interpret(i32 %b)
  %r = add i32 %t, %a
  ret i32 %r
same:
  ret i32 0
greater:
  ret i32 1
}

define i32 @main() {
  %r0 = call i32 @interpret(i32 1)
  %w0 = icmp ne i32 %r0, 11
  %r1 = call i32 @shared(ptr @cells, i1 true)
  %w1 = icmp ne i32 %r1, 1
  %a1 = or i1 %w0, %w1
  %r2 = call i32 @shared(ptr @cells, i1 false)
  %w2 = icmp ne i32 %r2, 2
  %a2 = or i1 %a1, %w2
  %r3 = call i32 @quick(i32 2, i32 2)
  %w3 = icmp ne i32 %r3, 0
  %a3 = or i1 %a2, %w3
  %r4 = call i32 @quick(i32 3, i32 2)
  %w4 = icmp ne i32 %r4, 1
  %a4 = or i1 %a3, %w4
  %r5 = call i32 @quick(i32 1, i32 2)
  %w5 = icmp ne i32 %r5, 14
  %a5 = or i1 %a4, %w5
  %status = zext i1 %a5 to i32
  ret i32 %status
}
