; REFUSES: the instruction crc32 without the feature crc

declare i32 @llvm.aarch64.crc32w(i32, i32)

define i32 @f(i32 %a) {
  %r = call i32 @llvm.aarch64.crc32w(i32 %a, i32 %a)
  ret i32 %r
}
