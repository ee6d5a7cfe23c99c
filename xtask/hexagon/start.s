// The entry point, the system calls, and the routines that C cannot express, for Hexagon programs under qemu-user.
	.text

	.macro	function name
	.globl	\name
	.type	\name,@function
\name:
	.endm

	function _start
	r29 = and(r29,#-8)
	call	start_program

// system_call(first, second, third, number)
	function system_call
	r6 = r3
	trap0(#1)
	jumpr	r31

	function setjmp
	memd(r0+#0) = r17:16
	memd(r0+#8) = r19:18
	memd(r0+#16) = r21:20
	memd(r0+#24) = r23:22
	memd(r0+#32) = r25:24
	memd(r0+#40) = r27:26
	memd(r0+#48) = r31:30
	memw(r0+#56) = r29
	r0 = #0
	jumpr	r31

	function longjmp
	r17:16 = memd(r0+#0)
	r19:18 = memd(r0+#8)
	r21:20 = memd(r0+#16)
	r23:22 = memd(r0+#24)
	r25:24 = memd(r0+#32)
	r27:26 = memd(r0+#40)
	r31:30 = memd(r0+#48)
	r29 = memw(r0+#56)
	p0 = cmp.eq(r1,#0)
	r0 = mux(p0,#1,r1)
	jumpr	r31

// Code that llc makes small saves and restores registers by calling into these runs. Each pair has a fixed place below
// the frame pointer.
	.macro	save high, low, unused
	function __save_r16_through_r\high
	memd(r30+#4*(14-\low)) = r\high:\low
	.endm

	.macro	restore high, low, suffix
	function __restore_r16_through_r\high\()_and_deallocframe\suffix
	r\high:\low = memd(r30+#4*(14-\low))
	.endm

	.macro	each_pair action, rest:vararg
	\action	27, 26, \rest
	\action	25, 24, \rest
	\action	23, 22, \rest
	\action	21, 20, \rest
	\action	19, 18, \rest
	\action	17, 16, \rest
	.endm

	each_pair save
	jumpr	r31
	each_pair restore
	dealloc_return
	each_pair restore, _before_tailcall
	deallocframe
	jumpr	r31
