; keeps: retained_variable retained_function

@retained_variable = internal global i32 1, section "kept"
@unused_neighbor = internal global i32 2, section "dropped"
@unused_by_linker = internal global i32 3
@llvm.used = appending global [2 x ptr] [ptr @retained_variable, ptr @retained_function], section "llvm.metadata"
@llvm.compiler.used = appending global [1 x ptr] [ptr @unused_by_linker], section "llvm.metadata"

@live = global i32 4
@live_record = internal constant ptr @live, section "records", !associated !0
@unused_owner = internal global i32 5
@unused_record = internal constant ptr @unused_owner, section "records", !associated !1

@zeros = global [64 x i8] zeroinitializer, section ".bss.named"
@zeros_in_data = global [64 x i8] zeroinitializer, section ".data.named"
@fixed = constant i32 6, section "mixed"
@changing = global i32 7, section "mixed"

define internal void @retained_function() { ret void }

!0 = !{ptr @live}
!1 = !{ptr @unused_owner}
