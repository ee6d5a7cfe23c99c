	.text
	.p2align	4
	.globl	shifted_sum
	.type	shifted_sum,@function
shifted_sum:
.LBB1_0:
	{ r0 = addasl(r0,r1,#3)
	  jumpr r31 }
	.size	shifted_sum, .-shifted_sum
	.text
	.p2align	4
	.globl	accumulated
	.type	accumulated,@function
accumulated:
.LBB2_0:
	{ r0 -= mpyi(r1,r2)
	  jumpr r31 }
	.size	accumulated, .-accumulated
	.text
	.p2align	4
	.globl	field
	.type	field,@function
field:
.LBB3_0:
	{ r0 = extractu(r0,#12,#5)
	  jumpr r31 }
	.size	field, .-field
	.text
	.p2align	4
	.globl	clamped
	.type	clamped,@function
clamped:
.LBB4_0:
	{ r0 = sath(r0)
	  jumpr r31 }
	.size	clamped, .-clamped
	.text
	.p2align	4
	.globl	looked_up
	.type	looked_up,@function
looked_up:
.LBB5_0:
	{ r0 = memw(r0<<#2+##table) }
	{ r0 = and(r0,##305419896)
	  jumpr r31 }
	.size	looked_up, .-looked_up
	.text
	.p2align	4
	.globl	quotient
	.type	quotient,@function
quotient:
.LBB6_0:
	{ r2 = ##-858993459 }
	{ r0 = mpyu(r0,r2) }
	{ r0 = lsr(r0,#3)
	  jump __hexagon_divsi3 }
	.size	quotient, .-quotient
