; A loop's values share their phis' registers. Two phis that swap, and one that is read after its next value is made,
; keep their copies, which go before the branch where the other edge does not mind.
; RUN
; SHOWS: coalescing edge-hoisting

define i64 @swap(i64 %a, i64 %b, i64 %trips) {
entry:
  br label %loop
loop:
  %x = phi i64 [ %a, %entry ], [ %y, %loop ]
  %y = phi i64 [ %b, %entry ], [ %x, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %trips
  br i1 %more, label %loop, label %done
done:
  %difference = sub i64 %x, %y
  %result = mul i64 %difference, %i
  ret i64 %result
}

define i64 @fibonacci(i64 %limit) {
entry:
  br label %loop
loop:
  %older = phi i64 [ 0, %entry ], [ %newer, %loop ]
  %newer = phi i64 [ 1, %entry ], [ %sum, %loop ]
  %sum = add i64 %older, %newer
  %more = icmp ult i64 %sum, %limit
  br i1 %more, label %loop, label %done
done:
  ret i64 %limit
}

define i64 @first_or_default(ptr %list) {
entry:
  %empty = icmp eq ptr %list, null
  br i1 %empty, label %done, label %read
read:
  %first = load volatile i64, ptr %list
  br label %done
done:
  %result = phi i64 [ 9, %entry ], [ %first, %read ]
  store volatile i64 %result, ptr @cell
  ret i64 %result
}

@cell = global i64 0

define i32 @main() {
  %swapped = call i64 @swap(i64 10, i64 3, i64 4)
  %limit = call i64 @fibonacci(i64 12)
  %default = call i64 @first_or_default(ptr null)
  %partial = add i64 %swapped, %limit
  %sum = add i64 %partial, %default
  %wrong = icmp ne i64 %sum, 0
  %status = zext i1 %wrong to i32
  ret i32 %status
}
