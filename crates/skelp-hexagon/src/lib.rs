//! The Hexagon target: registers, the instruction table, the calling convention, selection and encoding.

pub mod elf;
pub mod registers;
pub mod table;
