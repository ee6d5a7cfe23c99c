	.text
	.p2align	4
	.globl	aligned
	.type	aligned,@function
aligned:
.LBB0_0:
	paddd	(%rdi), %xmm0
	ret
	.size	aligned, .-aligned
	.text
	.p2align	4
	.globl	unaligned
	.type	unaligned,@function
unaligned:
.LBB1_0:
	movups	(%rdi), %xmm1
	paddd	%xmm1, %xmm0
	ret
	.size	unaligned, .-unaligned
	.text
	.p2align	4
	.globl	unaligned_avx
	.type	unaligned_avx,@function
unaligned_avx:
.LBB2_0:
	vpaddd	(%rdi), %xmm0, %xmm0
	ret
	.size	unaligned_avx, .-unaligned_avx
	.text
	.p2align	4
	.globl	short
	.type	short,@function
short:
.LBB3_0:
	movsd	(%rsi), %xmm0
	addps	%xmm0, %xmm0
	movsd	%xmm0, (%rdi)
	ret
	.size	short, .-short
	.text
	.p2align	4
	.globl	extending
	.type	extending,@function
extending:
.LBB4_0:
	pmovzxbd	(%rdi), %xmm0
	ret
	.size	extending, .-extending
	.text
	.p2align	4
	.globl	broadcast
	.type	broadcast,@function
broadcast:
.LBB5_0:
	vbroadcastss	(%rdi), %ymm0
	ret
	.size	broadcast, .-broadcast
	.text
	.p2align	4
	.globl	one_zero_register
	.type	one_zero_register,@function
one_zero_register:
.LBB6_0:
	xorps	%xmm2, %xmm2
	movaps	%xmm0, %xmm1
	punpcklbw	%xmm2, %xmm1
	punpckhbw	%xmm2, %xmm0
	movups	%xmm1, (%rdi)
	movups	%xmm0, 16(%rdi)
	ret
	.size	one_zero_register, .-one_zero_register
