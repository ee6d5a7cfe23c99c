//! The source files of a line table: their entries, their numbers, and their lists in the table's header.

use gimli::constants::*;
use rustc_hash::FxHashMap;
use skelp_ir::debug::{Node, NodeId, checksum, file};
use skelp_ir::{Error, Result};

use super::scribe::{Scribe, Written, until_zero};
use super::store::EntryKind;
use crate::leb128;
use crate::text::Lines;

const MOST_FILES: usize = u16::MAX as usize;

impl Scribe<'_> {
    pub(super) fn file(&mut self, node: &Node) -> Result<Written> {
        let out = &mut self.store.information.bytes;
        for field in [file::DIRECTORY, file::NAME] {
            out.extend_from_slice(until_zero(self.nodes.text(node.get(field))?));
            out.push(0);
        }
        if node.get(file::CHECKSUM_KIND) == checksum::MD5 {
            let digits = str::from_utf8(self.nodes.text(node.get(file::CHECKSUM))?).unwrap_or_default();
            out.extend(u128::from_str_radix(digits, 16).iter().flat_map(|sum| sum.to_be_bytes()));
        }
        Ok((EntryKind::File, NodeId::NULL))
    }
}

/// The contents of an entry of `EntryKind::File`.
#[derive(Clone, Copy)]
struct File<'a> {
    directory: &'a [u8],
    name: &'a [u8],
    checksum: &'a [u8],
}

impl<'a> File<'a> {
    fn parse(bytes: &'a [u8]) -> Self {
        let mut fields = bytes.splitn(3, |&byte| byte == 0);
        let [directory, name, checksum] = std::array::from_fn(|_| fields.next().unwrap_or_default());
        // An empty name would end the table.
        Self { directory, name: if name.is_empty() { b"<unknown>" } else { name }, checksum }
    }
}

#[derive(Default)]
pub(super) struct FileTable<'a> {
    /// The first is the unit's, and number 1.
    files: Vec<File<'a>>,
    by_entry: FxHashMap<u32, u16>,
    by_contents: FxHashMap<&'a [u8], u16>,
}

impl<'a> FileTable<'a> {
    #[inline]
    pub fn number_of(&self, entry: u32) -> Option<u16> {
        self.by_entry.get(&entry).copied()
    }

    /// Gives `entry` a number, which it shares with any other that has these `contents`.
    pub fn add(&mut self, entry: u32, contents: &'a [u8]) -> Result<u16> {
        let number = *self.by_contents.entry(contents).or_insert_with(|| {
            self.files.push(File::parse(contents));
            self.files.len() as u16
        });
        if self.files.len() > MOST_FILES {
            return Err(Error::unsupported(format_args!("more than {MOST_FILES} source files in a line table")));
        }
        self.by_entry.insert(entry, number);
        Ok(number)
    }

    /// Writes the directories and the files.
    pub fn write(&self, out: &mut Vec<u8>, version: u8) {
        let files = &self.files;
        let mut directories = vec![files[0].directory];
        let mut numbers = FxHashMap::from_iter([(&b""[..], 0), (files[0].directory, 0)]);
        for file in files {
            numbers.entry(file.directory).or_insert_with(|| {
                directories.push(file.directory);
                directories.len() as u64 - 1
            });
        }
        let string = |out: &mut Vec<u8>, text: &[u8]| out.extend(text.iter().chain(&[0]));
        let name = |out: &mut Vec<u8>, file: &File| {
            string(out, file.name);
            leb128::unsigned(out, numbers[file.directory]);
        };
        if version >= 5 {
            let [path, directory, checksum] = [DW_LNCT_path, DW_LNCT_directory_index, DW_LNCT_MD5].map(|it| it.0 as u8);
            let [text, number, sum] = [DW_FORM_string, DW_FORM_udata, DW_FORM_data16].map(|form| form.0 as u8);
            out.extend([1, path, text]);
            leb128::unsigned(out, directories.len() as u64);
            directories.iter().for_each(|directory| string(out, directory));
            let has_checksums = files.iter().all(|file| !file.checksum.is_empty());
            out.extend([2 + u8::from(has_checksums), path, text, directory, number]);
            out.extend([checksum, sum].into_iter().filter(|_| has_checksums));
            leb128::unsigned(out, files.len() as u64 + 1);
            for file in files[..1].iter().chain(files) {
                name(out, file);
                out.extend(if has_checksums { file.checksum } else { &[] });
            }
        } else {
            directories[1..].iter().for_each(|directory| string(out, directory));
            out.push(0);
            for file in files {
                let (time, size) = (0, 0);
                name(out, file);
                out.extend([time, size]);
            }
            out.push(0);
        }
    }

    /// Names the files for the assembler, which keeps one table for all units.
    pub fn print(&self, out: &mut Lines, version: u8) {
        let files = &self.files;
        if let Some(first) = files.first().filter(|_| version >= 5) {
            out.directive("file").text("0 ").string(first.directory).text(" ").string(first.name).end();
        }
        for (number, file) in (1..).zip(files) {
            let is_whole = file.name.starts_with(b"/") || file.directory.is_empty();
            let path = if is_whole { file.name.to_vec() } else { [file.directory, file.name].join(&b'/') };
            out.directive("file").number(number).text(" ");
            // LLVM's assembler drops a number whose path is spelled just as file 0's is.
            match path.iter().rposition(|&byte| byte == b'/').filter(|_| version >= 5 && path == files[0].name) {
                Some(slash) => out.string(&path[..slash.max(1)]).text(" ").string(&path[slash + 1..]).end(),
                None => out.string(&path).end(),
            }
        }
    }
}
