	.text
	.p2align	4
	.globl	large
	.type	large,@function
large:
	.cfi_startproc
.LBB1_0:
	{ allocframe(#0) }
	.cfi_def_cfa 30, 8
	.cfi_offset 30, -8
	.cfi_offset 31, -4
	{ r29 = add(r29,##-100000)
	  r0 = #1 }
	{ r0 = add(r29,#0)
	  memb(r29+##99999) = r0 }
	{ call use
	  r1 = add(r29,##99999) }
	{ dealloc_return }
	.cfi_def_cfa 29, 0
	.cfi_restore 30
	.cfi_restore 31
	.cfi_endproc
	.size	large, .-large
	.text
	.p2align	4
	.globl	adrift
	.type	adrift,@function
adrift:
.LBB2_0:
	{ allocframe(#72) }
	{ r29 = and(r29,#-64)
	  memd(r30+#-8) = r17:16 }
	{ r16 = r29
	  r1 = r29
	  r0 = sub(r29,r0) }
	{ r0 = and(r0,#-8) }
	{ call use
	  r29 = r0
	  r1 = add(r0,#0)
	  r0 = add(r16,#0) }
	{ r17:16 = memd(r30+#-8)
	  dealloc_return }
	.size	adrift, .-adrift
