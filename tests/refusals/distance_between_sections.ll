; REFUSES: in @distance: unsupported: a difference of addresses in two other sections

@variable = global i32 1
@constant = constant i32 2
@distance = global i64 sub (i64 ptrtoint (ptr @variable to i64), i64 ptrtoint (ptr @constant to i64)), section "apart"
