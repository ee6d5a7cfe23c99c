; REFUSES: position-independent code on Hexagon
; FLAGS: -relocation-model=pic

target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64"

define void @anywhere() {
  ret void
}
