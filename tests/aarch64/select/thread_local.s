	.section	.tbss,"awT",@nobits
	.p2align	2
	.globl	own
	.type	own,@tls_object
	.size	own, 4
own:
	.zero	4
	.text
	.p2align	2
	.globl	sum
	.type	sum,@function
sum:
.LBB3_0:
	str	x30, [sp, #-16]!
	mrs	x8, tpidr_el0
	adrp	x0, :tlsdesc:dynamic
	ldr	x1, [x0, :tlsdesc_lo12:dynamic]
	add	x0, x0, :tlsdesc_lo12:dynamic
	.tlsdesccall	dynamic
	blr	x1
	add	x9, x8, x0
	adrp	x10, :gottprel:initial
	ldr	x10, [x10, :gottprel_lo12:initial]
	add	x10, x8, x10
	add	x8, x8, :tprel_hi12:own, lsl #12
	add	x8, x8, :tprel_lo12_nc:own
	ldr	w9, [x9]
	ldr	w10, [x10]
	ldr	w8, [x8]
	add	w9, w9, w10
	add	w0, w9, w8
	ldr	x30, [sp], #16
	ret
	.size	sum, .-sum
	.type	dynamic,@tls_object
	.type	initial,@tls_object
