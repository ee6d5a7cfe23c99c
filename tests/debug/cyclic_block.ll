; Two blocks, each within the other.
; REFUSES: lies within itself

define void @f() !dbg !10 {
  ret void, !dbg !DILocation(line: 1, scope: !11)
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "/")
!10 = distinct !DISubprogram(name: "f", file: !2, type: !DISubroutineType(types: !{null}), unit: !1)
!11 = distinct !DILexicalBlock(scope: !12, file: !2)
!12 = distinct !DILexicalBlock(scope: !11, file: !2)
