; `ah` is not another name for `al`.
; REFUSES: the assembly constraint "{ah}"

define i8 @flags() {
  call void asm sideeffect "lahf", "~{ah}"()
  %flags = call i8 asm sideeffect "lahf", "={ah}"()
  ret i8 %flags
}
