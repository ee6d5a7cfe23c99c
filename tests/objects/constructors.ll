; Constructors and destructors run in the order of their priorities, and otherwise in that of their list.
; PRINTS: a
; PRINTS: b
; PRINTS: c
; PRINTS: main
; PRINTS: c
; PRINTS: a

%entry = type { i32, ptr, ptr }

@llvm.global_ctors = appending global [3 x %entry] [
  %entry { i32 65535, ptr @b, ptr null }, %entry { i32 65535, ptr @c, ptr null }, %entry { i32 900, ptr @a, ptr null }]
@llvm.global_dtors = appending global [2 x %entry] [%entry { i32 200, ptr @a, ptr null }, %entry { i32 1000, ptr @c, ptr null }]
@text = private constant [11 x i8] c"a\00b\00c\00main\00"

declare i32 @puts(ptr)

define internal void @say(i64 %offset) {
  %word = getelementptr i8, ptr @text, i64 %offset
  call i32 @puts(ptr %word)
  ret void
}

define internal void @a() { call void @say(i64 0)  ret void }
define internal void @b() { call void @say(i64 2)  ret void }
define internal void @c() { call void @say(i64 4)  ret void }
define i32 @main() { call void @say(i64 6)  ret i32 0 }
