	.text
	.p2align	4
	.globl	interleave
	.type	interleave,@function
interleave:
.LBB0_0:
	punpckhwd	%xmm1, %xmm0
	ret
	.size	interleave, .-interleave
	.text
	.p2align	4
	.globl	shift_in_zeros
	.type	shift_in_zeros,@function
shift_in_zeros:
.LBB1_0:
	psrldq	$4, %xmm0
	ret
	.size	shift_in_zeros, .-shift_in_zeros
	.text
	.p2align	4
	.globl	combine_and_permute
	.type	combine_and_permute,@function
combine_and_permute:
.LBB2_0:
	pshufd	$225, %xmm1, %xmm1
	punpckldq	%xmm0, %xmm1
	movaps	%xmm1, %xmm0
	ret
	.size	combine_and_permute, .-combine_and_permute
	.text
	.p2align	4
	.globl	three_and_one
	.type	three_and_one,@function
three_and_one:
.LBB3_0:
	shufps	$250, %xmm0, %xmm1
	shufps	$132, %xmm1, %xmm0
	ret
	.size	three_and_one, .-three_and_one
	.text
	.p2align	4
	.globl	reverse_words
	.type	reverse_words,@function
reverse_words:
.LBB4_0:
	pshuflw	$177, %xmm0, %xmm0
	pshufhw	$177, %xmm0, %xmm0
	pshufd	$27, %xmm0, %xmm0
	ret
	.size	reverse_words, .-reverse_words
	.text
	.p2align	4
	.globl	even_words
	.type	even_words,@function
even_words:
.LBB5_0:
	pslld	$16, %xmm0
	psrad	$16, %xmm0
	pslld	$16, %xmm1
	psrad	$16, %xmm1
	packssdw	%xmm1, %xmm0
	ret
	.size	even_words, .-even_words
	.text
	.p2align	4
	.globl	rotate_words
	.type	rotate_words,@function
rotate_words:
.LBB6_0:
	psrldq	$6, %xmm0
	pslldq	$10, %xmm1
	por	%xmm1, %xmm0
	ret
	.size	rotate_words, .-rotate_words
	.text
	.p2align	4
	.globl	rotate_words_ssse3
	.type	rotate_words_ssse3,@function
rotate_words_ssse3:
.LBB7_0:
	palignr	$6, %xmm0, %xmm1
	movaps	%xmm1, %xmm0
	ret
	.size	rotate_words_ssse3, .-rotate_words_ssse3
	.text
	.p2align	4
	.globl	blend_words_sse41
	.type	blend_words_sse41,@function
blend_words_sse41:
.LBB8_0:
	pblendw	$146, %xmm1, %xmm0
	ret
	.size	blend_words_sse41, .-blend_words_sse41
	.text
	.p2align	4
	.globl	reverse_avx
	.type	reverse_avx,@function
reverse_avx:
.LBB9_0:
	vperm2f128	$1, %ymm0, %ymm0, %ymm0
	vpermilps	$27, %ymm0, %ymm0
	ret
	.size	reverse_avx, .-reverse_avx
	.text
	.p2align	4
	.globl	even_avx2
	.type	even_avx2,@function
even_avx2:
.LBB10_0:
	vshufps	$136, %ymm1, %ymm0, %ymm0
	vpermpd	$216, %ymm0, %ymm0
	ret
	.size	even_avx2, .-even_avx2
