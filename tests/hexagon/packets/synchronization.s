	.section	.bss,"aw",@nobits
	.p2align	2
	.type	data,@object
	.size	data, 4
data:
	.zero	4
	.section	.bss,"aw",@nobits
	.p2align	2
	.type	ready,@object
	.size	ready, 4
ready:
	.zero	4
	.text
	.p2align	4
	.globl	release
	.type	release,@function
release:
.LBB2_0:
	{ r0 = mpyi(r0,r0) }
	{ r0 = mpyi(r0,r0)
	  memw(##data) = r0.new }
	{ r0 = #1
	  jumpr r31
	  memw(##ready) = r0.new }
	.size	release, .-release
	.text
	.p2align	4
	.globl	acquire
	.type	acquire,@function
acquire:
.LBB3_0:
	{ r0 = memw(r0+#0) }
	{ r0 = memw(r0+#0) }
	{ r1 = memw(##data) }
	{ r0 = add(r0,r1)
	  jumpr r31 }
	.size	acquire, .-acquire
	.text
	.p2align	4
	.globl	sequential
	.type	sequential,@function
sequential:
.LBB4_0:
	{ r1 = mpyi(r1,r1) }
	{ r1 = mpyi(r1,r1)
	  memw(##data) = r1.new }
	{ r1 = #1
	  memw(##ready) = r1.new }
	{ r0 = memw(r0+#0) }
	{ r0 = memw(r0+#0) }
	{ r1 = memw(##data) }
	{ r0 = add(r0,r1)
	  jumpr r31 }
	.size	sequential, .-sequential
	.text
	.p2align	4
	.globl	relaxed
	.type	relaxed,@function
relaxed:
.LBB5_0:
	{ r0 = mpyi(r0,r0)
	  r1 = #1
	  memw(##ready) = r1.new }
	{ r0 = mpyi(r0,r0)
	  jumpr r31
	  memw(##data) = r0.new }
	.size	relaxed, .-relaxed
