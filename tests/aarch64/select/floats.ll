; `half` has its own instructions with a feature and goes by way of `float` without, and `fp128` calls the library.
; PRINTS: 0.333251953125 0.333251953125 0.3333333333333333333333333333333333 1
; HAS: fdiv h0, h0, h1
; HAS: fcvt h0, s0
; HAS: __divtf3

@format = constant [23 x i8] c"%.12f %.12f %.34Lf %d\0A\00"

declare i32 @printf(ptr, ...)

define half @native(half %a, half %b) "target-features"="+fullfp16" {
  %quotient = fdiv half %a, %b
  ret half %quotient
}

define half @widened(half %a, half %b) {
  %quotient = fdiv half %a, %b
  ret half %quotient
}

define fp128 @quad(i32 %a, double %b) {
  %dividend = sitofp i32 %a to fp128
  %divisor = fpext double %b to fp128
  %quotient = fdiv fp128 %dividend, %divisor
  ret fp128 %quotient
}

define i32 @main() {
  %a = call half @native(half 1.0, half 3.0)
  %b = call half @widened(half 1.0, half 3.0)
  %c = call fp128 @quad(i32 1, double 3.0)
  %first = fpext half %a to double
  %second = fpext half %b to double
  %rough = fpext half %a to fp128
  %is_less = fcmp olt fp128 %rough, %c
  %less = zext i1 %is_less to i32
  call i32 (ptr, ...) @printf(ptr @format, double %first, double %second, fp128 %c, i32 %less)
  ret i32 0
}
