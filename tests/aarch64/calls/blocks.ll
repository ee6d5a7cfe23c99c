; An array goes all in registers or all on the stack, and a 128-bit integer starts at an even register.
; PIN

define float @floats([3 x double] %a, [3 x double] %b, [4 x float] alignstack(8) %c, float %after) nounwind {
  %last = extractvalue [4 x float] %c, 3
  %r = fadd float %last, %after
  ret float %r
}

define i64 @words([7 x i64] %a, [2 x i64] %b, i64 %after) nounwind {
  ret i64 %after
}

define i128 @even(i32 %a, i128 %b) nounwind {
  ret i128 %b
}

define void @indirect(ptr sret([4 x i64]) %out, i64 %a) nounwind {
  store i64 %a, ptr %out
  ret void
}

; An array with leaves of two types is not kept together, so its first takes the last register.
define double @mixed([7 x double] %registers, [2 x { double, double, i8 }] %array) nounwind {
  %first = extractvalue [2 x { double, double, i8 }] %array, 0, 0
  ret double %first
}
