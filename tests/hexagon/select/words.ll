; Operations that one instruction does two of, and constants in extenders.
; PIN
; SHOWS: operand-folding multiply-add bit-fields
; FLAGS: --disable=scheduling

target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64"

@table = external global [64 x i32]

define i32 @shifted_sum(i32 %base, i32 %index) nounwind {
  %scaled = shl i32 %index, 3
  %sum = add i32 %base, %scaled
  ret i32 %sum
}

define i32 @accumulated(i32 %sum, i32 %left, i32 %right) nounwind {
  %product = mul i32 %left, %right
  %next = sub i32 %sum, %product
  ret i32 %next
}

define i32 @field(i32 %word) nounwind {
  %lowered = lshr i32 %word, 5
  %field = and i32 %lowered, 4095
  ret i32 %field
}

define i32 @clamped(i32 %value) nounwind {
  %raised = call i32 @llvm.smax.i32(i32 %value, i32 -32768)
  %clamped = call i32 @llvm.smin.i32(i32 %raised, i32 32767)
  ret i32 %clamped
}

define i32 @looked_up(i32 %index) nounwind {
  %place = getelementptr i32, ptr @table, i32 %index
  %entry = load i32, ptr %place
  %masked = and i32 %entry, 305419896
  ret i32 %masked
}

define i32 @quotient(i32 %left, i32 %right) nounwind {
  %tenth = udiv i32 %left, 10
  %quotient = sdiv i32 %tenth, %right
  ret i32 %quotient
}
