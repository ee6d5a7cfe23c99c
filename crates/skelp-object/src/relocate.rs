//! After layout, each fixup is either filled in or turned into a relocation against a symbol.

use object::elf;
use skelp_ir::{Error, GlobalId, Result};

use crate::architecture::check_kind;
use crate::layout::{Layout, SectionId};
use crate::shard::{Difference, Fixup, Shard, Target};
use crate::symbol::{Home, SymbolId};

/// A symbol and an offset from it.
#[derive(Clone, Copy)]
struct Address {
    symbol: SymbolId,
    offset: u64,
    /// Whether this object's definition is meant, whatever the symbol's binding.
    own: bool,
}

/// Where a fixup is.
struct Field<'a> {
    section: SectionId,
    offset: u64,
    /// From the field to the end of its piece.
    bytes: &'a mut [u8],
}

impl Layout<'_> {
    /// Resolves the fixups of every piece, given the targets of each shard's externals.
    pub fn relocate(&mut self, shards: &mut [Shard], externals: &[Vec<Target>]) -> Result<()> {
        let mut failure: Option<(GlobalId, Error)> = None;
        for (index, shard) in shards.iter_mut().enumerate() {
            let externals = externals.get(index).map_or(&[][..], Vec::as_slice);
            let (mut bytes, mut fixups) = (std::mem::take(&mut shard.bytes), std::mem::take(&mut shard.fixups));
            for piece in &shard.pieces {
                for fixup in piece.fixups.of_mut(&mut fixups) {
                    let field = Field {
                        section: piece.placed.section,
                        offset: piece.placed.offset + u64::from(fixup.offset),
                        bytes: bytes[piece.bytes.clone()].get_mut(fixup.offset as usize..).unwrap_or_default(),
                    };
                    if let Err(error) = self.resolve(shard, externals, fixup, field)
                        && failure.as_ref().is_none_or(|&(first, _)| piece.owner < first)
                    {
                        failure = Some((piece.owner, error));
                    }
                }
            }
            (shard.bytes, shard.fixups) = (bytes, fixups);
        }
        failure.map_or(Ok(()), |(owner, error)| Err(error.in_symbol(self.writer.module.name_of(owner))))
    }

    #[inline]
    fn resolve(&mut self, shard: &Shard, externals: &[Target], fixup: &mut Fixup, field: Field) -> Result<()> {
        let mut target = fixup.target;
        match target {
            Target::CommonEntry(personality) => {
                let distance = field.offset - self.common_entries[&personality];
                field.bytes[..4].copy_from_slice(&(distance as u32).to_le_bytes());
                fixup.target = Target::Done;
                return Ok(());
            }
            Target::Difference(index) => {
                let Difference { target: minuend, base, size } = shard.differences[index as usize];
                let [end, start] = [minuend, base].map(|target| self.position(self.address(shard, externals, target)));
                match (end, start) {
                    (Some((section, end)), Some((base_section, start)))
                        if section == base_section && !self.is_weak(self.address(shard, externals, minuend)) =>
                    {
                        let value = (end.wrapping_sub(start) as i64).wrapping_add(fixup.addend);
                        fixup.target = Target::Done;
                        return write_difference(&mut field.bytes[..size.into()], value);
                    }
                    // target - base = (target - field) + (field - base)
                    (_, Some((section, start))) if section == field.section => {
                        check_kind(fixup.kind, size)?;
                        fixup.addend = fixup.addend.wrapping_add(field.offset.wrapping_sub(start) as i64);
                        target = minuend;
                    }
                    _ => return Err(Error::unsupported("a difference of addresses in two other sections")),
                }
            }
            Target::Symbol(SymbolId::NONE) => {
                self.sections[field.section].relocation_count += 1;
                return Ok(());
            }
            _ => {}
        }

        let Address { symbol: mut id, offset, own } = self.address(shard, externals, target);
        fixup.addend = fixup.addend.wrapping_add(offset as i64);
        let symbol = &self.symbols[id];
        let architecture = self.writer.architecture;
        if let Home::Section(home) = symbol.home
            && (own || symbol.attributes.binding == elf::STB_LOCAL)
            && symbol.attributes.kind != elf::STT_GNU_IFUNC
            && (architecture.is_plain)(fixup.kind)
        {
            let from_section = fixup.addend.wrapping_add(symbol.value as i64);
            if home == field.section
                && (architecture.apply)(fixup.kind, field.bytes, from_section.wrapping_sub(field.offset as i64))
            {
                fixup.target = Target::Done;
                return Ok(());
            }
            // In a merged section, the linker would take the addend to choose the item.
            if (own || symbol.temporary) && !self.sections[home].shape.flags.contains(elf::SHF_MERGE) {
                (id, fixup.addend) = (self.sections[home].symbol, from_section);
            }
        }
        self.symbols[id].listed = true;
        self.sections[field.section].relocation_count += 1;
        fixup.target = Target::Symbol(id);
        Ok(())
    }

    #[inline]
    fn address(&self, shard: &Shard, externals: &[Target], mut target: Target) -> Address {
        if let Target::External(index) = target {
            target = externals[index as usize];
        }
        let (symbol, offset) = match target {
            Target::Global(global) | Target::Definition(global) => (SymbolId::of(global), 0),
            Target::Symbol(symbol) => (symbol, 0),
            Target::Slot(global) => (self.slots[&global], 0),
            Target::Label(index) => (self.labels[&shard.label_uses[index as usize]], 0),
            Target::Piece(index) => match shard.pieces[index as usize].placed {
                placed if placed.symbol == SymbolId::NONE => (self.sections[placed.section].symbol, placed.offset),
                placed => (placed.symbol, 0),
            },
            Target::External(_) | Target::Difference(_) | Target::CommonEntry(_) | Target::Done => {
                unreachable!("{target:?} has no address")
            }
        };
        Address { symbol, offset, own: matches!(target, Target::Definition(_)) }
    }

    /// The section of `address` and its offset there, unless the linker may still move it within the section.
    fn position(&self, address: Address) -> Option<(SectionId, u64)> {
        let symbol = &self.symbols[address.symbol];
        match symbol.home {
            Home::Section(section) if !self.sections[section].shape.flags.contains(elf::SHF_MERGE) => {
                Some((section, symbol.value.wrapping_add(address.offset)))
            }
            _ => None,
        }
    }

    /// Whether another object's definition may take the place of this one's, which then stays in the output. One in a
    /// group does not count: it goes along with all that refers to it.
    fn is_weak(&self, address: Address) -> bool {
        let symbol = &self.symbols[address.symbol];
        symbol.attributes.binding == elf::STB_WEAK
            && matches!(symbol.home, Home::Section(section) if self.sections[section].shape.group.is_none())
    }
}

fn write_difference(field: &mut [u8], value: i64) -> Result<()> {
    let bits = 8 * field.len();
    if !(-1_i128 << (bits - 1)..1 << bits).contains(&value.into()) {
        return Err(Error::unsupported(format_args!("a difference of addresses that does not fit in {bits} bits")));
    }
    field.copy_from_slice(&value.to_le_bytes()[..field.len()]);
    Ok(())
}
