; REFUSES: HVX

target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64"

define void @wide() "target-features"="+hvxv67,+hvx-length128b" {
  ret void
}
