$shared = comdat any
$group = comdat any
$apart = comdat nodeduplicate

@exported = global i32 1
@settled = dso_local constant i32 2
@hidden = hidden global i32 3
@protected = protected global i32 4
@replaced = weak global i32 -1
@tentative = common global [4 x i32] zeroinitializer, align 16
@same_name = internal global i32 5
@0 = private global i32 6
@shared = linkonce_odr global i32 7, comdat
@member = weak_odr global i32 8, comdat($group)
@apart = internal global i32 9, comdat
@pair = global [2 x i32] [i32 10, i32 11]
@second = alias i32, getelementptr ([2 x i32], ptr @pair, i64 0, i64 1)
@"odd name+1" = global i32 12
@absent = extern_weak global i32
@addresses = constant [4 x ptr] [ptr @absent, ptr @exported, ptr @0, ptr getelementptr (i8, ptr @hidden, i64 -4)]
@empty = global [0 x i8] zeroinitializer
@aligned = global i8 13, align 4096

@direct_alias = dso_local alias i32 (), ptr @direct
@weak_alias = weak alias i32 (), ptr @internal
@alias_of_alias = alias i32 (), ptr @private_alias
@private_alias = private alias i32 (), ptr @internal

declare extern_weak i32 @absent_function()

define dso_local i32 @direct() { ret i32 20 }
define internal i32 @internal() { ret i32 21 }
define private i32 @private() { ret i32 22 }
define weak i32 @replaced_function() { ret i32 -1 }
define protected i32 @protected_function() { ret i32 23 }
define linkonce_odr i32 @in_group() comdat($group) { ret i32 24 }
define available_externally i32 @elsewhere() { ret i32 25 }
define ptr @address_of_sum() { ret ptr @sum }
define ptr @address_of_shared() { ret ptr @shared }
define ptr @address_of_absent() { ret ptr @absent_function }

define i32 @sum() {
  %a = call i32 @direct()
  %b = call i32 @direct_alias()
  %c = call i32 @private()
  %d = call i32 @replaced_function()
  %e = call i32 @protected_function()
  %f = call i32 @in_group()
  %g = call i32 @elsewhere()
  %h = load i32, ptr @hidden
  %i = load i32, ptr @protected
  %j = load i32, ptr @replaced
  %k = load i32, ptr @same_name
  %l = load i32, ptr @apart
  %m = load i32, ptr @"odd name+1"
  %n = load volatile i32, ptr @settled
  %o = load i32, ptr @second
  %ab = add i32 %a, %b
  %ac = add i32 %ab, %c
  %ad = add i32 %ac, %d
  %ae = add i32 %ad, %e
  %af = add i32 %ae, %f
  %ag = add i32 %af, %g
  %ah = add i32 %ag, %h
  %ai = add i32 %ah, %i
  %aj = add i32 %ai, %j
  %ak = add i32 %aj, %k
  %al = add i32 %ak, %l
  %am = add i32 %al, %m
  %an = add i32 %am, %n
  %ao = add i32 %an, %o
  ret i32 %ao
}
