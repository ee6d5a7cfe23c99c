	.text
	.p2align	2
	.globl	shifted
	.type	shifted,@function
shifted:
.LBB0_0:
	add	x0, x0, x1, lsr #7
	ret
	.size	shifted, .-shifted
	.text
	.p2align	2
	.globl	extended
	.type	extended,@function
extended:
.LBB1_0:
	sub	x0, x0, w1, sxtw #3
	ret
	.size	extended, .-extended
	.text
	.p2align	2
	.globl	long_product
	.type	long_product,@function
long_product:
.LBB2_0:
	smaddl	x0, w1, w2, x0
	ret
	.size	long_product, .-long_product
	.text
	.p2align	2
	.globl	inverted
	.type	inverted,@function
inverted:
.LBB3_0:
	bic	w0, w0, w1
	ret
	.size	inverted, .-inverted
	.text
	.p2align	2
	.globl	extract
	.type	extract,@function
extract:
.LBB4_0:
	ubfx	w0, w0, #3, #5
	ret
	.size	extract, .-extract
	.text
	.p2align	2
	.globl	extract_signed
	.type	extract_signed,@function
extract_signed:
.LBB5_0:
	sbfx	w0, w0, #4, #8
	ret
	.size	extract_signed, .-extract_signed
	.text
	.p2align	2
	.globl	insert
	.type	insert,@function
insert:
.LBB6_0:
	bfi	w0, w1, #8, #4
	ret
	.size	insert, .-insert
	.text
	.p2align	2
	.globl	carry
	.type	carry,@function
carry:
.LBB7_0:
	adds	x0, x0, x2
	adc	x1, x1, x3
	ret
	.size	carry, .-carry
	.text
	.p2align	2
	.globl	constants
	.type	constants,@function
constants:
.LBB8_0:
	movn	x8, #1
	str	x8, [x0]
	orr	x8, xzr, #0x5555555555555555
	str	x8, [x0]
	orr	x8, xzr, #0xaaaaaaaaaaaaaaaa
	movk	x8, #43691
	str	x8, [x0]
	movz	x8, #52719
	movk	x8, #35243, lsl #16
	movk	x8, #17767, lsl #32
	movk	x8, #291, lsl #48
	str	x8, [x0]
	fmov	d0, #1.5
	str	d0, [x0]
	adrp	x1, .LCPI8_0
	ldr	d0, [x1, :lo12:.LCPI8_0]
	str	d0, [x0]
	ret
	.size	constants, .-constants
	.section	.rodata.cst8,"aM",@progbits,8
	.p2align	3
.LCPI8_0:
	.quad	4591870180066957722
