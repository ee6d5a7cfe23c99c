; ModuleID = 'tour-14.bc'
source_filename = "tour.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%"struct.shapes::Polygon" = type { [9 x i64], i8, i8 }

$_ZN6shapes7PolygonIlLi9EE4madeE = comdat any

@_ZZ7measureRN6shapes7PolygonIlLi9EEE4PairiE5calls = internal thread_local unnamed_addr global i32 0, align 4, !dbg !0
@_ZN6shapes7PolygonIlLi9EE4madeE = linkonce_odr dso_local local_unnamed_addr global i32 1, comdat, align 4, !dbg !40

; Function Attrs: mustprogress nounwind uwtable
define dso_local noundef i64 @_Z7measureRN6shapes7PolygonIlLi9EEE4Pairi(%"struct.shapes::Polygon"* nocapture noundef nonnull readonly align 8 dereferenceable(80) %0, i64 %1, i64 %2, i32 noundef %3) local_unnamed_addr #0 !dbg !2 {
  %5 = alloca i64, align 8
  call void @llvm.dbg.value(metadata i64 %1, metadata !44, metadata !DIExpression(DW_OP_LLVM_fragment, 0, 64)), !dbg !62
  call void @llvm.dbg.value(metadata i64 %2, metadata !44, metadata !DIExpression(DW_OP_LLVM_fragment, 64, 64)), !dbg !62
  call void @llvm.dbg.value(metadata %"struct.shapes::Polygon"* %0, metadata !43, metadata !DIExpression()), !dbg !62
  call void @llvm.dbg.value(metadata i32 %3, metadata !45, metadata !DIExpression()), !dbg !62
  %6 = zext i32 %3 to i64, !dbg !63
  %7 = alloca i8, i64 %6, align 16, !dbg !63
  call void @llvm.dbg.value(metadata i64 %6, metadata !46, metadata !DIExpression()), !dbg !62
  call void @llvm.dbg.declare(metadata i8* %7, metadata !48, metadata !DIExpression()), !dbg !64
  %8 = bitcast i64* %5 to i8*, !dbg !65
  call void @llvm.lifetime.start.p0i8(i64 8, i8* nonnull %8) #4, !dbg !65
  %9 = sext i32 %3 to i64, !dbg !66
  %10 = add nsw i64 %9, %1, !dbg !67
  %11 = load i32, i32* @_ZN6shapes7PolygonIlLi9EE4madeE, align 4, !dbg !68, !tbaa !69
  %12 = sext i32 %11 to i64, !dbg !68
  %13 = add nsw i64 %10, %12, !dbg !73
  call void @llvm.dbg.value(metadata i64 %13, metadata !53, metadata !DIExpression()), !dbg !62
  store i64 %13, i64* %5, align 8, !dbg !74, !tbaa !75
  br label %14, !dbg !65

14:                                               ; preds = %14, %4
  call void @llvm.dbg.label(metadata !54), !dbg !77
  call void @_Z7observelPv(i64 noundef %2, i8* noundef nonnull %7) #4, !dbg !78
  %15 = load i32, i32* @_ZZ7measureRN6shapes7PolygonIlLi9EEE4PairiE5calls, align 4, !dbg !79, !tbaa !69
  %16 = add nsw i32 %15, 1, !dbg !79
  store i32 %16, i32* @_ZZ7measureRN6shapes7PolygonIlLi9EEE4PairiE5calls, align 4, !dbg !79, !tbaa !69
  %17 = sext i32 %16 to i64, !dbg !79
  call void @llvm.dbg.value(metadata i64* %5, metadata !53, metadata !DIExpression(DW_OP_deref)), !dbg !62
  call void @_Z7observelPv(i64 noundef %17, i8* noundef nonnull %8) #4, !dbg !80
  %18 = load i64, i64* %5, align 8, !dbg !81, !tbaa !75
  call void @llvm.dbg.value(metadata i64 %18, metadata !53, metadata !DIExpression()), !dbg !62
  %19 = icmp slt i64 %18, 0, !dbg !83
  br i1 %19, label %14, label %20, !dbg !84

20:                                               ; preds = %14, %20
  %21 = phi i64 [ %26, %20 ], [ 0, %14 ]
  %22 = phi i64 [ %25, %20 ], [ 0, %14 ]
  call void @llvm.dbg.value(metadata i64 %21, metadata !85, metadata !DIExpression()), !dbg !92
  call void @llvm.dbg.value(metadata i64 %22, metadata !91, metadata !DIExpression()), !dbg !94
  %23 = getelementptr inbounds %"struct.shapes::Polygon", %"struct.shapes::Polygon"* %0, i64 0, i32 0, i64 %21, !dbg !95
  %24 = load i64, i64* %23, align 8, !dbg !95, !tbaa !75
  %25 = add nsw i64 %24, %22, !dbg !97
  call void @llvm.dbg.value(metadata i64 %25, metadata !91, metadata !DIExpression()), !dbg !94
  %26 = add nuw nsw i64 %21, 1, !dbg !98
  call void @llvm.dbg.value(metadata i64 %26, metadata !85, metadata !DIExpression()), !dbg !92
  %27 = icmp eq i64 %26, 9, !dbg !99
  br i1 %27, label %28, label %20, !dbg !100, !llvm.loop !101

28:                                               ; preds = %20
  call void @llvm.lifetime.end.p0i8(i64 8, i8* nonnull %8) #4, !dbg !105
  ret i64 %25, !dbg !105
}

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.declare(metadata, metadata, metadata) #1

; Function Attrs: argmemonly nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #2

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.label(metadata) #1

declare !dbg !106 void @_Z7observelPv(i64 noundef, i8* noundef) local_unnamed_addr #3

; Function Attrs: argmemonly nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #2

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.value(metadata, metadata, metadata) #1

attributes #0 = { mustprogress nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nofree nosync nounwind readnone speculatable willreturn }
attributes #2 = { argmemonly nofree nosync nounwind willreturn }
attributes #3 = { "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind }

!llvm.dbg.cu = !{!37}
!llvm.module.flags = !{!55, !56, !57, !58, !59, !60}
!llvm.ident = !{!61}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "calls", scope: !2, file: !3, line: 26, type: !24, isLocal: true, isDefinition: true)
!2 = distinct !DISubprogram(name: "measure", linkageName: "_Z7measureRN6shapes7PolygonIlLi9EEE4Pairi", scope: !3, file: !3, line: 25, type: !4, scopeLine: 25, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !37, retainedNodes: !42)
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
!23 = !DIDerivedType(tag: DW_TAG_member, name: "made", scope: !8, file: !3, line: 11, baseType: !24, flags: DIFlagStaticMember)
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
!37 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !3, producer: "Debian clang version 14.0.6", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !38, globals: !39, splitDebugInlining: false, nameTableKind: None)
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
!54 = !DILabel(scope: !2, name: "again", file: !3, line: 29)
!55 = !{i32 7, !"Dwarf Version", i32 5}
!56 = !{i32 2, !"Debug Info Version", i32 3}
!57 = !{i32 1, !"wchar_size", i32 4}
!58 = !{i32 7, !"PIC Level", i32 2}
!59 = !{i32 7, !"PIE Level", i32 2}
!60 = !{i32 7, !"uwtable", i32 1}
!61 = !{!"Debian clang version 14.0.6"}
!62 = !DILocation(line: 0, scope: !2)
!63 = !DILocation(line: 27, column: 5, scope: !2)
!64 = !DILocation(line: 27, column: 10, scope: !2)
!65 = !DILocation(line: 28, column: 5, scope: !2)
!66 = !DILocation(line: 28, column: 30, scope: !2)
!67 = !DILocation(line: 28, column: 28, scope: !2)
!68 = !DILocation(line: 28, column: 38, scope: !2)
!69 = !{!70, !70, i64 0}
!70 = !{!"int", !71, i64 0}
!71 = !{!"omnipotent char", !72, i64 0}
!72 = !{!"Simple C++ TBAA"}
!73 = !DILocation(line: 28, column: 36, scope: !2)
!74 = !DILocation(line: 28, column: 10, scope: !2)
!75 = !{!76, !76, i64 0}
!76 = !{!"long", !71, i64 0}
!77 = !DILocation(line: 29, column: 1, scope: !2)
!78 = !DILocation(line: 30, column: 5, scope: !2)
!79 = !DILocation(line: 31, column: 13, scope: !2)
!80 = !DILocation(line: 31, column: 5, scope: !2)
!81 = !DILocation(line: 32, column: 9, scope: !82)
!82 = distinct !DILexicalBlock(scope: !2, file: !3, line: 32, column: 9)
!83 = !DILocation(line: 32, column: 14, scope: !82)
!84 = !DILocation(line: 32, column: 9, scope: !2)
!85 = !DILocalVariable(name: "side", scope: !86, file: !3, line: 14, type: !24)
!86 = distinct !DILexicalBlock(scope: !87, file: !3, line: 14, column: 9)
!87 = distinct !DISubprogram(name: "perimeter", linkageName: "_ZNK6shapes7PolygonIlLi9EE9perimeterEv", scope: !8, file: !3, line: 12, type: !26, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !37, declaration: !25, retainedNodes: !88)
!88 = !{!89, !91, !85}
!89 = !DILocalVariable(name: "this", arg: 1, scope: !87, type: !90, flags: DIFlagArtificial | DIFlagObjectPointer)
!90 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !29, size: 64)
!91 = !DILocalVariable(name: "total", scope: !87, file: !3, line: 13, type: !6)
!92 = !DILocation(line: 0, scope: !86, inlinedAt: !93)
!93 = distinct !DILocation(line: 33, column: 20, scope: !2)
!94 = !DILocation(line: 0, scope: !87, inlinedAt: !93)
!95 = !DILocation(line: 14, column: 59, scope: !96, inlinedAt: !93)
!96 = distinct !DILexicalBlock(scope: !86, file: !3, line: 14, column: 9)
!97 = !DILocation(line: 14, column: 56, scope: !96, inlinedAt: !93)
!98 = !DILocation(line: 14, column: 46, scope: !96, inlinedAt: !93)
!99 = !DILocation(line: 14, column: 33, scope: !96, inlinedAt: !93)
!100 = !DILocation(line: 14, column: 9, scope: !86, inlinedAt: !93)
!101 = distinct !{!101, !100, !102, !103, !104}
!102 = !DILocation(line: 14, column: 71, scope: !86, inlinedAt: !93)
!103 = !{!"llvm.loop.mustprogress"}
!104 = !{!"llvm.loop.unroll.disable"}
!105 = !DILocation(line: 34, column: 1, scope: !2)
!106 = !DISubprogram(name: "observe", linkageName: "_Z7observelPv", scope: !3, file: !3, line: 23, type: !107, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !110)
!107 = !DISubroutineType(types: !108)
!108 = !{null, !6, !109}
!109 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!110 = !{}
