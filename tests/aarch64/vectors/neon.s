	.text
	.p2align	2
	.globl	accumulate
	.type	accumulate,@function
accumulate:
.LBB0_0:
	umlal	v0.4s, v1.4h, v2.4h
	ret
	.size	accumulate, .-accumulate
	.text
	.p2align	2
	.globl	by_lane
	.type	by_lane,@function
by_lane:
.LBB1_0:
	fmla	v0.4s, v1.4s, v2.s[2]
	ret
	.size	by_lane, .-by_lane
	.text
	.p2align	2
	.globl	narrow
	.type	narrow,@function
narrow:
.LBB2_0:
	shrn	v0.8b, v0.8h, #4
	ret
	.size	narrow, .-narrow
	.text
	.p2align	2
	.globl	interleave
	.type	interleave,@function
interleave:
.LBB3_0:
	zip2	v0.8h, v1.8h, v0.8h
	ret
	.size	interleave, .-interleave
	.text
	.p2align	2
	.globl	total
	.type	total,@function
total:
.LBB4_0:
	addv	s0, v0.4s
	fmov	w0, s0
	ret
	.size	total, .-total
	.text
	.p2align	2
	.globl	intrinsics
	.type	intrinsics,@function
intrinsics:
.LBB5_0:
	ld2	{v20.16b, v21.16b}, [x0]
	urhadd	v0.16b, v20.16b, v21.16b
	.arch	armv8.6-a+crypto+sha3+sm4+fp16+rng+memtag+sve2
	aese	v0.16b, v21.16b
	movz	w8, #1
	.arch	armv8.6-a+crypto+sha3+sm4+fp16+rng+memtag+sve2
	crc32cb	w8, w1, w8
	str	w8, [x0]
	ret
	.size	intrinsics, .-intrinsics
