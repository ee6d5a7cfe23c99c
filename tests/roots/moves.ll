; Pointers that every allocation moves, in the shapes that tempt a pass to carry an old one past a safepoint.
; PRINTS: 3
; PRINTS: 12
; PRINTS: 5
; PRINTS: 6
; PRINTS: 7
; PRINTS: 8
; PRINTS: 9
; PRINTS: 10
; SHOWS: root-keeping

declare ptr addrspace(1) @allocate(i64)
declare ptr addrspace(1) @print(ptr addrspace(1))
declare ptr addrspace(1) @throw()
declare void @abort()
declare i32 @__gcc_personality_v0(...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.result.p1(token)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)

@__LLVM_StackMaps = external global i8
@stack_maps = constant ptr @__LLVM_StackMaps

define ptr addrspace(1) @number(i64 %value) gc "statepoint-example" {
  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 1, i32 0, i32 0)
  %object = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %point)
  %field = getelementptr i8, ptr addrspace(1) %object, i64 8
  store i64 %value, ptr addrspace(1) %field
  ret ptr addrspace(1) %object
}

; A pointer far outside its object, whose address would fold into the load. In the end, its base is not used.
define i64 @exterior(ptr addrspace(1) %object) gc "statepoint-example" {
  %far = getelementptr i8, ptr addrspace(1) %object, i64 100008
  %first = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 1, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %object, ptr addrspace(1) %far)]
  %object.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 0, i32 0)
  %far.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 0, i32 1)
  %second = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 1, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %far.1, ptr addrspace(1) %object.1)]
  %far.2 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 1, i32 0)
  %field = getelementptr i8, ptr addrspace(1) %far.2, i64 -100000
  %value = load i64, ptr addrspace(1) %field
  ret i64 %value
}

; A cursor that looks like a counter, and a load that looks invariant.
define i64 @cursor(ptr addrspace(1) %object) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %base = phi ptr addrspace(1) [%object, %entry], [%base.1, %loop]
  %cursor = phi ptr addrspace(1) [%object, %entry], [%next, %loop]
  %trip = phi i64 [0, %entry], [%trip.1, %loop]
  %sum = phi i64 [0, %entry], [%sum.1, %loop]
  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 1, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %base, ptr addrspace(1) %cursor)]
  %base.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %point, i32 0, i32 0)
  %cursor.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %point, i32 0, i32 1)
  %back = mul i64 %trip, -24
  %start = getelementptr i8, ptr addrspace(1) %cursor.1, i64 %back
  %field = getelementptr i8, ptr addrspace(1) %start, i64 8
  %value = load i64, ptr addrspace(1) %field
  %sum.1 = add i64 %sum, %value
  %next = getelementptr i8, ptr addrspace(1) %cursor.1, i64 24
  %trip.1 = add i64 %trip, 1
  %done = icmp eq i64 %trip.1, 3
  br i1 %done, label %end, label %loop
end:
  ret i64 %sum.1
}

; Two calls that are alike but for their maps; and an old pointer, which may still be compared with null.
define ptr addrspace(1) @tails(ptr addrspace(1) %left, ptr addrspace(1) %right, i1 %flag) gc "statepoint-example" {
  br i1 %flag, label %one, label %two
one:
  %first = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 1, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %left)]
  %left.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 0, i32 0)
  br label %join
two:
  %second = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 1, i32 0, i32 0) ["gc-live"(ptr addrspace(1) null, ptr addrspace(1) %left, ptr addrspace(1) %right)]
  %nothing = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 0, i32 0)
  %left.2 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 1, i32 1)
  %right.2 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 2, i32 2)
  %again = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 2, i32 2)
  %same = icmp eq ptr addrspace(1) %right.2, %again
  %choice = select i1 %same, ptr addrspace(1) %again, ptr addrspace(1) %nothing
  br label %join
join:
  %chosen = phi ptr addrspace(1) [%left.1, %one], [%choice, %two]
  %third = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 1, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %chosen)]
  %chosen.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %third, i32 0, i32 0)
  %was.null = icmp eq ptr addrspace(1) %left, null
  %result = select i1 %was.null, ptr addrspace(1) null, ptr addrspace(1) %chosen.1
  ret ptr addrspace(1) %result
}

; The relocations come before their statepoints in the text.
define ptr addrspace(1) @backwards(ptr addrspace(1) %object, ptr %callee) gc "statepoint-example" personality ptr @__gcc_personality_v0 {
  br label %attempt
caught:
  %landed = landingpad token cleanup
  %object.3 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %landed, i32 0, i32 0)
  ret ptr addrspace(1) %object.3
returned:
  %result = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %second)
  %object.2 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 0, i32 0)
  %either = icmp eq ptr addrspace(1) %result, %object.2
  call void @abort()
  unreachable
between:
  %fresh = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %first)
  %object.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 0, i32 0)
  %second = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) ()) %callee, i32 0, i32 0, i32 0, i32 0)
      ["gc-live"(ptr addrspace(1) %object.1), "deopt"(ptr addrspace(1) %fresh)] to label %returned unwind label %caught
attempt:
  %first = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 1, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %object)]
  br label %between
}

; The slots cannot be counted from the stack pointer.
define ptr addrspace(1) @dynamic(ptr addrspace(1) %object, i64 %size) gc "statepoint-example" {
  %aligned = alloca i64, align 64
  %buffer = alloca i8, i64 %size
  store volatile ptr %buffer, ptr %aligned
  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 1, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %object)]
  %object.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %point, i32 0, i32 0)
  ret ptr addrspace(1) %object.1
}

define ptr addrspace(1) @far(ptr addrspace(1) %object) "frame-pointer"="all" gc "statepoint-example" {
  %buffer = alloca [70000 x i8]
  store volatile i8 0, ptr %buffer
  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 1, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %object)]
  %object.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %point, i32 0, i32 0)
  ret ptr addrspace(1) %object.1
}

; The path that skips the safepoint leaves another pointer in the slot.
define ptr addrspace(1) @rarely(ptr addrspace(1) %object, ptr addrspace(1) %other, i1 %flag) gc "statepoint-example" {
entry:
  %first = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 1, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %object, ptr addrspace(1) %other)]
  %object.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 0, i32 0)
  %other.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 1, i32 1)
  br i1 %flag, label %slow, label %join
slow:
  %second = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 1, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %other.1)]
  %other.2 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 0, i32 0)
  br label %join
join:
  %chosen = phi ptr addrspace(1) [%object.1, %entry], [%other.2, %slow]
  %third = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 1, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %chosen)]
  %chosen.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %third, i32 0, i32 0)
  ret ptr addrspace(1) %chosen.1
}

define void @show(i64 %value) {
  %object = call ptr addrspace(1) @number(i64 %value)
  call ptr addrspace(1) @print(ptr addrspace(1) %object)
  ret void
}

; No pointer is live across a call here, so it needs no map.
define ptr addrspace(1) @start() {
  %three = call ptr addrspace(1) @number(i64 3)
  %a = call i64 @exterior(ptr addrspace(1) %three)
  call void @show(i64 %a)
  %four = call ptr addrspace(1) @number(i64 4)
  %b = call i64 @cursor(ptr addrspace(1) %four)
  call void @show(i64 %b)
  %five = call ptr addrspace(1) @number(i64 5)
  %c = call ptr addrspace(1) @tails(ptr addrspace(1) %five, ptr addrspace(1) null, i1 true)
  call ptr addrspace(1) @print(ptr addrspace(1) %c)
  %six = call ptr addrspace(1) @number(i64 6)
  %d = call ptr addrspace(1) @tails(ptr addrspace(1) %six, ptr addrspace(1) %six, i1 false)
  call ptr addrspace(1) @print(ptr addrspace(1) %d)
  %seven = call ptr addrspace(1) @number(i64 7)
  %e = call ptr addrspace(1) @backwards(ptr addrspace(1) %seven, ptr @throw)
  call ptr addrspace(1) @print(ptr addrspace(1) %e)
  %eight = call ptr addrspace(1) @number(i64 8)
  %f = call ptr addrspace(1) @dynamic(ptr addrspace(1) %eight, i64 100)
  call ptr addrspace(1) @print(ptr addrspace(1) %f)
  %nine = call ptr addrspace(1) @number(i64 9)
  %g = call ptr addrspace(1) @far(ptr addrspace(1) %nine)
  call ptr addrspace(1) @print(ptr addrspace(1) %g)
  %ten = call ptr addrspace(1) @number(i64 10)
  %h = call ptr addrspace(1) @rarely(ptr addrspace(1) null, ptr addrspace(1) %ten, i1 true)
  call ptr addrspace(1) @print(ptr addrspace(1) %h)
  ret ptr addrspace(1) null
}
