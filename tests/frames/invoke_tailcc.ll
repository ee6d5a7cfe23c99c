; A tailcc callee moves its frame by a tail call with more or fewer arguments, and then throws. Each landing pad must
; still have the stack pointer that the invoke had.
; RUN
; LINK: -lstdc++

@_ZTIi = external constant ptr

declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()

define void @throw() noinline uwtable {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}

define tailcc void @throw_few(i64) noinline uwtable {
  call void @throw()
  ret void
}

define tailcc void @throw_many(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64) noinline uwtable {
  call void @throw()
  ret void
}

define tailcc void @grow(i64) noinline uwtable {
  musttail call tailcc void @throw_many(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9, i64 10, i64 11, i64 12)
  ret void
}

define tailcc void @shrink(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64) noinline uwtable {
  musttail call tailcc void @throw_few(i64 1)
  ret void
}

define ptr @depth() noinline {
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  ret ptr %frame
}

define i32 @main() uwtable personality ptr @__gxx_personality_v0 {
entry:
  %before = call ptr @depth()
  br label %round
round:
  %number = phi i32 [ 0, %entry ], [ %next, %again ]
  switch i32 %number, label %done [ i32 0, label %growing
                                    i32 1, label %shrinking
                                    i32 2, label %plain ]
growing:
  invoke tailcc void @grow(i64 1) to label %wrong unwind label %pad
shrinking:
  invoke tailcc void @shrink(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9, i64 10, i64 11, i64 12)
      to label %wrong unwind label %pad
plain:
  invoke void @throw() to label %wrong unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %after = call ptr @depth()
  %same = icmp eq ptr %before, %after
  br i1 %same, label %again, label %wrong
again:
  %exception = extractvalue { ptr, i32 } %caught, 0
  call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  %next = add i32 %number, 1
  br label %round
wrong:
  ret i32 1
done:
  ret i32 0
}
