//! Readers of LLVM bitcode and text for the skelp compiler back end.
