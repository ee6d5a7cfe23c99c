; Comparisons chain and feed choices, and tests of zero or of one bit branch without the flags.
; PIN
; SHOWS: comparison-chains fused-branches flag-reuse

declare void @g()

define i32 @chain(i32 %a, i32 %b, i32 %c) nounwind {
  %less = icmp slt i32 %a, %b
  %seven = icmp eq i32 %c, 7
  %both = and i1 %less, %seven
  %r = select i1 %both, i32 %a, i32 %c
  ret i32 %r
}

define i32 @increment(i32 %a, i32 %b) nounwind {
  %above = icmp ugt i32 %a, %b
  %one = zext i1 %above to i32
  %r = add i32 %a, %one
  ret i32 %r
}

define i64 @distance(i64 %a, i64 %b) nounwind {
  %d = sub i64 %a, %b
  %below = icmp ult i64 %a, %b
  %r = select i1 %below, i64 0, i64 %d
  store volatile i64 %d, ptr null
  ret i64 %r
}

define i1 @less_or_greater(double %a, double %b) nounwind {
  %r = fcmp one double %a, %b
  ret i1 %r
}

define void @branches(i64 %a, ptr %p) nounwind {
  %null = icmp eq ptr %p, null
  br i1 %null, label %done, label %next
next:
  %bit = and i64 %a, 1099511627776
  %clear = icmp eq i64 %bit, 0
  br i1 %clear, label %done, label %store
store:
  store i8 0, ptr %p
  br label %done
done:
  ret void
}

define i1 @low_word(i64 %tagged) {
  %tag = and i64 %tagged, 4294967295
  %matches = icmp eq i64 %tag, 4
  ret i1 %matches
}
