; What an unwinder does last: it overwrites its own saved registers, and leaves for a handler further up the stack.
; RUN

declare i64 @overwrite_saved_registers()

define i64 @install(ptr %handler) uwtable {
  call void @llvm.eh.unwind.init()
  %offset = call i64 @overwrite_saved_registers()
  %none = icmp eq ptr %handler, null
  br i1 %none, label %return, label %leave
leave:
  call void @llvm.eh.return.i64(i64 %offset, ptr %handler)
  unreachable
return:
  ret i64 77
}
