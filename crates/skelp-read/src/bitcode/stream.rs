//! The bitstream container: nested blocks of records, each a code and a list of numbers.
//!
//! A record is either spelled out in six-bit chunks, or follows an abbreviation that its block, or the file's
//! BLOCKINFO block, has defined. Reading past the end gives zeros, which end the block, where the position is checked.

use skelp_ir::{Error, Result, Span};

use crate::limits;

#[derive(Clone, Copy)]
pub struct Bits<'a> {
    pub bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Bits<'a> {
    /// At least the next 57 bits.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let byte = self.position / 8;
        let word = match self.bytes.get(byte..byte + 8).and_then(<[u8]>::first_chunk) {
            Some(&word) => u64::from_le_bytes(word),
            None => last_word(self.bytes, byte),
        };
        word >> (self.position % 8)
    }

    /// `width` is at most 32.
    #[inline(always)]
    pub fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += width as usize;
        value
    }

    /// A number in chunks of `width` bits, 2 to 32, whose top bits say that another follows.
    #[inline(always)]
    pub fn variable(&mut self, width: u32) -> u64 {
        let more = 1 << (width - 1);
        let mut chunk = self.fixed(width);
        let (mut value, mut shift) = (chunk & (more - 1), 0);
        while chunk & more != 0 && shift < 64 {
            shift += width - 1;
            chunk = self.fixed(width);
            value |= (chunk & (more - 1)).wrapping_shl(shift);
        }
        value
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// A count of items that each take at least one bit.
    #[inline(always)]
    fn length(&mut self) -> Result<usize> {
        let length = self.variable(6);
        if length > (self.bytes.len() * 8).saturating_sub(self.position) as u64 {
            return Err(truncated());
        }
        Ok(length as usize)
    }

    fn take_bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        let bytes = self.bytes.get(self.position / 8..self.position / 8 + length).ok_or_else(truncated)?;
        self.position += length * 8;
        self.align();
        Ok(bytes)
    }
}

#[cold]
fn last_word(bytes: &[u8], start: usize) -> u64 {
    bytes.iter().skip(start).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cold]
fn truncated() -> Error {
    Error::malformed("the bitcode is truncated or corrupt")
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
    fn read(self, bits: &mut Bits<'_>) -> u64 {
        match self {
            Self::Variable(width) => bits.variable(width),
            Self::Fixed(width) => bits.fixed(width),
            Self::Literal(value) => value,
            Self::Character => CHARACTERS[bits.fixed(6) as usize].into(),
        }
    }
}

#[derive(Clone, Copy)]
enum Tail {
    None,
    Array(Field),
    Blob,
}

#[derive(Clone, Copy)]
struct Abbreviation {
    code: Field,
    fields: Span,
    tail: Tail,
}

#[derive(Clone, Default)]
pub struct Abbreviations {
    list: Vec<Abbreviation>,
    fields: Vec<Field>,
}

impl Abbreviations {
    fn define(&mut self, bits: &mut Bits<'_>) -> Result<()> {
        let count = bits.variable(5);
        refuse!(count > limits::ABBREVIATION_OPERANDS, "an abbreviation of {count} operands");
        let (start, mut tail, mut is_array) = (self.fields.len(), Tail::None, false);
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
                _ => self.fields.push(field),
            }
        }
        let &code = self.fields.get(start).ok_or_else(truncated)?;
        self.list.push(Abbreviation { code, fields: Span::new(start + 1, self.fields.len()), tail });
        Ok(())
    }
}

/// The abbreviations that every block of each kind starts with.
#[derive(Default)]
pub struct BlockInfo([Abbreviations; 32]);

impl BlockInfo {
    pub fn read(&mut self, block: Block<'_>) -> Result<()> {
        let mut cursor = Cursor::new(block, &NO_ABBREVIATIONS);
        let (mut record, mut kind) = (Record::default(), None);
        loop {
            match cursor.bits.fixed(cursor.width) {
                END => return Ok(()),
                DEFINE => match kind.and_then(|kind: u64| self.0.get_mut(kind as usize)) {
                    Some(abbreviations) => abbreviations.define(&mut cursor.bits)?,
                    None => Abbreviations::default().define(&mut cursor.bits)?,
                },
                UNABBREVIATED if cursor.read_record(UNABBREVIATED, &mut record)? == 1 => kind = record.first().copied(),
                UNABBREVIATED => {}
                _ => return Err(truncated()),
            }
        }
    }

    pub fn enter<'a, 'i>(&'i self, block: Block<'a>) -> Cursor<'a, 'i> {
        Cursor::new(block, self.0.get(block.kind as usize).unwrap_or(&NO_ABBREVIATIONS))
    }
}

static NO_ABBREVIATIONS: Abbreviations = Abbreviations { list: Vec::new(), fields: Vec::new() };

const END: u64 = 0;
const ENTER: u64 = 1;
const DEFINE: u64 = 2;
const UNABBREVIATED: u64 = 3;

/// A block that has not been entered.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub kind: u32,
    /// Of the number that starts each entry.
    pub width: u32,
    pub bytes: &'a [u8],
}

pub enum Entry<'a> {
    End,
    Block(Block<'a>),
    Record(u64),
}

pub type Record = Vec<u64>;

pub struct Cursor<'a, 'i> {
    pub bits: Bits<'a>,
    width: u32,
    inherited: &'i Abbreviations,
    pub own: Abbreviations,
    /// Of the last record that had one.
    pub blob: &'a [u8],
}

impl<'a, 'i> Cursor<'a, 'i> {
    fn new(block: Block<'a>, inherited: &'i Abbreviations) -> Self {
        let bits = Bits { bytes: block.bytes, position: 0 };
        Self { bits, width: block.width, inherited, own: Abbreviations::default(), blob: &[] }
    }

    /// For the blocks that never inherit abbreviations.
    pub fn plain(block: Block<'a>) -> Self {
        Self::new(block, &NO_ABBREVIATIONS)
    }

    /// The next entry. A block is stepped over, and a record's numbers are put in `record`.
    #[inline(always)]
    pub fn next(&mut self, record: &mut Record) -> Result<Entry<'a>> {
        loop {
            match self.bits.fixed(self.width) {
                id @ UNABBREVIATED.. => return Ok(Entry::Record(self.read_record(id, record)?)),
                END if self.bits.position <= self.bits.bytes.len() * 8 => return Ok(Entry::End),
                ENTER => return self.step_over_block(),
                DEFINE => self.own.define(&mut self.bits)?,
                _ => return Err(truncated()),
            }
        }
    }

    /// The code of the next record, passing over blocks.
    pub fn next_record(&mut self, record: &mut Record) -> Result<Option<u64>> {
        loop {
            match self.next(record)? {
                Entry::End => return Ok(None),
                Entry::Block(_) => {}
                Entry::Record(code) => return Ok(Some(code)),
            }
        }
    }

    fn step_over_block(&mut self) -> Result<Entry<'a>> {
        let (kind, width) = (self.bits.variable(8), self.bits.variable(4));
        self.bits.align();
        let words = self.bits.fixed(32) as usize;
        if !(2..=32).contains(&width) {
            return Err(truncated());
        }
        let bytes = self.bits.take_bytes(words * 4)?;
        Ok(Entry::Block(Block { kind: kind.try_into().unwrap_or(u32::MAX), width: width as u32, bytes }))
    }

    #[inline(always)]
    fn read_record(&mut self, id: u64, record: &mut Record) -> Result<u64> {
        let (code, blob) = read_record(&mut self.bits, id, [self.inherited, &self.own], record)?;
        if let Some(blob) = blob {
            self.blob = blob;
        }
        Ok(code)
    }
}

/// The record that starts at `position` in a block whose own abbreviations are `own`, and which inherits none.
pub fn record_at(block: Block<'_>, own: &Abbreviations, position: usize, record: &mut Record) -> Result<u64> {
    let mut bits = Bits { bytes: block.bytes, position: position.min(block.bytes.len() * 8) };
    loop {
        match bits.fixed(block.width) {
            id @ UNABBREVIATED.. => return Ok(read_record(&mut bits, id, [&NO_ABBREVIATIONS, own], record)?.0),
            DEFINE => Abbreviations::default().define(&mut bits)?,
            _ => return Err(truncated()),
        }
    }
}

#[inline(always)]
fn read_record<'a>(
    stream: &mut Bits<'a>,
    id: u64,
    [inherited, own]: [&Abbreviations; 2],
    record: &mut Record,
) -> Result<(u64, Option<&'a [u8]>)> {
    // A copy, so that the position stays in a register.
    let mut bits = *stream;
    let (code, mut blob);
    record.clear();
    blob = None;
    if id == UNABBREVIATED {
        code = bits.variable(6);
        let length = bits.length()?;
        record.extend((0..length).map(|_| bits.variable(6)));
    } else {
        let index = (id - UNABBREVIATED - 1) as usize;
        let (table, index) = index.checked_sub(inherited.list.len()).map_or((inherited, index), |index| (own, index));
        let abbreviation = table.list.get(index).ok_or_else(truncated)?;
        code = abbreviation.code.read(&mut bits);
        record.extend(abbreviation.fields.of(&table.fields).iter().map(|field| field.read(&mut bits)));
        match abbreviation.tail {
            Tail::None => {}
            Tail::Array(field) => {
                let length = bits.length()?;
                record.extend((0..length).map(|_| field.read(&mut bits)));
            }
            Tail::Blob => {
                let length = bits.length()?;
                bits.align();
                blob = Some(bits.take_bytes(length)?);
            }
        }
    }
    stream.position = bits.position;
    Ok((code, blob))
}

/// The numbers of a record, taken from the front.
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
