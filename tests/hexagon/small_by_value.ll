; A structure passed by value takes at least eight bytes of the stack, and the next is aligned only as it asks to be.
; HAS: r0 = add(r29,#8)
; HAS: r0 = add(r29,#9)

define ptr @after_short(ptr byval([4 x i8]) align 1 %first, ptr byval([4 x i8]) align 1 %second) nounwind {
  ret ptr %second
}

define ptr @after_odd(ptr byval([9 x i8]) align 1 %first, ptr byval([9 x i8]) align 1 %second) nounwind {
  ret ptr %second
}
