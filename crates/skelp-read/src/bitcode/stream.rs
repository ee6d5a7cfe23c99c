//! The bitstream container: nested blocks of records, each a code and a list of numbers.
//!
//! A record is either spelled out in six-bit chunks, or follows an abbreviation that its block, or the file's
//! BLOCKINFO block, has defined. The common forms of record are read without looking for the end of the block,
//! since every way out of one passes through [`Cursor::next`], which does.

use skelp_ir::Result;

use super::bits::{Bits, truncated};
use super::record::{Abbreviation, CommonRecord, Record, read_plain};

const END: u64 = 0;
const ENTER: u64 = 1;
const DEFINE: u64 = 2;
const UNABBREVIATED: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

/// The abbreviations that every block of each kind starts with.
#[derive(Default)]
pub struct BlockInfo([Vec<Abbreviation>; 24]);

impl BlockInfo {
    pub fn read(&mut self, block: Block<'_>, record: &mut Record) -> Result<()> {
        let (mut bits, mut kind) = (Bits { bytes: block.bytes, position: 0 }, None);
        loop {
            match bits.fixed(block.width) {
                END => return Ok(()),
                DEFINE => {
                    let abbreviation = Abbreviation::define(&mut bits)?;
                    if let Some(abbreviations) = kind.and_then(|kind: u64| self.0.get_mut(kind as usize)) {
                        abbreviations.push(abbreviation);
                    }
                }
                UNABBREVIATED if read_plain(&mut bits, record)? == 1 => kind = record.first().copied(),
                UNABBREVIATED => {}
                _ => return Err(truncated()),
            }
        }
    }

    pub fn enter<'a, 'i>(&'i self, block: Block<'a>) -> Cursor<'a, 'i> {
        Cursor { inherited: self.0.get(block.kind as usize).map_or(&[], Vec::as_slice), ..Cursor::plain(block) }
    }
}

/// A block that has not been entered.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub kind: u32,
    /// Of the number that starts each entry.
    pub width: u32,
    /// From its start to the end of the file, so that reading near its end is no special case.
    pub bytes: &'a [u8],
    pub length: usize,
}

pub enum Entry<'a> {
    End,
    Block(Block<'a>),
    Record(u64),
}

pub struct Cursor<'a, 'i> {
    pub bits: Bits<'a>,
    width: u32,
    mask: u64,
    /// The length of the block in bits.
    end: usize,
    inherited: &'i [Abbreviation],
    pub own: Vec<Abbreviation>,
    /// Of the last record, if it can have one.
    pub blob: &'a [u8],
}

impl<'a> Cursor<'a, '_> {
    /// For the blocks that never inherit abbreviations.
    pub fn plain(block: Block<'a>) -> Self {
        let (bits, width) = (Bits { bytes: block.bytes, position: 0 }, block.width);
        Self { bits, width, mask: (1 << width) - 1, end: block.length * 8, inherited: &[], own: Vec::new(), blob: &[] }
    }

    /// Reads the next entry if it is a record of one of the common forms, and returns its code and its numbers.
    #[inline(always)]
    pub fn next_common<'r>(&mut self, record: &'r mut CommonRecord) -> Option<(u64, &'r [u64])> {
        let mut window = self.bits.window()?;
        let word = window.peek();
        let (id, rest) = (word & self.mask, word.wrapping_shr(self.width));
        let found = if let Some(abbreviation) = self.inherited.get(id.wrapping_sub(FIRST_ABBREVIATION) as usize) {
            record.read_short(abbreviation, (rest, self.width), &mut window)?
        } else if id == UNABBREVIATED {
            window.position += self.width as usize;
            record.read_plain(rest, &mut window)?
        } else {
            return None;
        };
        self.bits.position = (self.bits.position & !7) + window.position;
        Some(found)
    }

    /// The next entry. A block is stepped over, and a record's numbers are put in `record`.
    #[inline(never)]
    pub fn next(&mut self, record: &mut Record) -> Result<Entry<'a>> {
        loop {
            match self.bits.fixed(self.width) {
                _ if self.bits.position > self.end => return Err(truncated()),
                END => return Ok(Entry::End),
                ENTER => return self.step_over_block(),
                DEFINE => self.own.push(Abbreviation::define(&mut self.bits)?),
                UNABBREVIATED => return read_plain(&mut self.bits, record).map(Entry::Record),
                id => {
                    let mut bits = self.bits;
                    let (code, blob) = self.abbreviation(id).ok_or_else(truncated)?.read(&mut bits, record)?;
                    (self.bits, self.blob) = (bits, blob);
                    return Ok(Entry::Record(code));
                }
            }
        }
    }

    #[inline]
    fn abbreviation(&self, id: u64) -> Option<&Abbreviation> {
        let index = id.checked_sub(FIRST_ABBREVIATION)? as usize;
        self.inherited.get(index).or_else(|| self.own.get(index - self.inherited.len()))
    }

    /// The code of the next record, passing over blocks.
    #[inline]
    pub fn next_record(&mut self, record: &mut Record) -> Result<Option<u64>> {
        loop {
            match self.next(record)? {
                Entry::End => return Ok(None),
                Entry::Block(_) => {}
                Entry::Record(code) => return Ok(Some(code)),
            }
        }
    }

    /// If the next entry is a record of packed characters with one of these codes, appends them to `text` and returns
    /// the code. They do not pass through a [`Record`], where a large embedded file would take eight times its size.
    pub fn next_text(&mut self, codes: [u64; 2], text: &mut Vec<u8>) -> Result<Option<u64>> {
        let mut bits = self.bits;
        let form = self.abbreviation(bits.fixed(self.width)).and_then(Abbreviation::as_text);
        let Some((code, width)) = form.filter(|(code, _)| codes.contains(code)) else { return Ok(None) };
        let length = bits.length(width)?;
        let (text_end, bits_end) = (text.len() + length, bits.position + length * width as usize);
        while text.len() < text_end {
            if width == 8 {
                text.extend_from_slice(&bits.fixed(56).to_le_bytes()[..7]);
            } else {
                let word = bits.fixed(56);
                text.extend_from_slice(&std::array::from_fn::<_, 8, _>(|at| (word >> (7 * at)) as u8 & 127));
            }
        }
        text.truncate(text_end);
        self.bits.position = bits_end;
        Ok(Some(code))
    }

    fn step_over_block(&mut self) -> Result<Entry<'a>> {
        let (kind, width) = (self.bits.variable(8), self.bits.variable(4));
        self.bits.align();
        let length = self.bits.fixed(32) as usize * 4;
        if !(2..=32).contains(&width) {
            return Err(truncated());
        }
        let bytes = self.bits.bytes.get(self.bits.position / 8..).unwrap_or_default();
        self.bits.take_bytes(length)?;
        Ok(Entry::Block(Block { kind: kind.try_into().unwrap_or(u32::MAX), width: width as u32, bytes, length }))
    }
}

/// The record that starts at `position` in a block whose own abbreviations are `own`, and which inherits none.
pub fn record_at(block: Block<'_>, own: &[Abbreviation], position: usize, record: &mut Record) -> Result<u64> {
    let mut cursor = Cursor { inherited: own, ..Cursor::plain(block) };
    cursor.bits.position = position.min(block.length * 8);
    if let Entry::Record(code) = cursor.next(record)? { Ok(code) } else { Err(truncated()) }
}
