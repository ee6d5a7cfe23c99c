; Lane k of a 13-lane mask made from an integer is bit k of that integer, also beyond the first byte.
; RUN

@bits = global i16 256

define <13 x i8> @pick(i13 %b, <13 x i8> %x, <13 x i8> %y) noinline {
  %m = bitcast i13 %b to <13 x i1>
  %r = select <13 x i1> %m, <13 x i8> %x, <13 x i8> %y
  ret <13 x i8> %r
}

define i32 @main() {
  %w = load volatile i16, ptr @bits
  %b = trunc i16 %w to i13
  %v = call <13 x i8> @pick(i13 %b, <13 x i8> splat (i8 1), <13 x i8> splat (i8 2))
  %lane = extractelement <13 x i8> %v, i32 8
  %bad = icmp ne i8 %lane, 1
  %rc = zext i1 %bad to i32
  ret i32 %rc
}
