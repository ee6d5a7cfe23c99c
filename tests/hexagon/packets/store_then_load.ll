; A load waits a packet for a store that it may read, since qemu 7 can give it the old bytes otherwise.
; HAS: { memw(r0+#0) = r2 }
; LACKS: mem_noshuf

define i32 @exchange(ptr %one, ptr %other, i32 %value) nounwind {
  store i32 %value, ptr %one
  %loaded = load i32, ptr %other
  ret i32 %loaded
}
