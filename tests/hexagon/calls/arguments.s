	.text
	.p2align	4
	.globl	pairs
	.type	pairs,@function
pairs:
.LBB4_0:
	{ allocframe(#32) }
	{ r16 = r0
	  r19:18 = r3:2
	  memd(r30+#-8) = r17:16
	  memd(r30+#-16) = r19:18 }
	{ r15:14 = combine(#0,#4) }
	{ call mixed
	  r4 = #3
	  memd(r29+#0) = r15:14
	  memw(r29+#8) = #5 }
	{ call variable
	  r0 = #1
	  memw(r29+#0) = r16
	  memd(r29+#8) = r19:18 }
	{ r17:16 = memd(r30+#-8)
	  r19:18 = memd(r30+#-16) }
	{ dealloc_return }
	.size	pairs, .-pairs
	.text
	.p2align	4
	.globl	trading
	.type	trading,@function
trading:
.LBB5_0:
	{ r4 = r0
	  r5 = r1
	  r1:0 = r3:2
	  r2 = r0 }
	{ jump traded
	  r3 = r5 }
	.size	trading, .-trading
	.text
	.p2align	4
	.globl	large
	.type	large,@function
large:
.LBB6_0:
	{ r1 = r0
	  allocframe(#400) }
	{ call memcpy
	  r0 = add(r29,#0)
	  r2 = #400 }
	{ call whole }
	{ dealloc_return }
	.size	large, .-large
