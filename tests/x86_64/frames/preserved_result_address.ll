; A convention that preserves rax keeps it for the caller, even where C would return the result's address in it.
; RUN

define preserve_mostcc [5 x i64] @five(i64 %last) noinline {
  %all = insertvalue [5 x i64] zeroinitializer, i64 %last, 4
  ret [5 x i64] %all
}

define i32 @main() {
  %kept = call i64 asm "movq $$7, $0", "={ax}"()
  %all = call preserve_mostcc [5 x i64] @five(i64 7)
  %last = extractvalue [5 x i64] %all, 4
  %difference = sub i64 %last, %kept
  %status = trunc i64 %difference to i32
  ret i32 %status
}
