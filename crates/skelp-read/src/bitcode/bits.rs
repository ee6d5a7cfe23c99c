//! Numbers at any bit of a slice. Reading past the end gives zeros, so the position need only be checked now and then.

use std::num::NonZero;

use skelp_ir::{Error, Result};

/// How many bits of the result of [`Bits::peek`] are always right.
pub const PEEKED: u32 = 57;

#[derive(Clone, Copy)]
pub struct Bits<'a> {
    pub bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Bits<'a> {
    #[inline(always)]
    pub fn peek(&self) -> u64 {
        let byte = self.position / 8;
        let word = match self.bytes.get(byte..byte + 8).and_then(<[u8]>::first_chunk) {
            Some(&word) => u64::from_le_bytes(word),
            None => last_word(self.bytes, byte),
        };
        word >> (self.position % 8)
    }

    /// `width` is at most [`PEEKED`].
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

    /// Fills `numbers`, which are zeros, as `variable(6)` would. Runs of zeros, of which globals have many, take one step.
    #[inline(always)]
    pub fn many_variable6(&mut self, numbers: &mut [u64]) {
        let mut index = 0;
        while index < numbers.len() {
            let word = self.peek();
            if word & 63 == 0 {
                let zeros = ((word | 1 << 54).trailing_zeros() as usize / 6).min(numbers.len() - index);
                self.position += 6 * zeros;
                index += zeros;
                continue;
            }
            let (number, length) = if word & 32 == 0 { Some((word & 31, 6)) } else { short_variable6(word) }
                .unwrap_or_else(|| (self.variable(6), 0));
            numbers[index] = number;
            self.position += length;
            index += 1;
        }
    }

    /// The next bytes, if there are enough for any record of the common forms.
    #[inline(always)]
    pub fn window(&self) -> Option<Window<'a>> {
        let byte = self.position / 8;
        let bytes = self.bytes.get(byte..byte + WINDOW + 8)?.first_chunk()?;
        Some(Window { bytes, position: self.position % 8 })
    }

    pub fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// A count of items that each take at least `width` bits.
    #[inline(always)]
    pub fn length(&mut self, width: u32) -> Result<usize> {
        let length = self.variable(6);
        let fits = length.saturating_mul(width.into()) <= (self.bytes.len() * 8).saturating_sub(self.position) as u64;
        if fits { Ok(length as usize) } else { Err(truncated()) }
    }

    pub fn take_bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        let bytes = self.bytes.get(self.position / 8..self.position / 8 + length).ok_or_else(truncated)?;
        self.position += length * 8;
        self.align();
        Ok(bytes)
    }
}

/// Adds a later chunk to a number whose last chunk still has the bit that announced it; the 1 takes that away.
#[inline(always)]
pub fn add_chunk(value: u64, chunk: u64, shift: u32) -> u64 {
    value.wrapping_add(chunk.wrapping_sub(1).wrapping_shl(shift))
}

const WINDOW: usize = 128;

/// A stretch of the input that is read without checks. Past its end it starts again, so a reader must stay short of that.
pub struct Window<'a> {
    bytes: &'a [u8; WINDOW + 8],
    /// In bits from the start of `bytes`.
    pub position: usize,
}

impl Window<'_> {
    #[inline(always)]
    pub fn peek(&self) -> u64 {
        let byte = self.position / 8 % WINDOW;
        self.bytes[byte..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word)) >> (self.position % 8)
    }

    /// A number of up to four six-bit chunks.
    #[inline(always)]
    pub fn variable6(&mut self) -> Option<u64> {
        let (number, length) = short_variable6(self.peek())?;
        self.position += length;
        Some(number)
    }
}

/// The number that `word` starts with and its length in bits, if it has at most four chunks. Their count cannot be
/// predicted, so it takes no branch.
#[inline(always)]
fn short_variable6(word: u64) -> Option<(u64, usize)> {
    let ends = NonZero::new(!word as u32 & 0o40_40_40_40)?;
    let chunks = word as u32 & (ends.get() ^ (ends.get() - 1));
    let pairs = chunks & 0o00_37_00_37 | chunks >> 1 & 0o17_40_17_40;
    Some(((pairs & 0x3ff | pairs >> 2 & 0xffc00).into(), ends.trailing_zeros() as usize + 1))
}

#[cold]
fn last_word(bytes: &[u8], start: usize) -> u64 {
    bytes.iter().skip(start).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cold]
pub fn truncated() -> Error {
    Error::malformed("the bitcode is truncated or corrupt")
}
