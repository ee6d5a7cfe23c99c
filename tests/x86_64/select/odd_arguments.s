	.text
	.p2align	4
	.globl	member
	.type	member,@function
member:
.LBB0_0:
	movq	%r9, %rax
	ret
	.size	member, .-member
	.text
	.p2align	4
	.globl	narrower
	.type	narrower,@function
narrower:
.LBB1_0:
	movq	%r9, %rax
	ret
	.size	narrower, .-narrower
	.text
	.p2align	4
	.globl	odd_lanes
	.type	odd_lanes,@function
odd_lanes:
.LBB2_0:
	movl	%esi, %eax
	ret
	.size	odd_lanes, .-odd_lanes
	.text
	.p2align	4
	.globl	after_one_half
	.type	after_one_half,@function
after_one_half:
.LBB3_0:
	movsd	24(%rsp), %xmm0
	ret
	.size	after_one_half, .-after_one_half
	.text
	.p2align	4
	.globl	after_long_mask
	.type	after_long_mask,@function
after_long_mask:
.LBB4_0:
	movq	472(%rsp), %rax
	ret
	.size	after_long_mask, .-after_long_mask
	.text
	.p2align	4
	.globl	after_short_mask
	.type	after_short_mask,@function
after_short_mask:
.LBB5_0:
	movq	%rdi, %rax
	ret
	.size	after_short_mask, .-after_short_mask
	.text
	.p2align	4
	.globl	narrow_unpreserved
	.type	narrow_unpreserved,@function
narrow_unpreserved:
.LBB6_0:
	movzbl	%dil, %eax
	addq	%r13, %rax
	ret
	.size	narrow_unpreserved, .-narrow_unpreserved
	.text
	.p2align	4
	.globl	pair_unpreserved
	.type	pair_unpreserved,@function
pair_unpreserved:
.LBB7_0:
	movq	24(%rsp), %rax
	movq	32(%rsp), %rdx
	ret
	.size	pair_unpreserved, .-pair_unpreserved
