; A function that goes through the assembler shares labels, private data and local functions with those that do not.
; RUN

module asm ".macro bump register; addl $1, \\register; .endm"

@0 = private global i32 40
@labels = internal constant [2 x ptr] [ptr blockaddress(@choose, %wrong), ptr blockaddress(@choose, %right)]
@other_name = internal alias i32 (i64), ptr @choose

define private i32 @one() {
  ret i32 1
}

define internal i32 @choose(i64 %index) {
  %slot = getelementptr ptr, ptr @labels, i64 %index
  %label = load volatile ptr, ptr %slot
  indirectbr ptr %label, [label %wrong, label %right]
wrong:
  ret i32 0
right:
  %forty = load i32, ptr @0
  %bumped = call i32 asm "bump $0", "=r,0,~{flags}"(i32 %forty)
  %one = call i32 @one()
  %sum = add i32 %bumped, %one
  ret i32 %sum
}

define i32 @main() {
  %answer = call i32 @other_name(i64 1)
  %status = xor i32 %answer, 42
  ret i32 %status
}
