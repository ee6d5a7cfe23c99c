; A byte is read from a by-value parameter before a guaranteed tail call overwrites that with another.
; RUN

%Record = type { i8, [31 x i8] }

@first = global %Record { i8 -5, [31 x i8] zeroinitializer }
@second = global %Record { i8 9, [31 x i8] zeroinitializer }

define i32 @last(ptr byval(%Record) align 8 %record, i8 signext %byte) noinline {
  %wide = sext i8 %byte to i32
  ret i32 %wide
}

define i32 @hands_on(ptr byval(%Record) align 8 %record, i8 signext %unused) noinline {
  %byte = load i8, ptr %record
  %result = musttail call i32 @last(ptr byval(%Record) align 8 @second, i8 signext %byte)
  ret i32 %result
}

define i32 @main() {
  %result = call i32 @hands_on(ptr byval(%Record) align 8 @first, i8 signext 0)
  %wrong = icmp ne i32 %result, -5
  %status = zext i1 %wrong to i32
  ret i32 %status
}
