; REFUSES: inline assembly on Hexagon

target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64"

define void @stop() {
  call void asm sideeffect "trap0(#1)", ""()
  ret void
}
