; Frame pointers form a chain, which leads to the frames and return addresses of callers.
; RUN

define i1 @inner(ptr %frame, ptr %return) "frame-pointer"="all" {
  %outer_frame = call ptr @llvm.frameaddress(i32 1)
  %outer_return = call ptr @llvm.returnaddress(i32 1)
  %same_frame = icmp eq ptr %outer_frame, %frame
  %same_return = icmp eq ptr %outer_return, %return
  %both = and i1 %same_frame, %same_return
  ret i1 %both
}

define i32 @main() "frame-pointer"="all" {
  %frame = call ptr @llvm.frameaddress(i32 0)
  %return = call ptr @llvm.returnaddress(i32 0)
  %agrees = call i1 @inner(ptr %frame, ptr %return)
  %status = select i1 %agrees, i32 0, i32 1
  ret i32 %status
}
