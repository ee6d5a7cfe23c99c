; The source of fast-14.bc: clang-14 -c -emit-llvm -Xclang -disable-llvm-passes fast-14.ll
target triple = "x86_64-pc-linux-gnu"

; These types come first, which gives that of @g a number as large as the distance from a call to @llvm.dbg.value.
@types = external global { i2, i3, i4, i5, i6, i7 }

define float @f(float %x0) !dbg !3 {
  call void @llvm.dbg.value(metadata float %x0, metadata !4, metadata !DIExpression()), !dbg !5
  %x1 = call fast float @g(float %x0), !dbg !5
  %x2 = call fast float @g(float %x1), !dbg !5
  %x3 = call fast float @g(float %x2), !dbg !5
  %x4 = call fast float @g(float %x3), !dbg !5
  %x5 = call fast float @g(float %x4), !dbg !5
  %x6 = call fast float @g(float %x5), !dbg !5
  %x7 = call fast float @g(float %x6), !dbg !5
  %x8 = call fast float @g(float %x7), !dbg !5
  %x9 = call fast float @g(float %x8), !dbg !5
  %x10 = call fast float @g(float %x9), !dbg !5
  %x11 = call fast float @g(float %x10), !dbg !5
  %x12 = call fast float @g(float %x11), !dbg !5
  ret float %x12, !dbg !5
}

declare float @g(float)
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "x", arg: 1, scope: !3)
!5 = !DILocation(line: 1, scope: !3)
