//! A fast optimising compiler back end for LLVM IR.
