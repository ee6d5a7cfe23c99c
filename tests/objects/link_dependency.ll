; The object refers to the symbol, so that the linker brings it in.
; RUN
; HAS: cfmakeraw

define i32 @main() {
  call void @llvm.reloc.none(metadata !"cfmakeraw")
  ret i32 0
}
