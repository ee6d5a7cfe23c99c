	.text
	.p2align	4
	.globl	doubles
	.type	doubles,@function
doubles:
.LBB0_0:
	movups	(%rdi), %xmm0
	pshufd	$238, %xmm0, %xmm1
	fldl	16(%rdi)
	ret
	.size	doubles, .-doubles
	.text
	.p2align	4
	.globl	third
	.type	third,@function
third:
.LBB1_0:
	subq	$24, %rsp
	call	doubles@PLT
	fstpl	(%rsp)
	movsd	(%rsp), %xmm0
	addq	$24, %rsp
	ret
	.size	third, .-third
	.text
	.p2align	4
	.globl	shorts
	.type	shorts,@function
shorts:
.LBB2_0:
	movl	%edx, %eax
	ret
	.size	shorts, .-shorts
	.text
	.p2align	4
	.globl	divided
	.type	divided,@function
divided:
.LBB3_0:
	movq	%r9, %rax
	movq	8(%rsp), %rdx
	ret
	.size	divided, .-divided
