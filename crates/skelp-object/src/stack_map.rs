//! The section `.llvm_stackmaps`, in version 3 of LLVM's format: one table for the whole object.
//!
//! ```text
//! header | each function's address, frame size and count of records | large constants | the records
//! ```

use rustc_hash::FxHashMap;
use skelp_ir::{Alignment, GlobalId, GlobalKind, Module, Span};

use crate::section::{Contents, Section};
use crate::shard::{Fixup, Piece, Role, Shard, Target};
use crate::text::{Lines, Local, Name};
use crate::{Position, Writer};

/// The local symbol at the start of the table.
pub(crate) const SYMBOL: &[u8] = b"__LLVM_StackMaps";

const VERSION: u32 = 3;
const WORD: u16 = 8;

/// One function's records.
#[derive(Clone, Debug, Default)]
pub struct StackMap {
    /// What the prologue takes from the stack pointer, unless that varies.
    pub frame_size: Option<u64>,
    /// In order of position.
    pub records: Vec<Record>,
    pub locations: Vec<Location>,
}

#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub id: u64,
    /// For a call, its return address.
    pub position: Position,
    /// In `StackMap::locations`.
    pub locations: Span,
}

/// Registers have their DWARF numbers, and sizes are in bytes.
#[derive(Clone, Copy, Debug)]
pub enum Location {
    Register {
        register: u16,
        size: u16,
    },
    /// The value is this address.
    Direct {
        base: u16,
        offset: i32,
    },
    /// The value is at this address.
    Indirect {
        base: u16,
        offset: i32,
        size: u16,
    },
    Constant(i64),
}

/// A map that waits in a shard.
#[derive(Debug)]
pub(crate) struct Described {
    pub function: GlobalId,
    /// The distance from the function's symbol to its code.
    pub prologue: u32,
    pub map: StackMap,
}

/// A field that the assembler or the linker fills.
#[derive(Clone, Copy)]
enum Hole {
    Address(GlobalId),
    Offset(GlobalId, Position),
}

#[derive(Default)]
struct Table {
    bytes: Vec<u8>,
    holes: Vec<(usize, Hole)>,
}

impl Table {
    fn new(functions: &[&Described], is_text: bool) -> Self {
        let (mut constants, mut numbers) = (Vec::new(), FxHashMap::default());
        for location in functions.iter().flat_map(|described| &described.map.locations) {
            if let &Location::Constant(number) = location
                && i32::try_from(number).is_err()
            {
                numbers.entry(number).or_insert_with(|| {
                    constants.push(number);
                    constants.len() as i32 - 1
                });
            }
        }
        let records = functions.iter().map(|described| described.map.records.len()).sum::<usize>();
        let mut table = Self::default();
        for field in [VERSION, functions.len() as u32, constants.len() as u32, records as u32] {
            table.put(field.to_le_bytes());
        }
        for Described { function, map, .. } in functions {
            table.holes.push((table.bytes.len(), Hole::Address(*function)));
            for field in [0, map.frame_size.unwrap_or(u64::MAX), map.records.len() as u64] {
                table.put(field.to_le_bytes());
            }
        }
        constants.iter().for_each(|constant| table.put(constant.to_le_bytes()));
        for Described { function, prologue, map } in functions {
            for record in &map.records {
                table.put(record.id.to_le_bytes());
                table.holes.extend(is_text.then_some((table.bytes.len(), Hole::Offset(*function, record.position))));
                table.put((prologue + record.position).to_le_bytes());
                table.put(((record.locations.len() as u32) << 16).to_le_bytes());
                record.locations.of(&map.locations).iter().for_each(|&location| table.location(location, &numbers));
                // Padding, and a count of no live registers with padding of its own.
                table.bytes.resize(table.bytes.len().next_multiple_of(WORD.into()) + usize::from(WORD), 0);
            }
        }
        table
    }

    fn location(&mut self, location: Location, constants: &FxHashMap<i64, i32>) {
        let (kind, size, register, offset) = match location {
            Location::Register { register, size } => (1, size, register, 0),
            Location::Direct { base, offset } => (2, WORD, base, offset),
            Location::Indirect { base, offset, size } => (3, size, base, offset),
            Location::Constant(number) if let Ok(small) = number.try_into() => (4, WORD, 0, small),
            Location::Constant(number) => (5, WORD, 0, constants[&number]),
        };
        [kind, size, register, 0].into_iter().for_each(|field| self.put(field.to_le_bytes()));
        self.put(offset.to_le_bytes());
    }

    fn put<const N: usize>(&mut self, field: [u8; N]) {
        self.bytes.extend_from_slice(&field);
    }
}

/// The module's own declaration of [`SYMBOL`], if it has one.
pub(crate) fn declaration(module: &Module) -> Option<GlobalId> {
    let is_variable = |&id: &GlobalId| matches!(module.globals[id].kind, GlobalKind::Variable { .. });
    module
        .globals
        .indices()
        .filter(is_variable)
        .find(|&id| module.name_of(id) == SYMBOL && !module.globals[id].is_defined())
}

impl Writer<'_> {
    /// Adds the table to `trailer`, if any function of `shards` has a map.
    pub(crate) fn add_stack_maps(&self, shards: &[Shard], trailer: &mut Shard) {
        let mut functions: Vec<_> = shards.iter().flat_map(|shard| &shard.stack_maps).collect();
        if functions.is_empty() {
            return;
        }
        functions.sort_unstable_by_key(|described| described.function);
        let table = Table::new(&functions, self.settings.assembly);
        let role = if self.settings.assembly { Role::Text } else { Role::StackMaps };
        let (section, alignment) = (Section::shared(Contents::StackMaps), Alignment::at_least(WORD.into()));
        trailer.open(Piece::new(GlobalId::NONE, role, section, alignment));
        if self.settings.assembly {
            let out = &mut Lines::new(&mut trailer.bytes, self.module);
            self.print_section(out, section, alignment);
            self.print_table(out, &table);
        } else {
            trailer.bytes.extend_from_slice(&table.bytes);
            for &(offset, hole) in &table.holes {
                let (Hole::Address(function) | Hole::Offset(function, _)) = hole;
                let target = if self.may_be_dropped(function) { Target::Global } else { Target::Definition }(function);
                let kind = self.architecture.absolute[3];
                trailer.fixups.push(Fixup { offset: offset as u32, kind, target, addend: 0 });
            }
        }
        trailer.close();
    }

    /// Records describe this object's code, even if a name leads to another's. But a linker refuses to point at code
    /// that it has dropped with its comdat.
    fn may_be_dropped(&self, function: GlobalId) -> bool {
        self.module.globals[function].comdat.is_some()
    }

    fn print_table(&self, out: &mut Lines, table: &Table) {
        out.text(SYMBOL).text(":").end();
        let mut reached = 0;
        for &(offset, hole) in &table.holes {
            out.bytes(&table.bytes[reached..offset]);
            reached = match hole {
                Hole::Address(function) => {
                    let name = if self.may_be_dropped(function) { Name::Global } else { Name::start_of }(function);
                    out.directive("quad").name(name).end();
                    offset + 8
                }
                Hole::Offset(function, position) => {
                    let place = Name::Local(Local::Code, function, position);
                    out.directive("long").name(place).text("-").name(Name::start_of(function)).end();
                    offset + 4
                }
            };
        }
        out.bytes(&table.bytes[reached..]);
    }
}
