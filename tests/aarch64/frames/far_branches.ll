; In text, a branch that may not reach becomes its opposite over a jump, since the assembler would only complain.
; RUN
; HAS: tbnz w0, #1

define i32 @main(i32 %count) {
entry:
  %bit = and i32 %count, 2
  %clear = icmp eq i32 %bit, 0
  br i1 %clear, label %done, label %padding, !prof !0
padding:
  call void asm sideeffect ".space 40000", ""()
  br label %done
done:
  ret i32 0
}

!0 = !{!"branch_weights", i32 1, i32 1000}
