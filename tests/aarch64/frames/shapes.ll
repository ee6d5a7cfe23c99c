; A small frame is made by its first store. Larger, realigned and dynamic ones take more steps.
; PIN

declare void @use(ptr)

define i64 @compact(i64 %kept) uwtable "frame-pointer"="non-leaf" {
  %local = alloca i64
  call void @use(ptr %local)
  ret i64 %kept
}

define void @probed() uwtable "probe-stack"="inline-asm" {
  %local = alloca [10000 x i8]
  call void @use(ptr %local)
  ret void
}

define void @realigned(i64 %size) uwtable {
  %local = alloca i8, align 64
  %more = alloca i8, i64 %size
  call void @use(ptr %local)
  call void @use(ptr %more)
  ret void
}
