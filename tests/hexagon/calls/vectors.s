	.text
	.p2align	4
	.globl	padded_word
	.type	padded_word,@function
padded_word:
.LBB0_0:
	{ r0 = lsr(r1,#8) }
	{ r0 = extractu(r0,#8,#8)
	  jumpr r31 }
	.size	padded_word, .-padded_word
	.text
	.p2align	4
	.globl	padded_pair
	.type	padded_pair,@function
padded_pair:
.LBB1_0:
	{ r15:14 = lsr(r3:2,#16)
	  r0 = zxth(r2) }
	{ r1 = lsr(r14,#16)
	  r4 = zxth(r14) }
	{ r4 |= asl(r1,#16)
	  r1:0 = combine(#0,r0) }
	{ r15:14 = combine(#0,r4) }
	{ r1:0 |= asl(r15:14,#16)
	  jumpr r31 }
	.size	padded_pair, .-padded_pair
	.text
	.p2align	4
	.globl	after_pairs
	.type	after_pairs,@function
after_pairs:
.LBB2_0:
	{ r0 = r4
	  jumpr r31 }
	.size	after_pairs, .-after_pairs
	.text
	.p2align	4
	.globl	pairs_on_the_stack
	.type	pairs_on_the_stack,@function
pairs_on_the_stack:
.LBB3_0:
	{ r15:14 = memd(r29+#8) }
	{ r0 = r14
	  jumpr r31 }
	.size	pairs_on_the_stack, .-pairs_on_the_stack
	.text
	.p2align	4
	.globl	lanes
	.type	lanes,@function
lanes:
.LBB4_0:
	{ r0 = r2
	  jumpr r31
	  r1 = r3 }
	.size	lanes, .-lanes
	.text
	.p2align	4
	.globl	after_short_lanes
	.type	after_short_lanes,@function
after_short_lanes:
.LBB5_0:
	{ r0 = r4
	  jumpr r31 }
	.size	after_short_lanes, .-after_short_lanes
	.text
	.p2align	4
	.globl	after_predicates
	.type	after_predicates,@function
after_predicates:
.LBB6_0:
	{ r0 = r5
	  jumpr r31 }
	.size	after_predicates, .-after_predicates
