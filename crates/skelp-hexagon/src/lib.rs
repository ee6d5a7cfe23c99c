//! The Hexagon target: registers, the instruction table, the calling convention, selection, packets and encoding.

mod convention;
pub mod elf;
mod emit;
mod frame;
mod legality;
mod packet;
pub mod registers;
mod select;
pub mod table;
mod target;

use skelp_codegen::target::feature_changes;
use skelp_ir::{Error, Result};

/// Hexagon v67, whose code later versions run too.
#[derive(Clone, Debug)]
pub struct Hexagon {
    /// Whether a call must reach any address without the linker's help.
    has_long_calls: bool,
}

const VERSION: u32 = 67;

impl Hexagon {
    /// `cpu` and `features` are spelled as for llc's `-mcpu` and `-mattr`. Either may be empty.
    pub fn new(cpu: &str, features: &str) -> Result<Self> {
        let version = cpu.strip_prefix("hexagonv").and_then(|number| number.parse::<u32>().ok());
        if !matches!(cpu, "" | "generic") && version.is_none_or(|version| version < VERSION) {
            return Err(Error::unsupported(format_args!("the processor {cpu}; skelp needs hexagonv67 or later")));
        }
        let mut target = Self { has_long_calls: false };
        for (is_on, name) in feature_changes(features) {
            match name {
                "long-calls" => target.has_long_calls = is_on,
                _ if is_on && name.starts_with("hvx") => return Err(Error::unsupported("HVX")),
                _ if is_on && name.starts_with("reserved-") => {
                    return Err(Error::unsupported(format_args!("the feature {name}")));
                }
                _ => {}
            }
        }
        Ok(target)
    }
}
