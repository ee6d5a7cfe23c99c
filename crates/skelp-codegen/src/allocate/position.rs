//! Points in a function. Each instruction has four, between which things happen:
//!
//! ```text
//! BEFORE   --copies in-->   READ   --the instruction-->   WRITE   --copies out-->   AFTER
//! ```
//!
//! A value can therefore change register only on entering an odd position, or on an edge.

use crate::machine::{Block, Function};

/// Four times an instruction's index, plus a step.
pub type Position = u32;

pub const BEFORE: u32 = 0;
pub const READ: u32 = 1;
pub const WRITE: u32 = 2;
pub const AFTER: u32 = 3;
pub const STEPS: u32 = 4;

#[inline]
pub fn at(instruction: u32, step: u32) -> Position {
    instruction * STEPS + step
}

#[inline]
pub fn instruction_at(position: Position) -> u32 {
    position / STEPS
}

#[inline]
pub fn step_at(position: Position) -> u32 {
    position % STEPS
}

/// The positions from `start` up to but not including `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Segment {
    pub start: Position,
    pub end: Position,
}

impl Segment {
    #[inline]
    pub fn new(start: Position, end: Position) -> Self {
        Self { start, end }
    }

    #[inline]
    pub fn of_block(function: &Function, block: Block) -> Self {
        let instructions = function.blocks[block].instructions;
        Self::new(at(instructions.start, BEFORE), at(instructions.end, BEFORE))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    #[inline]
    pub fn length(self) -> u32 {
        self.end - self.start
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self::new(self.start.max(other.start), self.end.min(other.end))
    }

    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    /// Of a block: the last position at which a value can change register, which is the terminator's copying in.
    #[inline]
    pub fn last_move(self) -> Position {
        self.end - STEPS + READ
    }
}

/// Those of the sorted `segments` that end after `position`.
#[inline]
pub fn ending_after(segments: &[Segment], position: Position) -> &[Segment] {
    &segments[segments.partition_point(|segment| segment.end <= position)..]
}

#[inline]
pub fn covers(segments: &[Segment], position: Position) -> bool {
    ending_after(segments, position).first().is_some_and(|segment| segment.start <= position)
}

/// The parts of the sorted `segments` that lie in `window`.
#[inline]
pub fn clipped(segments: &[Segment], window: Segment) -> impl Iterator<Item = Segment> {
    let overlapping = ending_after(segments, window.start).iter().take_while(move |segment| segment.start < window.end);
    overlapping.map(move |segment| segment.intersection(window))
}

/// The numbers of the bits that are set in `word`, lowest first.
#[inline]
pub fn set_bits(word: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}
