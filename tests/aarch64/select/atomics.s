	.text
	.p2align	2
	.globl	add_loop
	.type	add_loop,@function
add_loop:
.LBB0_0:
	ldaxrh	w8, [x0]
	add	w9, w8, w1
	stxrh	w10, w9, [x0]
	cbnz	w10, .-12
	mov	w0, w8
	ret
	.size	add_loop, .-add_loop
	.text
	.p2align	2
	.globl	exchange_loop
	.type	exchange_loop,@function
exchange_loop:
.LBB1_0:
	ldaxrb	w8, [x0]
	cmp	w8, w1, uxtb #0
	b.ne	.+12
	stlxrb	w9, w2, [x0]
	cbnz	w9, .-16
	mov	w0, w8
	ret
	.size	exchange_loop, .-exchange_loop
	.text
	.p2align	2
	.globl	and_helper
	.type	and_helper,@function
and_helper:
.LBB2_0:
	str	x30, [sp, #-16]!
	mov	w8, w1
	mov	x1, x0
	mvn	w0, w8
	bl	__aarch64_ldclr4_rel
	ldr	x30, [sp], #16
	ret
	.size	and_helper, .-and_helper
	.text
	.p2align	2
	.globl	maximum_lse
	.type	maximum_lse,@function
maximum_lse:
.LBB3_0:
	.arch	armv8.6-a+crypto+sha3+sm4+fp16+rng+memtag+sve2
	ldsmaxal	x1, x0, [x0]
	ret
	.size	maximum_lse, .-maximum_lse
	.text
	.p2align	2
	.globl	accesses
	.type	accesses,@function
accesses:
.LBB4_0:
	stlr	wzr, [x0]
	dmb	#9
	ldar	w0, [x0]
	ret
	.size	accesses, .-accesses
