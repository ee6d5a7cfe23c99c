; One table lists the functions in the module's order, whatever their linkage, and code can reach it by name.
; FLAGS: -function-sections
; PRINTS: version 3, 3 functions, 3 records, first 1

$shared = comdat any

declare void @llvm.experimental.stackmap(i64, i32, ...)
declare i32 @printf(ptr, ...)

@__LLVM_StackMaps = external global i8
@format = constant [48 x i8] c"version %d, %d functions, %d records, first %d\0A\00"

define linkonce_odr void @shared() comdat {
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0)
  ret void
}

define private void @hidden() {
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 2, i32 5)
  ret void
}

define i32 @main() {
  call void @shared()
  call void @hidden()
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 3, i32 0)
  %version = load i32, ptr @__LLVM_StackMaps
  %functions = load i32, ptr getelementptr (i8, ptr @__LLVM_StackMaps, i64 4)
  %records = load i32, ptr getelementptr (i8, ptr @__LLVM_StackMaps, i64 12)
  %address = load ptr, ptr getelementptr (i8, ptr @__LLVM_StackMaps, i64 16)
  %same = icmp eq ptr %address, @shared
  %first = zext i1 %same to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %version, i32 %functions, i32 %records, i32 %first)
  ret i32 0
}
