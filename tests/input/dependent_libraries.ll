; HAS: .pushsection .deplibs,"MS",%0x6fff4c04,1
; HAS: .byte 109,0

!llvm.dependent-libraries = !{!0}
!0 = !{!"m"}
