; The epilogue restores the registers that hold the address of the results, and the count of a variadic call.
; LACKS: jmp

define preserve_allcc [12 x i64] @results_in_memory() {
  %results = tail call preserve_allcc [12 x i64] @source()
  ret [12 x i64] %results
}

define preserve_mostcc void @variadic() {
  tail call preserve_mostcc void (...) @sink(double 1.0)
  ret void
}

declare preserve_allcc [12 x i64] @source()
declare preserve_mostcc void @sink(...)
