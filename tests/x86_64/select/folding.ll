; What selection folds, narrows, shares and hoists.
; PIN
; SHOWS: address-folding load-folding bit-widths flag-reuse constant-hoisting sharing sibling-calls

%pair = type { i64, i64 }

define i64 @add_element(ptr %array, i64 %index, i64 %sum) nounwind {
  %next = add i64 %index, 1
  %place = getelementptr i64, ptr %array, i64 %next
  %element = load i64, ptr %place
  %total = add i64 %sum, %element
  ret i64 %total
}

define void @copy_pair(ptr %to, ptr %from, i64 %index) nounwind {
  %source = getelementptr %pair, ptr %from, i64 %index, i32 1
  %value = load i64, ptr %source
  %target = getelementptr %pair, ptr %to, i64 %index
  store i64 %value, ptr %target
  ret void
}

define i64 @masked_shift(i64 %value, i64 %count) nounwind {
  %masked = and i64 %count, 63
  %shifted = shl i64 %value, %masked
  ret i64 %shifted
}

define i1 @has_tag(i64 %word) nounwind {
  %tag = and i64 %word, 4294967295
  %matches = icmp eq i64 %tag, 4294967295
  ret i1 %matches
}

define i32 @highest_bit(i32 %value) nounwind {
  %zeros = call i32 @llvm.ctlz.i32(i32 %value, i1 true)
  %bit = xor i32 %zeros, 31
  ret i32 %bit
}

define i64 @hash(i64 %seed, i32 %rounds) nounwind {
entry:
  br label %loop
loop:
  %state = phi i64 [ %seed, %entry ], [ %mixed, %loop ]
  %left = phi i32 [ %rounds, %entry ], [ %fewer, %loop ]
  %mixed = mul i64 %state, 1099511628211
  %fewer = add i32 %left, -1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  %result = tail call i64 @masked_shift(i64 %mixed, i64 3)
  ret i64 %result
}
