//! Records, and the abbreviations that say how their numbers are packed.
//!
//! There are two decoders. One takes any record, and puts its numbers in a [`Record`]. The other takes only the forms
//! that nearly all instructions have, needs no bounds checks, and gives up on anything else. Most instructions have an
//! abbreviation of at most four numbers, which together fill less than a machine word. Such an abbreviation is kept as
//! four masks and widths, padded with empty ones, so that one straight run of shifts decodes them all from one load.

use skelp_ir::{Error, Result};
use smallvec::SmallVec;

use super::bits::{Bits, PEEKED, Window, add_chunk, truncated};
use crate::limits;

pub type Record = Vec<u64>;

/// Reads a record that has no abbreviation, and returns its code.
pub fn read_plain(bits: &mut Bits<'_>, record: &mut Record) -> Result<u64> {
    let code = bits.variable(6);
    record.clear();
    Field::Variable(6).read_array(bits, record)?;
    Ok(code)
}

/// The numbers of a record of a common form: those of a short abbreviation, and an array whose length is one chunk.
pub struct CommonRecord([u64; SHORT + 32]);

impl CommonRecord {
    pub fn new() -> Self {
        Self([0; _])
    }

    /// As [`read_plain`]. `word` has been peeked from the window's position, and holds at least 18 bits.
    #[inline(always)]
    pub fn read_plain(&mut self, word: u64, window: &mut Window<'_>) -> Option<(u64, &[u64])> {
        let (code, code_bits) = match (word & 63, word >> 6 & 63) {
            (code @ ..32, _) => (code, 6),
            (low, high @ ..32) => (add_chunk(low, high, 5), 12),
            _ => return None,
        };
        window.position += code_bits;
        Some((code, self.read_array(0, word >> code_bits, window)?))
    }

    #[inline(always)]
    fn read_array(&mut self, start: usize, word: u64, window: &mut Window<'_>) -> Option<&[u64]> {
        if word & 32 != 0 {
            return None;
        }
        window.position += 6;
        let numbers = self.0.get_mut(..start + (word & 31) as usize)?;
        for number in &mut numbers[start..] {
            *number = window.variable6()?;
        }
        Some(numbers)
    }

    /// `word` is what is left of one peeked from the window's position, once `used` bits are shifted out.
    #[inline(always)]
    pub fn read_short(
        &mut self,
        Abbreviation { short, .. }: &Abbreviation,
        (mut word, used): (u64, u32),
        window: &mut Window<'_>,
    ) -> Option<(u64, &[u64])> {
        let mut used = used + short.least_bits;
        for (number, chunk) in self.0.iter_mut().zip(&short.chunks) {
            let mut piece = word & chunk.mask;
            word = word.wrapping_shr(chunk.width.into());
            let (mut value, mut shift) = (piece, 0);
            while piece as u32 & chunk.more != 0 {
                piece = word & chunk.mask;
                word = word.wrapping_shr(chunk.width.into());
                used += u32::from(chunk.width);
                shift += u32::from(chunk.width) - 1;
                value = add_chunk(value, piece, shift);
            }
            *number = value;
        }
        // That leaves room for the length of an array.
        if used > PEEKED - 6 {
            return None;
        }
        window.position += used as usize;
        let count = usize::from(short.count % 8);
        Some((
            short.code.into(),
            if short.has_array { self.read_array(count, word, window)? } else { &self.0[..count] },
        ))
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

    fn read_array(self, bits: &mut Bits<'_>, record: &mut Record) -> Result<()> {
        let (start, length) = (record.len(), bits.length(self.width())?);
        record.resize(start + length, 0);
        let (numbers, mut copy) = (&mut record[start..], *bits);
        match self {
            Self::Variable(6) => copy.many_variable6(numbers),
            Self::Fixed(width) => numbers.fill_with(|| copy.fixed(width)),
            _ => numbers.fill_with(|| self.read(&mut copy)),
        }
        *bits = copy;
        Ok(())
    }
}

/// A fixed or variable field of a short abbreviation.
#[derive(Clone, Copy, Default)]
struct Chunk {
    mask: u64,
    /// The bit that says that another chunk follows, if the field has one.
    more: u32,
    width: u8,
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
    code: u8,
    chunks: [Chunk; SHORT],
    count: u8,
    /// Of six-bit chunks.
    has_array: bool,
    /// What a record takes if no number needs a second chunk; more than can be peeked if the abbreviation is not short.
    least_bits: u32,
}

impl Short {
    fn of(fields: &[Field], tail: Tail) -> Option<Self> {
        let (&[Field::Literal(code), ref fields @ ..], Tail::None | Tail::Array(Field::Variable(6))) = (fields, tail)
        else {
            return None;
        };
        let has_array = matches!(tail, Tail::Array(_));
        let mut short = Self { code: code.try_into().ok()?, count: fields.len() as u8, has_array, ..Self::default() };
        for (position, &field) in fields.iter().enumerate() {
            let (width, more) = match field {
                Field::Fixed(width) => (width, 0),
                Field::Variable(width) => (width, 1 << (width - 1)),
                _ => return None,
            };
            *short.chunks.get_mut(position)? = Chunk { mask: (1 << width) - 1, more, width: width as u8 };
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

    /// Returns the code of the record, and its blob if it has one.
    pub fn read<'a>(&self, stream: &mut Bits<'a>, record: &mut Record) -> Result<(u64, &'a [u8])> {
        let (mut bits, mut blob) = (*stream, &[][..]);
        let code = self.fields[0].read(&mut bits);
        record.clear();
        for field in &self.fields[1..] {
            record.push(field.read(&mut bits));
        }
        match self.tail {
            Tail::None => {}
            Tail::Array(element) => element.read_array(&mut bits, record)?,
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
    pub fn rest_or_zeros<const N: usize>(self) -> [u64; N] {
        self.0.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|at| self.0.get(at).copied().unwrap_or(0)))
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
