//! Records, and the abbreviations that say how their numbers are packed.
//!
//! Nearly every instruction has an abbreviation of at most four numbers, which together fill less than a machine word.
//! Such an abbreviation is kept as four masks and widths, padded with empty ones, so that all of them are decoded by
//! the same straight run of shifts from a single load.

use std::ops::Deref;

use skelp_ir::{Error, Result};
use smallvec::SmallVec;

use super::bits::{Bits, PEEKED, truncated};
use crate::limits;

/// The numbers of the record read last.
pub struct Record {
    /// Never shrinks, and has room for the numbers of any abbreviation.
    numbers: Vec<u64>,
    length: usize,
}

impl Default for Record {
    fn default() -> Self {
        Self { numbers: vec![0; limits::ABBREVIATION_OPERANDS as usize], length: 0 }
    }
}

impl Deref for Record {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.numbers[..self.length]
    }
}

impl Record {
    /// Reads a record that has no abbreviation, and returns its code.
    #[inline(always)]
    pub fn read_plain(&mut self, bits: &mut Bits<'_>) -> Result<u64> {
        let code = bits.variable(6);
        self.length = 0;
        self.read_array(Field::Variable(6), bits)?;
        Ok(code)
    }

    #[inline(always)]
    fn read_array(&mut self, element: Field, bits: &mut Bits<'_>) -> Result<()> {
        let start = self.length;
        self.length += bits.length(element.width())?;
        if self.numbers.len() < self.length {
            self.grow();
        }
        let numbers = &mut self.numbers[start..self.length];
        match element {
            Field::Variable(6) => numbers.iter_mut().for_each(|number| *number = bits.variable6()),
            _ => bits.position = element.read_many(*bits, numbers),
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self) {
        self.numbers.resize(self.length, 0);
    }
}

#[derive(Clone, Copy)]
enum Field {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    Character,
}

const CHARACTERS: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

impl Field {
    #[inline(always)]
    fn width(self) -> u32 {
        match self {
            Self::Literal(_) => 0,
            Self::Fixed(width) | Self::Variable(width) => width,
            Self::Character => 6,
        }
    }

    #[inline(always)]
    fn read(self, bits: &mut Bits<'_>) -> u64 {
        match self {
            Self::Variable(width) => bits.variable(width),
            Self::Fixed(width) => bits.fixed(width),
            Self::Literal(value) => value,
            Self::Character => CHARACTERS[bits.fixed(6) as usize].into(),
        }
    }

    /// Returns the position after them.
    #[inline(never)]
    fn read_many(self, mut bits: Bits<'_>, numbers: &mut [u64]) -> usize {
        numbers.iter_mut().for_each(|number| *number = self.read(&mut bits));
        bits.position
    }
}

/// A fixed or variable field of a short abbreviation.
#[derive(Clone, Copy, Default)]
struct Chunk {
    mask: u64,
    /// The bit that says that another chunk follows, if the field has one.
    more: u32,
    width: u32,
}

const SHORT: usize = 4;

#[derive(Clone, Copy)]
enum Tail {
    None,
    Array(Field),
    Blob,
}

pub struct Abbreviation {
    /// The code, and then the numbers before the tail.
    fields: SmallVec<[Field; SHORT + 1]>,
    tail: Tail,
    short: Short,
}

#[derive(Default)]
struct Short {
    code: u64,
    chunks: [Chunk; SHORT],
    count: usize,
    /// What a record takes if no number needs a second chunk; more than can be peeked if the abbreviation is not short.
    least_bits: u32,
}

impl Short {
    fn of(fields: &[Field], tail: Tail) -> Option<Self> {
        let (&[Field::Literal(code), ref fields @ ..], Tail::None | Tail::Array(_)) = (fields, tail) else {
            return None;
        };
        let mut short = Self { code, count: fields.len(), ..Self::default() };
        for (position, &field) in fields.iter().enumerate() {
            let (width, more) = match field {
                Field::Fixed(width) => (width, 0),
                Field::Variable(width) => (width, 1 << (width - 1)),
                _ => return None,
            };
            *short.chunks.get_mut(position)? = Chunk { mask: (1 << width) - 1, more, width };
            short.least_bits += width;
        }
        Some(short)
    }
}

impl Abbreviation {
    pub fn define(bits: &mut Bits<'_>) -> Result<Self> {
        let count = bits.variable(5);
        refuse!(count > limits::ABBREVIATION_OPERANDS, "an abbreviation of {count} operands");
        let (mut fields, mut tail, mut is_array) = (SmallVec::new(), Tail::None, false);
        for remaining in (0..count).rev() {
            let field = match if bits.fixed(1) == 1 { None } else { Some(bits.fixed(3)) } {
                None => Field::Literal(bits.variable(8)),
                Some(encoding @ (1 | 2)) => match (encoding, bits.variable(5)) {
                    (_, 0) => Field::Literal(0),
                    (1, width @ 1..=32) => Field::Fixed(width as u32),
                    (_, width @ 2..=32) => Field::Variable(width as u32),
                    _ => return Err(truncated()),
                },
                Some(3) if remaining == 1 => {
                    is_array = true;
                    continue;
                }
                Some(4) => Field::Character,
                Some(5) if remaining == 0 && !is_array => {
                    tail = Tail::Blob;
                    continue;
                }
                _ => return Err(truncated()),
            };
            match field {
                Field::Literal(_) if is_array => return Err(truncated()),
                _ if is_array => tail = Tail::Array(field),
                _ => fields.push(field),
            }
        }
        if fields.is_empty() {
            return Err(truncated());
        }
        let short = Short::of(&fields, tail).unwrap_or(Short { least_bits: PEEKED, ..Short::default() });
        Ok(Self { fields, tail, short })
    }

    /// Reads a record whose first `used` bits have been shifted out of `word`, which was peeked from `bits`. Returns
    /// its code, or `None`, with nothing consumed, if it needs [`Self::read`].
    #[inline(always)]
    pub fn read_short(
        &self,
        mut word: u64,
        used: u32,
        bits: &mut Bits<'_>,
        record: &mut Record,
    ) -> Result<Option<u64>> {
        let mut used = used + self.short.least_bits;
        for (number, chunk) in record.numbers[..SHORT].iter_mut().zip(&self.short.chunks) {
            let mut piece = word & chunk.mask;
            word >>= chunk.width;
            let (mut value, mut shift) = (piece, 0);
            while piece as u32 & chunk.more != 0 {
                piece = word & chunk.mask;
                word >>= chunk.width;
                used += chunk.width;
                shift += chunk.width - 1;
                // The 1 takes away the bit that announced this piece.
                value = value.wrapping_add(piece.wrapping_sub(1).wrapping_shl(shift));
            }
            *number = value;
        }
        if used > PEEKED {
            return Ok(None);
        }
        bits.position += used as usize;
        record.length = self.short.count;
        if let Tail::Array(element) = self.tail {
            record.read_array(element, bits)?;
        }
        Ok(Some(self.short.code))
    }

    /// Returns the code of the record, and its blob if it has one.
    pub fn read<'a>(&self, stream: &mut Bits<'a>, record: &mut Record) -> Result<(u64, &'a [u8])> {
        let (mut bits, mut blob) = (*stream, &[][..]);
        let code = self.fields[0].read(&mut bits);
        record.length = self.fields.len() - 1;
        for (number, field) in record.numbers.iter_mut().zip(&self.fields[1..]) {
            *number = field.read(&mut bits);
        }
        match self.tail {
            Tail::None => {}
            Tail::Array(element) => record.read_array(element, &mut bits)?,
            Tail::Blob => {
                let length = bits.length(8)?;
                bits.align();
                blob = bits.take_bytes(length)?;
            }
        }
        *stream = bits;
        Ok((code, blob))
    }

    /// The code and the width of a character, if its records hold nothing but an array of 7 or 8-bit characters.
    #[inline]
    pub fn as_text(&self) -> Option<(u64, u32)> {
        let Tail::Array(Field::Fixed(width @ (7 | 8))) = self.tail else { return None };
        if let [Field::Literal(code)] = self.fields[..] { Some((code, width)) } else { None }
    }
}

/// The numbers of a record, taken from the front.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a [u64]);

impl<'a> Fields<'a> {
    #[inline(always)]
    pub fn take(&mut self) -> Result<u64> {
        let (&first, rest) = self.0.split_first().ok_or_else(too_short)?;
        self.0 = rest;
        Ok(first)
    }

    #[inline(always)]
    pub fn take_array<const N: usize>(&mut self) -> Result<[u64; N]> {
        let (&first, rest) = self.0.split_first_chunk().ok_or_else(too_short)?;
        self.0 = rest;
        Ok(first)
    }

    pub fn take_slice(&mut self, length: u64) -> Result<&'a [u64]> {
        self.0.split_off(..length as usize).ok_or_else(too_short)
    }

    /// For a field that older producers, or instructions without flags, leave out.
    #[inline(always)]
    pub fn take_or_zero(&mut self) -> u64 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cold]
fn too_short() -> Error {
    Error::malformed("a bitcode record is too short")
}

pub fn bytes_of(characters: &[u64]) -> Vec<u8> {
    characters.iter().map(|&character| character as u8).collect()
}

/// A signed number, stored with its sign in the lowest bit.
#[inline]
pub fn signed(field: u64) -> i64 {
    match field {
        1 => i64::MIN,
        _ if field & 1 == 1 => -((field >> 1) as i64),
        _ => (field >> 1) as i64,
    }
}
