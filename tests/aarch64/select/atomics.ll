; Each atomic operation as a loop of exclusive accesses, as a call of a helper, and with LSE.
; PIN

define i16 @add_loop(ptr %p, i16 %v) nounwind {
  %r = atomicrmw add ptr %p, i16 %v acquire
  ret i16 %r
}

define i8 @exchange_loop(ptr %p, i8 %old, i8 %new) nounwind {
  %pair = cmpxchg ptr %p, i8 %old, i8 %new seq_cst seq_cst
  %r = extractvalue { i8, i1 } %pair, 0
  ret i8 %r
}

define i32 @and_helper(ptr %p, i32 %v) nounwind "target-features"="+outline-atomics" {
  %r = atomicrmw and ptr %p, i32 %v release
  ret i32 %r
}

define i64 @maximum_lse(ptr %p, i64 %v) nounwind "target-features"="+lse" {
  %r = atomicrmw max ptr %p, i64 %v seq_cst
  ret i64 %r
}

define i32 @accesses(ptr %p) nounwind {
  store atomic i32 0, ptr %p release, align 4
  fence acquire
  %r = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %r
}
