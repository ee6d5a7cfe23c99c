	.text
	.p2align	2
	.globl	words
	.type	words,@function
words:
.LBB0_0:
	zip1	v0.2d, v0.2d, v1.2d
	movi	v1.2d, #0x0
	zip1	v2.2d, v2.2d, v1.2d
	dup	d3, v0.d[1]
	stp	d0, d3, [x0]
	str	d2, [x0, #16]
	ldr	d0, [x0]
	ldr	d2, [x0, #8]
	ldr	d3, [x0, #16]
	zip1	v0.2d, v0.2d, v2.2d
	zip1	v2.2d, v3.2d, v1.2d
	dup	d1, v0.d[1]
	ret
	.size	words, .-words
	.text
	.p2align	2
	.globl	unaligned
	.type	unaligned,@function
unaligned:
.LBB1_0:
	ldr	w0, [sp, #8]
	ret
	.size	unaligned, .-unaligned
	.text
	.p2align	2
	.globl	odd_lanes
	.type	odd_lanes,@function
odd_lanes:
.LBB2_0:
	mov	w0, w1
	ret
	.size	odd_lanes, .-odd_lanes
