; A stack argument that has no register across a call is read again from where it came. A value that goes to memory in
; a loop is stored once, before the loop.
; FLAGS: --few-registers
; RUN
; SHOWS: rematerialization store-placement

@cell = global i64 3

define void @pause() noinline {
  ret void
}

define i64 @last_two(i64, i64, i64, i64, i64, i64, i64, i64, i64 %ninth, i64 %tenth) {
  call void @pause()
  store volatile i64 %ninth, ptr @cell
  store volatile i64 %tenth, ptr @cell
  %result = sub i64 %ninth, %tenth
  ret i64 %result
}

define i64 @steps(ptr %source, i64 %trips) {
entry:
  %a = load volatile i64, ptr %source
  %b = load volatile i64, ptr %source
  br label %loop
loop:
  %left = phi i64 [ %trips, %entry ], [ %fewer, %latch ]
  store volatile i64 %a, ptr @cell
  store volatile i64 %b, ptr @cell
  %odd = icmp eq i64 %left, 2
  br i1 %odd, label %call, label %latch, !prof !0
call:
  call void @pause()
  br label %latch
latch:
  %fewer = add i64 %left, -1
  %more = icmp ne i64 %fewer, 0
  br i1 %more, label %loop, label %done
done:
  %sum = add i64 %a, %b
  ret i64 %sum
}

define i32 @main() {
  %six = call i64 @steps(ptr @cell, i64 4)
  %zero = call i64 @last_two(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 %six, i64 6)
  %status = trunc i64 %zero to i32
  ret i32 %status
}

!0 = !{!"branch_weights", i32 1, i32 4}
