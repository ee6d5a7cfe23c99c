; REFUSES: prefix or prologue data of more than 65536 bytes

define void @nothing() prefix [4000000000 x i8] zeroinitializer {
  ret void
}
