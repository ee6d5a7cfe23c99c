; A vector of an odd length that pads to no register goes lane by lane, in llc's places.
; PIN

; The third lane is on the x87.
define <3 x double> @doubles(ptr %from) nounwind {
  %r = load <3 x double>, ptr %from
  ret <3 x double> %r
}

define double @third(ptr %from) nounwind {
  %all = call <3 x double> @doubles(ptr %from)
  %r = extractelement <3 x double> %all, i32 2
  ret double %r
}

; The third lane is in edx.
define i16 @shorts(<3 x i16> %a) nounwind {
  %r = extractelement <3 x i16> %a, i32 2
  ret i16 %r
}

; Unlike an i128, this is divided between r9 and the stack.
define <1 x i128> @divided([5 x i64] %registers, <1 x i128> %a) nounwind {
  ret <1 x i128> %a
}
