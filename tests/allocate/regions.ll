; With four registers, of which calls preserve one, the values of the first loop have registers there, and one is
; stored once on the way to the second.
; FLAGS: --few-registers
; RUN
; SHOWS: region-splitting eviction

@cell = global i64 3

define void @pause() noinline {
  store volatile i64 3, ptr @cell
  ret void
}

define i64 @phases(i64 %trips) {
entry:
  br label %first
first:
  %a = phi i64 [ 1, %entry ], [ %next_a, %first ]
  %b = phi i64 [ 2, %entry ], [ %next_b, %first ]
  %i = phi i64 [ %trips, %entry ], [ %next_i, %first ]
  %item = load volatile i64, ptr @cell
  %next_a = mul i64 %a, %item
  %next_b = xor i64 %b, %next_a
  %next_i = add i64 %i, -1
  %more = icmp ne i64 %next_i, 0
  br i1 %more, label %first, label %second
second:
  %j = phi i64 [ %trips, %first ], [ %next_j, %second ]
  call void @pause()
  %next_j = add i64 %j, -1
  %again = icmp ne i64 %next_j, 0
  br i1 %again, label %second, label %done
done:
  %partial = sub i64 %next_a, %next_b
  %result = mul i64 %partial, %trips
  ret i64 %result
}

define i32 @main() {
  %result = call i64 @phases(i64 3)
  %wrong = icmp ne i64 %result, 24
  %status = zext i1 %wrong to i32
  ret i32 %status
}
