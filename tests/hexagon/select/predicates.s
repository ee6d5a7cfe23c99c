	.text
	.p2align	4
	.globl	guarded
	.type	guarded,@function
guarded:
.LBB0_0:
	{ p3 = cmp.gtu(r1,r0)
	  jumpr r31
	  if (!p3.new) r0 = sub(r0,r1) }
	.size	guarded, .-guarded
	.text
	.p2align	4
	.globl	shared
	.type	shared,@function
shared:
.LBB1_0:
	{ p3 = cmp.gt(r1,r0)
	  r1 = ##100000 }
	{ r1 = mux(p3,#3,r1)
	  if (p3) r0 = add(r2,#0) }
	{ r0 = mpyi(r1,r0)
	  jumpr r31 }
	.size	shared, .-shared
	.text
	.p2align	4
	.globl	joined
	.type	joined,@function
joined:
.LBB2_0:
	{ p3 = tstbit(r0,#6)
	  r0 = ##1065353216 }
	{ p2 = sfcmp.gt(r0,r1) }
	{ p1 = and(p2,!p3) }
	{ r0 = mux(p1,#1,#0)
	  jumpr r31 }
	.size	joined, .-joined
