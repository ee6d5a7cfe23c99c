	.text
	.p2align	4
	.globl	add_element
	.type	add_element,@function
add_element:
.LBB0_0:
	movq	%rdx, %rax
	addq	8(%rdi,%rsi,8), %rax
	ret
	.size	add_element, .-add_element
	.text
	.p2align	4
	.globl	copy_pair
	.type	copy_pair,@function
copy_pair:
.LBB1_0:
	shlq	$4, %rdx
	movq	8(%rsi,%rdx,1), %rax
	movq	%rax, (%rdi,%rdx,1)
	ret
	.size	copy_pair, .-copy_pair
	.text
	.p2align	4
	.globl	masked_shift
	.type	masked_shift,@function
masked_shift:
.LBB2_0:
	movq	%rdi, %rax
	movq	%rsi, %rcx
	shlq	%cl, %rax
	ret
	.size	masked_shift, .-masked_shift
	.text
	.p2align	4
	.globl	has_tag
	.type	has_tag,@function
has_tag:
.LBB3_0:
	cmpl	$-1, %edi
	sete	%al
	ret
	.size	has_tag, .-has_tag
	.text
	.p2align	4
	.globl	highest_bit
	.type	highest_bit,@function
highest_bit:
.LBB4_0:
	bsrl	%edi, %eax
	ret
	.size	highest_bit, .-highest_bit
	.text
	.p2align	4
	.globl	hash
	.type	hash,@function
hash:
.LBB5_0:
	movabsq	$1099511628211, %rax
	.p2align	4
.LBB5_1:
	imulq	%rax, %rdi
	decl	%esi
	jne	.LBB5_1
.LBB5_2:
	movl	$3, %esi
	jmp	masked_shift@PLT
	.size	hash, .-hash
