; REFUSES: the intrinsic llvm.experimental.patchpoint.void

declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)

define void @f() {
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 1, i32 16, ptr null, i32 0)
  ret void
}
