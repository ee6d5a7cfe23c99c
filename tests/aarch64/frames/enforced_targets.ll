; With no library to take the marking off the program, the processor checks where each indirect branch lands.
; RUN
; LINK: -nostdlib -static -Wl,-e,main

@steps = global [3 x ptr] [ptr @forward, ptr @dispatch, ptr blockaddress(@main, %leave)]

define i32 @forward(i32 %which) #0 {
  %place = getelementptr ptr, ptr @steps, i32 1
  %next = load volatile ptr, ptr %place
  %result = musttail call i32 %next(i32 %which)
  ret i32 %result
}

define i32 @dispatch(i32 %which) #0 {
  switch i32 %which, label %other [ i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d  i32 4, label %e ]
a:
  ret i32 5
b:
  ret i32 9
c:
  ret i32 0
d:
  ret i32 4
e:
  ret i32 8
other:
  ret i32 1
}

define void @main() #0 {
entry:
  %first = load volatile ptr, ptr @steps
  %status = call i32 %first(i32 2)
  %place = getelementptr ptr, ptr @steps, i32 2
  %label = load volatile ptr, ptr %place
  indirectbr ptr %label, [label %leave, label %failed]
failed:
  call void @llvm.trap()
  unreachable
leave:
  ; The system call `exit`.
  call void asm sideeffect "svc #0", "{x8},{x0}"(i64 93, i32 %status)
  unreachable
}

attributes #0 = { nounwind "branch-target-enforcement" "sign-return-address"="all" }

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"branch-target-enforcement", i32 1}
