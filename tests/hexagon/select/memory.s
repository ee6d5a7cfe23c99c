	.text
	.p2align	4
	.globl	updated
	.type	updated,@function
updated:
.LBB0_0:
	{ memw(r0+#0) += r1 }
	{ jumpr r31
	  memb(r0+#5) = setbit(#4) }
	.size	updated, .-updated
	.text
	.p2align	4
	.globl	advanced
	.type	advanced,@function
advanced:
.LBB1_0:
	{ jumpr r31
	  memh(r0++#2) = r1 }
	.size	advanced, .-advanced
	.text
	.p2align	4
	.globl	unaligned
	.type	unaligned,@function
unaligned:
.LBB2_0:
	{ r2 = memuh(r0+#0)
	  r3 = memuh(r0+#2) }
	{ r0 = r2 }
	{ r0 |= asl(r3,#16)
	  jumpr r31
	  memh(r1+#0) = r2
	  memh(r1+#2) = r3 }
	.size	unaligned, .-unaligned
	.text
	.p2align	4
	.globl	exchanged
	.type	exchanged,@function
exchanged:
.LBB3_0:
	{ r2 = and(r0,#3)
	  r0 = and(r0,#-4) }
	{ r2 = asl(r2,#3) }
.LBB3_1:
	{ r4 = memw_locked(r0) }
	{ r3 = lsr(r4,r2) }
	{ r5 = xor(r3,r1) }
	{ r5 = zxtb(r5) }
	{ r5 = asl(r5,r2) }
	{ r4 = xor(r4,r5) }
	{ memw_locked(r0,p3) = r4 }
	{ r4 = mux(p3,#1,#0) }
	{ p1 = tstbit(r4,#0); if (!p1.new) jump:t .LBB3_1
	  if (p1.new) r0 = add(r3,#0) }
.LBB3_2:
	{ jumpr r31 }
	.size	exchanged, .-exchanged
