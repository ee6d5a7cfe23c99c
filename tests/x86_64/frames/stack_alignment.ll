; Callees get the alignment that they are owed: from a function that was entered with a misaligned stack, and for an
; aligned argument below a dynamic allocation.
; RUN

@misaligned = global i64 0

define void @note_stack() noinline {
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  call void @note(ptr %frame, i64 15)
  ret void
}

define void @note_argument(ptr %space, ptr byval([64 x i8]) align 64 %copy) noinline {
  call void @note(ptr %copy, i64 63)
  ret void
}

define void @note(ptr %address, i64 %mask) noinline {
  %number = ptrtoint ptr %address to i64
  %low = and i64 %number, %mask
  %old = load i64, ptr @misaligned
  %new = or i64 %old, %low
  store i64 %new, ptr @misaligned
  ret void
}

define void @realigns() noinline "stackrealign" {
  tail call void @note_stack()
  ret void
}

define void @misaligns() naked noinline {
  call void asm sideeffect "call realigns@PLT\0Aret", ""()
  unreachable
}

define void @allocates(i64 %size, ptr align 64 %source) noinline {
  %space = alloca i8, i64 %size
  call void @note_argument(ptr %space, ptr byval([64 x i8]) align 64 %source)
  ret void
}

define i32 @main() {
  %source = alloca [64 x i8], align 64
  call void @misaligns()
  call void @allocates(i64 16, ptr %source)
  %bits = load i64, ptr @misaligned
  %wrong = icmp ne i64 %bits, 0
  %status = zext i1 %wrong to i32
  ret i32 %status
}
