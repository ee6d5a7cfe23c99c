; REFUSES: thread-local storage on Hexagon

target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64"

@own = thread_local global i32 0

define i32 @read() {
  %value = load i32, ptr @own
  ret i32 %value
}
