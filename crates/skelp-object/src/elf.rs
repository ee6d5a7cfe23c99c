//! The relocatable ELF file, of 32 or 64 bits. It is never whole in memory: it streams from the workers' shards to the output.

use std::io::{self, BufWriter, Write};
use std::ops::Range;

use object::write::elf::{Encoder, FileHeader, FileHeaderLayout, Rel, SectionHeader, Sym};
use object::write::{CountingBuffer, StreamingBuffer, WritableBuffer};
use object::{LittleEndian, elf};
use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Error, Result};

use crate::Writer;
use crate::import::Assembled;
use crate::layout::{Layout, OutputSection, RELOCATIONS_PREFIX, SectionId};
use crate::shard::{PieceId, Shard, Target, gather, in_module_order};
use crate::symbol::{Attributes, Home, Symbol, SymbolId};

/// Small enough to stay in the cache, and large enough to make system calls rare.
pub(crate) const BUFFER_SIZE: usize = 128 << 10;

/// Nothing needs a section to be more aligned than this in the file.
const FILE_ALIGNMENT_LIMIT: u64 = 64;

/// What follows a section's header.
#[derive(Debug)]
enum Body {
    /// In `Object::group_words`.
    Group(Range<usize>),
    Pieces(SectionId),
    Relocations(SectionId),
    Symbols,
    /// The numbers of the symbols' sections, where they are too large for the symbols' own fields.
    SymbolSections,
    Strings,
}

/// A finished object file.
#[derive(Debug)]
pub struct Object {
    encoder: Encoder<LittleEndian>,
    header: FileHeader,
    code_padding: u8,
    shards: Vec<Shard>,
    sections: IndexVec<SectionId, OutputSection>,
    symbols: IndexVec<SymbolId, Symbol>,
    strings: Vec<u8>,
    /// The file's sections, from number 1.
    entries: Vec<(SectionHeader, Body)>,
    section_numbers: IndexVec<SectionId, u32>,
    /// The file's symbols, from number 1.
    listed: Vec<SymbolId>,
    symbol_numbers: IndexVec<SymbolId, u32>,
    group_words: Vec<u32>,
    headers_offset: u64,
}

impl Writer<'_> {
    /// Joins `shards`, and the object that the assembler made from their [`Self::inline_assembly`], if they have any.
    pub fn object(&self, mut shards: Vec<Shard>, assembled: Option<&[u8]>) -> Result<Object> {
        self.check_names()?;
        let assembled = assembled.map(Assembled::parse).transpose()?;
        let mut layout = Layout::new(*self, &shards)?;

        // An unwind entry can only point backwards, so the common entries come first.
        let mut common = Shard::default();
        for personality in gather(&shards, |shard| shard.personalities.iter().copied()) {
            self.encode_common_entry(&mut common, personality);
        }
        let trailer = self.trailer(&shards)?;
        shards.push(trailer);
        let shard = shards.len() as u32;
        let mut order: Vec<_> = (0..common.pieces.len() as u32).map(|index| PieceId { shard, index }).collect();
        order.extend(in_module_order(&shards, self.module.globals.len()));
        shards.push(common);
        layout.place_all(&mut shards, &order)?;

        let helpers = gather(&shards, |shard| shard.externals.iter().cloned());
        let helper_names = helpers.iter().map(|name| name.as_bytes());
        let mut names = layout.bind(helper_names.clone().chain(assembled.iter().flat_map(Assembled::names)));
        let targets: Vec<_> = helper_names.map(|name| layout.target_named(&mut names, name)).collect();
        let target_of = |name| targets[helpers.partition_point(|helper| helper < name)];
        let externals: Vec<Vec<_>> =
            shards.iter().map(|shard| shard.externals.iter().map(target_of).collect()).collect();
        if let Some(assembled) = &assembled {
            layout.import(assembled, &mut names, &mut shards)?;
        }

        layout.define_derived(&shards)?;
        layout.relocate(&mut shards, &externals)?;
        layout.name_symbols();
        Object::new(layout, shards)
    }

    /// A name in the string table ends at its first zero byte.
    fn check_names(&self) -> Result<()> {
        let module = self.module;
        if memchr::memchr(0, &module.strings).is_some()
            && let Some(global) = module.globals.indices().find(|&global| self.names_hold(global, b"\0"))
        {
            return Err(Error::unsupported("a zero byte in a name").in_symbol(module.name_of(global)));
        }
        Ok(())
    }
}

impl Object {
    fn new(mut layout: Layout, shards: Vec<Shard>) -> Result<Self> {
        let Writer { module, architecture, .. } = layout.writer;
        let source_name = module.string(module.source_name).rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        let file = Symbol::new(layout.add_string(source_name), Attributes { kind: elf::STT_FILE, ..Attributes::LOCAL });
        let file = layout.symbols.push(Symbol { home: Home::Absolute, ..file });
        let table_names =
            [".group", ".symtab", ".symtab_shndx", ".strtab"].map(|name| layout.add_string(name.as_bytes()));
        if u32::try_from(layout.strings.len()).is_err() {
            return Err(Error::unsupported("4 GiB or more of names"));
        }

        // Local symbols come first.
        let with_binding = |local| {
            let wanted = move |symbol: &Symbol| symbol.listed && (symbol.attributes.binding == elf::STB_LOCAL) == local;
            layout.symbols.iter_enumerated().filter(move |(_, symbol)| wanted(symbol)).map(|(id, _)| id)
        };
        let mut listed: Vec<_> = [file].into_iter().chain(with_binding(true)).collect();
        let first_global = listed.len() as u32 + 1;
        listed.extend(with_binding(false));
        let mut symbol_numbers = IndexVec::from_vec(vec![0; layout.symbols.len()]);
        (1..).zip(&listed).for_each(|(number, &symbol)| symbol_numbers[symbol] = number);

        let uses_gnu_extension =
            layout.sections.iter().any(|section| section.shape.flags.contains(elf::SHF_GNU_RETAIN))
                || layout.symbols.iter().any(|Symbol { attributes, .. }| {
                    attributes.kind == elf::STT_GNU_IFUNC || attributes.binding == elf::STB_GNU_UNIQUE
                });
        let e_machine = elf::Machine(architecture.machine);
        let e_flags = elf::FileFlags(architecture.flags);
        let os_abi = if uses_gnu_extension { elf::ELFOSABI_GNU } else { elf::ELFOSABI_NONE };
        let mut object = Self {
            encoder: Encoder::new(LittleEndian, architecture.pointer_size == 8, e_machine),
            header: FileHeader { os_abi, e_type: elf::ET_REL, e_machine, e_flags, ..FileHeader::default() },
            code_padding: architecture.code_padding,
            shards,
            sections: layout.sections,
            symbols: layout.symbols,
            strings: layout.strings,
            entries: Vec::new(),
            section_numbers: IndexVec::new(),
            listed,
            symbol_numbers,
            group_words: Vec::new(),
            headers_offset: 0,
        };
        object.list_sections(&layout.groups, table_names, first_global);
        object.assign_offsets(architecture.size_limit())?;
        Ok(object)
    }

    /// Lists the groups, then each section with its relocations, then the tables of symbols and names.
    fn list_sections(&mut self, groups: &[crate::layout::OutputGroup], table_names: [u32; 4], first_global: u32) {
        let [group_name, symbols_name, symbol_sections_name, strings_name] = table_names;
        let encoder = self.encoder;
        // Pairs of a group and a word of its contents.
        let mut words: Vec<_> = (0..).zip(groups.iter().map(|group| u32::from(group.deduplicate))).collect();
        let mut next = groups.len() as u32 + 1;
        for section in &self.sections {
            self.section_numbers.push(next);
            let end = next + 1 + u32::from(section.relocation_count > 0);
            words.extend(
                section.shape.group.into_iter().flat_map(|group| (next..end).map(move |member| (group, member))),
            );
            next = end;
        }
        let symbols_number = next;
        let extended = symbols_number >= elf::SHN_LORESERVE.into();
        self.entries.reserve(symbols_number as usize + 2);

        words.sort_by_key(|&(group, _)| group);
        for (group, contents) in groups.iter().zip(words.chunk_by(|one, other| one.0 == other.0)) {
            let start = self.group_words.len();
            self.group_words.extend(contents.iter().map(|&(_, word)| word));
            let header = SectionHeader {
                sh_name: group_name,
                sh_size: 4 * contents.len() as u64,
                sh_link: symbols_number,
                sh_info: self.symbol_numbers[group.signature],
                ..encoder.comdat_section_header()
            };
            self.entries.push((header, Body::Group(start..self.group_words.len())));
        }

        for (id, section) in self.sections.iter_enumerated() {
            let header = SectionHeader {
                sh_name: section.name,
                sh_type: section.shape.kind,
                sh_flags: section.shape.flags,
                sh_size: section.size,
                sh_link: section.linked.and_then(|symbol| self.section_of(&self.symbols[symbol])).unwrap_or(0),
                sh_addralign: section.alignment.bytes(),
                sh_entsize: section.shape.entry_size,
                ..SectionHeader::default()
            };
            self.entries.push((header, Body::Pieces(id)));
            if section.relocation_count > 0 {
                let header = SectionHeader {
                    sh_name: section.name - RELOCATIONS_PREFIX.len() as u32,
                    sh_flags: elf::SHF_INFO_LINK | section.shape.flags & elf::SHF_GROUP,
                    sh_size: section.relocation_count * encoder.rel_size(true),
                    sh_link: symbols_number,
                    sh_info: self.section_numbers[id],
                    ..encoder.relocation_section_header(true)
                };
                self.entries.push((header, Body::Relocations(id)));
            }
        }

        let symbol_count = self.listed.len() as u64 + 1;
        let mut add_table = |sh_name, sh_size, header, body| {
            self.entries.push((SectionHeader { sh_name, sh_size, ..header }, body));
        };
        let header = encoder.symtab_section_header(symbols_number + 1 + u32::from(extended), first_global);
        add_table(symbols_name, symbol_count * encoder.sym_size(), header, Body::Symbols);
        if extended {
            let header = encoder.symtab_shndx_section_header(symbols_number);
            add_table(symbol_sections_name, symbol_count * 4, header, Body::SymbolSections);
        }
        add_table(strings_name, self.strings.len() as u64, encoder.strtab_section_header(), Body::Strings);
    }

    fn assign_offsets(&mut self, limit: u64) -> Result<()> {
        let mut offset = self.encoder.file_header_size();
        for (header, _) in &mut self.entries {
            header.sh_offset = offset.next_multiple_of(header.sh_addralign.min(FILE_ALIGNMENT_LIMIT));
            offset = header.sh_offset + if header.sh_type == elf::SHT_NOBITS { 0 } else { header.sh_size };
            if offset.next_multiple_of(8) > limit {
                return Err(Error::unsupported("an object larger than the address space"));
            }
        }
        self.headers_offset = offset.next_multiple_of(self.encoder.address_size());
        Ok(())
    }

    /// The number in the file of `symbol`'s section.
    fn section_of(&self, symbol: &Symbol) -> Option<u32> {
        match symbol.home {
            Home::Section(section) => Some(self.section_numbers[section]),
            Home::Group(group) => Some(group + 1),
            Home::Undefined | Home::Common | Home::Absolute => None,
        }
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        self.headers_offset + (self.entries.len() as u64 + 1) * self.encoder.section_header_size()
    }

    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        let capacity = self.size().min(BUFFER_SIZE as u64) as usize;
        let mut out = CountingBuffer::new(StreamingBuffer::new(BufWriter::with_capacity(capacity, out)));
        let last = self.entries.len() as u32;
        let layout = FileHeaderLayout {
            e_shoff: self.headers_offset,
            section_num: last + 1,
            shstrtab_index: last,
            ..FileHeaderLayout::default()
        };
        self.encoder.file_header(&mut out, &self.header, &layout).map_err(io::Error::other)?;
        for (header, body) in &self.entries {
            out.resize(header.sh_offset);
            match body {
                Body::Group(words) => write_words(&mut out, self.group_words[words.clone()].iter().copied()),
                Body::Pieces(_) if header.sh_type == elf::SHT_NOBITS => {}
                Body::Pieces(section) => self.write_pieces(&mut out, &self.sections[*section]),
                Body::Relocations(section) => self.write_relocations(&mut out, &self.sections[*section]),
                Body::Symbols => self.write_symbols(&mut out),
                Body::SymbolSections => {
                    let numbers = self.listed.iter().map(|&symbol| self.section_of(&self.symbols[symbol]));
                    let large = numbers.map(|number| number.filter(|&number| number >= elf::SHN_LORESERVE.into()));
                    write_words(&mut out, [0].into_iter().chain(large.map(Option::unwrap_or_default)));
                }
                Body::Strings => out.write_bytes(&self.strings),
            }
        }
        out.resize(self.headers_offset);
        self.encoder.null_section_header(&mut out, &layout);
        self.entries.iter().for_each(|(header, _)| self.encoder.section_header(&mut out, header));
        out.into_inner().flush()
    }

    fn pieces(&self, section: &OutputSection) -> impl Iterator<Item = PieceId> {
        std::iter::successors(section.first, |id| id.of(&self.shards).placed.next)
    }

    fn write_pieces(&self, out: &mut impl WritableBuffer, section: &OutputSection) {
        let padding = [if section.shape.flags.contains(elf::SHF_EXECINSTR) { self.code_padding } else { 0 }; 64];
        let mut written = 0;
        for id in self.pieces(section) {
            let (piece, bytes) = (id.of(&self.shards), id.bytes(&self.shards));
            while written < piece.placed.offset {
                let gap = (piece.placed.offset - written).min(padding.len() as u64);
                out.write_bytes(&padding[..gap as usize]);
                written += gap;
            }
            out.write_bytes(bytes);
            out.write_zeros(piece.size - bytes.len() as u64);
            written += piece.size;
        }
    }

    fn write_relocations(&self, out: &mut impl WritableBuffer, section: &OutputSection) {
        for id in self.pieces(section) {
            let piece = id.of(&self.shards);
            for fixup in piece.fixups.of(&self.shards[id.shard as usize].fixups) {
                if let Target::Symbol(symbol) = fixup.target {
                    let relocation = Rel {
                        r_offset: piece.placed.offset + u64::from(fixup.offset),
                        r_sym: self.symbol_numbers.get(symbol).copied().unwrap_or(0),
                        r_type: elf::RelocationType(fixup.kind),
                        r_addend: fixup.addend,
                    };
                    self.encoder.relocation(out, true, &relocation);
                }
            }
        }
    }

    fn write_symbols(&self, out: &mut impl WritableBuffer) {
        self.encoder.null_symbol(out);
        for symbol in self.listed.iter().map(|&symbol| &self.symbols[symbol]) {
            let entry = Sym {
                section: self.section_of(symbol),
                st_name: symbol.name,
                st_info: elf::SymbolInfo::new(symbol.attributes.binding, symbol.attributes.kind),
                st_other: elf::SymbolOther(0).with_visibility(symbol.attributes.visibility),
                st_shndx: match symbol.home {
                    Home::Common => elf::SHN_COMMON,
                    Home::Absolute => elf::SHN_ABS,
                    _ => elf::SHN_UNDEF,
                },
                st_value: symbol.value,
                st_size: symbol.size,
            };
            self.encoder.symbol(out, &entry);
        }
    }
}

fn write_words(out: &mut impl WritableBuffer, words: impl Iterator<Item = u32>) {
    words.for_each(|word| out.write_bytes(&word.to_le_bytes()));
}
