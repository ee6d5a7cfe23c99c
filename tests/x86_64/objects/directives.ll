; The section, binding and type that each kind of variable is given.
; PIN
; FLAGS: -function-sections -data-sections

$group = comdat any

@data = global i32 1
@zeros = internal global [8 x i8] zeroinitializer
@string = private unnamed_addr constant [4 x i8] c"a\22\0A\00"
@merged = private unnamed_addr constant i64 2
@relocated = hidden constant ptr @string
@tentative = common global i32 0, align 4
@per_thread = thread_local global i16 3
@grouped = weak_odr protected constant i8 4, comdat($group)
@named = global i8 5, section "my section"
@kept = internal global i8 6
@beside = internal constant ptr @absent, section "records", !associated !0
@absent = extern_weak global i8
@second = alias i16, getelementptr (i8, ptr @data, i64 2)
@llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 200, ptr @start, ptr @grouped }]

declare void @start()

!0 = !{ptr @data}
