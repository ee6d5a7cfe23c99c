	.section	.data.data,"aw",@progbits
	.p2align	2
	.globl	data
	.type	data,@object
	.size	data, 4
data:
	.byte	1,0,0,0
	.section	.bss.zeros,"aw",@nobits
	.type	zeros,@object
	.size	zeros, 8
zeros:
	.zero	8
	.section	.rodata.str1.1,"aMS",@progbits,1
	.type	.Lstring,@object
	.size	.Lstring, 4
.Lstring:
	.ascii	"a\"\n\000"
	.section	.rodata.cst8,"aM",@progbits,8
	.p2align	3
	.type	.Lmerged,@object
	.size	.Lmerged, 8
.Lmerged:
	.quad	2
	.section	.data.rel.ro.relocated,"aw",@progbits
	.p2align	3
	.globl	relocated
	.hidden	relocated
	.type	relocated,@object
	.size	relocated, 8
relocated:
	.quad	.Lstring
	.section	.tdata.per_thread,"awT",@progbits
	.p2align	1
	.globl	per_thread
	.type	per_thread,@tls_object
	.size	per_thread, 2
per_thread:
	.byte	3,0
	.section	.rodata.grouped,"aG",@progbits,group,comdat
	.weak	grouped
	.protected	grouped
	.type	grouped,@object
	.size	grouped, 1
grouped:
	.byte	4
	.section	"my section","aw",@progbits
	.globl	named
	.type	named,@object
	.size	named, 1
named:
	.byte	5
	.section	.data.kept,"awR",@progbits
	.type	kept,@object
	.size	kept, 1
kept:
	.byte	6
	.section	records,"awo",@progbits,data,unique,11
	.p2align	3
	.type	beside,@object
	.size	beside, 8
beside:
	.quad	absent
	.section	.init_array.200,"awG",@init_array,group,comdat
	.p2align	3
	.quad	start
	.globl	tentative
	.type	tentative,@object
	.comm	tentative,4,4
	.weak	absent
	.globl	second
	.type	second,@object
	.set	second, data+2
	.size	second, 2
