//! Numbers at any bit of a slice. Reading past the end gives zeros, so the position need only be checked now and then.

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

    /// As `variable(6)`, for numbers whose lengths cannot be predicted: up to four chunks take no branch.
    #[inline(always)]
    pub fn variable6(&mut self) -> u64 {
        let word = self.peek() as u32;
        let ends = !word & 0o40_40_40_40;
        if ends == 0 {
            std::hint::cold_path();
            return self.variable(6);
        }
        self.position += ends.trailing_zeros() as usize + 1;
        let chunks = word & (ends ^ (ends - 1));
        let pairs = chunks & 0o00_37_00_37 | chunks >> 1 & 0o17_40_17_40;
        (pairs & 0x3ff | pairs >> 2 & 0xffc00).into()
    }

    pub fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// A count of items that each take at least `width` bits.
    #[inline(always)]
    pub fn length(&mut self, width: u32) -> Result<usize> {
        let chunk = self.peek() & 63;
        if chunk < 32 {
            self.position += 6;
            return Ok(chunk as usize);
        }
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

#[cold]
fn last_word(bytes: &[u8], start: usize) -> u64 {
    match (bytes.last_chunk(), (start + 8 - bytes.len()) * 8) {
        (Some(&last), missing @ ..64) => u64::from_le_bytes(last) >> missing,
        _ => bytes.iter().skip(start).rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

#[cold]
pub fn truncated() -> Error {
    Error::malformed("the bitcode is truncated or corrupt")
}
