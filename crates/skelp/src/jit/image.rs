//! An address for each section of an object, in one mapping:
//!
//! ```text
//! | stubs, code | table, constants, thread-locals' first values | common symbols, variables |
//! ```

use std::mem::offset_of;
use std::ops::Range;

use object::LittleEndian;
use object::elf::{self, FileHeader64, SectionHeader64};
use object::read::elf::{FileHeader, SectionHeader, SectionTable};

use super::link_error;
use super::memory::Mapping;
use super::x86_64::{MACHINE, PAGE};
use crate::{Error, Result};

pub(super) type Header = FileHeader64<LittleEndian>;

/// The most bytes in a module, far past any memory but short of overflow.
const SIZE_LIMIT: u64 = 1 << 46;

/// The zero length that ends a table of unwind entries.
const TERMINATOR_SIZE: u64 = 4;

/// The priority of constructors and destructors that state none.
const DEFAULT_PRIORITY: u32 = 65535;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Segment {
    Code,
    Constants,
    ThreadLocals,
    Variables,
}

const SEGMENTS: [Segment; 4] = [Segment::Code, Segment::Constants, Segment::ThreadLocals, Segment::Variables];

/// A section that is loaded.
pub(super) struct Section<'a> {
    pub index: usize,
    pub name: &'a [u8],
    pub header: &'a SectionHeader64<LittleEndian>,
    pub segment: Segment,
    pub addresses: Range<u64>,
}

pub(super) struct Image {
    pub memory: Mapping,
    /// That of every segment's start.
    pub alignment: u64,
    segments: [Range<u64>; SEGMENTS.len()],
    /// By section number; 0 for one that is not loaded.
    pub addresses: Vec<u64>,
    /// Where the section headers are in the object.
    headers: usize,
}

pub(super) fn unreadable(error: object::Error) -> Error {
    Error::internal(format_args!("cannot read the object: {error}"))
}

pub(super) fn parse(object: &[u8]) -> Result<(&Header, SectionTable<'_, Header>)> {
    let header = Header::parse(object).ok().filter(|header| header.e_machine(LittleEndian) == MACHINE);
    let header = header.ok_or_else(|| link_error("the module is for another architecture than this"))?;
    Ok((header, header.sections(LittleEndian, object).map_err(unreadable)?))
}

impl Image {
    /// Maps the sections of `object`, and lists them in the order of their addresses. Each segment starts with its
    /// `reserved` bytes, at a multiple of `alignment`.
    pub fn load(object: &[u8], reserved: [u64; 4], alignment: u64) -> Result<(Self, Vec<Section<'_>>)> {
        let (file, table) = parse(object)?;
        let mut sections = Vec::with_capacity(table.len());
        for (index, header) in table.enumerate() {
            let name = table.section_name(LittleEndian, header).map_err(unreadable)?;
            if let Some(segment) = segment_of(name, header.sh_flags(LittleEndian))? {
                sections.push(Section { index: index.0, name, header, segment, addresses: 0..0 });
            }
        }
        // Sections of one name must be neighbours, for `__start_NAME` and `__stop_NAME`.
        sections.sort_by_key(|section| (section.segment, section.priority(), section.name));

        let alignment_of = |section: &Section| section.header.sh_addralign(LittleEndian).max(1);
        let alignment = sections.iter().map(alignment_of).fold(alignment.max(1), u64::max);
        let (mut size, mut segments) = (0_u64, SEGMENTS.map(|_| 0..0));
        for segment in SEGMENTS {
            // Thread-locals share the protection, and so the pages, of the constants.
            let boundary = if segment == Segment::ThreadLocals { alignment } else { alignment.max(PAGE) };
            let start = size.next_multiple_of(boundary);
            size = within_limit(start, reserved[segment as usize])?;
            for section in sections.iter_mut().filter(|section| section.segment == segment) {
                let start = size.next_multiple_of(alignment_of(section));
                section.addresses = start..within_limit(start, section.header.sh_size(LittleEndian))?;
                size = section.addresses.end + if section.is_unwind_table() { TERMINATOR_SIZE } else { 0 };
            }
            segments[segment as usize] = start..size;
        }

        let mut memory = Mapping::new(size + alignment.saturating_sub(PAGE))?;
        let base = memory.start().next_multiple_of(alignment);
        for range in segments.iter_mut().chain(sections.iter_mut().map(|section| &mut section.addresses)) {
            *range = base + range.start..base + range.end;
        }
        let mut addresses = vec![0; table.len()];
        for section in &sections {
            addresses[section.index] = section.addresses.start;
            memory.write(section.addresses.start, section.header.data(LittleEndian, object).map_err(unreadable)?);
        }
        let headers = file.e_shoff(LittleEndian) as usize;
        Ok((Self { memory, alignment, segments, addresses, headers }, sections))
    }

    pub fn segment(&self, segment: Segment) -> Range<u64> {
        self.segments[segment as usize].clone()
    }

    /// Writes each section's address into its header, as a debugger wants it.
    pub fn describe(&self, mut object: Vec<u8>) -> Vec<u8> {
        type Entry = SectionHeader64<LittleEndian>;
        for (header, address) in object[self.headers..].chunks_mut(size_of::<Entry>()).zip(&self.addresses) {
            header[offset_of!(Entry, sh_addr)..][..8].copy_from_slice(&address.to_le_bytes());
        }
        object
    }
}

impl Section<'_> {
    pub fn is_unwind_table(&self) -> bool {
        self.name == b".eh_frame"
    }

    /// The number at the end of a name such as `.init_array.101`.
    fn priority(&self) -> u32 {
        let digits = self.name.strip_prefix(b".init_array.").or(self.name.strip_prefix(b".fini_array."));
        digits.and_then(|digits| str::from_utf8(digits).ok()?.parse().ok()).unwrap_or(DEFAULT_PRIORITY)
    }
}

fn segment_of(name: &[u8], flags: elf::SectionFlags) -> Result<Option<Segment>> {
    let is_written = flags.contains(elf::SHF_WRITE) && name != b".data.rel.ro" && !name.starts_with(b".data.rel.ro.");
    Ok(Some(match (flags.contains(elf::SHF_EXECINSTR), is_written) {
        _ if !flags.contains(elf::SHF_ALLOC) => return Ok(None),
        _ if flags.contains(elf::SHF_TLS) => Segment::ThreadLocals,
        (true, true) => {
            let name = name.escape_ascii();
            return Err(Error::unsupported(format_args!("the section {name}, which is writable and executable")));
        }
        (true, false) => Segment::Code,
        (false, false) => Segment::Constants,
        (false, true) => Segment::Variables,
    }))
}

pub(super) fn within_limit(start: u64, size: u64) -> Result<u64> {
    let end = start.checked_add(size).filter(|&end| end <= SIZE_LIMIT);
    end.ok_or_else(|| Error::unsupported("a module larger than the address space"))
}
