; The moves into the loop leave no register free, so half of a pair is saved for a move from memory to memory.
; FLAGS: -relocation-model=static
; HAS: call f

define void @f({ <17 x i17>, <17 x double> } %first, <17 x x86_fp80> %unused) {
entry:
  br label %loop
loop:
  %value = phi { <17 x i17>, <17 x double> } [ %first, %entry ], [ %next, %loop ]
  %next = call { <17 x i17>, <17 x double> } @f({ <17 x i17>, <17 x double> } %value)
  br label %loop
}
