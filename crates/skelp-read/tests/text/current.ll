; Each form of the syntax of LLVM 22. `current.bc` is what `llvm-as-22` makes of it.
source_filename = "current.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

module asm ".globl mark"
module asm "mark:\09ret"

%outer = type { i8, %"in ner", [2 x %0] }
%"in ner" = type <{ i8, i32 }>
%0 = type { ptr, double }
%hidden = type opaque

$shared = comdat any
$table = comdat nodeduplicate

@second = weak alias i32, getelementptr inbounds (i32, ptr @table, i64 1)
@chosen = ifunc void (), ptr @resolve
@table = global [4 x i32] [i32 1, i32 -2, i32 u0xFF, i32 s0x80], section ".data.table", comdat, align 64
@holes = constant [3 x i16] [i16 7, i16 undef, i16 9]
@0 = private unnamed_addr constant [8 x i8] c"a;{\22\\\0A}\00", align 1
@"a b\01" = hidden global %outer { i8 1, %"in ner" <{ i8 2, i32 3 }>, [2 x %0] [%0 { ptr @0, double 1.5e0 }, %0 zeroinitializer] }
@floats = protected global { half, bfloat, float, double, x86_fp80, fp128 } { half 0xH3C00, bfloat 0xR3F80, float 0x36A0000000000000, double -0.0, x86_fp80 0xK4000C000000000000000, fp128 0xL00000000000000014000000000000000 }
@wide = global { i128, i200, i1 } { i128 -170141183460469231731687303715884105728, i200 18446744073709551616, i1 true }
@lanes = global <4 x i32> splat (i32 5), code_model "large"
@pointers = global <2 x ptr> splat (ptr @table), !associated !5
@distance = internal constant i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @resolve to i64), i64 ptrtoint (ptr @distance to i64)) to i32)
@inside = global ptr getelementptr inbounds inrange(-4, 8) (i8, ptr @table, i64 4), no_sanitize_address
@labels = constant [2 x ptr] [ptr blockaddress(@jump, %3), ptr blockaddress(@jump, %"last one")]
@local = thread_local(initialexec) global i32 0
@far = external addrspace(256) global i64
@maybe = extern_weak global %hidden
@note = private constant i8 1, section ".note.dropped", !exclude !{}
@llvm.used = appending global [1 x ptr] [ptr @distance], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @shared, ptr null }]

define linkonce_odr void @shared() unnamed_addr #0 comdat align 32 prefix { i32 } { i32 7 } prologue i8 -112 {
  ret void
}

define internal ptr @resolve() cold "frame-pointer"="all" {
  ret ptr @shared
}

define i64 @integers(i32 noundef signext range(i32 0, 9) %a, i64, ptr %p) {
  %2 = add nuw nsw i32 %a, 1
  %5 = lshr exact i32 %2, 1
  or disjoint i32 %5, 256
  %7 = zext nneg i32 %6 to i64
  %"a-b" = trunc nuw i64 %0 to i8
  %c = icmp samesign ult i8 %"a-b", 200
  %s = select i1 %c, i64 %7, i64 poison, !unpredictable !{}
  %f = freeze i64 %s
  %q = ptrtoaddr ptr %p to i64
  %r = call i64 @llvm.umax.i64(i64 %f, i64 %q)
  br i1 %c, label %loop, label %done, !prof !2

loop:                                             ; preds = %loop, %1 }
  %i = phi i64 [ undef, %1 ], [ %next, %loop ]
  %next = sub i64 %i, 1
  switch i64 %next, label %loop [
    i64 0, label %done
    i64 -1, label %dead
  ], !prof !3

dead:
  unreachable

done:
  ret i64 %r
}

define float @reals(float %x, <4 x float> %v) strictfp {
  %a = fadd fast float %x, 2.500000e-01
  %b = fneg nnan float %a
  %c = fcmp nsz une float %b, 0x7FF8000000000000
  %d = fpext contract float %b to double
  %e = call double @llvm.experimental.constrained.fadd.f64(double %d, double 1.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %g = call i1 @llvm.experimental.constrained.fcmp.f64(double %d, double %e, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %i = insertelement <4 x float> %v, float %b, i32 1
  %s = shufflevector <4 x float> %i, <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>, <2 x i32> <i32 poison, i32 5>
  %r = extractelement <2 x float> %s, i1 %g
  ret float %r
}

define void @memory(ptr sret(%0) align 8 captures(none) %out, ptr byval(%outer) align 16 %in, i32 %n, ...) {
  %one = alloca %outer, align 32
  %many = alloca i16, i32 %n
  %field = getelementptr inbounds nuw %outer, ptr %in, i64 0, i32 2, i32 %n
  %pair = load volatile %0, ptr %field, !nontemporal !{i32 1}
  %changed = insertvalue %0 %pair, ptr @table, 0
  store %0 %changed, ptr %out, align 8
  store i32 3, ptr getelementptr (i8, ptr @table, i64 8)
  %seen = load atomic i64, ptr addrspace(256) @far syncscope("agent") acquire, align 8
  %old = atomicrmw volatile umax ptr %one, i64 %seen acq_rel
  %tried = cmpxchg weak ptr %one, i64 %old, i64 4 release monotonic, align 8
  %worked = extractvalue { i64, i1 } %tried, 1
  fence syncscope("singlethread") seq_cst
  %argument = va_arg ptr %many, i32
  %mine = call ptr @llvm.threadlocal.address.p0(ptr @local)
  call void @llvm.assume(i1 true) [ "align"(ptr %mine, i64 4), "nonnull"(ptr %mine) ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %mine, ptr align 2 %many, i64 4, i1 false)
  ret void
}

define i32 @jump(ptr %to) !dbg !12 {
  call i32 (ptr, ...) @print(ptr @0, double 1.0), !dbg !DILocation(line: 1, scope: !12)
    #dbg_value(i32 %1, !14, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !15)
  %2 = tail call i32 asm sideeffect inteldialect "mov $0, 1 /* } */", "=r,~{flags}"() nounwind
  indirectbr ptr %to, [label %3, label %"last one"]
  callbr void asm "jmp ${0:l}", "!i"() to label %4 [label %"last one"]
4:
  %5 = musttail call i32 %to(ptr blockaddress(@jump, %3))
  ret i32 %5
"last one":
  ret i32 %2

  uselistorder ptr %to, { 1, 0 }
}

define zeroext i1 @guarded() personality ptr @personality {
  %r = invoke cc 9 zeroext i1 @risky() #1 to label %fine unwind label %caught, !prof !2
fine:
  ret i1 %r
caught:
  %e = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [1 x ptr] [ptr @table]
  resume { ptr, i32 } %e
}

declare i32 @print(ptr, ...)
declare coldcc i1 @risky() local_unnamed_addr memory(argmem: read) nonlazybind
declare i32 @personality(...)
declare i64 @llvm.umax.i64(i64, i64)
declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)
declare i1 @llvm.experimental.constrained.fcmp.f64(double, double, metadata, metadata)
declare ptr @llvm.threadlocal.address.p0(ptr)
declare void @llvm.assume(i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1 immarg)

attributes #0 = { nounwind uwtable(sync) alignstack=32 "target-cpu"="haswell" "plain" }
attributes #1 = { cold }

!llvm.module.flags = !{!0, !1, !13}
!llvm.ident = !{!4}
!llvm.dbg.cu = !{!10}
!odd\20name = !{}

!0 = !{i32 7, !"PIE Level", i32 2}
!1 = !{i32 1, !"Code Model", i32 3}
!2 = !{!"branch_weights", !"expected", i32 2000, i32 1}
!3 = !{!"branch_weights", i32 5, i32 6, i32 7}
!4 = !{!"a producer; version {1}"}
!5 = !{ptr @table}
!10 = distinct !DICompileUnit(language: DW_LANG_C11, file: !11, emissionKind: FullDebug)
!11 = !DIFile(filename: "current).c", directory: "/")
!12 = distinct !DISubprogram(name: "jump", file: !11, flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !10)
!13 = !{i32 2, !"Debug Info Version", i32 3}
!14 = !DILocalVariable(name: "count", scope: !12)
!15 = !DILocation(line: 2, column: 3, scope: !12)
