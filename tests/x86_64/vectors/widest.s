	.text
	.p2align	4
	.globl	fold
	.type	fold,@function
fold:
.LBB0_0:
	vmovups	(%rdi), %zmm2
	vpclmulqdq	$0, %zmm1, %zmm0, %zmm0
	vpxorq	%zmm2, %zmm0, %zmm0
	ret
	.size	fold, .-fold
	.text
	.p2align	4
	.globl	by_halves
	.type	by_halves,@function
by_halves:
.LBB1_0:
	vextracti64x4	$1, %zmm0, %ymm2
	vextracti64x4	$1, %zmm1, %ymm3
	vpcmpeqd	%ymm1, %ymm0, %ymm0
	vpcmpeqd	%ymm3, %ymm2, %ymm1
	vinserti64x4	$1, %ymm1, %zmm0, %zmm0
	ret
	.size	by_halves, .-by_halves
