; The unwinder restores only the registers that the C convention preserves, whatever the callee promised.
; RUN
; LINK: -lstdc++

@_ZTIi = external constant ptr

declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)

define preserve_mostcc void @throw() noinline uwtable {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}

define i64 @sum_in_pad(i64 %first, i64 %second, i64 %third) noinline uwtable personality ptr @__gxx_personality_v0 {
  invoke preserve_mostcc void @throw() to label %returned unwind label %pad
returned:
  ret i64 0
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %partial = add i64 %first, %second
  %sum = add i64 %partial, %third
  ret i64 %sum
}

define i32 @main() {
  %sum = call i64 @sum_in_pad(i64 1, i64 20, i64 300)
  %wrong = icmp ne i64 %sum, 321
  %status = zext i1 %wrong to i32
  ret i32 %status
}
