; The top of a loop is aligned.
; SHOWS: loop-alignment

define void @wait(ptr %flag) {
entry:
  br label %loop
loop:
  %seen = load volatile i32, ptr %flag
  %clear = icmp eq i32 %seen, 0
  br i1 %clear, label %loop, label %done
done:
  ret void
}
