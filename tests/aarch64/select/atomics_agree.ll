; The three ways to do atomic operations give the same answers.
; RUN

define i1 @by_loop(ptr %p) "target-features"="-lse,-outline-atomics" {
  store atomic i128 18446744073709551621, ptr %p seq_cst, align 16
  %missed = cmpxchg ptr %p, i128 5, i128 0 seq_cst seq_cst
  %seen = extractvalue { i128, i1 } %missed, 0
  %hit = cmpxchg ptr %p, i128 %seen, i128 511 seq_cst seq_cst
  %a = atomicrmw sub ptr %p, i8 2 monotonic
  %b = atomicrmw and ptr %p, i16 4085 acquire
  %c = atomicrmw xor ptr %p, i32 1024 release
  %d = atomicrmw umin ptr %p, i8 200 acq_rel
  %e = atomicrmw xchg ptr %p, i64 7 seq_cst
  %f = load atomic i128, ptr %p seq_cst, align 16
  %old = icmp eq i64 %e, 1480
  %new = icmp eq i128 %f, 7
  %r = and i1 %old, %new
  ret i1 %r
}

define i1 @by_helper(ptr %p) "target-features"="+outline-atomics" {
  store atomic i128 18446744073709551621, ptr %p seq_cst, align 16
  %missed = cmpxchg ptr %p, i128 5, i128 0 seq_cst seq_cst
  %seen = extractvalue { i128, i1 } %missed, 0
  %hit = cmpxchg ptr %p, i128 %seen, i128 511 seq_cst seq_cst
  %a = atomicrmw sub ptr %p, i8 2 monotonic
  %b = atomicrmw and ptr %p, i16 4085 acquire
  %c = atomicrmw xor ptr %p, i32 1024 release
  %d = atomicrmw umin ptr %p, i8 200 acq_rel
  %e = atomicrmw xchg ptr %p, i64 7 seq_cst
  %f = load atomic i128, ptr %p seq_cst, align 16
  %old = icmp eq i64 %e, 1480
  %new = icmp eq i128 %f, 7
  %r = and i1 %old, %new
  ret i1 %r
}

define i1 @by_lse(ptr %p) "target-features"="+lse" {
  store atomic i128 18446744073709551621, ptr %p seq_cst, align 16
  %missed = cmpxchg ptr %p, i128 5, i128 0 seq_cst seq_cst
  %seen = extractvalue { i128, i1 } %missed, 0
  %hit = cmpxchg ptr %p, i128 %seen, i128 511 seq_cst seq_cst
  %a = atomicrmw sub ptr %p, i8 2 monotonic
  %b = atomicrmw and ptr %p, i16 4085 acquire
  %c = atomicrmw xor ptr %p, i32 1024 release
  %d = atomicrmw umin ptr %p, i8 200 acq_rel
  %e = atomicrmw xchg ptr %p, i64 7 seq_cst
  %f = load atomic i128, ptr %p seq_cst, align 16
  %old = icmp eq i64 %e, 1480
  %new = icmp eq i128 %f, 7
  %r = and i1 %old, %new
  ret i1 %r
}

define i32 @main() {
  %p = alloca i128, align 16
  %a = call i1 @by_loop(ptr %p)
  %b = call i1 @by_helper(ptr %p)
  %c = call i1 @by_lse(ptr %p)
  %ab = and i1 %a, %b
  %all = and i1 %ab, %c
  %status = select i1 %all, i32 0, i32 1
  ret i32 %status
}
