//! The finished sections, as pieces of an object file or as text.

use std::ops::{Index, IndexMut};

use skelp_ir::{Alignment, GlobalId};

use super::{Dwarf, Offset};
use crate::Shard;
use crate::section::{Contents, Section};
use crate::shard::{Difference, Fixup, Piece, Role, Target};
use crate::text::{Lines, Local, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DebugSection {
    Abbreviations,
    Information,
    Strings,
    Lines,
    Addresses,
    /// With the version of DWARF, on which their names depend.
    Locations(u8),
    Ranges(u8),
}

impl DebugSection {
    fn all(version: u8) -> [Self; 7] {
        use DebugSection::*;
        [Abbreviations, Information, Strings, Lines, Addresses, Locations(version), Ranges(version)]
    }

    #[inline]
    fn position(self) -> usize {
        match self {
            Self::Abbreviations => 0,
            Self::Information => 1,
            Self::Strings => 2,
            Self::Lines => 3,
            Self::Addresses => 4,
            Self::Locations(_) => 5,
            Self::Ranges(_) => 6,
        }
    }

    /// Without the dot.
    pub fn name(self) -> &'static str {
        match self {
            Self::Abbreviations => "debug_abbrev",
            Self::Information => "debug_info",
            Self::Strings => "debug_str",
            Self::Lines => "debug_line",
            Self::Addresses => "debug_aranges",
            Self::Locations(4) => "debug_loc",
            Self::Locations(_) => "debug_loclists",
            Self::Ranges(4) => "debug_ranges",
            Self::Ranges(_) => "debug_rnglists",
        }
    }
}

/// What the linker or the assembler puts in a field.
#[derive(Clone, Copy)]
pub(super) enum Address {
    /// The only one of four bytes; the rest have the size of a pointer.
    Section(DebugSection, u32),
    /// So many bytes after a function's symbol.
    Code(GlobalId, u32),
    /// A place in a function that is text, and the distance to one from its start.
    Label(GlobalId, Offset),
    Distance(GlobalId, Offset),
    Global(GlobalId),
    ThreadOffset(GlobalId),
}

#[derive(Default)]
pub(super) struct Output {
    pub bytes: Vec<u8>,
    /// In order of offset.
    pub fields: Vec<(u32, Address)>,
}

impl Output {
    #[inline]
    pub fn length(&self) -> u32 {
        self.bytes.len() as u32
    }

    #[inline]
    pub fn patch<const N: usize>(&mut self, at: u32, bytes: [u8; N]) {
        self.bytes[at as usize..][..N].copy_from_slice(&bytes);
    }

    pub fn push_field(&mut self, address: Address, size: usize) {
        self.fields.push((self.length(), address));
        self.bytes.extend_from_slice(&[0; 8][..size]);
    }

    /// Makes the four bytes at `start` say how many follow them.
    pub fn set_length(&mut self, start: u32) {
        self.patch(start, (self.length() - start - 4).to_le_bytes());
    }

    pub fn append(&mut self, other: &mut Self) {
        let start = self.length();
        self.fields.extend(other.fields.drain(..).map(|(offset, address)| (start + offset, address)));
        self.bytes.append(&mut other.bytes);
    }
}

#[derive(Default)]
pub(super) struct Sections([Output; 7]);

impl Index<DebugSection> for Sections {
    type Output = Output;

    #[inline]
    fn index(&self, section: DebugSection) -> &Output {
        &self.0[section.position()]
    }
}

impl IndexMut<DebugSection> for Sections {
    #[inline]
    fn index_mut(&mut self, section: DebugSection) -> &mut Output {
        &mut self.0[section.position()]
    }
}

impl Sections {
    /// Fills `shard`, which is empty, with one piece for each section.
    pub fn write(self, dwarf: &Dwarf, shard: &mut Shard) {
        let is_text = dwarf.writer.settings.assembly;
        shard.bytes.reserve(self.0.iter().map(|output| output.bytes.len()).sum());
        shard.fixups.reserve(self.0.iter().map(|output| output.fields.len()).sum());
        for (name, output) in DebugSection::all(dwarf.version).into_iter().zip(self.0) {
            let section = Section::shared(Contents::Debug(name));
            let role = if is_text { Role::Text } else { Role::Anonymous };
            shard.open(Piece::new(GlobalId::NONE, role, section, Alignment::BYTE));
            if is_text {
                let out = &mut Lines::new(&mut shard.bytes, dwarf.writer.module);
                dwarf.writer.print_section(out, section, Alignment::BYTE);
                dwarf.print(out, name, &output);
            } else {
                dwarf.encode(shard, &output);
            }
            shard.close();
        }
    }
}

impl Dwarf<'_> {
    fn encode(&self, shard: &mut Shard, output: &Output) {
        let (architecture, size) = (self.writer.architecture, self.address_size());
        // The assembler keeps the labels of the functions that it is given, and they are found by name.
        let label = |shard: &mut Shard, function, offset| {
            let mut name = Vec::new();
            Name::Local(Local::Debug, function, offset).write_raw(&mut name, self.writer.module);
            shard.externals.push(String::from_utf8_lossy(&name).into_owned().into());
            Target::External(shard.externals.len() as u32 - 1)
        };
        let pointer = architecture.absolute[size.ilog2() as usize];
        shard.bytes.extend_from_slice(&output.bytes);
        for &(offset, address) in &output.fields {
            let (kind, target, addend) = match address {
                Address::Section(section, at) => {
                    (architecture.absolute[2], Target::Piece(section.position() as u32), at)
                }
                Address::Code(function, at) => (pointer, Target::Definition(function), at),
                Address::Label(function, at) => (pointer, label(shard, function, at), 0),
                Address::Distance(function, at) => {
                    let (target, base) = (label(shard, function, at), label(shard, function, 0));
                    shard.differences.push(Difference { target, base, size: size as u8 });
                    (pointer, Target::Difference(shard.differences.len() as u32 - 1), 0)
                }
                Address::Global(global) => (pointer, Target::Global(global), 0),
                Address::ThreadOffset(global) => {
                    (architecture.thread_offset.map_or(0, |(kind, _)| kind), Target::Global(global), 0)
                }
            };
            shard.fixups.push(Fixup { offset, kind, target, addend: addend.into() });
        }
    }

    fn print(&self, out: &mut Lines, section: DebugSection, output: &Output) {
        let label = |out: &mut Lines, section: DebugSection| _ = out.text(".L").text(section.name());
        if section == DebugSection::Strings {
            // The linker merges these, and can follow only a label that has no offset.
            let mut offset = 0;
            for string in output.bytes.split_inclusive(|&byte| byte == 0) {
                label(out, section);
                out.number(offset).text(":\t.asciz\t").string(&string[..string.len() - 1]).end();
                offset += string.len();
            }
            return;
        }
        label(out, section);
        out.text(":").end();
        let mut printed = 0;
        for &(offset, address) in &output.fields {
            out.bytes(&output.bytes[printed..offset as usize]);
            let size = if let Address::Section(..) = address { 4 } else { self.address_size() };
            printed = offset as usize + size;
            out.directive(if size == 8 { "quad" } else { "long" });
            let place = |function, at| Name::Local(Local::Debug, function, at);
            match address {
                Address::Section(section, at) => {
                    label(out, section);
                    if section == DebugSection::Strings { out.number(at) } else { out.addend(at.into()) }
                }
                Address::Code(function, at) => out.name(Name::Reference(function)).addend(at.into()),
                Address::Label(function, at) => out.name(place(function, at)),
                Address::Distance(function, at) => out.name(place(function, at)).text("-").name(place(function, 0)),
                Address::Global(global) => out.name(Name::Global(global)),
                Address::ThreadOffset(global) => {
                    out.name(Name::Global(global)).text(self.writer.architecture.thread_offset.map_or("", |(_, it)| it))
                }
            }
            .end();
        }
        out.bytes(&output.bytes[printed..]);
    }
}
