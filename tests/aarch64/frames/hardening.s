	.text
	.p2align	2
	.globl	signed
	.type	signed,@function
signed:
	.cfi_startproc
.LBB1_0:
	hint	#34
	hint	#25
	.cfi_negate_ra_state
	str	x30, [sp, #-32]!
	.cfi_def_cfa_offset 32
	.cfi_offset 30, -32
	adrp	x8, :got:__stack_chk_guard
	ldr	x8, [x8, :got_lo12:__stack_chk_guard]
	ldr	x8, [x8]
	str	x8, [sp, #16]
	add	x0, sp, #8
	bl	use
	adrp	x8, :got:__stack_chk_guard
	ldr	x8, [x8, :got_lo12:__stack_chk_guard]
	ldr	x8, [x8]
	ldr	x9, [sp, #16]
	cmp	x8, x9
	b.ne	.LBB1_1
.LBB1_2:
	.cfi_remember_state
	ldr	x30, [sp], #32
	.cfi_def_cfa 31, 0
	.cfi_restore 30
	hint	#29
	.cfi_negate_ra_state
	ret
.LBB1_1:
	.cfi_restore_state
	bl	__stack_chk_fail
	brk	#1
	.cfi_endproc
	.size	signed, .-signed
	.text
	.p2align	2
	.globl	table
	.type	table,@function
table:
.LBB2_0:
	hint	#34
	cmp	w0, #3
	b.hi	.LBB2_5
.LBB2_1:
	adrp	x8, .LJTI2_0
	add	x8, x8, :lo12:.LJTI2_0
	ldrsw	x9, [x8, w0, uxtw #2]
	add	x8, x8, x9
	br	x8
.LBB2_2:
	hint	#36
	strb	wzr, [x1]
	ret
.LBB2_3:
	hint	#36
	strh	wzr, [x1]
	ret
.LBB2_4:
	hint	#36
	str	wzr, [x1]
.LBB2_5:
	ret
.LBB2_6:
	hint	#36
	mov	x16, x2
	br	x16
	.size	table, .-table
	.section	.rodata,"a",@progbits
	.p2align	2
.LJTI2_0:
	.long	.LBB2_2-.LJTI2_0
	.long	.LBB2_3-.LJTI2_0
	.long	.LBB2_4-.LJTI2_0
	.long	.LBB2_6-.LJTI2_0
