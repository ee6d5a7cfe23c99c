//! Joining what is known only by name to the module's own symbols: run-time helpers, and the object that the system
//! assembler made from the functions that hold inline assembly.
//!
//! Each section of that object becomes one piece, at the end of the output's section of the same name.

use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, Rela, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{LittleEndian, SectionIndex, SymbolIndex};
use rustc_hash::FxHashMap;
use skelp_ir::{Alignment, Error, ErrorKind, GlobalFlags, GlobalId, GlobalKind, Result};

use crate::layout::{Layout, OutputGroup, SectionId, Shape};
use crate::section::{Contents, Group, Section};
use crate::shard::{Fixup, Piece, PieceId, Role, Shard, Target};
use crate::symbol::{Attributes, Home, Symbol, SymbolId};
use crate::text::{Local, Name};

type Header = FileHeader64<LittleEndian>;

/// An object file from the assembler.
pub(crate) struct Assembled<'a> {
    data: &'a [u8],
    sections: SectionTable<'a, Header>,
    symbols: SymbolTable<'a, Header>,
}

fn unreadable(error: object::Error) -> Error {
    Error::new(ErrorKind::Assembler, format_args!("cannot read the assembler's output: {error}"))
}

impl<'a> Assembled<'a> {
    pub fn parse(data: &'a [u8]) -> Result<Self> {
        let sections =
            Header::parse(data).and_then(|header| header.sections(LittleEndian, data)).map_err(unreadable)?;
        let symbols = sections.symbols(LittleEndian, data, elf::SHT_SYMTAB).map_err(unreadable)?;
        Ok(Self { data, sections, symbols })
    }

    /// The names of its symbols.
    pub fn names(&self) -> impl Iterator<Item = &'a [u8]> {
        self.symbols.iter().filter_map(|symbol| self.symbols.symbol_name(LittleEndian, symbol).ok())
    }

    fn signature(&self, group: &elf::SectionHeader64<LittleEndian>) -> object::Result<&'a [u8]> {
        let index = SymbolIndex(group.sh_info(LittleEndian) as usize);
        let symbol = self.symbols.symbol(index)?;
        match self.symbols.symbol_section(LittleEndian, symbol, index)? {
            Some(section) if symbol.st_type() == elf::STT_SECTION => {
                self.sections.section_name(LittleEndian, self.sections.section(section)?)
            }
            _ => self.symbols.symbol_name(LittleEndian, symbol),
        }
    }
}

/// What each name stands for: a `Target::Symbol` or a `Target::Definition`, or nothing yet.
pub(crate) struct Names<'a>(FxHashMap<&'a [u8], Option<Target>>);

impl Layout<'_> {
    /// Finds those of `names` that are the module's.
    pub fn bind<'a>(&self, names: impl Iterator<Item = &'a [u8]>) -> Names<'a> {
        let module = self.writer.module;
        let mut bound: FxHashMap<_, _> = names.map(|name| (name, None)).collect();
        let Some(longest) = bound.keys().map(|name| name.len()).max() else { return Names(bound) };
        let mut spelling = Vec::new();
        let mut offer = |name: Name, target| {
            spelling.clear();
            name.write_raw(&mut spelling, module);
            if let Some(meaning) = bound.get_mut(spelling.as_slice()) {
                *meaning = Some(target);
            }
        };
        for (id, global) in module.globals.iter_enumerated() {
            if global.name.len() <= longest && !matches!(global.kind, GlobalKind::Reserved) {
                offer(Name::Global(id), Target::Symbol(SymbolId::of(id)));
                if global.flags.contains(GlobalFlags::LOCAL_ALIAS) {
                    offer(Name::Reference(id), Target::Definition(id));
                }
            }
        }
        self.slots.iter().for_each(|(&global, &symbol)| offer(Name::Slot(global), Target::Symbol(symbol)));
        for (&(function, label), &symbol) in &self.labels {
            offer(Name::Local(Local::Label, function, label), Target::Symbol(symbol));
        }
        Names(bound)
    }

    /// What `name` stands for, which is a new undefined symbol if it is not the module's.
    pub fn target_named<'a>(&mut self, names: &mut Names<'a>, name: &'a [u8]) -> Target {
        *names.0.entry(name).or_default().get_or_insert_with(|| {
            let symbol = Symbol::new(self.add_string(name), Attributes::EXTERNAL);
            Target::Symbol(self.symbols.push(symbol))
        })
    }

    /// Adds the sections and symbols of `object`, with one more shard for its pieces.
    pub fn import<'a>(&mut self, object: &Assembled<'a>, names: &mut Names<'a>, shards: &mut Vec<Shard>) -> Result<()> {
        let groups = self.import_groups(object).map_err(unreadable)?;
        let number = shards.len();
        shards.push(Shard::default());
        // For each of the object's sections, its piece.
        let mut pieces = vec![None; object.sections.len()];
        for (index, header) in object.sections.enumerate() {
            if let Some(section) = self.import_section(object, header, groups[index.0]).map_err(unreadable)? {
                let shard = &mut shards[number];
                let id = PieceId { shard: number as u32, index: shard.pieces.len() as u32 };
                let alignment = Alignment::at_least(header.sh_addralign(LittleEndian));
                let piece = Piece::new(GlobalId::NONE, Role::Anonymous, Section::shared(Contents::Data), alignment);
                shard.open(Piece { size: header.sh_size(LittleEndian), ..piece });
                shard.bytes.extend_from_slice(header.data(LittleEndian, object.data).map_err(unreadable)?);
                shard.close();
                self.place(shards, id, section)?;
                pieces[index.0] = Some(id.index);
            }
        }
        let piece_of = |section: SectionIndex| pieces.get(section.0).copied().flatten();
        self.import_references(object, names, &mut shards[number], piece_of).map_err(unreadable)
    }

    /// For each of the object's sections, the output's group.
    fn import_groups(&mut self, object: &Assembled) -> object::Result<Vec<Option<u32>>> {
        let module = self.writer.module;
        let mut groups = vec![None; object.sections.len()];
        let mut comdats = None;
        for header in object.sections.iter() {
            let Some((flags, members)) = header.group(LittleEndian, object.data)? else { continue };
            let comdats: &FxHashMap<_, _> = comdats.get_or_insert_with(|| {
                module.comdats.iter_enumerated().map(|(id, comdat)| (module.string(comdat.name), id)).collect()
            });
            let signature = object.signature(header)?;
            let group = if let Some(&comdat) = comdats.get(signature) {
                self.group_number(Group::Comdat(comdat))
            } else {
                let group = self.groups.len() as u32;
                self.groups
                    .push(OutputGroup { signature: SymbolId::NONE, deduplicate: flags.contains(elf::GRP_COMDAT) });
                self.add_signature(group, signature);
                group
            };
            for member in members {
                if let Some(entry) = groups.get_mut(member.get(LittleEndian) as usize) {
                    *entry = Some(group);
                }
            }
        }
        Ok(groups)
    }

    /// The output's section for one of the object's, unless that only describes the others.
    fn import_section(
        &mut self,
        object: &Assembled,
        header: &elf::SectionHeader64<LittleEndian>,
        group: Option<u32>,
    ) -> object::Result<Option<SectionId>> {
        use elf::{SHT_GROUP, SHT_NULL, SHT_RELA, SHT_STRTAB, SHT_SYMTAB, SHT_SYMTAB_SHNDX};
        let (kind, flags) = (header.sh_type(LittleEndian), header.sh_flags(LittleEndian));
        if [SHT_NULL, SHT_GROUP, SHT_RELA, SHT_STRTAB, SHT_SYMTAB, SHT_SYMTAB_SHNDX].contains(&kind) {
            return Ok(None);
        }
        let name = object.sections.section_name(LittleEndian, header)?;
        // Linkers look at only one section of each of these names.
        let single = match name {
            b".eh_frame" => Contents::Unwind,
            b".note.GNU-stack" => Contents::Stack,
            _ => {
                let start = self.start_section_name();
                self.strings.extend_from_slice(name);
                let shape = Shape { kind, flags, entry_size: header.sh_entsize(LittleEndian), group };
                let plain_names = self.writer.settings.plain_section_names;
                return Ok(Some(self.end_section_name(
                    start,
                    shape,
                    plain_names || flags.contains(elf::SHF_LINK_ORDER),
                )));
            }
        };
        let (section, _) = self.section_for(Section::shared(single));
        self.sections[section].shape.flags |= flags;
        Ok(Some(section))
    }

    /// Adds the object's symbols and relocations, once its pieces are placed.
    fn import_references<'a>(
        &mut self,
        object: &Assembled<'a>,
        names: &mut Names<'a>,
        shard: &mut Shard,
        piece_of: impl Fn(SectionIndex) -> Option<u32>,
    ) -> object::Result<()> {
        let mut targets = vec![Target::Symbol(SymbolId::NONE); object.symbols.len()];
        for (index, symbol) in object.symbols.enumerate().skip(1) {
            let section = object.symbols.symbol_section(LittleEndian, symbol, index)?;
            let piece = section.and_then(&piece_of);
            if symbol.st_type() == elf::STT_FILE || section.is_some() && piece.is_none() {
                continue;
            }
            if let Some(piece) = piece.filter(|_| symbol.st_type() == elf::STT_SECTION) {
                targets[index.0] = Target::Piece(piece);
                continue;
            }
            let name = object.symbols.symbol_name(LittleEndian, symbol)?;
            targets[index.0] = self.target_named(names, name);
            if let Target::Symbol(own) = targets[index.0] {
                let placed = piece.map(|piece| shard.pieces[piece as usize].placed);
                merge_symbol(
                    &mut self.symbols[own],
                    symbol,
                    name,
                    placed.map(|placed| (placed.section, placed.offset)),
                );
            }
        }

        for (index, header) in object.sections.enumerate() {
            if header.sh_flags(LittleEndian).contains(elf::SHF_LINK_ORDER)
                && let (Some(piece), Some(linked)) = (piece_of(index), piece_of(header.link(LittleEndian)))
            {
                let [section, linked] = [piece, linked].map(|piece| shard.pieces[piece as usize].placed.section);
                self.sections[section].linked = Some(self.sections[linked].symbol);
            }
            if let Some((relocations, _)) = header.rela(LittleEndian, object.data)?
                && let Some(piece) = piece_of(header.info_link(LittleEndian))
            {
                let fixups = relocations.iter().map(|relocation| Fixup {
                    offset: relocation.r_offset(LittleEndian) as u32,
                    kind: relocation.r_type(LittleEndian, false).0,
                    target: targets[relocation.r_sym(LittleEndian, false) as usize],
                    addend: relocation.r_addend(LittleEndian),
                });
                shard.pieces[piece as usize].fixups = skelp_ir::Span::append(&mut shard.fixups, fixups);
            }
        }
        Ok(())
    }
}

/// Adds what the assembler knows of a symbol to what the module says. `piece` is where its section went.
fn merge_symbol(own: &mut Symbol, theirs: &elf::Sym64<LittleEndian>, name: &[u8], piece: Option<(SectionId, u64)>) {
    if theirs.st_visibility() != elf::STV_DEFAULT {
        own.attributes.visibility = theirs.st_visibility();
    }
    if theirs.st_type() != elf::STT_NOTYPE {
        own.attributes.kind = theirs.st_type();
    }
    if theirs.is_undefined(LittleEndian) {
        if theirs.is_weak() {
            own.attributes.binding = elf::STB_WEAK;
        }
        // A name that is only declared global still makes the linker look for it.
        own.listed |= own.attributes.binding != elf::STB_LOCAL;
        return;
    }
    let (home, start) = match piece {
        Some((section, offset)) => (Home::Section(section), offset),
        None if theirs.is_common(LittleEndian) => (Home::Common, 0),
        None => (Home::Absolute, 0),
    };
    own.attributes.binding = theirs.st_bind();
    own.temporary = theirs.is_local() && name.starts_with(b".L");
    own.define(home, start.wrapping_add(theirs.st_value(LittleEndian)), theirs.st_size(LittleEndian));
}
