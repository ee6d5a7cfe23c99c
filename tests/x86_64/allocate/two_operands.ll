; An instruction that overwrites an operand takes the one that dies, or else becomes `lea`. A spilled operand is read
; from its slot.
; FLAGS: --few-registers
; RUN
; SHOWS: commuting untying spill-folding

@cell = global i64 3

define void @pause() noinline {
  ret void
}

define i64 @sum(ptr %items, i64 %count) {
entry:
  br label %loop
loop:
  %total = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = phi i64 [ %count, %entry ], [ %fewer, %loop ]
  %item = load volatile i64, ptr %items
  %next = xor i64 %item, %total
  %fewer = add i64 %left, -1
  %more = icmp ne i64 %fewer, 0
  br i1 %more, label %loop, label %done
done:
  ret i64 %next
}

define i64 @both(i64 %a, i64 %b) {
  %sum = add i64 %a, %b
  store volatile i64 %a, ptr @cell
  store volatile i64 %b, ptr @cell
  ret i64 %sum
}

define i64 @across(i64 %a, i64 %b, i64 %c) {
  call void @pause()
  %partial = sub i64 %a, %b
  %result = sub i64 %partial, %c
  ret i64 %result
}

define i32 @main() {
  %three = call i64 @sum(ptr @cell, i64 5)
  %seven = call i64 @both(i64 %three, i64 4)
  %zero = call i64 @across(i64 %seven, i64 %three, i64 4)
  %status = trunc i64 %zero to i32
  ret i32 %status
}
