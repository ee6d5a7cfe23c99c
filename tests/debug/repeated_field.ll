; Neither of two values of a field is to be preferred.
; REFUSES: the field `producer` is given twice

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug, producer: "one", producer: "other")
!2 = !DIFile(filename: "f.c", directory: "/")
