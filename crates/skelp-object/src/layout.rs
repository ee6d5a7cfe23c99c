//! The serial step of an object file: a section and an offset for each piece, and a place for each symbol.
//!
//! A worker cannot know what comes before its pieces, so each piece names only the kind of section that it belongs in.
//! Here the pieces are taken in the module's order, and each is linked to the end of its section. No bytes move until
//! the file is written:
//!
//! ```text
//! shard 0:  f, 20 bytes   h, 8 bytes
//! shard 1:  g, 16 bytes                  give      .text:  f at 0, g at 32, h at 48
//! ```

use object::elf::{self, SectionFlags, SectionType};
use rustc_hash::FxHashMap;
use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Alignment, Error, GlobalId, Linkage, Result, index_type};

use crate::section::{Group, Scope, Section};
use crate::shard::{Label, PieceId, Placed, Role, Shard, gather};
use crate::symbol::{Alias, Attributes, Home, Symbol, SymbolId, common_block};
use crate::text::Name;
use crate::{Writer, stack_map};

/// Stands before each section's name in the string table, so that the section of its relocations can share the name.
pub(crate) const RELOCATIONS_PREFIX: &[u8] = b".rela";

/// The name of every temporary symbol that is not a global. Linkers drop local names that start so.
const TEMPORARY_NAME: &[u8] = b".L";

/// Room for the sections that globals share, and for the bytes of a section's name before its owner's.
const SPARE_SECTIONS: usize = 32;
const USUAL_PREFIX: usize = 24;

index_type! {
    pub(crate) struct SectionId = "section{}"
}

/// What two sections of one name must agree on to be one section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub kind: SectionType,
    pub flags: SectionFlags,
    pub entry_size: u64,
    /// An index into `Layout::groups`.
    pub group: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct OutputSection {
    /// An offset into the string table.
    pub name: u32,
    pub shape: Shape,
    /// The section lives only as long as this symbol's.
    pub linked: Option<SymbolId>,
    pub alignment: Alignment,
    pub size: u64,
    pub symbol: SymbolId,
    pub relocation_count: u64,
    pub first: Option<PieceId>,
    last: Option<PieceId>,
}

#[derive(Debug)]
pub(crate) struct OutputGroup {
    /// The symbol whose name identifies the group.
    pub signature: SymbolId,
    pub deduplicate: bool,
}

pub(crate) struct Layout<'a> {
    pub writer: Writer<'a>,
    pub sections: IndexVec<SectionId, OutputSection>,
    pub groups: Vec<OutputGroup>,
    pub symbols: IndexVec<SymbolId, Symbol>,
    /// The names of symbols and of sections.
    pub strings: Vec<u8>,
    pub group_numbers: FxHashMap<Group, u32>,
    pub slots: FxHashMap<GlobalId, SymbolId>,
    pub labels: FxHashMap<Label, SymbolId>,
    /// The offset of the common unwind entry for each personality, and for `NONE`.
    pub common_entries: FxHashMap<GlobalId, u64>,
    by_name: FxHashMap<(Vec<u8>, Shape), SectionId>,
    /// A quicker way to the sections that hold most pieces.
    shared: FxHashMap<Section, SectionId>,
    temporary_name: u32,
}

impl<'a> Layout<'a> {
    pub fn new(writer: Writer<'a>, shards: &[Shard]) -> Result<Self> {
        let module = writer.module;
        // Growing the tables step by step would touch twice the memory. Each section has a symbol and a name.
        let pieces = shards.iter().flat_map(|shard| &shard.pieces);
        let apart = pieces.filter(|piece| !matches!(piece.section.scope, Scope::Shared | Scope::Large));
        let (sections, names) = apart.fold((SPARE_SECTIONS, 0), |(sections, names), piece| {
            let name = module.globals.get(piece.owner).map_or(0, |owner| owner.name.len());
            (sections + 1, names + USUAL_PREFIX + name)
        });
        let mut symbols = IndexVec::with_capacity(module.globals.len() + 2 * sections);
        for (id, global) in module.globals.iter_enumerated() {
            let mut symbol = Symbol::new(0, Attributes::of_global(module, id));
            symbol.temporary = global.linkage == Linkage::Private;
            if let Some((size, alignment)) = common_block(module, id) {
                if size > writer.architecture.size_limit() {
                    return Err(Error::unsupported("a common symbol larger than the address space"));
                }
                symbol.define(Home::Common, alignment, size);
            }
            symbols.push(symbol);
        }
        let mut strings = Vec::with_capacity(names.max(module.strings.len()) + module.globals.len());
        strings.push(0);
        let mut layout = Self {
            writer,
            sections: IndexVec::with_capacity(sections),
            groups: Vec::new(),
            symbols,
            strings,
            group_numbers: FxHashMap::default(),
            slots: FxHashMap::default(),
            labels: FxHashMap::default(),
            common_entries: FxHashMap::default(),
            by_name: FxHashMap::default(),
            shared: FxHashMap::default(),
            temporary_name: 0,
        };
        layout.temporary_name = layout.add_string(TEMPORARY_NAME);
        Ok(layout)
    }

    pub fn add_string(&mut self, string: &[u8]) -> u32 {
        let start = self.strings.len() as u32;
        self.strings.extend_from_slice(string);
        self.strings.push(0);
        start
    }

    fn add_name(&mut self, name: Name) -> u32 {
        let start = self.strings.len() as u32;
        name.write_raw(&mut self.strings, self.writer.module);
        self.strings.push(0);
        start
    }

    fn add_temporary(&mut self) -> SymbolId {
        self.symbols.push(Symbol::new(self.temporary_name, Attributes::LOCAL))
    }

    /// Places the pieces in `order`, and defines the symbols that they hold.
    pub fn place_all(&mut self, shards: &mut [Shard], order: &[PieceId]) -> Result<()> {
        let mut constants = FxHashMap::<smallvec::SmallVec<[u8; 16]>, SymbolId>::default();
        for &id in order {
            let piece = id.of(shards);
            let (role, owner, size) = (piece.role, piece.owner, piece.size);
            if role == Role::Text {
                continue;
            }
            if role == Role::Constant
                && let Some(&symbol) = constants.get(id.bytes(shards))
            {
                id.of_mut(shards).placed.symbol = symbol;
                continue;
            }
            let (section, owner_name) = self.section_for(piece.section);
            let offset = self.place(shards, id, section)?;
            let home = Home::Section(section);
            match role {
                Role::Global { entry } => {
                    let symbol = &mut self.symbols[SymbolId::of(owner)];
                    symbol.define(home, offset + u64::from(entry), size - u64::from(entry));
                    symbol.name = owner_name;
                }
                Role::Slot(global) => {
                    let symbol = self.slot(global);
                    self.symbols[symbol].define(home, offset, size);
                }
                Role::Constant => {
                    let symbol = self.add_temporary();
                    self.symbols[symbol].define(home, offset, size);
                    id.of_mut(shards).placed.symbol = symbol;
                    constants.insert(id.bytes(shards).into(), symbol);
                }
                Role::CommonEntry(personality) => {
                    self.common_entries.insert(personality.unwrap_or(GlobalId::NONE), offset);
                }
                Role::StackMaps => {
                    let mut symbol = Symbol::new(self.add_string(stack_map::SYMBOL), Attributes::LOCAL);
                    symbol.temporary = false;
                    symbol.define(home, offset, size);
                    match stack_map::declaration(self.writer.module) {
                        Some(global) => self.symbols[SymbolId::of(global)] = symbol,
                        None => _ = self.symbols.push(symbol),
                    }
                }
                Role::Anonymous | Role::Text => {}
            }
        }
        for label in gather(shards, |shard| shard.label_uses.iter().copied()) {
            let symbol = self.add_temporary();
            self.labels.insert(label, symbol);
        }
        Ok(())
    }

    /// Puts a piece at the end of `section`, and returns its offset.
    pub fn place(&mut self, shards: &mut [Shard], id: PieceId, section: SectionId) -> Result<u64> {
        let piece = id.of_mut(shards);
        let output = &mut self.sections[section];
        let offset = piece.alignment.round_up(output.size);
        output.size = (offset.checked_add(piece.size).filter(|&end| end <= self.writer.architecture.size_limit()))
            .ok_or_else(|| Error::unsupported("a section larger than the address space"))?;
        output.alignment = output.alignment.max(piece.alignment);
        piece.placed = Placed { section, offset, ..Placed::default() };
        match output.last.replace(id) {
            Some(last) => last.of_mut(shards).placed.next = Some(id),
            None => output.first = Some(id),
        }
        Ok(offset)
    }

    /// Finds or adds `section`. If its name ends with its owner's, the second result is the offset of that, else 0.
    pub fn section_for(&mut self, section: Section) -> (SectionId, u32) {
        let is_shared = matches!(section.scope, Scope::Shared | Scope::Large);
        if is_shared && let Some(&known) = self.shared.get(&section) {
            return (known, 0);
        }
        let start = self.start_section_name();
        let description = self.writer.describe(section, &mut self.strings);
        let owner_name = if description.suffix > 0 { self.strings.len() - description.suffix } else { 0 };
        let shape = Shape {
            kind: description.kind,
            flags: description.flags,
            entry_size: description.entry_size.into(),
            group: description.group.map(|group| self.group_number(group)),
        };
        let id = self.end_section_name(start, shape, description.owner.is_some());
        self.sections[id].linked = description.linked.map(SymbolId::of);
        if is_shared {
            self.shared.insert(section, id);
        }
        (id, owner_name as u32)
    }

    /// The caller appends a section's name to `strings`, and hands the result to `end_section_name`.
    pub fn start_section_name(&mut self) -> usize {
        self.strings.extend_from_slice(RELOCATIONS_PREFIX);
        self.strings.len()
    }

    /// The section with the name just written and this shape: a new one if it is to stay `apart`.
    pub fn end_section_name(&mut self, start: usize, shape: Shape, apart: bool) -> SectionId {
        let fresh = self.sections.next_idx();
        if !apart {
            let known = *self.by_name.entry((self.strings[start..].to_vec(), shape)).or_insert(fresh);
            if known != fresh {
                self.strings.truncate(start - RELOCATIONS_PREFIX.len());
                return known;
            }
        }
        self.strings.push(0);
        let mut symbol = Symbol::new(0, Attributes { kind: elf::STT_SECTION, ..Attributes::LOCAL });
        symbol.define(Home::Section(fresh), 0, 0);
        if let Some(name) = self.writer.architecture.code_marker.filter(|_| shape.flags.contains(elf::SHF_EXECINSTR)) {
            let mut marker = Symbol { temporary: false, ..Symbol::new(self.add_string(name), Attributes::LOCAL) };
            marker.define(Home::Section(fresh), 0, 0);
            self.symbols.push(marker);
        }
        self.sections.push(OutputSection {
            name: start as u32,
            shape,
            linked: None,
            alignment: Alignment::BYTE,
            size: 0,
            symbol: self.symbols.push(symbol),
            relocation_count: 0,
            first: None,
            last: None,
        })
    }

    pub fn group_number(&mut self, group: Group) -> u32 {
        *self.group_numbers.entry(group).or_insert_with(|| {
            let deduplicate = match group {
                Group::Comdat(comdat) => self.writer.module.comdats[comdat].deduplicate,
                Group::Slot(_) => true,
            };
            self.groups.push(OutputGroup { signature: SymbolId::NONE, deduplicate });
            self.groups.len() as u32 - 1
        })
    }

    fn slot(&mut self, global: GlobalId) -> SymbolId {
        let mut symbol =
            Symbol::new(self.add_name(Name::Slot(global)), Attributes::of_slot(self.writer.module, global));
        symbol.temporary = symbol.attributes.binding == elf::STB_LOCAL;
        let symbol = self.symbols.push(symbol);
        self.slots.insert(global, symbol);
        if let Some(&group) = self.group_numbers.get(&Group::Slot(global)) {
            self.groups[group as usize].signature = symbol;
        }
        symbol
    }

    /// Defines the symbols whose places follow from those of functions and variables.
    pub fn define_derived(&mut self, shards: &[Shard]) -> Result<()> {
        let module = self.writer.module;
        for id in module.globals.indices() {
            let Some(mut alias) = Alias::of(module, id) else { continue };
            // An alias may name an ifunc, whose resolver may be an alias.
            for _ in 0..2 {
                if let Some(next) = Alias::of(module, alias.target) {
                    alias = Alias { target: next.target, offset: alias.offset.wrapping_add(next.offset), ..alias };
                }
            }
            let target = self.symbols[SymbolId::of(alias.target)];
            if !matches!(target.home, Home::Section(_)) {
                return Err(
                    Error::malformed("an alias or ifunc must lead to a definition").in_symbol(module.name_of(id))
                );
            }
            let value = target.value.wrapping_add_signed(alias.offset);
            self.symbols[SymbolId::of(id)].define(target.home, value, alias.size.unwrap_or(target.size));
        }

        let defined = shards.iter().flat_map(|shard| &shard.labels).copied();
        for (label, offset) in defined.chain(self.labels.keys().map(|&label| (label, 0))) {
            if let Some(&symbol) = self.labels.get(&label)
                && self.symbols[symbol].home == Home::Undefined
            {
                let function = self.symbols[SymbolId::of(label.0)];
                self.symbols[symbol].define(function.home, function.value + u64::from(offset), 0);
            }
        }
        Ok(())
    }

    /// Gives each comdat's group its signature, and each listed global its name.
    pub fn name_symbols(&mut self) {
        let module = self.writer.module;
        for (id, global) in module.globals.iter_enumerated() {
            let symbol = SymbolId::of(id);
            if !self.symbols[symbol].listed {
                continue;
            }
            if self.symbols[symbol].name == 0 {
                self.symbols[symbol].name = self.add_name(Name::Global(id));
            }
            if let Some(comdat) = global.comdat
                && global.linkage != Linkage::Private
                && module.string(module.comdats[comdat].name) == module.name_of(id)
                && let Some(&group) = self.group_numbers.get(&Group::Comdat(comdat))
            {
                self.groups[group as usize].signature = symbol;
            }
        }
        for (id, comdat) in module.comdats.iter_enumerated() {
            if let Some(&group) = self.group_numbers.get(&Group::Comdat(id))
                && self.groups[group as usize].signature == SymbolId::NONE
            {
                self.add_signature(group, module.string(comdat.name));
            }
        }
    }

    /// Names `group` by a symbol that serves no other end.
    pub fn add_signature(&mut self, group: u32, name: &[u8]) {
        let mut symbol = Symbol { listed: true, ..Symbol::new(self.add_string(name), Attributes::LOCAL) };
        symbol.define(Home::Group(group), 0, 0);
        self.groups[group as usize].signature = self.symbols.push(symbol);
    }
}
