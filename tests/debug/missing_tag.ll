; A type that does not say what it is.
; REFUSES: has no tag

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug, retainedTypes: !{!3})
!2 = !DIFile(filename: "f.c", directory: "/")
!3 = !DIDerivedType(name: "untagged")
