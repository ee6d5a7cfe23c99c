; What only older LLVMs have: typed pointers, and more constant expressions. `typed.bc` is from `llvm-as-14`.
source_filename = "typed.c"
target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"

%node = type { %node*, %list (i32)*, [2 x %list]*, i8 addrspace(256)* }
%list = type { %node, i32 }

@head = global %list zeroinitializer
@count = alias i32, getelementptr inbounds (%list, %list* @head, i32 0, i32 1)
@slots = constant { [2 x i8*] } { [2 x i8*] [i8* bitcast (%list* @head to i8*), i8* null] }
@first = global i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @slots, i32 0, inrange i32 0, i32 1)
@maybe = extern_weak global i32

define i64 @expressions(i64 %x) argmemonly nounwind readonly {
  %a = add i64 %x, and (i64 ptrtoint (%list* @head to i64), i64 4095)
  %b = add i64 %a, select (i1 icmp eq (i32* @maybe, i32* null), i64 1, i64 2)
  %c = add i64 %b, zext (i32 udiv (i32 ptrtoint (i32* @maybe to i32), i32 3) to i64)
  ret i64 %c
}

define void (i8*)* @calls(%node* nocapture byval(%node) %node) {
  %bytes = bitcast %node* %node to i8*
  call void @llvm.lifetime.start.p0i8(i64 8, i8* %bytes)
  %made = call void (i8*)* @calls(%node* byval(%node) %node)
  call void bitcast (i64 (i64)* @expressions to void (i8*)*)(i8* %bytes)
  ret void (i8*)* %made
}

declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture)
