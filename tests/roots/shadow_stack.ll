; The roots of each frame are listed, with their metadata, while it runs and not after it has returned or been unwound.
; Each visit adds 1 to every root that is not null.
; PRINTS: [0:kind 0] [20:-1 10 0]
; PRINTS: [31:kind 41] [21:-1 11 0]
; PRINTS: [22:-1 12 32]
; PRINTS: [0:kind 0] [23:-1 13 33]
; PRINTS: [31:kind 41] [24:-1 14 34]
; PRINTS: [25:-1 15 35]
; PRINTS: empty
; COUNTS: roots 6

declare void @llvm.gcroot(ptr, ptr)
declare ptr @llvm.gcread(ptr, ptr)
declare void @llvm.gcwrite(ptr, ptr, ptr)
declare void @visit()
declare void @raise_exception()
declare i32 @__gcc_personality_v0(...)

@text = constant [7 x i8] c"a kind\00"

define ptr @inner(i1 %throws) gc "shadow-stack" {
  %plain = alloca ptr
  %described = alloca ptr
  call void @llvm.gcroot(ptr %plain, ptr null)
  call void @llvm.gcroot(ptr %described, ptr getelementptr (i8, ptr @text, i64 2))
  call void @visit()
  call void @llvm.gcwrite(ptr inttoptr (i64 31 to ptr), ptr null, ptr %described)
  store ptr inttoptr (i64 41 to ptr), ptr %plain
  tail call void @visit()
  br i1 %throws, label %throw, label %done
throw:
  call void @raise_exception()
  unreachable
done:
  %moved = call ptr @llvm.gcread(ptr null, ptr %described)
  ret ptr %moved
}

define void @outer() gc "shadow-stack" personality ptr @__gcc_personality_v0 {
  %first = alloca ptr
  %second = alloca ptr
  %numbered = alloca ptr
  call void @llvm.gcroot(ptr %first, ptr null)
  call void @llvm.gcroot(ptr %second, ptr null)
  call void @llvm.gcroot(ptr %numbered, ptr inttoptr (i64 -1 to ptr))
  store ptr inttoptr (i64 10 to ptr), ptr %first
  store ptr inttoptr (i64 20 to ptr), ptr %numbered
  %result = call ptr @inner(i1 false)
  store ptr %result, ptr %second
  call void @visit()
  invoke ptr @inner(i1 true) to label %done unwind label %caught
caught:
  %exception = landingpad { ptr, i32 } cleanup
  call void @visit()
  br label %done
done:
  ret void
}

define void @jumps() gc "shadow-stack" {
  %root = alloca ptr
  call void @llvm.gcroot(ptr %root, ptr null)
  musttail call void @visit()
  ret void
}

define i32 @main() gc "shadow-stack" {
  call void @outer()
  call void @jumps()
  ret i32 0
}
