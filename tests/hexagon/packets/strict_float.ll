; Where floating-point exceptions matter, arithmetic does not run before the branch that guards it.
; COUNTS: speculation 0

declare float @fallback()

define float @scale(float %a, float %b, i32 %skip) nounwind strictfp {
  %wanted = icmp eq i32 %skip, 0
  br i1 %wanted, label %compute, label %other, !prof !0
compute:
  %product = call float @llvm.experimental.constrained.fmul.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %sum = call float @llvm.experimental.constrained.fadd.f32(float %product, float %a, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %sum
other:
  %result = tail call float @fallback() strictfp
  ret float %result
}

!0 = !{!"branch_weights", i32 100, i32 1}
