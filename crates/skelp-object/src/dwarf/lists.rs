//! The addresses of scopes, and the lists of where variables are.
//!
//! A list in machine code states the function's address once, and then offsets. In text the offsets are not known, so
//! each item has the addresses of two labels.

use gimli::constants::*;
use skelp_ir::Span;

use super::scribe::Scribe;
use super::store::{Stream, To};
use super::{Dwarf, Location, Offset};
use crate::leb128;

#[derive(Clone, Copy)]
pub(super) struct Code {
    pub is_text: bool,
    pub end: Offset,
}

/// How the items of one kind of list start in DWARF 5.
struct Codes {
    base: u8,
    offsets: u8,
    addresses: u8,
}

const RANGES: Codes =
    Codes { base: DW_RLE_base_address.0, offsets: DW_RLE_offset_pair.0, addresses: DW_RLE_start_end.0 };
const LOCATIONS: Codes =
    Codes { base: DW_LLE_base_address.0, offsets: DW_LLE_offset_pair.0, addresses: DW_LLE_start_end.0 };

impl Dwarf<'_> {
    fn begin_list(&self, out: &mut Stream, codes: &Codes, code: Code) {
        if !code.is_text {
            match self.version {
                4 => out.bytes.extend_from_slice(&[u8::MAX; 8][..self.address_size()]),
                _ => out.bytes.push(codes.base),
            }
            out.link(To::Code(0), self.address_size());
        }
    }

    #[inline]
    fn add_range(&self, out: &mut Stream, codes: &Codes, code: Code, range: Span) {
        if self.version >= 5 {
            out.bytes.push(if code.is_text { codes.addresses } else { codes.offsets });
        }
        for offset in [range.start, range.end] {
            match self.version {
                _ if code.is_text => out.link(To::Code(offset), self.address_size()),
                4 => out.bytes.extend_from_slice(&u64::from(offset).to_le_bytes()[..self.address_size()]),
                _ => leb128::unsigned(&mut out.bytes, offset.into()),
            }
        }
    }

    pub(super) fn end_list(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&[0; 16][..if self.version >= 5 { 1 } else { 2 * self.address_size() }]);
    }
}

impl Scribe<'_> {
    /// Gives the entry its addresses.
    pub(super) fn extent(&mut self, code: Code, ranges: &[Span]) {
        if let &[range] = ranges {
            self.linked(DW_AT_low_pc, DW_FORM_addr, To::Code(range.start));
            return match code.is_text {
                true => self.linked(DW_AT_high_pc, DW_FORM_addr, To::Code(range.end)),
                false => self.attribute(DW_AT_high_pc, DW_FORM_data4).extend((range.len() as u32).to_le_bytes()),
            };
        }
        self.linked(DW_AT_ranges, DW_FORM_sec_offset, To::Ranges(self.store.ranges.offset()));
        let (dwarf, out) = (self.dwarf, &mut self.store.ranges);
        dwarf.begin_list(out, &RANGES, code);
        ranges.iter().for_each(|&range| dwarf.add_range(out, &RANGES, code, range));
        dwarf.end_list(&mut out.bytes);
    }

    pub(super) fn location_list(&mut self, code: Code, locations: &[Location], expressions: &[u8]) {
        self.linked(DW_AT_location, DW_FORM_sec_offset, To::Locations(self.store.locations.offset()));
        let (dwarf, out) = (self.dwarf, &mut self.store.locations);
        dwarf.begin_list(out, &LOCATIONS, code);
        for location in locations {
            let Ok(length) = u16::try_from(location.expression.len()) else { continue };
            dwarf.add_range(out, &LOCATIONS, code, location.range);
            match dwarf.version {
                4 => out.bytes.extend(length.to_le_bytes()),
                _ => leb128::unsigned(&mut out.bytes, length.into()),
            }
            out.bytes.extend_from_slice(location.expression.of(expressions));
        }
        dwarf.end_list(&mut out.bytes);
    }
}
