; Lines, an inlined call, and a variable whose value is never computed.
; RUN
; HAS: .file 1 "/source/main.c"
; HAS: .file 2 "/source/twice \"quoted\".h"
; HAS: .loc 1 3 0 is_stmt 1
; HAS: .loc 2 21 5 prologue_end
; HAS: .loc 1 6 3
; HAS: .asciz "never_computed"

define i32 @main(i32 %count) !dbg !10 {
    #dbg_value(i32 %count, !11, !DIExpression(), !DILocation(line: 3, scope: !10))
  %next = add i32 %count, 7
    #dbg_value(i32 %next, !12, !DIExpression(), !DILocation(line: 4, scope: !10))
  %twice = mul i32 %count, %count, !dbg !DILocation(line: 21, column: 5, scope: !20, inlinedAt: !21)
  %status = xor i32 %twice, 1, !dbg !DILocation(line: 6, column: 3, scope: !10)
  ret i32 %status, !dbg !DILocation(line: 7, column: 1, scope: !10)
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "main.c", directory: "/source")
!3 = !DIFile(filename: "twice \22quoted\22.h", directory: "/source")
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DISubroutineType(types: !{!4, !4})
!10 = distinct !DISubprogram(name: "main", file: !2, line: 3, type: !5, spFlags: DISPFlagDefinition, unit: !1)
!11 = !DILocalVariable(name: "count", arg: 1, scope: !10, type: !4)
!12 = !DILocalVariable(name: "never_computed", scope: !10, type: !4)
!20 = distinct !DISubprogram(name: "twice", file: !3, line: 20, type: !5, spFlags: DISPFlagDefinition, unit: !1)
!21 = distinct !DILocation(line: 5, column: 9, scope: !10)
