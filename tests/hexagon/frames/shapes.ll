; Frames that are too large for `allocframe`, and that are both realigned and dynamic.
; PIN
; FLAGS: --disable=scheduling

target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64"

declare void @use(ptr, ptr)

define void @large() uwtable {
  %buffer = alloca [100000 x i8], align 8
  %end = getelementptr i8, ptr %buffer, i32 99999
  store i8 1, ptr %end
  call void @use(ptr %buffer, ptr %end)
  ret void
}

define void @adrift(i32 %size) nounwind {
  %aligned = alloca i32, align 64
  %dynamic = alloca i8, i32 %size
  call void @use(ptr %aligned, ptr %dynamic)
  ret void
}
