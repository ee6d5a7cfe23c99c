; A phi that is undefined on one edge is frozen, so its register and its slot must agree even on that edge.
; RUN

@seen = global i64 0

define preserve_nonecc void @overwrite_registers() noinline {
  ret void
}

define void @dirty_stack() noinline {
  %bytes = alloca [256 x i8]
  call void @llvm.memset.p0.i64(ptr %bytes, i8 90, i64 256, i1 true)
  call preserve_nonecc void @overwrite_registers()
  ret void
}

define i1 @differs(i1 %is_undefined, i64 %given) noinline "frame-pointer"="all" {
entry:
  br i1 %is_undefined, label %without, label %with, !prof !0
without:
  store volatile i64 1, ptr @seen
  br label %join
with:
  %known = load volatile i64, ptr @seen
  br label %join
join:
  %either = phi i64 [ undef, %without ], [ %known, %with ]
  %frozen = freeze i64 %either
  br label %loop
loop:
  %count = phi i64 [ 0, %join ], [ %next, %loop ]
  store volatile i64 %frozen, ptr @seen
  %next = add i64 %count, 1
  %again = icmp ult i64 %next, %given
  br i1 %again, label %loop, label %after
after:
  call preserve_nonecc void @overwrite_registers()
  %before = load volatile i64, ptr @seen
  %wrong = icmp ne i64 %before, %frozen
  ret i1 %wrong
}

define i32 @main() {
  call void @dirty_stack()
  %wrong = call i1 @differs(i1 true, i64 3)
  %status = zext i1 %wrong to i32
  ret i32 %status
}

!0 = !{!"branch_weights", i32 100, i32 1}
