//! Line tables. Each function is one sequence; in assembly output the assembler makes them from `.loc` lines.

use gimli::constants::*;

use super::files::FileTable;
use super::lists::Code;
use super::scribe::Scribe;
use super::store::{Key, Store, Stream, To};
use super::{Dwarf, Row};
use crate::text::{Lines, Local, Name};
use crate::{Fragment, leb128};

/// One special operation covers these steps in the line, and a small step in the address.
const LEAST_STEP: i64 = -5;
const STEPS: i64 = 14;
/// How many arguments each standard operation has, from the first.
const ARGUMENT_COUNTS: [u8; 12] = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];
const FIRST_SPECIAL: i64 = ARGUMENT_COUNTS.len() as i64 + 1;

/// Stands for the number of a file in a `.loc` line, until that is known.
pub(super) const FILE_FIELD: &str = "     ";

fn extended(out: &mut Vec<u8>, operation: DwLne, length: usize) {
    out.extend([0, length as u8 + 1, operation.0]);
}

fn advance(out: &mut Vec<u8>, distance: u32) {
    out.push(DW_LNS_advance_pc.0);
    leb128::unsigned(out, distance.into());
}

impl Scribe<'_> {
    pub(super) fn line_program(&mut self, code: Code, rows: &[Row]) {
        self.store.row_files.clear();
        if self.dwarf.writer.settings.assembly {
            for row in rows {
                let key = self.file_of(row);
                self.store.row_files.push(key);
            }
            return;
        }
        let size = self.dwarf.address_size();
        let set_address = |out: &mut Stream, offset| {
            extended(&mut out.bytes, DW_LNE_set_address, size);
            out.link(To::Code(offset), size);
        };
        set_address(&mut self.store.lines, 0);
        let (mut offset, mut file, mut line, mut column, mut is_statement) = (0, None, 1, 0, true);
        for row in rows {
            if file.replace(row.source.file) != Some(row.source.file) {
                let key = self.file_of(row);
                self.store.lines.bytes.push(DW_LNS_set_file.0);
                self.store.lines.link(To::LineFile(key), 3);
            }
            let mut distance = row.offset - std::mem::replace(&mut offset, row.offset);
            if code.is_text && std::mem::take(&mut distance) > 0 {
                set_address(&mut self.store.lines, row.offset);
            }
            let out = &mut self.store.lines.bytes;
            if std::mem::replace(&mut column, row.source.column) != column {
                out.push(DW_LNS_set_column.0);
                leb128::unsigned(out, column.into());
            }
            if row.source.discriminator != 0 {
                extended(out, DW_LNE_set_discriminator, leb128::unsigned_size(row.source.discriminator.into()));
                leb128::unsigned(out, row.source.discriminator.into());
            }
            if std::mem::replace(&mut is_statement, row.is_statement) != is_statement {
                out.push(DW_LNS_negate_stmt.0);
            }
            if row.ends_prologue {
                out.push(DW_LNS_set_prologue_end.0);
            }
            if row.begins_epilogue {
                out.push(DW_LNS_set_epilogue_begin.0);
            }
            add_row(
                out,
                i64::from(row.source.line) - i64::from(std::mem::replace(&mut line, row.source.line)),
                distance,
            );
        }
        let out = &mut self.store.lines;
        if code.is_text {
            set_address(out, code.end)
        } else {
            advance(&mut out.bytes, code.end - offset)
        }
        extended(&mut out.bytes, DW_LNE_end_sequence, 0);
    }

    fn file_of(&mut self, row: &Row) -> Option<Key> {
        (!row.source.file.is_null()).then(|| self.request(row.source.file))
    }
}

#[inline]
fn add_row(out: &mut Vec<u8>, mut step: i64, distance: u32) {
    if !(LEAST_STEP..LEAST_STEP + STEPS).contains(&step) {
        out.push(DW_LNS_advance_line.0);
        leb128::signed(out, std::mem::take(&mut step));
    }
    let special = FIRST_SPECIAL + step - LEAST_STEP;
    let special = u8::try_from(special + STEPS * i64::from(distance)).unwrap_or_else(|_| {
        advance(out, distance);
        special as u8
    });
    out.push(special);
}

impl Dwarf<'_> {
    /// Writes the header of a line table, from after its length.
    pub(super) fn line_header(&self, out: &mut Vec<u8>, files: &FileTable) {
        out.extend(u16::from(self.version).to_le_bytes());
        if self.version >= 5 {
            out.extend([self.address_size() as u8, 0]);
        }
        out.extend([0; 4]);
        let start = out.len();
        let (address_unit, operations_per_instruction, is_statement) = (1, 1, 1);
        out.extend([address_unit, operations_per_instruction, is_statement]);
        out.extend([LEAST_STEP as u8, STEPS as u8, FIRST_SPECIAL as u8]);
        out.extend(ARGUMENT_COUNTS);

        files.write(out, self.version);
        let length = (out.len() - start) as u32;
        out[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }
}

impl Store {
    /// Prints the code of `fragment`, with the labels and the `.loc` lines that its debug information needs.
    pub(crate) fn print_code(&mut self, out: &mut Lines, fragment: &Fragment) {
        let Some(function) = self.functions.last().filter(|function| function.global == fragment.global) else {
            out.text(&fragment.code);
            return;
        };
        let chunks = [
            (&self.information, self.entries[function.entry as usize].chunk),
            (&self.lines, function.lines),
            (&self.locations, function.locations),
            (&self.ranges, function.ranges),
        ];
        let links = chunks.into_iter().flat_map(|(stream, chunk)| chunk.links.of(&stream.links));
        let mut labels: Vec<_> =
            links.filter_map(|link| if let To::Code(at) = link.to { Some(at) } else { None }).collect();
        labels.sort_unstable();
        labels.dedup();

        let mut rows = fragment.debug.rows.iter().zip(&self.row_files).peekable();
        let (mut printed, mut is_statement) = (0, None);
        let mut print_to = |out: &mut Lines, end: usize| {
            out.text(&fragment.code[std::mem::replace(&mut printed, end)..end]);
        };
        // The end of the code always has a label.
        for label in labels {
            while let Some((row, &file)) = rows.next_if(|(row, _)| row.offset <= label) {
                print_to(out, row.offset as usize);
                self.file_fields.push((out.directive("loc").length(), file));
                out.text(FILE_FIELD).text(" ").number(row.source.line).text(" ").number(row.source.column);
                out.text(if row.ends_prologue { " prologue_end" } else { "" });
                out.text(if row.begins_epilogue { " epilogue_begin" } else { "" });
                if is_statement.replace(row.is_statement) != Some(row.is_statement) {
                    out.text(" is_stmt ").number(u8::from(row.is_statement));
                }
                if row.source.discriminator != 0 {
                    out.text(" discriminator ").number(row.source.discriminator);
                }
                out.end();
            }
            let name = Name::Local(Local::Debug, fragment.global, label);
            if label > 0 && fragment.code[label as usize - 1] != b'\n' {
                print_to(out, label as usize + 1);
                out.directive("set").name(name).text(", .-1").end();
            } else {
                print_to(out, label as usize);
                out.label(name);
            }
        }
    }
}
