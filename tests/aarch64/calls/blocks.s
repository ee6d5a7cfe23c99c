	.text
	.p2align	2
	.globl	floats
	.type	floats,@function
floats:
.LBB0_0:
	ldr	s0, [sp, #12]
	ldr	s1, [sp, #16]
	fadd	s0, s0, s1
	ret
	.size	floats, .-floats
	.text
	.p2align	2
	.globl	words
	.type	words,@function
words:
.LBB1_0:
	ldr	x0, [sp, #16]
	ret
	.size	words, .-words
	.text
	.p2align	2
	.globl	even
	.type	even,@function
even:
.LBB2_0:
	mov	x0, x2
	mov	x1, x3
	ret
	.size	even, .-even
	.text
	.p2align	2
	.globl	indirect
	.type	indirect,@function
indirect:
.LBB3_0:
	str	x0, [x8]
	ret
	.size	indirect, .-indirect
	.text
	.p2align	2
	.globl	mixed
	.type	mixed,@function
mixed:
.LBB4_0:
	fmov	d0, d7
	ret
	.size	mixed, .-mixed
