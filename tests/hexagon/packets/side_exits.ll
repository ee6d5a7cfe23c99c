; Past a branch, arithmetic moves up as it is. A load, which may fault, needs the opposite guard.
; SHOWS: side-exits speculation guarding new-guards compounds
; HAS: .new) r

declare i32 @fallback()

define i32 @read(ptr %place, i32 %a, i32 %b) nounwind {
  %missing = icmp eq ptr %place, null
  br i1 %missing, label %absent, label %present, !prof !0
present:
  %loaded = load i32, ptr %place
  %product = mul i32 %a, %b
  %result = xor i32 %loaded, %product
  ret i32 %result
absent:
  %other = tail call i32 @fallback()
  ret i32 %other
}

!0 = !{!"branch_weights", i32 1, i32 100}
