//! From compiled functions and initialisers to an ELF object or to assembly text.
//!
//! Each worker hands its functions and variables to the [`Writer`], which encodes them as relocatable pieces in that
//! worker's own [`Shard`]. One serial step then joins the shards as an [`Object`] or a [`Listing`]. It takes the pieces
//! in the module's order, so the output does not depend on which worker made which.

mod architecture;
mod assembly;
pub mod dwarf;
mod elf;
mod encode;
mod exceptions;
mod fragment;
mod import;
mod layout;
mod leb128;
mod listing;
mod relocate;
mod section;
mod shard;
pub mod stack_map;
mod symbol;
pub mod text;
mod trailer;
mod unwind;

pub use architecture::Architecture;
pub use elf::Object;
pub use fragment::*;
pub use listing::Listing;
pub use shard::Shard;

use skelp_ir::{Data, Error, GlobalId, Linkage, Module, Result};

/// The most bytes in one initialiser that is not all zeros.
const DATA_LIMIT: u64 = u32::MAX as u64;

/// What the user asks of the output.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// Whether variables become text too. Each function's fragment says which it is.
    pub assembly: bool,
    pub position_independent: bool,
    pub function_sections: bool,
    pub data_sections: bool,
    /// Whether a symbol's own section is called `.text` rather than `.text.name`.
    pub plain_section_names: bool,
}

/// What the workers share while they write one module.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    pub module: &'a Module,
    pub architecture: &'a Architecture,
    pub settings: Settings,
}

/// The data round a function's entry. Either may be empty.
#[derive(Debug, Default)]
pub struct EntryData {
    pub prefix: Data,
    pub prologue: Data,
}

impl Writer<'_> {
    pub fn add_function(&self, shard: &mut Shard, fragment: &Fragment, entry: &EntryData) -> Result<()> {
        let personality = shard.exceptions.build(self.module, fragment)?;
        if let Some(personality) = personality {
            shard.slots.push(personality);
            shard.slots.extend(fragment.selectors.iter().flatten());
        }
        if !fragment.stack_map.records.is_empty() {
            let (prologue, map) = (entry.prologue.size as u32, fragment.stack_map.clone());
            shard.stack_maps.push(stack_map::Described { function: fragment.global, prologue, map });
            // Only the assembler knows the offsets, and there is one table for all functions.
            shard.needs_whole_module |= fragment.is_text;
        }
        if fragment.is_text {
            self.print_function(shard, fragment, entry, personality)
        } else {
            self.encode_function(shard, fragment, entry, personality)
        }
    }

    pub fn add_variable(&self, shard: &mut Shard, global: GlobalId, data: &Data) -> Result<()> {
        let properties = &self.module.globals[global];
        if properties.linkage == Linkage::Common {
            // The linker gives it space, so it is only a symbol.
            return Ok(());
        }
        let section = self.variable_section(global, data)?;
        if !section.contents.is_zero() && data.size > DATA_LIMIT {
            return Err(Error::unsupported("an initialiser of 4 GiB or more"));
        }
        let piece = shard::Piece::new(global, shard::Role::Global { entry: 0 }, section, properties.alignment);
        self.add_data(shard, piece, data)
    }

    fn add_data(&self, shard: &mut Shard, piece: shard::Piece, data: &Data) -> Result<()> {
        if self.settings.assembly { self.print_data(shard, piece, data) } else { self.encode_data(shard, piece, data) }
    }
}
