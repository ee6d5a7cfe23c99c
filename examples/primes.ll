; Counts the primes below a million with the sieve of Eratosthenes.

@composite = internal global [1000000 x i8] zeroinitializer
@format = private constant [31 x i8] c"%d primes are below a million\0A\00"

declare i32 @printf(ptr, ...)

define internal void @strike_multiples(i64 %prime) {
entry:
  %square = mul i64 %prime, %prime
  br label %test
test:
  %multiple = phi i64 [ %square, %entry ], [ %next, %strike ]
  %inside = icmp ult i64 %multiple, 1000000
  br i1 %inside, label %strike, label %done
strike:
  %cell = getelementptr i8, ptr @composite, i64 %multiple
  store i8 1, ptr %cell
  %next = add i64 %multiple, %prime
  br label %test
done:
  ret void
}

define i32 @main() {
entry:
  br label %look
look:
  %number = phi i64 [ 2, %entry ], [ %next, %step ]
  %count = phi i32 [ 0, %entry ], [ %total, %step ]
  %cell = getelementptr i8, ptr @composite, i64 %number
  %mark = load i8, ptr %cell
  %is_prime = icmp eq i8 %mark, 0
  br i1 %is_prime, label %found, label %step
found:
  call void @strike_multiples(i64 %number)
  %more = add i32 %count, 1
  br label %step
step:
  %total = phi i32 [ %count, %look ], [ %more, %found ]
  %next = add i64 %number, 1
  %finished = icmp eq i64 %next, 1000000
  br i1 %finished, label %report, label %look
report:
  call i32 (ptr, ...) @printf(ptr @format, i32 %total)
  ret i32 0
}
