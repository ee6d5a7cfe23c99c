; Indirect branches land on markers, cases of a table included, and a saved return address is signed.
; PIN

declare void @use(ptr)

define void @signed() uwtable sspreq "sign-return-address"="non-leaf" "branch-target-enforcement" {
  %local = alloca [8 x i8]
  call void @use(ptr %local)
  ret void
}

define void @table(i32 %which, ptr %p, ptr %next) nounwind "sign-return-address"="non-leaf" "branch-target-enforcement" {
  switch i32 %which, label %done [ i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d ]
a:
  store i8 0, ptr %p
  br label %done
b:
  store i16 0, ptr %p
  br label %done
c:
  store i32 0, ptr %p
  br label %done
d:
  tail call void %next()
  ret void
done:
  ret void
}
