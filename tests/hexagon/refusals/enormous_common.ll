; REFUSES: a common symbol larger than the address space

@enormous = common global [5000000000 x i8] zeroinitializer
