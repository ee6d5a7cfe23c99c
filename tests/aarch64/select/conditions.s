	.text
	.p2align	2
	.globl	chain
	.type	chain,@function
chain:
.LBB1_0:
	cmp	w0, w1
	ccmp	w2, #7, #0, lt
	csel	w0, w0, w2, eq
	ret
	.size	chain, .-chain
	.text
	.p2align	2
	.globl	increment
	.type	increment,@function
increment:
.LBB2_0:
	cmp	w0, w1
	csinc	w0, w0, w0, ls
	ret
	.size	increment, .-increment
	.text
	.p2align	2
	.globl	distance
	.type	distance,@function
distance:
.LBB3_0:
	subs	x8, x0, x1
	csel	x0, xzr, x8, lo
	movz	w9, #0
	str	x8, [x9]
	ret
	.size	distance, .-distance
	.text
	.p2align	2
	.globl	less_or_greater
	.type	less_or_greater,@function
less_or_greater:
.LBB4_0:
	fcmp	d0, d1
	fccmp	d0, d1, #0, pl
	csinc	w0, wzr, wzr, le
	ret
	.size	less_or_greater, .-less_or_greater
	.text
	.p2align	2
	.globl	branches
	.type	branches,@function
branches:
.LBB5_0:
	cbz	x1, .LBB5_3
.LBB5_1:
	tbz	x0, #40, .LBB5_3
.LBB5_2:
	strb	wzr, [x1]
.LBB5_3:
	ret
	.size	branches, .-branches
	.text
	.p2align	2
	.globl	low_word
	.type	low_word,@function
low_word:
	.cfi_startproc
.LBB6_0:
	cmp	w0, #4
	csinc	w0, wzr, wzr, ne
	ret
	.cfi_endproc
	.size	low_word, .-low_word
