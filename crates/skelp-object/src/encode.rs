//! Machine code and initialisers as pieces of an object file.

use skelp_ir::{Alignment, Data, GlobalFlags, GlobalId, GlobalKind, Place, Result};

use crate::architecture::{check_kind, field_index};
use crate::section::{Contents, Section};
use crate::shard::{Difference, Fixup, Piece, Role, Shard, Target};
use crate::{EntryData, Fragment, Referent, Writer};

/// The bytes in an entry of a jump table.
const TABLE_ENTRY: u32 = 4;

/// Where a function is among its shard's pieces. The piece starts with the prefix data and then the prologue data.
#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub piece: u32,
    /// The offset of the function's symbol.
    pub entry: u32,
    /// The distance from the symbol to the fragment's code.
    pub prologue: u32,
}

impl Body {
    fn offset_of(self, position: u32) -> i64 {
        i64::from(self.entry) + i64::from(self.prologue) + i64::from(position)
    }
}

impl Writer<'_> {
    pub(crate) fn encode_function(
        &self,
        shard: &mut Shard,
        fragment: &Fragment,
        data: &EntryData,
        personality: Option<GlobalId>,
    ) -> Result<()> {
        let function = fragment.global;
        let body = Body {
            piece: shard.pieces.len() as u32,
            entry: data.prefix.size as u32,
            prologue: data.prologue.size as u32,
        };
        // The pieces that follow the body's own.
        let first_constant = body.piece + 1;
        let tables = first_constant + fragment.constants.len() as u32;

        let alignment = fragment.alignment.max(self.module.globals[function].alignment);
        let role = Role::Global { entry: body.entry };
        shard.open(Piece::new(function, role, self.function_section(function), alignment));
        for data in [&data.prefix, &data.prologue] {
            let end = shard.bytes.len() + data.size as usize;
            self.append_data(shard, data)?;
            shard.bytes.resize(end, 0);
        }
        let start = shard.offset();
        shard.bytes.extend_from_slice(&fragment.code);
        for relocation in &fragment.relocations {
            let (target, offset) = match relocation.referent {
                Referent::Global(global) if self.module.globals[global].flags.contains(GlobalFlags::LOCAL_ALIAS) => {
                    (Target::Definition(global), 0)
                }
                Referent::Global(global) => (Target::Global(global), 0),
                Referent::External(index) => {
                    let name = &fragment.externals[index as usize];
                    let known = shard.externals.iter().position(|known| known == name).unwrap_or_else(|| {
                        shard.externals.push(name.clone());
                        shard.externals.len() - 1
                    });
                    (Target::External(known as u32), 0)
                }
                Referent::Constant(index) => (Target::Piece(first_constant + index), 0),
                Referent::Table(index) => {
                    (Target::Piece(tables), i64::from(fragment.tables[index as usize].start * TABLE_ENTRY))
                }
                Referent::Code(position) => (Target::Piece(body.piece), body.offset_of(position)),
                Referent::Label(function, label) => (shard.target_of(Place::Label(function, label)), 0),
            };
            let addend = relocation.addend.wrapping_add(offset);
            shard.fixups.push(Fixup { offset: start + relocation.offset, kind: relocation.kind, target, addend });
        }
        shard.close();
        shard.labels.extend(fragment.labels.iter().map(|&(label, at)| ((function, label), body.prologue + at)));

        for constant in &fragment.constants {
            let section = Section::shared(Contents::Constants(constant.bytes.len() as u8));
            shard.open(Piece::new(function, Role::Constant, section, Alignment::BYTE));
            shard.bytes.extend_from_slice(constant.bytes.of(&fragment.constant_bytes));
            shard.close();
        }
        if !fragment.tables.is_empty() {
            self.encode_tables(shard, fragment, body);
        }
        let exception_table = personality.map(|personality| {
            self.encode_exceptions(shard, fragment, body);
            (personality, shard.pieces.len() as u32 - 1)
        });
        if fragment.has_unwind_entry {
            self.encode_unwind_entry(shard, fragment, body, exception_table);
        }
        Ok(())
    }

    /// All of a function's jump tables as one piece, laid out as `table_entries` is.
    fn encode_tables(&self, shard: &mut Shard, fragment: &Fragment, body: Body) {
        let section = self.section_beside(fragment.global, Contents::ReadOnly);
        shard.open(Piece::new(fragment.global, Role::Anonymous, section, Alignment::at_least(TABLE_ENTRY.into())));
        shard.bytes.resize(shard.bytes.len() + fragment.table_entries.len() * TABLE_ENTRY as usize, 0);
        for table in &fragment.tables {
            for (index, &position) in (0..).zip(table.of(&fragment.table_entries)) {
                shard.fixups.push(Fixup {
                    offset: (table.start + index) * TABLE_ENTRY,
                    kind: self.architecture.relative[2],
                    target: Target::Piece(body.piece),
                    addend: body.offset_of(position) + i64::from(index * TABLE_ENTRY),
                });
            }
        }
        shard.close();
    }

    pub(crate) fn encode_data(&self, shard: &mut Shard, piece: Piece, data: &Data) -> Result<()> {
        let is_zero = piece.section.contents.is_zero();
        shard.open(Piece { size: data.size, ..piece });
        if !is_zero {
            self.append_data(shard, data)?;
        }
        shard.close();
        Ok(())
    }

    /// Appends `data` to the open piece, without the zeros after its last reference.
    fn append_data(&self, shard: &mut Shard, data: &Data) -> Result<()> {
        let start = shard.offset();
        let covered = data.references.last().map_or(0, |last| last.offset as usize + usize::from(last.size));
        let end = shard.bytes.len() + data.bytes.len().max(covered);
        shard.bytes.extend_from_slice(&data.bytes);
        shard.bytes.resize(end, 0);
        for reference in &data.references {
            let field = field_index(reference.size)?;
            let mut target = shard.target_of(reference.target);
            let mut kind = self.architecture.absolute[field];
            if let Some(base) = reference.base {
                kind = match self.may_need_stub(reference.target, reference.size) {
                    true => self.architecture.relative_to_stub,
                    false => self.architecture.relative[field],
                };
                let difference = Difference { target, base: shard.target_of(base), size: reference.size };
                target = Target::Difference(shard.differences.len() as u32);
                shard.differences.push(difference);
            } else {
                check_kind(kind, reference.size)?;
            }
            shard.fixups.push(Fixup {
                offset: start + reference.offset as u32,
                kind,
                target,
                addend: reference.addend,
            });
        }
        Ok(())
    }

    /// Whether a field of `size` bytes that holds the distance to `target` must be able to hold that to a stub, since
    /// the function may be in another library.
    pub(crate) fn may_need_stub(&self, target: Place, size: u8) -> bool {
        let Place::Global(global) = target else { return false };
        let global = &self.module.globals[global];
        let has_stubs = self.architecture.relative_to_stub != self.architecture.relative[2];
        has_stubs
            && size == 4
            && matches!(global.kind, GlobalKind::Function(_))
            && !global.flags.contains(GlobalFlags::DSO_LOCAL)
    }
}
