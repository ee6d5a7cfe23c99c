; The vectoriser's accesses to structures of three and four fields sort the fields as they go.
; RUN
; SHOWS: interleaved-accesses
; HAS: ld3
; HAS: st4
; HAS: ld4
; HAS: st3

; Eight triples become (third, first, 7, second), in two registers for each field.
define void @widen(ptr %from, ptr %to) {
  %all = load <24 x i32>, ptr %from, align 4
  %first = shufflevector <24 x i32> %all, <24 x i32> poison, <8 x i32> <i32 0, i32 3, i32 6, i32 9, i32 12, i32 15, i32 18, i32 21>
  %second = shufflevector <24 x i32> %all, <24 x i32> poison, <8 x i32> <i32 1, i32 4, i32 7, i32 10, i32 13, i32 16, i32 19, i32 22>
  %third = shufflevector <24 x i32> %all, <24 x i32> poison, <8 x i32> <i32 2, i32 5, i32 8, i32 11, i32 14, i32 17, i32 20, i32 23>
  %low = shufflevector <8 x i32> %third, <8 x i32> %first, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %high = shufflevector <8 x i32> splat (i32 7), <8 x i32> %second, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %mixed = shufflevector <16 x i32> %low, <16 x i32> %high, <32 x i32> <i32 0, i32 8, i32 16, i32 24, i32 1, i32 9, i32 17, i32 25, i32 2, i32 10, i32 18, i32 26, i32 3, i32 11, i32 19, i32 27, i32 4, i32 12, i32 20, i32 28, i32 5, i32 13, i32 21, i32 29, i32 6, i32 14, i32 22, i32 30, i32 7, i32 15, i32 23, i32 31>
  store <32 x i32> %mixed, ptr %to, align 4
  ret void
}

; Four quadruples become (fourth, second, fourth), in half a register for each field.
define void @narrow(ptr %from, ptr %to) {
  %all = load <16 x i16>, ptr %from, align 2
  %second = shufflevector <16 x i16> %all, <16 x i16> poison, <4 x i32> <i32 1, i32 5, i32 9, i32 13>
  %fourth = shufflevector <16 x i16> %all, <16 x i16> poison, <4 x i32> <i32 3, i32 7, i32 11, i32 15>
  %mixed = shufflevector <4 x i16> %second, <4 x i16> %fourth, <12 x i32> <i32 4, i32 0, i32 4, i32 5, i32 1, i32 5, i32 6, i32 2, i32 6, i32 7, i32 3, i32 7>
  store <12 x i16> %mixed, ptr %to, align 2
  ret void
}

; The load has another use, which needs its lanes in their own order.
define i32 @also_whole(ptr %from) {
  %all = load <12 x i32>, ptr %from, align 4
  %second = shufflevector <12 x i32> %all, <12 x i32> poison, <4 x i32> <i32 1, i32 4, i32 7, i32 10>
  %of_field = extractelement <4 x i32> %second, i32 2
  %of_whole = extractelement <12 x i32> %all, i32 2
  %sum = add i32 %of_field, %of_whole
  ret i32 %sum
}
