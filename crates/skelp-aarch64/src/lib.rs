//! The AArch64 target: registers, the instruction table, calling conventions, selection and encoding.

mod convention;
pub mod elf;
mod emit;
mod features;
mod frame;
mod legality;
mod registers;
mod select;
pub mod table;
mod target;

pub use features::Features;
use skelp_codegen::machine::RegisterSet;
use skelp_ir::Result;

/// AArch64 with one set of features.
#[derive(Clone, Debug)]
pub struct AArch64 {
    features: Features,
    /// The registers that `+reserve-xN` keeps from allocation.
    withheld: RegisterSet,
}

impl AArch64 {
    /// `cpu` and `features` are spelled as for llc's `-mcpu` and `-mattr`. Either may be empty.
    pub fn new(cpu: &str, features: &str) -> Result<Self> {
        let (features, withheld) = features::parse(cpu, features)?;
        Ok(Self { features, withheld })
    }
}
