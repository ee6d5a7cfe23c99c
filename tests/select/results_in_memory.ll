; Results that outnumber the registers lie in memory as their type does, so C can take them as a structure, and give them.
; RUN

%nested = type { i8, { i8, i64 }, i8, i128, [3 x <2 x float>], i24, i64, i64 }
%packed = type <{ i8, i64, <4 x i32>, i16, [6 x i64], i8 }>
%aligned = type { [9 x i64], <16 x float> }
%bits = type { [9 x i64], <12 x i1>, i8 }
%gapped = type { i64, [0 x i128], [8 x i64] }

declare %nested @nested_from_c()
declare %packed @packed_from_c()
declare %aligned @aligned_from_c()
declare %gapped @gapped_from_c()
declare i32 @__gcc_personality_v0(...)

define %nested @nested(ptr %from) {
  %all = load %nested, ptr %from
  ret %nested %all
}

define %packed @packed(ptr %from) {
  %all = load %packed, ptr %from, align 1
  ret %packed %all
}

; A vector of `i1` has a bit for each lane.
define %bits @bits(ptr %from) {
  %all = load %bits, ptr %from
  ret %bits %all
}

define void @take_nested(ptr %to) personality ptr @__gcc_personality_v0 {
  %all = invoke %nested @nested_from_c() to label %done unwind label %pad
done:
  store %nested %all, ptr %to
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

define void @take_packed(ptr %to) {
  %all = tail call %packed @packed_from_c()
  store %packed %all, ptr %to, align 1
  ret void
}

define float @take_aligned() {
  %all = call %aligned @aligned_from_c()
  %vector = extractvalue %aligned %all, 1
  %lane = extractelement <16 x float> %vector, i32 15
  ret float %lane
}

define %nested @passed_on() {
  %all = musttail call %nested @nested_from_c()
  ret %nested %all
}

define %nested @read_and_passed_on(ptr %to) {
  %all = tail call %nested @nested_from_c()
  %inner = extractvalue %nested %all, 1, 1
  store i64 %inner, ptr %to
  ret %nested %all
}

; The same leaves, at other offsets.
define [9 x i64] @moved() {
  %all = tail call %gapped @gapped_from_c()
  %first = extractvalue %gapped %all, 0
  %second = extractvalue %gapped %all, 2, 0
  %one = insertvalue [9 x i64] poison, i64 %first, 0
  %two = insertvalue [9 x i64] %one, i64 %second, 1
  ret [9 x i64] %two
}
