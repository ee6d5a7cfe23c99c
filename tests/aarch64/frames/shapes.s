	.text
	.p2align	2
	.globl	compact
	.type	compact,@function
compact:
	.cfi_startproc
.LBB1_0:
	stp	x29, x30, [sp, #-32]!
	.cfi_def_cfa_offset 32
	str	x19, [sp, #16]
	mov	x29, sp
	.cfi_def_cfa_register 29
	.cfi_offset 29, -32
	.cfi_offset 30, -24
	.cfi_offset 19, -16
	mov	x19, x0
	add	x0, sp, #24
	bl	use
	mov	x0, x19
	ldr	x19, [sp, #16]
	ldp	x29, x30, [sp], #32
	.cfi_def_cfa 31, 0
	.cfi_restore 29
	.cfi_restore 30
	.cfi_restore 19
	ret
	.cfi_endproc
	.size	compact, .-compact
	.text
	.p2align	2
	.globl	probed
	.type	probed,@function
probed:
	.cfi_startproc
.LBB2_0:
	str	x30, [sp, #-16]!
	.cfi_def_cfa_offset 16
	.cfi_offset 30, -16
	sub	sp, sp, #1, lsl #12
	.cfi_def_cfa_offset 4112
	str	xzr, [sp]
	sub	sp, sp, #1, lsl #12
	.cfi_def_cfa_offset 8208
	str	xzr, [sp]
	sub	sp, sp, #1808
	.cfi_def_cfa_offset 10016
	str	xzr, [sp]
	mov	x0, sp
	bl	use
	add	sp, sp, #2, lsl #12
	.cfi_def_cfa_offset 1824
	add	sp, sp, #1808
	.cfi_def_cfa_offset 16
	ldr	x30, [sp], #16
	.cfi_def_cfa 31, 0
	.cfi_restore 30
	ret
	.cfi_endproc
	.size	probed, .-probed
	.text
	.p2align	2
	.globl	realigned
	.type	realigned,@function
realigned:
	.cfi_startproc
.LBB3_0:
	stp	x29, x30, [sp, #-32]!
	.cfi_def_cfa_offset 32
	stp	x19, x20, [sp, #16]
	mov	x29, sp
	.cfi_def_cfa_register 29
	.cfi_offset 29, -32
	.cfi_offset 30, -24
	.cfi_offset 19, -16
	.cfi_offset 20, -8
	sub	x16, sp, #64
	and	sp, x16, #0xffffffffffffffc0
	mov	x19, sp
	mov	x8, sp
	sub	x8, x8, x0
	and	x8, x8, #0xfffffffffffffff0
	mov	sp, x8
	mov	x20, sp
	add	x0, x19, #0
	bl	use
	mov	x0, x20
	bl	use
	mov	sp, x29
	ldp	x19, x20, [sp, #16]
	ldp	x29, x30, [sp], #32
	.cfi_def_cfa 31, 0
	.cfi_restore 29
	.cfi_restore 30
	.cfi_restore 19
	.cfi_restore 20
	ret
	.cfi_endproc
	.size	realigned, .-realigned
