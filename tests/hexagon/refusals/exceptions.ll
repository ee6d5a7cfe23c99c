; REFUSES: exceptions on Hexagon

target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64"

declare void @throw()
declare i32 @__gxx_personality_v0(...)

define void @catch() personality ptr @__gxx_personality_v0 {
  invoke void @throw() to label %done unwind label %caught
caught:
  %exception = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}
