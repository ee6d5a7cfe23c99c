; Each unwind step follows the packet that makes it true, and all come before the packet of a call.
; PIN

declare i32 @work(i32)

define i32 @twice(i32 %a, i32 %b) uwtable {
  %first = call i32 @work(i32 %a)
  %second = call i32 @work(i32 %b)
  %sum = add i32 %first, %second
  ret i32 %sum
}
