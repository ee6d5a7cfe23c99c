	.text
	.p2align	4
	.globl	twice
	.type	twice,@function
twice:
	.cfi_startproc
.LBB1_0:
	{ allocframe(#8) }
	.cfi_def_cfa 30, 8
	.cfi_offset 30, -8
	.cfi_offset 31, -4
	{ r16 = r1
	  memd(r30+#-8) = r17:16 }
	.cfi_offset 16, -16
	.cfi_offset 17, -12
	{ call work }
	{ call work
	  r17 = r0
	  r0 = r16 }
	{ r0 = add(r17,r0)
	  r17:16 = memd(r30+#-8)
	  dealloc_return }
	.cfi_restore 16
	.cfi_restore 17
	.cfi_def_cfa 29, 0
	.cfi_restore 30
	.cfi_restore 31
	.cfi_endproc
	.size	twice, .-twice
