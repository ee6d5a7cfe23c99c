	.text
	.p2align	4
	.globl	f
	.type	f,@function
f:
	.cfi_startproc
.LBB1_0:
	endbr64
	pushq	%rax
	.cfi_def_cfa_offset 16
	call	_setjmp@PLT
	endbr64
	popq	%rcx
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
	.size	f, .-f
	.section	.note.gnu.property,"a",@note
	.p2align	3
	.quad	68719476740,24011439870050309,20401094658,1
