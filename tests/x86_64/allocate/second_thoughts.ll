; Once every range has its place, one that was spilled finds a register free after all, and another moves to the
; register that it is copied from.
; FLAGS: --few-registers
; RUN
; SHOWS: slot-promotion recoloring

@cell = global i64 3
@again = global i1 false

define i64 @crowded(i64 %a, i64 %b) {
entry:
  br label %loop
loop:
  %x = phi i64 [ %a, %entry ], [ %next, %loop ]
  %item = load volatile i64, ptr @cell
  %distance = sub i64 %x, %a
  store volatile i64 %item, ptr @cell
  %next = sub i64 %distance, %x
  %more = load volatile i1, ptr @again
  br i1 %more, label %loop, label %done
done:
  ret i64 %b
}

define i64 @previous(i64 %a, i64 %b) {
entry:
  br label %loop
loop:
  %x = phi i64 [ %b, %entry ], [ %next, %loop ]
  store volatile i64 %a, ptr @cell
  %next = load volatile i64, ptr @cell
  %more = load volatile i1, ptr @again
  br i1 %more, label %loop, label %done
done:
  %last = load volatile i64, ptr @cell
  %result = sub i64 %last, %x
  ret i64 %result
}

define i32 @main() {
  %five = call i64 @crowded(i64 1, i64 5)
  %zero = call i64 @previous(i64 5, i64 %five)
  %status = trunc i64 %zero to i32
  ret i32 %status
}
