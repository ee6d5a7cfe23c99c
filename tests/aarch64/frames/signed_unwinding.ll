; An exception passes through a function whose return address is signed.
; RUN
; LINK: -lstdc++

@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)

define void @throw_if(i1 %wanted) noinline #0 {
  br i1 %wanted, label %throw, label %done
throw:
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  br label %done
done:
  ret void
}

define i32 @main() #0 personality ptr @__gxx_personality_v0 {
  call void @throw_if(i1 false)
  invoke void @throw_if(i1 true) to label %missed unwind label %caught
missed:
  ret i32 1
caught:
  %pad = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}

attributes #0 = { uwtable "sign-return-address"="all" "sign-return-address-key"="a_key" "branch-target-enforcement" }
