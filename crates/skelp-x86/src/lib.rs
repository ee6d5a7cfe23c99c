//! The x86-64 target: registers, the instruction table, calling conventions, selection and encoding.

mod convention;
pub mod elf;

mod emit;

pub mod features;

mod frame;

mod legality;

pub mod registers;

mod rewriting;
mod select;

pub mod table;

mod target;

pub use features::Features;
use skelp_ir::Result;

/// x86-64 with one set of features.
#[derive(Clone, Debug)]
pub struct X86 {
    pub features: Features,
}

impl X86 {
    /// `cpu` and `features` are spelled as for llc's `-mcpu` and `-mattr`. Either may be empty.
    pub fn new(cpu: &str, features: &str) -> Result<Self> {
        Ok(Self { features: Features::parse(cpu, features)? })
    }
}
