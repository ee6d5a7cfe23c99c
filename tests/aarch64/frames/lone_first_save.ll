; A store of one register cannot move the stack pointer as far as a store of two.
; HAS: sub sp, sp, #272

define preserve_allcc void @many_vectors() nounwind {
  call void asm sideeffect "nop", "~{x19},~{v8},~{v9},~{v10},~{v11},~{v12},~{v13},~{v14},~{v15},~{v16},~{v17},~{v18},~{v19},~{v20},~{v21},~{v22},~{v23}"()
  ret void
}
