; The zeros before an address count, as they do before a number.
; REFUSES: an initialiser of more than 2147483648 bytes

@last = global { [4000000000 x i8], ptr } { [4000000000 x i8] zeroinitializer, ptr @last }
