	.text
	.p2align	4
	.globl	average
	.type	average,@function
average:
.LBB0_0:
	pavgb	%xmm1, %xmm0
	ret
	.size	average, .-average
	.text
	.p2align	4
	.globl	high_product
	.type	high_product,@function
high_product:
.LBB1_0:
	pmulhw	%xmm1, %xmm0
	ret
	.size	high_product, .-high_product
	.text
	.p2align	4
	.globl	saturating_pack
	.type	saturating_pack,@function
saturating_pack:
.LBB2_0:
	packssdw	%xmm1, %xmm0
	packssdw	%xmm3, %xmm2
	packuswb	%xmm2, %xmm0
	ret
	.size	saturating_pack, .-saturating_pack
	.text
	.p2align	4
	.globl	paired_products
	.type	paired_products,@function
paired_products:
.LBB3_0:
	pmaddwd	%xmm1, %xmm0
	ret
	.size	paired_products, .-paired_products
	.text
	.p2align	4
	.globl	distance
	.type	distance,@function
distance:
.LBB4_0:
	movaps	%xmm0, %xmm2
	pmaxub	%xmm1, %xmm2
	pminub	%xmm1, %xmm0
	psubb	%xmm0, %xmm2
	movaps	%xmm2, %xmm0
	ret
	.size	distance, .-distance
	.text
	.p2align	4
	.globl	sign_bits
	.type	sign_bits,@function
sign_bits:
.LBB5_0:
	pmovmskb	%xmm0, %eax
	ret
	.size	sign_bits, .-sign_bits
	.text
	.p2align	4
	.globl	equal
	.type	equal,@function
equal:
.LBB6_0:
	pxor	%xmm1, %xmm0
	ptest	%xmm0, %xmm0
	sete	%al
	ret
	.size	equal, .-equal
	.text
	.p2align	4
	.globl	at_least_one
	.type	at_least_one,@function
at_least_one:
.LBB7_0:
	maxps	.LCPI7_0(%rip), %xmm0
	ret
	.size	at_least_one, .-at_least_one
	.section	.rodata.cst16,"aM",@progbits,16
	.p2align	4
.LCPI7_0:
	.quad	4575657222473777152,4575657222473777152
	.text
	.p2align	4
	.globl	count
	.type	count,@function
count:
.LBB8_0:
	pcmpeqd	%xmm2, %xmm1
	psubd	%xmm1, %xmm0
	ret
	.size	count, .-count
