//! Shuffles: the permutation that gets most lanes right, with the rest put in one by one; or else a table look-up.

use skelp_codegen::machine::{Instruction, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Op, Type, UNDEFINED_LANE, Value};
use smallvec::SmallVec;

use super::super::{AArch64Rules, width_of};
use crate::table::{Details, Row};

/// For each lane, which of the operands' lanes it takes, if it matters.
type Mask = SmallVec<[Option<u32>; 16]>;

/// What one instruction, or none, makes of two registers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pattern {
    Identity,
    Repeat(u32),
    Rotate(u32),
    /// Of the lanes within each block of so many.
    Reverse(u32),
    /// The six rows from `Uzp1` on.
    Permute(u32),
}

impl Pattern {
    /// The lane that it puts at `position` of `count`.
    fn lane(self, position: u32, count: u32) -> u32 {
        let (pair, other) = (position / 2, position % 2 * count);
        match self {
            Self::Identity => position,
            Self::Repeat(lane) => lane,
            Self::Rotate(by) => position + by,
            Self::Reverse(block) => position ^ (block - 1),
            Self::Permute(odd @ (0 | 1)) => 2 * position + odd,
            Self::Permute(which @ (2 | 3)) => 2 * pair + other + which % 2,
            Self::Permute(which) => pair + other + which % 2 * count / 2,
        }
    }

    fn instruction(self, lane: Width, width: Width) -> Option<Instruction> {
        Some(match self {
            Self::Identity => return None,
            Self::Repeat(number) => Row::DupElement.on(lane, width).with(number as i32),
            Self::Rotate(by) => Row::Ext.at(width).with((by * lane.bytes()) as i32),
            Self::Reverse(block) => Row::Rev16Vector.plus((block * lane.bytes()).ilog2() as usize - 1).on(lane, width),
            Self::Permute(which) => Row::Uzp1.plus(which as usize).on(lane, width),
        })
    }
}

/// The same shuffle in lanes twice as wide, if it is one.
fn widened(mask: &Mask) -> Option<Mask> {
    let pairs = mask.chunks_exact(2).map(|pair| match *pair {
        [None, None] => Some(None),
        [Some(low), high] if low % 2 == 0 && high.is_none_or(|high| high == low + 1) => Some(Some(low / 2)),
        [None, Some(high)] if high % 2 == 1 => Some(Some(high / 2)),
        _ => None,
    });
    pairs.collect()
}

/// A pattern on two of the operands, which are numbered 0 and 1.
#[derive(Clone, Copy)]
struct Start {
    pattern: Pattern,
    operands: [u32; 2],
}

impl Start {
    /// The positions that it gets wrong, and the lanes that they want.
    fn misses(self, mask: &Mask) -> impl Iterator<Item = (u32, u32)> {
        let count = mask.len() as u32;
        let wanted = mask.iter().zip(0..).filter_map(|(lane, position)| Some((position, (*lane)?)));
        wanted.filter(move |&(position, wanted)| {
            let lane = self.pattern.lane(position, count);
            self.operands[(lane / count) as usize] * count + lane % count != wanted
        })
    }

    fn cost(self, mask: &Mask) -> usize {
        usize::from(self.pattern != Pattern::Identity) + self.misses(mask).count()
    }

    fn best(mask: &Mask, lane: Width, has_two: bool) -> Self {
        let count = mask.len() as u32;
        let (position, first) =
            mask.iter().zip(0..).find_map(|(lane, position)| Some((position, (*lane)?))).unwrap_or((0, 0));
        let reversals = [2, 4, 8].into_iter().filter(|block| block * lane.bytes() <= 8).map(Pattern::Reverse);
        let patterns =
            [Pattern::Identity, Pattern::Repeat(first % count), Pattern::Rotate(first.wrapping_sub(position) % count)];
        let patterns = patterns.into_iter().chain(reversals).chain((0..6).map(Pattern::Permute)).take(if count == 1 {
            1
        } else {
            usize::MAX
        });
        let orders = &[[0, 0], [0, 1], [1, 0], [1, 1]][..if has_two { 4 } else { 1 }];
        let starts = patterns.flat_map(|pattern| orders.iter().map(move |&operands| Self { pattern, operands }));
        starts.min_by_key(|start| start.cost(mask)).unwrap_or(Self { pattern: Pattern::Identity, operands: [0, 0] })
    }
}

impl AArch64Rules<'_> {
    pub(super) fn shuffle(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, ty, (left, right)) = (self.result(value), instruction.ty, instruction.pair());
        let mut mask: Mask = self
            .function
            .shuffle_mask(value)
            .iter()
            .map(|&lane| (lane != UNDEFINED_LANE).then_some(lane as u32))
            .collect();
        let (mut lane, has_two) = (width_of(ty.lane()), self.definition(right).op != Op::Undefined);
        while let Some(wider) = widened(&mask).filter(|_| lane < Width::Bits64) {
            (mask, lane) = (wider, Width::holding(2 * lane.bits()));
        }
        let first = self.register(left);
        let sources = [first, if has_two { self.register(right) } else { first }];
        let start = Start::best(&mask, lane, has_two);
        // A look-up needs its indices loaded, unless that happens before a loop.
        if start.cost(&mask) > (1 + usize::from(has_two)) * if self.hoists() { 1 } else { 3 } {
            return self.look_up(into, ty, &mask, lane, &sources[..1 + usize::from(has_two)]);
        }

        let (count, operands) = (mask.len() as u32, start.operands.map(|operand| sources[operand as usize]));
        let misses: SmallVec<[_; 4]> = start.misses(&mask).collect();
        let mut vector = operands[0];
        if let Some(instruction) = start.pattern.instruction(lane, width_of(ty)) {
            let result = if misses.is_empty() { into } else { self.temporary(ty) };
            let is_unary = matches!(start.pattern, Pattern::Repeat(_) | Pattern::Reverse(_));
            vector = self.define(result, instruction, &operands[..if is_unary { 1 } else { 2 }]);
        }
        for (step, &(position, wanted)) in misses.iter().enumerate() {
            let result = if step + 1 == misses.len() { into } else { self.temporary(ty) };
            let insert = Row::InsElement.on(lane, Width::Bits128).with_pair(position, wanted % count);
            vector = self.define(result, insert, &[vector, sources[(wanted / count) as usize]]);
        }
        if vector != into {
            self.copy(into, vector);
        }
    }

    /// A table of two registers would need consecutive ones, so each has a look-up of its own.
    fn look_up(&mut self, into: Virtual, ty: Type, mask: &Mask, lane: Width, sources: &[Virtual]) {
        let (count, size) = (mask.len() as u32, lane.bytes());
        let mut indices = |operand| {
            let own = |wanted: &Option<u32>| {
                wanted.filter(|wanted| wanted / count == operand).map(|wanted| wanted % count * size)
            };
            let bytes = mask
                .iter()
                .map(own)
                .flat_map(|start| (0..size).map(move |byte| start.map_or(u8::MAX, |start| (start + byte) as u8)));
            self.bytes_register(&bytes.collect::<SmallVec<[u8; 16]>>(), ty)
        };
        let (first, second) = (indices(0), sources.get(1).map(|&source| (source, indices(1))));
        let result = if second.is_some() { self.temporary(ty) } else { into };
        self.put(Row::Tbl1.at(width_of(ty)), &[result, sources[0], first]);
        if let Some((source, indices)) = second {
            self.put(Row::Tbx1.at(width_of(ty)), &[into, result, source, indices]);
        }
    }
}
