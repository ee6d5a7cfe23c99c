; What each kind of operand becomes in a map, as a run-time system reads it: during a statepoint, during a call that it
; has patched in, and at a trap that it has written over the shadow of a stack map.
; PRINTS: 1: 8 0 d | fe 1234 4004000000000000 3fc00000 1 ffffffffffffffff 12a05f200 3ff0000000000000 fefefefe *4d 2,1 1000 1000
; PRINTS: pairs: 2000/2010 3000,4000/3000,4000 1000/1000 and *58
; PRINTS: moved: 2011 4001 1000
; PRINTS: 2: 0 0 2 | 7 9
; PRINTS: pairs: 2011/2011 and
; PRINTS: patched: 2a 2012
; PRINTS: 3: fe 1234 4004000000000000 1 5 *4d 1235 1236 1237 1238 1239 123a 123b
; COUNTS: safepoints 4

declare i32 @inspect(i8 signext, i32)
declare i32 @printf(ptr, ...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare i32 @llvm.experimental.gc.result.i32(token)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare <2 x ptr addrspace(1)> @llvm.experimental.gc.relocate.v2p1(token, i32, i32)
declare void @llvm.experimental.stackmap(i64, i32, ...)

@__LLVM_StackMaps = external global i8
@stack_maps = constant ptr @__LLVM_StackMaps
@moved = constant [20 x i8] c"moved: %lx %lx %lx\0A\00"
@patched = constant [17 x i8] c"patched: %x %lx\0A\00"

define internal fastcc void @relay() noinline {
  call i32 @inspect(i8 signext 0, i32 0)
  ret void
}

define void @statepoints(i8 %byte, i32 %word, double %wide, float %narrow, i1 %flag, ptr addrspace(1) %described, ptr addrspace(1) %base, ptr %pairs) gc "statepoint-example" {
  %local = alloca i64
  %region = alloca i64
  store i64 77, ptr %local
  store i64 88, ptr %region
  %numbers = load <2 x i64>, ptr %pairs, align 8
  %second = getelementptr i8, ptr %pairs, i64 16
  %pointers = load <2 x ptr addrspace(1)>, ptr %second, align 8
  %index = zext i1 %flag to i64
  %derived = getelementptr i128, ptr addrspace(1) %base, i64 %index
  %address = ptrtoint ptr addrspace(1) %described to i64
  %first = call fastcc token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 1, i32 0, ptr elementtype(void ()) @relay, i32 0, i32 0, i32 0, i32 0)
      ["deopt"(i8 %byte, i32 %word, double %wide, float %narrow, i1 %flag, i8 -1, i64 5000000000, double 1.0, i32 undef,
               ptr %local, <2 x i64> %numbers, ptr addrspace(1) %described, i64 %address),
       "gc-live"(ptr addrspace(1) %base, ptr %region, ptr addrspace(1) %derived, <2 x ptr addrspace(1)> %pointers)]
  %derived.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 0, i32 2)
  %pointers.1 = call <2 x ptr addrspace(1)> @llvm.experimental.gc.relocate.v2p1(token %first, i32 3, i32 3)
  %lane = extractelement <2 x ptr addrspace(1)> %pointers.1, i32 1
  call i32 (ptr, ...) @printf(ptr @moved, ptr addrspace(1) %derived.1, ptr addrspace(1) %lane, i64 %address)

  %patch = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 2, i32 12, ptr elementtype(i32 (i8, i32)) null, i32 2, i32 0, i8 signext 1, i32 42, i32 0, i32 0)
      ["deopt"(i32 7, i32 9), "gc-live"(ptr addrspace(1) %derived.1)]
  %result = call i32 @llvm.experimental.gc.result.i32(token %patch)
  %derived.2 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %patch, i32 0, i32 0)
  call i32 (ptr, ...) @printf(ptr @patched, i32 %result, ptr addrspace(1) %derived.2)
  ret void
}

; The two shadows must not overlap.
define i32 @stack_map(i8 %byte, i32 %word, double %wide, i1 %flag) {
  %local = alloca i64
  store i64 77, ptr %local
  %a = add i32 %word, 1
  %b = add i32 %word, 2
  %c = add i32 %word, 3
  %d = add i32 %word, 4
  %e = add i32 %word, 5
  %f = add i32 %word, 6
  %g = add i32 %word, 7
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 3, i32 16, i8 %byte, i32 %word, double %wide, i1 %flag, i64 5,
      ptr %local, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g)
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 4, i32 8)
  ret i32 %g
}
