//! What the output holds beside the functions and variables.

use object::elf;
use skelp_ir::{Alignment, Data, DataReference, Error, GlobalId, Place, Result};

use crate::Writer;
use crate::section::{Contents, Scope, Section};
use crate::shard::{Piece, Role, Shard, gather};

impl Writer<'_> {
    /// One more shard, with what the module and the finished `shards` call for.
    pub(crate) fn trailer(&self, shards: &[Shard]) -> Result<Shard> {
        let module = self.module;
        let mut trailer = Shard::default();
        let pointer_size = self.architecture.pointer_size;
        let pointer_alignment = Alignment::at_least(pointer_size.into());
        let mut add = |role, section, alignment, data| {
            self.add_data(&mut trailer, Piece::new(GlobalId::NONE, role, section, alignment), &data)
        };
        let address_of = |global| {
            let field =
                DataReference { offset: 0, size: pointer_size, target: Place::Global(global), base: None, addend: 0 };
            Data { size: pointer_size.into(), references: vec![field], ..Data::default() }
        };
        let plain = |bytes: Vec<u8>| Data { size: bytes.len() as u64, bytes, ..Data::default() };

        let lists = [
            (&module.constructors, Contents::Constructors as fn(_) -> _),
            (&module.destructors, Contents::Destructors),
        ];
        for (list, contents) in lists {
            for entry in list {
                let key = entry.key.map(|key| &module.globals[key]);
                if key.is_none_or(|key| key.is_defined()) {
                    let scope = key.and_then(|key| key.comdat).map_or(Scope::Shared, Scope::Grouped);
                    let section = Section { contents: contents(entry.priority), scope };
                    add(Role::Anonymous, section, pointer_alignment, address_of(entry.function))?;
                }
            }
        }

        for global in gather(shards, |shard| shard.slots.iter().copied()) {
            let section = match module.globals[global].linkage.is_local() {
                true => Section::shared(Contents::Relocated),
                false => Section { contents: Contents::Data, scope: Scope::Slot(global) },
            };
            add(Role::Slot(global), section, pointer_alignment, address_of(global))?;
        }

        if let Some(note) = self.protection_note()? {
            add(Role::Anonymous, Section::shared(Contents::Property), pointer_alignment, plain(note))?;
        }
        // Text has a directive for this.
        if !self.settings.assembly {
            let names = self.tools().into_iter().flat_map(|name| name.iter().chain(&[0])).copied().collect();
            add(Role::Anonymous, Section::shared(Contents::Comment), Alignment::BYTE, plain(names))?;
        }
        add(Role::Anonymous, Section::shared(Contents::Stack), Alignment::BYTE, Data::default())?;
        self.add_stack_maps(shards, &mut trailer);
        Ok(trailer)
    }

    /// The names of the tools that made the object.
    pub(crate) fn tools(&self) -> Vec<&[u8]> {
        let mut names: Vec<&[u8]> = self.module.producers.iter().map(|&name| self.module.string(name)).collect();
        names.dedup();
        names.push(concat!("skelp ", env!("CARGO_PKG_VERSION")).as_bytes());
        names
    }

    /// The note that tells the linker which kinds of control-flow protection all of the code is fit for.
    fn protection_note(&self) -> Result<Option<Vec<u8>>> {
        let flags = &self.module.flags;
        let features = u32::from(flags.protect_branches) | u32::from(flags.protect_returns) << 1;
        if features == 0 {
            return Ok(None);
        }
        let refusal = || Error::unsupported("control-flow protection on this target");
        let mut property = vec![self.architecture.protection_property.ok_or_else(refusal)?, 4, features];
        if self.architecture.pointer_size == 8 {
            property.push(0);
        }
        let header = [4, 4 * property.len() as u32, elf::NT_GNU_PROPERTY_TYPE_0.0, u32::from_le_bytes(*b"GNU\0")];
        Ok(Some(header.into_iter().chain(property).flat_map(u32::to_le_bytes).collect()))
    }
}
