; The definition that the linker chooses may have only the alignment of a byte, which a scaled offset cannot express.
; HAS: :lo12:certain]
; LACKS: :lo12:replaceable]

@certain = hidden global [32 x i8] zeroinitializer
@replaceable = weak dso_local global [32 x i8] zeroinitializer

define i64 @from_certain() {
  %word = load i64, ptr @certain, align 1
  ret i64 %word
}

define i64 @from_replaceable() {
  %word = load i64, ptr @replaceable, align 1
  ret i64 %word
}
