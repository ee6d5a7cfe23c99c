; REFUSES: unsupported: the system of the triple x86_64-pc-windows-msvc

target triple = "x86_64-pc-windows-msvc"
