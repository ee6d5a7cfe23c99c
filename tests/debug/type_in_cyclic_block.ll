; A type in a block that is within itself.
; REFUSES: lies within itself

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug, retainedTypes: !{!3})
!2 = !DIFile(filename: "f.c", directory: "/")
!3 = !DIDerivedType(tag: DW_TAG_typedef, name: "lost", scope: !4)
!4 = distinct !DILexicalBlock(scope: !4, file: !2)
