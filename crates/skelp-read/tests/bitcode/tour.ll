; Every kind of instruction, constant and global that the bitcode reader has a case for, with typed pointers so that
; each version of LLVM can assemble it. After a change: for v in 14 19 22; do llvm-as-$v tour.ll -o tour-$v.bc; done
source_filename = "tour.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

module asm ".globl marker"

%node = type { %node*, i8, [3 x i16], double }
%packed = type <{ i8, i32 }>

$shared = comdat any

@text = private unnamed_addr constant [21 x i8] c"more than seven long\00"
@binary = constant [9 x i8] c"\FF\FE\01\02\03\04\05\06\80"
@words = global [3 x i32] [i32 1, i32 -2, i32 300000], section "words", align 32
@ring = internal global %node { %node* @ring, i8 7, [3 x i16] [i16 1, i16 2, i16 3], double 1.5 }
@tight = weak global %packed <{ i8 1, i32 258 }>
@wide = hidden global { i128, x86_fp80, half } { i128 -18446744073709551617, x86_fp80 0xK3FFF8000000000000001, half 0xH3C00 }
@lanes = protected global { <3 x i3>, <2 x float> } { <3 x i3> <i3 1, i3 2, i3 -1>, <2 x float> <float 1.0, float undef> }
@inside = global i32* getelementptr ([3 x i32], [3 x i32]* @words, i64 0, i64 2), !associated !6
@distance = constant i32 trunc (i64 sub (i64 ptrtoint ([3 x i32]* @words to i64), i64 ptrtoint (i32* @distance to i64)) to i32)
@labels = constant [2 x i8*] [i8* blockaddress(@control, %left), i8* blockaddress(@control, %right)]
@counter = thread_local(initialexec) global i64 0
@tentative = common global i32 0
@missing = extern_weak global i8
@information = external constant i8*
@llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }] [{ i32, void ()*, i8* } { i32 101, void ()* @shared, i8* null }]
@llvm.used = appending global [1 x i8*] [i8* bitcast (%node* @ring to i8*)], section "llvm.metadata"

@second = alias i32, i32* getelementptr ([3 x i32], [3 x i32]* @words, i64 0, i64 1)
@chosen = ifunc void (), void ()* ()* @resolver

define linkonce_odr void @shared() comdat prefix i32 123 {
  ret void
}

define internal void ()* @resolver() {
  ret void ()* @shared
}

define signext i16 @arithmetic(i32 %a, i64 %b, float %c, <4 x i32> %v) #0 {
  %sum = add nuw nsw i32 %a, 1000000
  %quotient = sdiv exact i32 %sum, -4
  %wide = sext i32 %quotient to i128
  %product = mul i128 %wide, 36893488147419103232
  %low = trunc i128 %product to i64
  %big = xor i64 %low, -9223372036854775808
  %less = icmp slt i64 %big, %b
  %real = uitofp i32 %a to float
  %fast = fmul nnan contract float %real, %c
  %negated = fneg float %fast
  %ordered = fcmp olt float %negated, 2.0
  %both = and i1 %less, %ordered
  %frozen = freeze i32 %a
  %inserted = insertelement <4 x i32> %v, i32 %frozen, i32 1
  %shuffled = shufflevector <4 x i32> %inserted, <4 x i32> <i32 1, i32 2, i32 3, i32 4>, <2 x i32> <i32 5, i32 undef>
  %lane = extractelement <2 x i32> %shuffled, i64 0
  %picked = select i1 %both, i32 %lane, i32 0, !unpredictable !5
  %result = trunc i32 %picked to i16
  ret i16 %result
}

define { i32, i1 } @memory(%node* byval(%node) align 16 %node, i64 %index, i32* %cell, <2 x i32*> %cells) {
  %local = alloca %node, align 64
  %array = alloca i32, i64 %index
  %bytes = bitcast %node* %local to i8*
  call void @llvm.lifetime.start.p0i8(i64 24, i8* %bytes)
  %whole = load %node, %node* %node
  %changed = insertvalue %node %whole, i16 9, 2, 1
  store volatile %node %changed, %node* %local
  %element = getelementptr inbounds %node, %node* %local, i64 1, i32 2, i64 %index
  store i16 5, i16* %element, align 1
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 8 %bytes, i8* align 4 @missing, i64 %index, i1 false)
  call void @llvm.lifetime.end.p0i8(i64 24, i8* %bytes)
  %next = getelementptr i32, <2 x i32*> %cells, <2 x i64> <i64 1, i64 2>
  %first = extractelement <2 x i32*> %next, i32 0
  %seen = load atomic i32, i32* %first acquire, align 4
  store atomic i32 %seen, i32* %array release, align 4
  store i64 %index, i64* @counter
  %old = atomicrmw umax i32* %cell, i32 %seen seq_cst
  fence syncscope("singlethread") acquire
  %exchanged = cmpxchg weak i32* %cell, i32 %old, i32 1 acq_rel monotonic
  ret { i32, i1 } %exchanged
}

define fastcc i32 @control(i32 %selector, i8* %target) {
entry:
  switch i32 %selector, label %later [
    i32 1, label %left
    i32 2, label %right
    i32 3, label %right
    i32 4, label %join
    i32 5, label %computed
  ], !prof !3
early:
  %twice = add i32 %ahead, %ahead
  %again = icmp ult i32 %twice, 100
  br i1 %again, label %later, label %join, !prof !4
later:
  %round = phi i32 [ 0, %entry ], [ %twice, %early ]
  %ahead = add i32 %round, 1
  br label %early
computed:
  indirectbr i8* %target, [label %left, label %right]
left:
  br label %join
right:
  %pair = phi { i32, i8 } [ { i32 1, i8 2 }, %entry ], [ { i32 1, i8 2 }, %entry ], [ zeroinitializer, %computed ]
  %member = extractvalue { i32, i8 } %pair, 0
  br label %join
join:
  %result = phi i32 [ %twice, %early ], [ 7, %left ], [ %member, %right ], [ %selector, %entry ]
  ret i32 %result
}

define i32 @calls(i32 (i8, ...)* %callee, double %real, ...) #1 personality i32 (...)* @personality {
entry:
  %list = alloca [24 x i8], align 16
  %start = bitcast [24 x i8]* %list to i8*
  call void @llvm.va_start(i8* %start)
  %extra = va_arg i8* %start, i32
  call void @llvm.assume(i1 true) [ "align"(i8* %start, i64 16) ]
  %checked = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %extra, i32 1)
  %sum = extractvalue { i32, i1 } %checked, 0
  %below = call i1 @llvm.experimental.constrained.fcmps.f64(double %real, double 0.0, metadata !"olt", metadata !"fpexcept.strict") #1
  %swapped = call i32 asm sideeffect "bswap $0", "=r,0,~{flags}"(i32 %sum)
  %answer = invoke i32 (i8, ...) %callee(i8 zeroext 1, i32 %swapped, i1 %below) to label %done unwind label %pad
done:
  ret i32 %answer
pad:
  %exception = landingpad { i8*, i32 } cleanup catch i8** @information filter [0 x i8*] zeroinitializer
  %selector = extractvalue { i8*, i32 } %exception, 1
  %wanted = call i32 @llvm.eh.typeid.for(i8* bitcast (i8** @information to i8*))
  %caught = icmp eq i32 %selector, %wanted
  br i1 %caught, label %stop, label %pass
stop:
  tail call void @shared() noreturn
  unreachable
pass:
  resume { i8*, i32 } %exception
}

declare i32 @personality(...)
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.lifetime.end.p0i8(i64, i8*)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
declare void @llvm.va_start(i8*)
declare void @llvm.assume(i1)
declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)
declare i1 @llvm.experimental.constrained.fcmps.f64(double, double, metadata, metadata)
declare i32 @llvm.eh.typeid.for(i8*)

attributes #0 = { nounwind uwtable "frame-pointer"="all" "target-cpu"="x86-64" "target-features"="+avx2" }
attributes #1 = { strictfp }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 7, !"PIE Level", i32 2}
!1 = !{i32 1, !"Code Model", i32 3}
!2 = !{!"the tour"}
!3 = !{!"branch_weights", i32 10, i32 20, i32 30, i32 40, i32 50, i32 60}
!4 = !{!"branch_weights", i32 2000, i32 1}
!5 = !{}
!6 = !{[3 x i32]* @words}
