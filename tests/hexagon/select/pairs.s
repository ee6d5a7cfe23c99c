	.text
	.p2align	4
	.globl	accumulated
	.type	accumulated,@function
accumulated:
.LBB0_0:
	{ r1:0 += mpy(r2,r3)
	  jumpr r31 }
	.size	accumulated, .-accumulated
	.text
	.p2align	4
	.globl	product
	.type	product,@function
product:
.LBB1_0:
	{ r15:14 = mpyu(r0,r2) }
	{ r15 += mpyi(r1,r2) }
	{ r15 += mpyi(r3,r0) }
	{ r1:0 = r15:14
	  jumpr r31 }
	.size	product, .-product
	.text
	.p2align	4
	.globl	folded
	.type	folded,@function
folded:
.LBB2_0:
	{ r0 = add(r1,r0)
	  jumpr r31 }
	.size	folded, .-folded
	.text
	.p2align	4
	.globl	constants
	.type	constants,@function
constants:
.LBB3_0:
	{ r15:14 = memd(##.LCPI3_0) }
	{ r15:14 = add(r1:0,r15:14)
	  r13:12 = combine(##-2147483648,#0) }
	{ r1:0 = xor(r15:14,r13:12)
	  jumpr r31 }
	.size	constants, .-constants
	.section	.rodata.cst8,"aM",@progbits,8
	.p2align	3
.LCPI3_0:
	.quad	81985529216486895
	.text
	.p2align	4
	.globl	doubles
	.type	doubles,@function
doubles:
.LBB4_0:
	{ r15:14 = convert_sf2df(r2) }
	{ r13:12 = dfmpyfix(r1:0,r15:14)
	  r15:14 = dfmpyfix(r15:14,r1:0) }
	{ r11:10 = dfmpyll(r13:12,r15:14) }
	{ r11:10 += dfmpylh(r13:12,r15:14) }
	{ r11:10 += dfmpylh(r15:14,r13:12) }
	{ r11:10 += dfmpyhh(r13:12,r15:14) }
	{ r0 = togglebit(r11,#31) }
	{ r1:0 = combine(r0,r10)
	  jumpr r31 }
	.size	doubles, .-doubles
