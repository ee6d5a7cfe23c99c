//! Which registers are taken where.
//!
//! Each register has one bit for each position. The words for the same 64 positions (16 instructions) of every
//! register form a *row*, so the usual range, which is a few instructions long, tests a register with one `and`.
//!
//! ```text
//!              rax                rcx                rdx
//! row 0   ..11111100..11..   1111111111111111   ......1111......
//! row 1   ..1.....1111111.   1111111.........   ................
//! ```
//!
//! Where registers form pairs, a pair is taken wherever either half is, so a test still reads one word.
//!
//! Only eviction needs to know who owns a bit. The lists that say so are made when a function first needs them.

use super::bank::Bank;
use super::position::{Position, Segment, set_bits};
use super::ranges::{END, RangeId};
use crate::machine::{Register, RegisterSet};

const WORD: u32 = u64::BITS;

/// Some positions within one row.
#[derive(Clone, Copy, Debug, Default)]
pub struct Word {
    row: u32,
    bits: u64,
}

impl Word {
    /// The word of a segment that is not empty, if it lies in one row.
    #[inline]
    pub fn holding(segment: Segment) -> Option<Self> {
        let (row, last) = (segment.start / WORD, segment.end - 1);
        (last / WORD == row).then(|| Self { row, bits: from(segment.start) & through(last) })
    }

    #[inline]
    pub fn positions(self) -> impl Iterator<Item = Position> {
        set_bits(self.bits).map(move |bit| self.row * WORD + bit as u32)
    }
}

/// The bits of a row from `position` on.
#[inline]
fn from(position: Position) -> u64 {
    u64::MAX << (position % WORD)
}

#[inline]
fn through(position: Position) -> u64 {
    u64::MAX >> (WORD - 1 - position % WORD)
}

/// The words of a segment that is not empty.
#[inline]
fn words(segment: Segment) -> impl Iterator<Item = Word> {
    let (last, mut head) = ((segment.end - 1) / WORD, from(segment.start));
    (segment.start / WORD..last + 1).map(move |row| {
        let bits = std::mem::replace(&mut head, u64::MAX);
        Word { row, bits: if row == last { bits & through(segment.end - 1) } else { bits } }
    })
}

/// A range's positions, as words.
#[derive(Default)]
pub struct Footprint(Vec<Word>);

impl Footprint {
    #[inline]
    pub fn set(&mut self, segments: &[Segment]) {
        self.0.clear();
        let Some(first) = segments.first() else { return };
        let mut open = Word { row: first.start / WORD, bits: 0 };
        for segment in segments {
            let (row, last) = (segment.start / WORD, segment.end - 1);
            if row != open.row {
                self.0.push(std::mem::replace(&mut open, Word { row, bits: 0 }));
            }
            if last / WORD == row {
                open.bits |= from(segment.start) & through(last);
            } else {
                self.0.push(Word { row, bits: open.bits | from(segment.start) });
                self.0.extend((row + 1..last / WORD).map(|row| Word { row, bits: u64::MAX }));
                open = Word { row: last / WORD, bits: through(last) };
            }
        }
        self.0.push(open);
    }

    #[inline]
    pub fn word_count(&self) -> usize {
        self.0.len()
    }
}

/// A bit for each register at each position.
#[derive(Default)]
pub struct Matrix {
    words: Vec<u64>,
    /// The words in a row.
    stride: usize,
}

impl Matrix {
    #[inline]
    fn index(&self, word: Word, register: Register) -> usize {
        word.row as usize * self.stride + register.index()
    }

    #[inline]
    fn overlap(&self, word: Word, register: Register) -> Word {
        Word { row: word.row, bits: self.words[self.index(word, register)] & word.bits }
    }

    #[inline]
    pub fn is_free(&self, footprint: &Footprint, register: Register) -> bool {
        footprint.0.iter().all(|&word| self.overlap(word, register).bits == 0)
    }

    #[inline]
    pub fn is_word_free(&self, word: Word, register: Register) -> bool {
        self.overlap(word, register).bits == 0
    }

    #[inline]
    pub fn first_conflict(&self, footprint: &Footprint, register: Register) -> Option<Position> {
        footprint.0.iter().find_map(|&word| self.overlap(word, register).positions().next())
    }

    /// The positions of `footprint` at which `register` is taken.
    pub fn conflicts(&self, footprint: &Footprint, register: Register) -> impl Iterator<Item = Position> {
        footprint.0.iter().flat_map(move |&word| self.overlap(word, register).positions())
    }

    /// Those of `registers` that are free throughout `segment`.
    #[inline]
    pub fn free_over(&self, segment: Segment, mut registers: RegisterSet) -> RegisterSet {
        for word in words(segment) {
            let row = &self.words[word.row as usize * self.stride..][..self.stride];
            for register in registers.iter() {
                registers.0 ^= u64::from(row[register.index()] & word.bits != 0) << register.0;
            }
            if registers.is_empty() {
                break;
            }
        }
        registers
    }

    /// From the first to the last position of `segment` at which `register` is taken.
    #[inline]
    pub fn taken_within(&self, segment: Segment, register: Register) -> Option<Segment> {
        let overlaps = words(segment).map(|word| self.overlap(word, register)).filter(|word| word.bits != 0);
        let extent = |Word { row, bits }| {
            Segment::new(row * WORD + bits.trailing_zeros(), (row + 1) * WORD - bits.leading_zeros())
        };
        overlaps.map(extent).reduce(Segment::hull)
    }
}

/// Some bits of one register in one row, and the range that has them.
#[derive(Clone, Copy)]
struct Claim {
    bits: u64,
    owner: RangeId,
    next: u32,
}

#[derive(Default)]
pub struct Occupancy {
    /// What instructions take for themselves: fixed operands and clobbers.
    pub fixed: Matrix,
    /// That, and what ranges have been given.
    pub taken: Matrix,
    /// The registers that are written anywhere.
    pub written: RegisterSet,
    /// For each word of `taken`, the head of a list in `claims`. Empty until `track_owners`.
    first_claims: Vec<u32>,
    claims: Vec<Claim>,
    tracked: RegisterSet,
    has_pairs: bool,
    /// Clobbers that have yet to be entered in `fixed`.
    clobbered: (RegisterSet, Word),
}

impl Occupancy {
    /// Frees the registers of `bank`, which are the only ones to be asked about, at all positions before `end`.
    pub fn reset(&mut self, bank: &Bank, end: Position) {
        let registers = bank.all();
        let stride = (u64::BITS - registers.0.leading_zeros()) as usize;
        (self.fixed.stride, self.taken.stride) = (stride, stride);
        self.fixed.words.clear();
        self.fixed.words.resize((end / WORD + 1) as usize * stride, 0);
        self.first_claims.clear();
        self.claims.clear();
        self.clobbered = Default::default();
        (self.tracked, self.written, self.has_pairs) = (registers, RegisterSet::EMPTY, bank.has_pairs);
    }

    /// Keeps ranges out of `register` at `position`.
    #[inline]
    pub fn fix(&mut self, register: Register, position: Position) {
        if self.tracked.contains(register) {
            self.fixed.words[(position / WORD) as usize * self.fixed.stride + register.index()] |=
                1 << (position % WORD);
        }
    }

    /// As `fix`, for a set that is likely to come again in the same row, as those of calls do.
    #[inline]
    pub fn clobber(&mut self, registers: RegisterSet, position: Position) {
        if (self.clobbered.0, self.clobbered.1.row) != (registers, position / WORD) {
            self.flush_clobbers();
            self.clobbered = (registers, Word { row: position / WORD, bits: 0 });
            self.written |= registers;
        }
        self.clobbered.1.bits |= 1 << (position % WORD);
    }

    fn flush_clobbers(&mut self) {
        let (registers, word) = std::mem::take(&mut self.clobbered);
        let row = &mut self.fixed.words[word.row as usize * self.fixed.stride..][..self.fixed.stride];
        (registers & self.tracked).iter().for_each(|register| row[register.index()] |= word.bits);
    }

    /// Follows the last `fix`.
    pub fn start_assigning(&mut self) {
        self.flush_clobbers();
        if self.has_pairs {
            for row in self.fixed.words.chunks_exact_mut(self.fixed.stride) {
                for pair in (self.tracked & RegisterSet::PAIRS).iter() {
                    let [low, high] = pair.halves().map(Register::index);
                    row[low] |= row[pair.index()];
                    row[high] |= row[pair.index()];
                    row[pair.index()] = row[low] | row[high];
                }
            }
        }
        self.taken.words.clone_from(&self.fixed.words);
    }

    #[inline]
    pub fn take(&mut self, footprint: &Footprint, register: Register, owner: RangeId) {
        footprint.0.iter().for_each(|&word| self.take_word(word, register, owner));
    }

    #[inline]
    pub fn take_word(&mut self, word: Word, register: Register, owner: RangeId) {
        self.claim(word, register, owner);
        if self.has_pairs {
            self.claim_overlaps(word, register, owner);
        }
    }

    #[inline(never)]
    fn claim_overlaps(&mut self, word: Word, register: Register, owner: RangeId) {
        (register.overlaps() & self.tracked).iter().for_each(|other| self.claim(word, other, owner));
    }

    #[inline(always)]
    fn claim(&mut self, word: Word, register: Register, owner: RangeId) {
        self.written = self.written.with(register);
        let index = self.taken.index(word, register);
        self.taken.words[index] |= word.bits;
        if let Some(first) = self.first_claims.get_mut(index) {
            let next = std::mem::replace(first, self.claims.len() as u32);
            self.claims.push(Claim { bits: word.bits, owner, next });
        }
    }

    pub fn release(&mut self, footprint: &Footprint, register: Register, owner: RangeId) {
        self.disclaim(footprint, register, owner);
        let others = if self.has_pairs { register.overlaps() & self.tracked } else { RegisterSet::EMPTY };
        for other in others.iter() {
            self.disclaim(footprint, other, owner);
            // The other half may still be in use.
            for &word in footprint.0.iter().filter(|_| other.is_pair()) {
                let index = self.taken.index(word, other);
                self.taken.words[index] |= self.taken.overlap(word, Register(register.0 ^ 1)).bits;
            }
        }
    }

    fn disclaim(&mut self, footprint: &Footprint, register: Register, owner: RangeId) {
        for &word in &footprint.0 {
            let index = self.taken.index(word, register);
            self.taken.words[index] = self.taken.words[index] & !word.bits | self.fixed.words[index];
            let (mut previous, mut current) = (END, self.first_claims.get(index).copied().unwrap_or(END));
            while let Some(&claim) = self.claims.get(current as usize) {
                if claim.owner == owner {
                    match self.claims.get_mut(previous as usize) {
                        Some(previous) => previous.next = claim.next,
                        None => self.first_claims[index] = claim.next,
                    }
                    break;
                }
                (previous, current) = (current, claim.next);
            }
        }
    }

    #[inline]
    pub fn tracks_owners(&self) -> bool {
        !self.first_claims.is_empty()
    }

    /// From now on `take` records owners. The ranges that have registers must take them again.
    pub fn track_owners(&mut self) {
        self.first_claims.resize(self.taken.words.len(), END);
    }

    /// Shows `visit` the ranges that have `register` somewhere in `footprint`, some of them more than once, for as
    /// long as it returns true. Returns whether it always did, and no instruction takes the register there.
    #[inline]
    pub fn all_owners(
        &self,
        footprint: &Footprint,
        register: Register,
        mut visit: impl FnMut(RangeId) -> bool,
    ) -> bool {
        footprint.0.iter().all(|&word| {
            let mut next = self.first_claims[self.taken.index(word, register)];
            while let Some(claim) = self.claims.get(next as usize) {
                if claim.bits & word.bits != 0 && !visit(claim.owner) {
                    return false;
                }
                next = claim.next;
            }
            self.fixed.is_word_free(word, register)
        })
    }
}
