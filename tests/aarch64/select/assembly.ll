; Inline assembly takes the constraints and modifiers of GCC.
; RUN

define i32 @main() {
  %cell = alloca i64
  call void asm sideeffect "str ${1:x}, $0", "=*Q,rZ"(ptr elementtype(i64) %cell, i64 0)
  %zero = load i64, ptr %cell
  %sum = call i32 asm "add ${0:w}, ${1:w}, $2", "=r,r,I"(i32 30, i32 12)
  %root = call double asm "fsqrt ${0:d}, ${1:d}", "=w,w,~{v8},~{x19}"(double 1764.0)
  %lanes = call <4 x i32> asm "add $0.4s, $0.4s, $0.4s", "=x,0"(<4 x i32> <i32 0, i32 0, i32 0, i32 21>)
  %whole = fptosi double %root to i32
  %lane = extractelement <4 x i32> %lanes, i32 3
  %same = call i32 asm "cmp ${1:w}, ${2:w}", "={@cceq},{x3},r"(i32 %sum, i32 %whole)
  %low = trunc i64 %zero to i32
  %a = add i32 %lane, %same
  %b = add i32 %a, %low
  %status = sub i32 %b, 43
  ret i32 %status
}
