; OCaml's and Erlang's strategies have tables of their own.
; REFUSES: the collector strategy "ocaml"

define void @f() gc "ocaml" {
  ret void
}
