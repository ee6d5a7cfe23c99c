; No plain access sinks below a store that releases, or rises above a load that acquires. Relaxed ones hold none back.
; PIN

@data = internal global i32 0
@ready = internal global i32 0

define void @release(i32 %a) nounwind {
  %square = mul i32 %a, %a
  %fourth = mul i32 %square, %square
  store i32 %fourth, ptr @data
  store atomic i32 1, ptr @ready release, align 4
  ret void
}

define i32 @acquire(ptr %place) nounwind {
  %flag = load ptr, ptr %place
  %seen = load atomic i32, ptr %flag acquire, align 4
  %value = load i32, ptr @data
  %sum = add i32 %seen, %value
  ret i32 %sum
}

define i32 @sequential(ptr %place, i32 %a) nounwind {
  %square = mul i32 %a, %a
  %fourth = mul i32 %square, %square
  store i32 %fourth, ptr @data
  store atomic i32 1, ptr @ready seq_cst, align 4
  %flag = load ptr, ptr %place
  %seen = load atomic i32, ptr %flag seq_cst, align 4
  %value = load i32, ptr @data
  %sum = add i32 %seen, %value
  ret i32 %sum
}

define void @relaxed(i32 %a) nounwind {
  %square = mul i32 %a, %a
  %fourth = mul i32 %square, %square
  store i32 %fourth, ptr @data
  store atomic i32 1, ptr @ready monotonic, align 4
  ret void
}
