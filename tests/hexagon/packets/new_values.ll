; A store and a branch each take a value from their own packet.
; SHOWS: new-values
; HAS: .new }
; HAS: cmp.eq(r0.new,#0)

declare void @work()

define void @store(ptr %place, i32 %a, i32 %b) nounwind {
  %product = mul i32 %a, %b
  store i32 %product, ptr %place
  ret void
}

define void @follow(ptr %node) nounwind {
  br label %loop
loop:
  %at = phi ptr [ %node, %0 ], [ %next, %loop ]
  %next = load volatile ptr, ptr %at
  %done = icmp eq ptr %next, null
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
