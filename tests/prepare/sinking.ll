; Work moves to the arm that uses it, but no load passes a store.
; RUN
; SHOWS: sinking
; COUNTS: sinking 3

@cell = global i32 3

define i32 @sunk(i32 %x, i1 %c) {
  %loaded = load i32, ptr @cell
  %product = mul i32 %loaded, %x
  br i1 %c, label %use, label %skip
use:
  store i32 4, ptr @cell
  ret i32 %product
skip:
  ret i32 0
}

define i32 @kept(i1 %c, i1 %d) {
  %loaded = load i32, ptr @cell
  br i1 %c, label %write, label %skip
write:
  store i32 5, ptr @cell
  br i1 %d, label %use, label %skip
use:
  store i32 %loaded, ptr @cell
  br label %skip
skip:
  %r = load i32, ptr @cell
  ret i32 %r
}

define i32 @main() {
  %r0 = call i32 @sunk(i32 5, i1 false)
  %w0 = icmp ne i32 %r0, 0
  %r1 = call i32 @sunk(i32 5, i1 true)
  %w1 = icmp ne i32 %r1, 15
  %a1 = or i1 %w0, %w1
  %r2 = call i32 @kept(i1 true, i1 true)
  %w2 = icmp ne i32 %r2, 4
  %a2 = or i1 %a1, %w2
  %r3 = call i32 @kept(i1 true, i1 false)
  %w3 = icmp ne i32 %r3, 5
  %a3 = or i1 %a2, %w3
  %status = zext i1 %a3 to i32
  ret i32 %status
}
