; REFUSES: SVE and SME, as in llvm.aarch64.sve.cntb

declare i64 @llvm.aarch64.sve.cntb(i32)

define i64 @f() "target-features"="+sve" {
  %r = call i64 @llvm.aarch64.sve.cntb(i32 31)
  ret i64 %r
}
