	.text
	.p2align	2
	.globl	haskell
	.type	haskell,@function
haskell:
.LBB0_0:
	str	s9, [x19]
	str	d13, [x19]
	str	q5, [x19]
	ret
	.size	haskell, .-haskell
	.text
	.p2align	2
	.globl	last_register
	.type	last_register,@function
last_register:
.LBB1_0:
	mov	x0, x15
	ret
	.size	last_register, .-last_register
	.text
	.p2align	2
	.globl	narrow_elements
	.type	narrow_elements,@function
narrow_elements:
.LBB2_0:
	ldr	x0, [sp, #8]
	ret
	.size	narrow_elements, .-narrow_elements
	.text
	.p2align	2
	.globl	wide_elements
	.type	wide_elements,@function
wide_elements:
.LBB3_0:
	mov	x0, x5
	ret
	.size	wide_elements, .-wide_elements
	.text
	.p2align	2
	.globl	wide_integer
	.type	wide_integer,@function
wide_integer:
.LBB4_0:
	ldr	x0, [sp, #16]
	ret
	.size	wide_integer, .-wide_integer
	.text
	.p2align	2
	.globl	four_bytes
	.type	four_bytes,@function
four_bytes:
.LBB5_0:
	uzp1	v0.8b, v0.8b, v0.8b
	umov	w0, v0.b[1]
	ret
	.size	four_bytes, .-four_bytes
	.text
	.p2align	2
	.globl	two_halfwords
	.type	two_halfwords,@function
two_halfwords:
.LBB6_0:
	movi	v0.8h, #3
	sshll	v0.4s, v0.4h, #0
	ret
	.size	two_halfwords, .-two_halfwords
	.text
	.p2align	2
	.globl	one_word
	.type	one_word,@function
one_word:
.LBB7_0:
	fmov	x0, d0
	ret
	.size	one_word, .-one_word
	.text
	.p2align	2
	.globl	three_bytes
	.type	three_bytes,@function
three_bytes:
.LBB8_0:
	mov	w0, w1
	ret
	.size	three_bytes, .-three_bytes
	.text
	.p2align	2
	.globl	quad_without_neon
	.type	quad_without_neon,@function
quad_without_neon:
.LBB9_0:
	mov	v0.16b, v1.16b
	ret
	.size	quad_without_neon, .-quad_without_neon
	.text
	.p2align	2
	.globl	unpreserved_result
	.type	unpreserved_result,@function
unpreserved_result:
.LBB10_0:
	str	x21, [x20]
	ret
	.size	unpreserved_result, .-unpreserved_result
	.text
	.p2align	2
	.globl	narrow_unpreserved
	.type	narrow_unpreserved,@function
narrow_unpreserved:
.LBB11_0:
	add	x0, x21, w0, uxtb #0
	ret
	.size	narrow_unpreserved, .-narrow_unpreserved
	.text
	.p2align	2
	.globl	array_of_one
	.type	array_of_one,@function
array_of_one:
.LBB12_0:
	mov	x0, x1
	mov	x1, x2
	ret
	.size	array_of_one, .-array_of_one
	.text
	.p2align	2
	.globl	widened_elements
	.type	widened_elements,@function
widened_elements:
.LBB13_0:
	ldr	s0, [sp, #48]
	ret
	.size	widened_elements, .-widened_elements
	.text
	.p2align	2
	.globl	lone_halves
	.type	lone_halves,@function
lone_halves:
.LBB14_0:
	ldr	h0, [sp, #2]
	ret
	.size	lone_halves, .-lone_halves
