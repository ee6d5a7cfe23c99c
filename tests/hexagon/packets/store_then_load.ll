; A packet says so when its load must see its store.
; FLAGS: -relocation-model=static
; HAS: }:mem_noshuf

define i32 @exchange(ptr %one, ptr %other, i32 %value) nounwind {
  store i32 %value, ptr %one
  %loaded = load i32, ptr %other
  ret i32 %loaded
}
