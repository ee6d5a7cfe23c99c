; ModuleID = 'tour-22.bc'
source_filename = "tour.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

$_ZN6shapes7PolygonIlLi9EE4madeE = comdat any

@_ZZ7measureRN6shapes7PolygonIlLi9EEE4PairiE5calls = internal thread_local unnamed_addr global i32 0, align 4, !dbg !0
@_ZN6shapes7PolygonIlLi9EE4madeE = linkonce_odr dso_local local_unnamed_addr global i32 1, comdat, align 4, !dbg !40

; Function Attrs: mustprogress nounwind uwtable
define dso_local noundef i64 @_Z7measureRN6shapes7PolygonIlLi9EEE4Pairi(ptr noundef nonnull readonly align 8 captures(none) dereferenceable(80) %0, i64 %1, i64 %2, i32 noundef %3) local_unnamed_addr #0 !dbg !2 {
  %5 = alloca i64, align 8, !DIAssignID !67
    #dbg_assign(i1 poison, !53, !DIExpression(), !67, ptr %5, !DIExpression(), !68)
    #dbg_value(i64 %1, !44, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !68)
    #dbg_value(i64 %2, !44, !DIExpression(DW_OP_LLVM_fragment, 64, 64), !68)
    #dbg_value(ptr %0, !43, !DIExpression(), !68)
    #dbg_value(i32 %3, !45, !DIExpression(), !68)
  %6 = zext i32 %3 to i64, !dbg !69
  %7 = alloca i8, i64 %6, align 16, !dbg !69
    #dbg_value(i64 %6, !46, !DIExpression(), !68)
    #dbg_declare(ptr %7, !48, !DIExpression(), !70)
  call void @llvm.lifetime.start.p0(ptr nonnull %5) #4, !dbg !71
  %8 = sext i32 %3 to i64, !dbg !72
  %9 = add nsw i64 %1, %8, !dbg !73
  %10 = load i32, ptr @_ZN6shapes7PolygonIlLi9EE4madeE, align 4, !dbg !74, !tbaa !63
  %11 = sext i32 %10 to i64, !dbg !74
  %12 = add nsw i64 %9, %11, !dbg !75
  store i64 %12, ptr %5, align 8, !dbg !76, !tbaa !77, !DIAssignID !79
    #dbg_assign(i64 %12, !53, !DIExpression(), !79, ptr %5, !DIExpression(), !68)
  %13 = tail call align 4 ptr @llvm.threadlocal.address.p0(ptr align 4 @_ZZ7measureRN6shapes7PolygonIlLi9EEE4PairiE5calls)
  br label %14, !dbg !71

14:                                               ; preds = %14, %4
    #dbg_label(!54, !80)
  call void @_Z7observelPv(i64 noundef %2, ptr noundef nonnull %7) #4, !dbg !81
  %15 = load i32, ptr %13, align 4, !dbg !82, !tbaa !63
  %16 = add nsw i32 %15, 1, !dbg !83
  store i32 %16, ptr %13, align 4, !dbg !84, !tbaa !63
  %17 = sext i32 %16 to i64, !dbg !82
  call void @_Z7observelPv(i64 noundef %17, ptr noundef nonnull %5) #4, !dbg !85
  %18 = load i64, ptr %5, align 8, !dbg !86, !tbaa !77
  %19 = icmp slt i64 %18, 0, !dbg !88
  br i1 %19, label %14, label %20, !dbg !89

20:                                               ; preds = %14, %20
  %21 = phi i64 [ %26, %20 ], [ 0, %14 ]
  %22 = phi i64 [ %25, %20 ], [ 0, %14 ]
    #dbg_value(i64 %21, !90, !DIExpression(), !97)
    #dbg_value(i64 %22, !96, !DIExpression(), !99)
  %23 = getelementptr inbounds nuw i64, ptr %0, i64 %21, !dbg !100
  %24 = load i64, ptr %23, align 8, !dbg !100, !tbaa !77
  %25 = add nsw i64 %24, %22, !dbg !102
    #dbg_value(i64 %25, !96, !DIExpression(), !99)
  %26 = add nuw nsw i64 %21, 1, !dbg !103
    #dbg_value(i64 %26, !90, !DIExpression(), !97)
  %27 = icmp eq i64 %26, 9, !dbg !104
  br i1 %27, label %28, label %20, !dbg !105, !llvm.loop !106

28:                                               ; preds = %20
  call void @llvm.lifetime.end.p0(ptr nonnull %5) #4, !dbg !111
  ret i64 %25, !dbg !112
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare !dbg !113 void @_Z7observelPv(i64 noundef, ptr noundef) local_unnamed_addr #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare nonnull ptr @llvm.threadlocal.address.p0(ptr nonnull) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

attributes #0 = { mustprogress nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { nounwind }

!llvm.dbg.cu = !{!37}
!llvm.module.flags = !{!55, !56, !57, !58, !59, !60, !61}
!llvm.ident = !{!62}
!llvm.errno.tbaa = !{!63}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "calls", scope: !2, file: !3, line: 26, type: !24, isLocal: true, isDefinition: true)
!2 = distinct !DISubprogram(name: "measure", linkageName: "_Z7measureRN6shapes7PolygonIlLi9EEE4Pairi", scope: !3, file: !3, line: 25, type: !4, scopeLine: 25, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !37, retainedNodes: !42, keyInstructions: true)
!3 = !DIFile(filename: "tour.cpp", directory: "/tour", checksumkind: CSK_MD5, checksum: "d0c8a8c6318927becc32aa9dbc89491b")
!4 = !DISubroutineType(types: !5)
!5 = !{!6, !7, !33, !24}
!6 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!7 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !8, size: 64)
!8 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Polygon<long, 9>", scope: !9, file: !3, line: 7, size: 640, flags: DIFlagTypePassByValue, elements: !10, templateParams: !30, identifier: "_ZTSN6shapes7PolygonIlLi9EEE")
!9 = !DINamespace(name: "shapes", scope: null)
!10 = !{!11, !15, !17, !23, !25}
!11 = !DIDerivedType(tag: DW_TAG_member, name: "lengths", scope: !8, file: !3, line: 8, baseType: !12, size: 576)
!12 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 576, elements: !13)
!13 = !{!14}
!14 = !DISubrange(count: 9)
!15 = !DIDerivedType(tag: DW_TAG_member, name: "is_closed", scope: !8, file: !3, line: 9, baseType: !16, size: 1, offset: 576, flags: DIFlagBitField, extraData: i64 576)
!16 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!17 = !DIDerivedType(tag: DW_TAG_member, name: "turn", scope: !8, file: !3, line: 10, baseType: !18, size: 8, offset: 584)
!18 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Turn", scope: !9, file: !3, line: 6, baseType: !19, size: 8, flags: DIFlagEnumClass, elements: !20, identifier: "_ZTSN6shapes4TurnE")
!19 = !DIBasicType(name: "signed char", size: 8, encoding: DW_ATE_signed_char)
!20 = !{!21, !22}
!21 = !DIEnumerator(name: "left", value: -3)
!22 = !DIEnumerator(name: "right", value: 100)
!23 = !DIDerivedType(tag: DW_TAG_variable, name: "made", scope: !8, file: !3, line: 11, baseType: !24, flags: DIFlagStaticMember)
!24 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!25 = !DISubprogram(name: "perimeter", linkageName: "_ZNK6shapes7PolygonIlLi9EE9perimeterEv", scope: !8, file: !3, line: 12, type: !26, scopeLine: 12, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!26 = !DISubroutineType(types: !27)
!27 = !{!6, !28}
!28 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !29, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!29 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !8)
!30 = !{!31, !32}
!31 = !DITemplateTypeParameter(name: "Number", type: !6)
!32 = !DITemplateValueParameter(name: "sides", type: !24, value: i32 9)
!33 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Pair", file: !3, line: 22, size: 128, flags: DIFlagTypePassByValue, elements: !34, identifier: "_ZTS4Pair")
!34 = !{!35, !36}
!35 = !DIDerivedType(tag: DW_TAG_member, name: "first", scope: !33, file: !3, line: 22, baseType: !6, size: 64)
!36 = !DIDerivedType(tag: DW_TAG_member, name: "second", scope: !33, file: !3, line: 22, baseType: !6, size: 64, offset: 64)
!37 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !38, globals: !39, splitDebugInlining: false, nameTableKind: None)
!38 = !{!18}
!39 = !{!0, !40}
!40 = !DIGlobalVariableExpression(var: !41, expr: !DIExpression())
!41 = distinct !DIGlobalVariable(name: "made", linkageName: "_ZN6shapes7PolygonIlLi9EE4madeE", scope: !9, file: !3, line: 18, type: !24, isLocal: false, isDefinition: true, declaration: !23)
!42 = !{!43, !44, !45, !46, !48, !53, !54}
!43 = !DILocalVariable(name: "polygon", arg: 1, scope: !2, file: !3, line: 25, type: !7)
!44 = !DILocalVariable(name: "pair", arg: 2, scope: !2, file: !3, line: 25, type: !33)
!45 = !DILocalVariable(name: "count", arg: 3, scope: !2, file: !3, line: 25, type: !24)
!46 = !DILocalVariable(name: "__vla_expr0", scope: !2, type: !47, flags: DIFlagArtificial)
!47 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!48 = !DILocalVariable(name: "buffer", scope: !2, file: !3, line: 27, type: !49)
!49 = !DICompositeType(tag: DW_TAG_array_type, baseType: !50, elements: !51)
!50 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!51 = !{!52}
!52 = !DISubrange(count: !46)
!53 = !DILocalVariable(name: "kept", scope: !2, file: !3, line: 28, type: !6)
!54 = !DILabel(scope: !2, name: "again", file: !3, line: 29, column: 1)
!55 = !{i32 7, !"Dwarf Version", i32 5}
!56 = !{i32 2, !"Debug Info Version", i32 3}
!57 = !{i32 1, !"wchar_size", i32 4}
!58 = !{i32 8, !"PIC Level", i32 2}
!59 = !{i32 7, !"PIE Level", i32 2}
!60 = !{i32 7, !"uwtable", i32 2}
!61 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!62 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!63 = !{!64, !64, i64 0}
!64 = !{!"int", !65, i64 0}
!65 = !{!"omnipotent char", !66, i64 0}
!66 = !{!"Simple C++ TBAA"}
!67 = distinct !DIAssignID()
!68 = !DILocation(line: 0, scope: !2)
!69 = !DILocation(line: 27, column: 5, scope: !2)
!70 = !DILocation(line: 27, column: 10, scope: !2)
!71 = !DILocation(line: 28, column: 5, scope: !2)
!72 = !DILocation(line: 28, column: 30, scope: !2)
!73 = !DILocation(line: 28, column: 28, scope: !2)
!74 = !DILocation(line: 28, column: 38, scope: !2)
!75 = !DILocation(line: 28, column: 36, scope: !2, atomGroup: 1, atomRank: 2)
!76 = !DILocation(line: 28, column: 10, scope: !2, atomGroup: 1, atomRank: 1)
!77 = !{!78, !78, i64 0}
!78 = !{!"long", !65, i64 0}
!79 = distinct !DIAssignID()
!80 = !DILocation(line: 29, column: 1, scope: !2)
!81 = !DILocation(line: 30, column: 5, scope: !2)
!82 = !DILocation(line: 31, column: 13, scope: !2)
!83 = !DILocation(line: 31, column: 13, scope: !2, atomGroup: 2, atomRank: 2)
!84 = !DILocation(line: 31, column: 13, scope: !2, atomGroup: 2, atomRank: 1)
!85 = !DILocation(line: 31, column: 5, scope: !2)
!86 = !DILocation(line: 32, column: 9, scope: !87)
!87 = distinct !DILexicalBlock(scope: !2, file: !3, line: 32, column: 9)
!88 = !DILocation(line: 32, column: 14, scope: !87, atomGroup: 3, atomRank: 2)
!89 = !DILocation(line: 32, column: 14, scope: !87, atomGroup: 3, atomRank: 1)
!90 = !DILocalVariable(name: "side", scope: !91, file: !3, line: 14, type: !24)
!91 = distinct !DILexicalBlock(scope: !92, file: !3, line: 14, column: 9)
!92 = distinct !DISubprogram(name: "perimeter", linkageName: "_ZNK6shapes7PolygonIlLi9EE9perimeterEv", scope: !8, file: !3, line: 12, type: !26, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !37, declaration: !25, retainedNodes: !93, keyInstructions: true)
!93 = !{!94, !96, !90}
!94 = !DILocalVariable(name: "this", arg: 1, scope: !92, type: !95, flags: DIFlagArtificial | DIFlagObjectPointer)
!95 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !29, size: 64)
!96 = !DILocalVariable(name: "total", scope: !92, file: !3, line: 13, type: !6)
!97 = !DILocation(line: 0, scope: !91, inlinedAt: !98)
!98 = distinct !DILocation(line: 33, column: 20, scope: !2)
!99 = !DILocation(line: 0, scope: !92, inlinedAt: !98)
!100 = !DILocation(line: 14, column: 59, scope: !101, inlinedAt: !98)
!101 = distinct !DILexicalBlock(scope: !91, file: !3, line: 14, column: 9)
!102 = !DILocation(line: 14, column: 56, scope: !101, inlinedAt: !98, atomGroup: 5, atomRank: 2)
!103 = !DILocation(line: 14, column: 46, scope: !101, inlinedAt: !98, atomGroup: 6, atomRank: 2)
!104 = !DILocation(line: 14, column: 33, scope: !101, inlinedAt: !98, atomGroup: 3, atomRank: 1)
!105 = !DILocation(line: 14, column: 9, scope: !91, inlinedAt: !98, atomGroup: 4, atomRank: 1)
!106 = distinct !{!106, !107, !108, !109, !110}
!107 = !DILocation(line: 14, column: 9, scope: !91, inlinedAt: !98)
!108 = !DILocation(line: 14, column: 71, scope: !91, inlinedAt: !98)
!109 = !{!"llvm.loop.mustprogress"}
!110 = !{!"llvm.loop.unroll.disable"}
!111 = !DILocation(line: 34, column: 1, scope: !2)
!112 = !DILocation(line: 34, column: 1, scope: !2, atomGroup: 6, atomRank: 1)
!113 = !DISubprogram(name: "observe", linkageName: "_Z7observelPv", scope: !3, file: !3, line: 23, type: !114, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!114 = !DISubroutineType(types: !115)
!115 = !{null, !6, !116}
!116 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
