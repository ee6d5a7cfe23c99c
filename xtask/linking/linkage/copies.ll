$shared = comdat any
$group = comdat any
$apart = comdat nodeduplicate

@shared = linkonce_odr global i32 7, comdat
@member = weak_odr global i32 8, comdat($group)
@apart = internal global i32 90, comdat
@same_name = internal global i32 50
@unused_variable = hidden global i32 1

define linkonce_odr i32 @in_group() comdat($group) { ret i32 24 }
define hidden i32 @unused_function() { ret i32 0 }

define i32 @copies() {
  %a = load i32, ptr @apart
  %b = load i32, ptr @same_name
  %sum = add i32 %a, %b
  ret i32 %sum
}
