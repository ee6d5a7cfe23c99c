; One intrinsic for each kind of rule that any x86-64 processor since 2013 can run. `intrinsics.c` checks them.
; RUN
; NEEDS: avx2 bmi2 f16c
; FLAGS: -mcpu=haswell
; SHOWS: flag-reuse

define <16 x i8> @pshufb(<16 x i8> %a, <16 x i8> %b) {
  %result = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %a, <16 x i8> %b)
  ret <16 x i8> %result
}

define <4 x i32> @shift(<4 x i32> %a, i32 %count) {
  %once = call <4 x i32> @llvm.x86.sse2.psrai.d(<4 x i32> %a, i32 1)
  %result = call <4 x i32> @llvm.x86.sse2.psrai.d(<4 x i32> %once, i32 %count)
  ret <4 x i32> %result
}

define <4 x float> @floor_low(<4 x float> %a, <4 x float> %b) {
  %result = call <4 x float> @llvm.x86.sse41.round.ss(<4 x float> %a, <4 x float> %b, i32 9)
  ret <4 x float> %result
}

define i32 @equal_and_less(<4 x float> %a, <4 x float> %b) {
  %equal = call i32 @llvm.x86.sse.ucomieq.ss(<4 x float> %a, <4 x float> %b)
  %less = call i32 @llvm.x86.sse.comilt.ss(<4 x float> %a, <4 x float> %b)
  %twice = shl i32 %less, 1
  %result = or i32 %equal, %twice
  ret i32 %result
}

define i32 @find(<16 x i8> %set, i32 %set.length, <16 x i8> %text) {
  %result = call i32 @llvm.x86.sse42.pcmpestri128(<16 x i8> %set, i32 %set.length, <16 x i8> %text, i32 16, i8 0)
  ret i32 %result
}

; The other lanes, the indices and the mask are one value, and must still be three registers.
define <4 x i32> @gather(ptr %base, <4 x i32> %all) {
  %result = call <4 x i32> @llvm.x86.avx2.gather.d.d(<4 x i32> %all, ptr %base, <4 x i32> %all, <4 x i32> %all, i8 4)
  ret <4 x i32> %result
}

define i8 @add_three_words(ptr %to, ptr %from) {
  %to.1 = getelementptr i64, ptr %to, i64 1
  %to.2 = getelementptr i64, ptr %to, i64 2
  %from.1 = getelementptr i64, ptr %from, i64 1
  %a.0 = load i64, ptr %to
  %b.0 = load i64, ptr %from
  %both.0 = call { i8, i64 } @llvm.x86.addcarry.64(i8 0, i64 %a.0, i64 %b.0)
  %carry.0 = extractvalue { i8, i64 } %both.0, 0
  %sum.0 = extractvalue { i8, i64 } %both.0, 1
  store i64 %sum.0, ptr %to
  %a.1 = load i64, ptr %to.1
  %b.1 = load i64, ptr %from.1
  %both.1 = call { i8, i64 } @llvm.x86.addcarry.64(i8 %carry.0, i64 %a.1, i64 %b.1)
  %carry.1 = extractvalue { i8, i64 } %both.1, 0
  %sum.1 = extractvalue { i8, i64 } %both.1, 1
  store i64 %sum.1, ptr %to.1
  %a.2 = load i64, ptr %to.2
  ; The zero must be made without touching the flags.
  %both.2 = call { i8, i64 } @llvm.x86.addcarry.64(i8 %carry.1, i64 0, i64 %a.2)
  %carry.2 = extractvalue { i8, i64 } %both.2, 0
  %sum.2 = extractvalue { i8, i64 } %both.2, 1
  store i64 %sum.2, ptr %to.2
  ret i8 %carry.2
}

define i64 @deposit_checksum(i32 %state, i8 %byte, i64 %mask) {
  %checksum = call i32 @llvm.x86.sse42.crc32.32.8(i32 %state, i8 %byte)
  %wide = zext i32 %checksum to i64
  %result = call i64 @llvm.x86.bmi.pdep.64(i64 %wide, i64 %mask)
  ret i64 %result
}

define i64 @enabled_state() {
  call void @llvm.x86.sse2.pause()
  %result = call i64 @llvm.x86.xgetbv(i32 0)
  ret i64 %result
}

define i32 @rounded_with(i32 %control, <4 x float> %a) {
  %old = alloca i32
  %new = alloca i32
  store i32 %control, ptr %new
  call void @llvm.x86.sse.stmxcsr(ptr %old)
  call void @llvm.x86.sse.ldmxcsr(ptr %new)
  %result = call i32 @llvm.x86.sse.cvtss2si(<4 x float> %a)
  call void @llvm.x86.sse.ldmxcsr(ptr %old)
  ret i32 %result
}

define i64 @flags() {
  %result = call i64 @llvm.x86.flags.read.u64()
  ret i64 %result
}

define <4 x float> @through_half(<4 x float> %a, float %b) {
  %halves = fptrunc <4 x float> %a to <4 x half>
  %half = fptrunc float %b to half
  %square = fmul half %half, %half
  %changed = insertelement <4 x half> %halves, half %square, i64 3
  %doubled = fadd <4 x half> %changed, %changed
  %result = fpext <4 x half> %doubled to <4 x float>
  ret <4 x float> %result
}
