//! Copies the entries out in the order of the tree, unit by unit, and fills in their links.

use gimli::constants::*;
use rustc_hash::FxHashSet;
use skelp_ir::{Error, Result};

use super::abbreviations::Abbreviations;
use super::files::FileTable;
use super::lines::FILE_FIELD;
use super::output::{Address, DebugSection, Output, Sections};
use super::store::{Chunk, EntryKind, Function, Key, Link, Store, Stream, To};
use super::tree::{NONE, Tree};
use super::{Dwarf, Offset};
use crate::Shard;
use crate::text::Lines;

/// A reference to an entry that may not have been copied yet.
struct Forward {
    /// An offset in `.debug_info` for a reference within the unit that starts at `unit_start`; and if that is `NONE`,
    /// a position among the section's fields.
    at: u32,
    unit_start: u32,
    seat: u32,
    offset: u32,
}

/// What the links of a function or a unit are counted from.
#[derive(Clone, Copy, Default)]
struct Bases<'a> {
    function: Option<&'a Function>,
    lines: u32,
    locations: u32,
    ranges: u32,
}

struct Joiner<'a> {
    dwarf: &'a Dwarf<'a>,
    store: &'a Store,
    tree: Tree<'a>,
    sections: Sections,
    /// For each entry: the position of its function, or its offset in `.debug_str`; or `NONE`.
    marks: Vec<u32>,
    /// For each seat, its offset in `.debug_info`.
    offsets: Vec<u32>,
    forwards: Vec<Forward>,
    abbreviations: Abbreviations<'a>,
    /// Of the line table being made.
    files: FileTable<'a>,
    sequences: Output,
    unit_start: u32,
}

/// Makes the shard that holds the sections. In text, it also numbers the files in the `.loc` lines of `shards`.
pub(super) fn join(dwarf: &Dwarf, store: &Store, tree: Tree, shards: &mut [Shard]) -> Result<Shard> {
    let mut joiner = Joiner {
        dwarf,
        store,
        sections: Sections::default(),
        marks: vec![NONE; store.entries.len()],
        offsets: vec![0; tree.seats.len()],
        tree,
        forwards: Vec::new(),
        abbreviations: Abbreviations::new(store),
        files: FileTable::default(),
        sequences: Output::default(),
        unit_start: 0,
    };
    let mut functions = vec![Vec::new(); dwarf.units.len()];
    for (number, function) in (0..).zip(&store.functions) {
        joiner.marks[function.entry as usize] = number;
        functions[function.unit as usize].push(function);
    }
    joiner.sections[DebugSection::Information].bytes.reserve(store.information.bytes.len());
    joiner.begin_lists();
    for (unit, functions) in (0..).zip(&functions) {
        if joiner.tree.seats[unit as usize].first_child != NONE {
            joiner.unit(unit, functions)?;
        }
    }
    joiner.finish(shards)
}

impl<'a> Joiner<'a> {
    /// The sections of lists that start with a header.
    fn headed_lists(&self) -> &'static [DebugSection] {
        if self.dwarf.version >= 5 { &[DebugSection::Locations(5), DebugSection::Ranges(5)] } else { &[] }
    }

    fn begin_lists(&mut self) {
        for &section in self.headed_lists() {
            let (length, version, segments, offsets) = ([0; 4], [5, 0], 0, [0; 4]);
            let header = [&length[..], &version, &[self.dwarf.address_size() as u8, segments], &offsets].concat();
            self.sections[section].bytes = header;
        }
    }

    fn unit(&mut self, unit: u32, functions: &[&Function]) -> Result<()> {
        let (version, is_text) = (self.dwarf.version, self.dwarf.writer.settings.assembly);
        if !is_text {
            self.files = FileTable::default();
        }
        self.file_number(Some(self.tree.files[unit as usize]))?;
        self.unit_start = self.sections[DebugSection::Information].length();
        let bases = Bases {
            lines: self.sections[DebugSection::Lines].length(),
            ranges: self.sections[DebugSection::Ranges(version)].length(),
            ..Bases::default()
        };
        if !functions.is_empty() {
            self.unit_ranges(functions);
        }

        let (out, size) = (&mut self.sections[DebugSection::Information], self.dwarf.address_size() as u8);
        out.bytes.extend([0, 0, 0, 0, version, 0]);
        out.bytes.extend([DW_UT_compile.0, size].into_iter().filter(|_| version >= 5));
        out.push_field(Address::Section(DebugSection::Abbreviations, 0), 4);
        out.bytes.extend((version < 5).then_some(size));
        self.entries(unit, bases)?;
        self.sections[DebugSection::Information].set_length(self.unit_start);

        if !is_text {
            let out = &mut self.sections[DebugSection::Lines];
            out.bytes.extend([0; 4]);
            self.dwarf.line_header(&mut out.bytes, &self.files);
            out.append(&mut self.sequences);
            out.set_length(bases.lines);
        }
        Ok(())
    }

    /// Lists the code of a unit, for its own entry and in `.debug_aranges`.
    fn unit_ranges(&mut self, functions: &[&Function]) {
        let (version, size) = (self.dwarf.version, self.dwarf.address_size());
        let out = &mut self.sections[DebugSection::Ranges(version)];
        for function in functions {
            out.bytes.extend((version >= 5).then_some(DW_RLE_start_end.0));
            [0, function.end].into_iter().for_each(|offset| out.push_field(code_address(function, offset), size));
        }
        self.dwarf.end_list(&mut out.bytes);

        let out = &mut self.sections[DebugSection::Addresses];
        let start = out.length();
        out.bytes.extend([0, 0, 0, 0, 2, 0]);
        out.push_field(Address::Section(DebugSection::Information, self.unit_start), 4);
        out.bytes.extend([size as u8, 0]);
        out.bytes.resize(out.bytes.len().next_multiple_of(2 * size), 0);
        for function in functions.iter().filter(|function| function.end > 0) {
            out.push_field(code_address(function, 0), size);
            match function.start {
                Some(_) => out.bytes.extend(&u64::from(function.end).to_le_bytes()[..size]),
                None => out.push_field(Address::Distance(function.global, function.end), size),
            }
        }
        out.bytes.extend(&[0; 16][..2 * size]);
        out.set_length(start);
    }

    /// Copies the tree below the seat `root`.
    fn entries(&mut self, root: u32, bases: Bases<'a>) -> Result<()> {
        // For each entry whose children are being copied, the seat that follows it.
        let (mut open, mut seat) = (Vec::new(), root);
        loop {
            let has_children = self.entry(seat, bases)?;
            let seated = self.tree.seats[seat as usize];
            seat = seated.next;
            if has_children {
                open.push(std::mem::replace(&mut seat, seated.first_child));
            }
            while seat == NONE {
                let Some(next) = open.pop() else { return Ok(()) };
                self.sections[DebugSection::Information].bytes.push(0);
                seat = next;
            }
        }
    }

    /// Copies one entry, and says whether it has children.
    fn entry(&mut self, seat: u32, mut bases: Bases<'a>) -> Result<bool> {
        let (store, seated) = (self.store, self.tree.seats[seat as usize]);
        if let Some(function) = store.functions.get(self.marks[seated.entry as usize] as usize) {
            bases = self.function_lists(function)?;
        }
        let chunk = store.entries[seated.entry as usize].chunk;
        let out = &mut self.sections[DebugSection::Information];
        let start = out.length();
        self.offsets[seat as usize] = start;
        out.bytes.extend_from_slice(chunk.bytes.of(&store.information.bytes));
        let links = chunk.links.of(&store.information.links);
        let (mut is_open, mut is_far) = (seated.first_child != NONE, false);
        for (index, &Link { offset, to }) in links.iter().enumerate() {
            let at = start + offset;
            if let To::Abbreviation { shape, mut has_children } = to {
                if index == 0 {
                    is_open |= has_children;
                    has_children = is_open;
                }
                is_far = self.dwarf.units.len() > 1 && self.leaves_unit(&links[index + 1..], seated.unit);
                let code = self.abbreviations.code(shape, has_children, is_far)?;
                self.sections[DebugSection::Information].patch(at, code);
            } else if let Some(target) = self.tree.target(to, seated.entry) {
                let (entry, offset) = target?;
                let mut forward =
                    Forward { at, unit_start: self.unit_start, seat: self.tree.homes[entry as usize], offset };
                if is_far {
                    let fields = &mut self.sections[DebugSection::Information].fields;
                    (forward.at, forward.unit_start) = (fields.len() as u32, NONE);
                    fields.push((at, Address::Section(DebugSection::Information, 0)));
                }
                self.forwards.push(forward);
            } else if let To::File(key) = to {
                let number = self.file_number(Some(key))?;
                self.sections[DebugSection::Information].patch(at, number.to_le_bytes());
            } else if let Some(address) = self.address(to, bases)? {
                self.sections[DebugSection::Information].fields.push((at, address));
            }
        }
        Ok(is_open)
    }

    /// Whether any of `links` before the next abbreviation leads out of `unit`.
    fn leaves_unit(&self, links: &[Link], unit: u32) -> bool {
        let own = links.iter().take_while(|link| !matches!(link.to, To::Abbreviation { .. }));
        let mut targets = own.filter_map(|link| self.tree.target(link.to, NONE)?.ok());
        targets
            .any(|(entry, _)| entry != NONE && self.tree.seats[self.tree.homes[entry as usize] as usize].unit != unit)
    }

    #[inline]
    fn address(&mut self, to: To, bases: Bases) -> Result<Option<Address>> {
        let version = self.dwarf.version;
        Ok(Some(match (to, bases.function) {
            (To::Text(key), _) => Address::Section(DebugSection::Strings, self.string(key)?),
            (To::Lines, _) => Address::Section(DebugSection::Lines, bases.lines),
            (To::Locations(offset), _) => Address::Section(DebugSection::Locations(version), bases.locations + offset),
            (To::Ranges(offset), _) => Address::Section(DebugSection::Ranges(version), bases.ranges + offset),
            (To::Code(offset), Some(function)) => code_address(function, offset),
            (To::Global(global), _) => Address::Global(global),
            (To::ThreadOffset(global), _) => Address::ThreadOffset(global),
            _ => return Ok(None),
        }))
    }

    /// Copies the line program and the lists of `function`.
    fn function_lists(&mut self, function: &'a Function) -> Result<Bases<'a>> {
        let (store, version) = (self.store, self.dwarf.version);
        let mut sequences = std::mem::take(&mut self.sequences);
        let start = copy(&mut sequences, &store.lines, function.lines, function);
        for link in function.lines.links.of(&store.lines.links) {
            if let To::LineFile(key) = link.to {
                let number = self.file_number(key)?;
                sequences.patch(
                    start + link.offset,
                    [number as u8 | 0x80, (number >> 7) as u8 | 0x80, (number >> 14) as u8],
                );
            }
        }
        self.sequences = sequences;
        let locations =
            copy(&mut self.sections[DebugSection::Locations(version)], &store.locations, function.locations, function);
        let ranges = copy(&mut self.sections[DebugSection::Ranges(version)], &store.ranges, function.ranges, function);
        Ok(Bases { function: Some(function), lines: 0, locations, ranges })
    }

    /// The bytes of `entry`, which must be of this kind.
    #[inline]
    fn contents(&self, entry: u32, kind: EntryKind) -> Result<&'a [u8]> {
        let entry = &self.store.entries[entry as usize];
        if entry.kind != kind {
            return Err(Error::malformed("debug information has other metadata in the place of a DIFile or a string"));
        }
        Ok(entry.chunk.bytes.of(&self.store.information.bytes))
    }

    #[inline]
    fn string(&mut self, key: Key) -> Result<u32> {
        let entry = self.tree.entry(key)?;
        if self.marks[entry as usize] == NONE {
            let text = self.contents(entry, EntryKind::Text)?;
            let out = &mut self.sections[DebugSection::Strings];
            self.marks[entry as usize] = out.length();
            out.bytes.extend_from_slice(text);
            out.bytes.push(0);
        }
        Ok(self.marks[entry as usize])
    }

    #[inline]
    fn file_number(&mut self, key: Option<Key>) -> Result<u16> {
        let Some(entry) = key.map(|key| self.tree.entry(key)).transpose()? else { return Ok(1) };
        match self.files.number_of(entry) {
            Some(known) => Ok(known),
            None => self.files.add(entry, self.contents(entry, EntryKind::File)?),
        }
    }

    fn finish(mut self, shards: &mut [Shard]) -> Result<Shard> {
        let mut shard = Shard::default();
        let Some(abbreviations) = self.abbreviations.finish() else { return Ok(shard) };
        self.sections[DebugSection::Abbreviations].bytes = abbreviations;
        let out = &mut self.sections[DebugSection::Information];
        for &Forward { at, unit_start, seat, offset } in &self.forwards {
            let target = self.offsets[seat as usize] + offset;
            match unit_start {
                NONE => out.fields[at as usize].1 = Address::Section(DebugSection::Information, target),
                _ => out.patch(at, (target - unit_start).to_le_bytes()),
            }
        }
        for &section in self.headed_lists() {
            self.sections[section].set_length(0);
        }

        if self.dwarf.writer.settings.assembly {
            self.number_loc_lines(shards)?;
            self.files.print(&mut Lines::new(&mut shard.debug.head, self.dwarf.writer.module), self.dwarf.version);
        }
        self.sections.write(self.dwarf, &mut shard);
        Ok(shard)
    }

    fn number_loc_lines(&mut self, shards: &mut [Shard]) -> Result<()> {
        // Which shard holds a function varies, so the files that only lines name are numbered by their contents.
        let keys = shards.iter().flat_map(|shard| &shard.debug.file_fields).filter_map(|&(_, key)| key);
        let mut files = Vec::new();
        for key in keys.collect::<FxHashSet<_>>() {
            files.push((self.contents(self.tree.entry(key)?, EntryKind::File)?, key));
        }
        files.sort_unstable_by_key(|&(contents, _)| contents);
        files.into_iter().try_for_each(|(_, key)| self.file_number(Some(key)).map(drop))?;
        for shard in shards {
            for &(at, key) in &shard.debug.file_fields {
                let mut buffer = itoa::Buffer::new();
                let digits = buffer.format(self.file_number(key)?).as_bytes();
                shard.bytes[at..at + FILE_FIELD.len()][..digits.len()].copy_from_slice(digits);
            }
        }
        Ok(())
    }
}

fn code_address(function: &Function, offset: Offset) -> Address {
    match function.start {
        Some(start) => Address::Code(function.global, start + offset),
        None => Address::Label(function.global, offset),
    }
}

/// Appends a chunk that belongs to `function`, with its addresses, and returns where it went.
fn copy(out: &mut Output, stream: &Stream, chunk: Chunk, function: &Function) -> u32 {
    let start = out.length();
    out.bytes.extend_from_slice(chunk.bytes.of(&stream.bytes));
    for link in chunk.links.of(&stream.links) {
        if let To::Code(offset) = link.to {
            out.fields.push((start + link.offset, code_address(function, offset)));
        }
    }
    start
}
