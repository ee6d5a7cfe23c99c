; REFUSES: inline assembly on Hexagon

module asm "trap0(#1)"
