//! From compiled functions and initialisers to an ELF object or to assembly text.

mod fragment;
pub mod text;

pub use fragment::*;
