//! The x86-64 target: registers, the instruction table, calling conventions, selection and encoding.

pub mod features;

mod legality;

pub mod registers;

pub mod table;

pub use features::Features;

/// x86-64 with one set of features.
#[derive(Clone, Debug)]
pub struct X86 {
    pub features: Features,
}
