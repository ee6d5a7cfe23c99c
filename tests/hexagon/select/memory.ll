; Updates in memory, accesses that advance their base, and accesses that are not aligned.
; PIN
; SHOWS: read-modify-write indexed-accesses
; FLAGS: --disable=scheduling

target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64"

define void @updated(ptr %counters, i32 %step) nounwind {
  %old = load i32, ptr %counters
  %new = add i32 %old, %step
  store i32 %new, ptr %counters
  %flags = getelementptr i8, ptr %counters, i32 5
  %before = load i8, ptr %flags
  %after = or i8 %before, 16
  store i8 %after, ptr %flags
  ret void
}

define ptr @advanced(ptr %place, i16 %value) nounwind {
  store i16 %value, ptr %place
  %next = getelementptr i16, ptr %place, i32 1
  ret ptr %next
}

define i32 @unaligned(ptr %from, ptr %to) nounwind {
  %value = load i32, ptr %from, align 2
  store i32 %value, ptr %to, align 2
  ret i32 %value
}

define i8 @exchanged(ptr %place, i8 %new) nounwind {
  %old = atomicrmw xchg ptr %place, i8 %new seq_cst
  ret i8 %old
}
