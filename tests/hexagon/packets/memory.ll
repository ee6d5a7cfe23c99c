; A load passes a store to another offset of its base, in a register of its own.
; SHOWS: disambiguation renaming scheduling

define void @squares(ptr %cells) nounwind {
  %at1 = getelementptr i32, ptr %cells, i32 1
  %at2 = getelementptr i32, ptr %cells, i32 2
  %old0 = load i32, ptr %cells
  %new0 = mul i32 %old0, %old0
  store i32 %new0, ptr %cells
  %old1 = load i32, ptr %at1
  %new1 = mul i32 %old1, %old1
  store i32 %new1, ptr %at1
  %old2 = load i32, ptr %at2
  %new2 = mul i32 %old2, %old2
  store i32 %new2, ptr %at2
  ret void
}
