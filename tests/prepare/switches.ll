; Dense cases go through a table, those with few targets test a bit, and a hot one comes first.
; RUN
; SHOWS: jump-tables bit-tests case-peeling

define i32 @dense(i32 %x) {
  switch i32 %x, label %other [
    i32 -2, label %to1
    i32 -1, label %to2
    i32 0, label %to3
    i32 1, label %to4
    i32 3, label %to5
    i32 4, label %to1
    i32 1000, label %to6
  ]
to1:
  %r1 = add i32 %x, 100
  ret i32 %r1
to2:
  %r2 = add i32 %x, 200
  ret i32 %r2
to3:
  %r3 = add i32 %x, 300
  ret i32 %r3
to4:
  %r4 = add i32 %x, 400
  ret i32 %r4
to5:
  %r5 = add i32 %x, 500
  ret i32 %r5
to6:
  %r6 = add i32 %x, 600
  ret i32 %r6
other:
  ret i32 0
}

define i32 @members(i32 %x) {
  switch i32 %x, label %other [
    i32 9, label %to1
    i32 10, label %to1
    i32 13, label %to1
    i32 32, label %to1
    i32 44, label %to1
  ]
to1:
  %r1 = add i32 %x, 100
  ret i32 %r1
other:
  ret i32 0
}

define i32 @profiled(i32 %x) {
  switch i32 %x, label %other [
    i32 1, label %to1
    i32 100, label %to2
    i32 200, label %to3
    i32 300, label %to4
    i32 400, label %to5
  ], !prof !0
to1:
  %r1 = add i32 %x, 100
  ret i32 %r1
to2:
  %r2 = add i32 %x, 200
  ret i32 %r2
to3:
  %r3 = add i32 %x, 300
  ret i32 %r3
to4:
  %r4 = add i32 %x, 400
  ret i32 %r4
to5:
  %r5 = add i32 %x, 500
  ret i32 %r5
other:
  ret i32 0
}

!0 = !{!"branch_weights", i32 1, i32 1, i32 1, i32 1, i32 1, i32 1000}

define i32 @main() {
  %r0 = call i32 @dense(i32 -3)
  %w0 = icmp ne i32 %r0, 0
  %r1 = call i32 @dense(i32 -2)
  %w1 = icmp ne i32 %r1, 98
  %a1 = or i1 %w0, %w1
  %r2 = call i32 @dense(i32 2)
  %w2 = icmp ne i32 %r2, 0
  %a2 = or i1 %a1, %w2
  %r3 = call i32 @dense(i32 4)
  %w3 = icmp ne i32 %r3, 104
  %a3 = or i1 %a2, %w3
  %r4 = call i32 @dense(i32 5)
  %w4 = icmp ne i32 %r4, 0
  %a4 = or i1 %a3, %w4
  %r5 = call i32 @dense(i32 1000)
  %w5 = icmp ne i32 %r5, 1600
  %a5 = or i1 %a4, %w5
  %r6 = call i32 @members(i32 44)
  %w6 = icmp ne i32 %r6, 144
  %a6 = or i1 %a5, %w6
  %r7 = call i32 @members(i32 11)
  %w7 = icmp ne i32 %r7, 0
  %a7 = or i1 %a6, %w7
  %r8 = call i32 @members(i32 73)
  %w8 = icmp ne i32 %r8, 0
  %a8 = or i1 %a7, %w8
  %r9 = call i32 @profiled(i32 400)
  %w9 = icmp ne i32 %r9, 900
  %a9 = or i1 %a8, %w9
  %r10 = call i32 @profiled(i32 100)
  %w10 = icmp ne i32 %r10, 300
  %a10 = or i1 %a9, %w10
  %r11 = call i32 @profiled(i32 2)
  %w11 = icmp ne i32 %r11, 0
  %a11 = or i1 %a10, %w11
  %status = zext i1 %a11 to i32
  ret i32 %status
}
