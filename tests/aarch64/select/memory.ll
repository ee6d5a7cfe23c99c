; Neighbouring accesses pair up, an access steps its own pointer, and uses share a page.
; PIN
; SHOWS: access-pairs indexed-accesses sharing

@pair = dso_local global [2 x i32] zeroinitializer, align 8
@elsewhere = external global i64

define void @swap(ptr %p) nounwind {
  %q = getelementptr i8, ptr %p, i64 8
  %a = load i64, ptr %p
  %b = load i64, ptr %q
  store i64 %b, ptr %p
  store i64 %a, ptr %q
  ret void
}

; The store in between may change the second word.
define i64 @unpaired(ptr %p, ptr %other) nounwind {
  %q = getelementptr i8, ptr %p, i64 8
  %a = load i64, ptr %p
  store i64 0, ptr %other
  %b = load i64, ptr %q
  %r = add i64 %a, %b
  ret i64 %r
}

define ptr @skip(ptr %start) nounwind {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %byte = load i8, ptr %p
  %next = getelementptr i8, ptr %p, i64 1
  %end = icmp eq i8 %byte, 0
  br i1 %end, label %done, label %loop
done:
  ret ptr %next
}

define i64 @indexed(ptr %p, i32 %i) nounwind {
  %wide = sext i32 %i to i64
  %at = getelementptr i16, ptr %p, i64 %wide
  %half = load i16, ptr %at
  %r = sext i16 %half to i64
  ret i64 %r
}

define i64 @symbols(i32 %a) nounwind {
  store volatile i32 %a, ptr @pair
  store volatile i32 %a, ptr getelementptr (i8, ptr @pair, i64 4)
  %r = load i64, ptr @elsewhere
  ret i64 %r
}
