; Values that are live across a rare call stay in the registers that they came in, and are stored only on the way to it.
; RUN
; SHOWS: cold-calls

@cell = global i64 0

define void @complain() cold noinline {
  store volatile i64 1, ptr @cell
  ret void
}

define i64 @checked_sum(i64 %a, i64 %b) {
entry:
  %odd = icmp eq i64 %a, 7
  br i1 %odd, label %rare, label %done
rare:
  call void @complain()
  br label %done
done:
  %sum = add i64 %a, %b
  ret i64 %sum
}

define i32 @main() {
  %first = call i64 @checked_sum(i64 7, i64 5)
  %second = call i64 @checked_sum(i64 %first, i64 -12)
  %status = trunc i64 %second to i32
  ret i32 %status
}
