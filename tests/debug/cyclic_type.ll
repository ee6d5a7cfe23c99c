; A type in a namespace that is in the type.
; REFUSES: lies within itself

define void @f() !dbg !10 {
  ret void, !dbg !DILocation(line: 1, scope: !10)
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "/")
!10 = distinct !DISubprogram(name: "f", file: !2, type: !DISubroutineType(types: !{!11}), unit: !1)
!11 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "inner", scope: !12)
!12 = !DINamespace(name: "outer", scope: !11)
