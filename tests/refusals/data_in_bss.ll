; REFUSES: in @x: the section .bss.named can hold only zeros

@x = global i32 1, section ".bss.named"
