; A pad that only catches is not entered for an exception that it does not catch, and its frame is still unlinked.
; PRINTS: unlinked
; LINK: -lstdc++

declare void @llvm.gcroot(ptr, ptr)
declare void @raise_exception()
declare i32 @puts(ptr)
declare i32 @__gxx_personality_v0(...)

@llvm_gc_root_chain = external global ptr
@_ZTIi = external constant ptr
@caught = constant [7 x i8] c"caught\00"
@linked = constant [7 x i8] c"linked\00"
@unlinked = constant [9 x i8] c"unlinked\00"

define void @catches_integers() gc "shadow-stack" personality ptr @__gxx_personality_v0 {
  %root = alloca ptr
  call void @llvm.gcroot(ptr %root, ptr null)
  invoke void @raise_exception() to label %done unwind label %handler
handler:
  %exception = landingpad { ptr, i32 } catch ptr @_ZTIi
  call i32 @puts(ptr @caught)
  br label %done
done:
  ret void
}

define i32 @main() personality ptr @__gxx_personality_v0 {
  invoke void @catches_integers() to label %returned unwind label %outside
outside:
  %exception = landingpad { ptr, i32 } catch ptr null
  %chain = load ptr, ptr @llvm_gc_root_chain
  %is_empty = icmp eq ptr %chain, null
  %text = select i1 %is_empty, ptr @unlinked, ptr @linked
  call i32 @puts(ptr %text)
  ret i32 0
returned:
  ret i32 1
}
