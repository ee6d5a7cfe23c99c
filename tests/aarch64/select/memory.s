	.section	.bss,"aw",@nobits
	.p2align	3
	.globl	pair
	.type	pair,@object
	.size	pair, 8
pair:
.Lpair$local:
	.zero	8
	.text
	.p2align	2
	.globl	swap
	.type	swap,@function
swap:
.LBB2_0:
	ldp	x8, x9, [x0]
	stp	x9, x8, [x0]
	ret
	.size	swap, .-swap
	.text
	.p2align	2
	.globl	unpaired
	.type	unpaired,@function
unpaired:
.LBB3_0:
	ldr	x8, [x0]
	str	xzr, [x1]
	ldr	x9, [x0, #8]
	add	x0, x8, x9
	ret
	.size	unpaired, .-unpaired
	.text
	.p2align	2
	.globl	skip
	.type	skip,@function
skip:
.LBB4_0:
.LBB4_1:
	ldrb	w8, [x0], #1
	cbnz	w8, .LBB4_1
.LBB4_2:
	ret
	.size	skip, .-skip
	.text
	.p2align	2
	.globl	indexed
	.type	indexed,@function
indexed:
.LBB5_0:
	ldrsh	x0, [x0, w1, sxtw #1]
	ret
	.size	indexed, .-indexed
	.text
	.p2align	2
	.globl	symbols
	.type	symbols,@function
symbols:
.LBB6_0:
	adrp	x8, .Lpair$local
	str	w0, [x8, :lo12:.Lpair$local]
	str	w0, [x8, :lo12:.Lpair$local+4]
	adrp	x8, :got:elsewhere
	ldr	x8, [x8, :got_lo12:elsewhere]
	ldr	x0, [x8]
	ret
	.size	symbols, .-symbols
