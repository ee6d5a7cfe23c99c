//! What is known of the top bits of every lane of an integer vector, found on demand from the last few operations.

use skelp_ir::{Narrowing, Op, Sign, UNDEFINED_LANE, Value};

use super::Selection;
use crate::Mechanism;

/// How many operations in a row are looked through.
const DEPTH: u32 = 5;

#[derive(Clone, Copy, Debug)]
pub struct LaneBits {
    /// How many of the top bits are zero.
    pub zeros: u32,
    /// How many are equal to the very top one, itself included.
    pub signs: u32,
}

impl LaneBits {
    const UNKNOWN: Self = Self { zeros: 0, signs: 1 };

    fn new(zeros: u32, signs: u32) -> Self {
        Self { zeros, signs: signs.max(zeros).max(1) }
    }

    /// What holds of a lane that may be either.
    fn or(self, other: Self) -> Self {
        Self::new(self.zeros.min(other.zeros), self.signs.min(other.signs))
    }

    fn less(self, bits: u32) -> Self {
        Self::new(self.zeros.saturating_sub(bits), self.signs.saturating_sub(bits))
    }
}

impl Selection<'_> {
    pub fn lane_bits(&self, value: Value) -> LaneBits {
        self.infer_lane_bits(value, if self.context.allows(Mechanism::BitWidths) { DEPTH } else { 0 })
    }

    /// Whether each lane is known to be all ones or all zeros.
    pub fn is_mask(&self, value: Value) -> bool {
        self.lane_bits(value).signs == self.type_of(value).lane_bits()
    }

    fn infer_lane_bits(&self, value: Value, depth: u32) -> LaneBits {
        let instruction = self.definition(value);
        let (ty, bits) = (instruction.ty, instruction.ty.lane_bits());
        if depth == 0 || !ty.is_vector() {
            return LaneBits::UNKNOWN;
        }
        let of = |position| self.infer_lane_bits(instruction.operand(position), depth - 1);
        let source_bits = || self.type_of(instruction.operand(0)).lane_bits();
        let amount =
            || self.function.uniform_lane(instruction.operand(1)).map(|amount| amount.min(u64::from(bits - 1)) as u32);
        let known = match instruction.op {
            Op::Words => {
                let lane = |&word: &u64| {
                    let top = word << (64 - bits);
                    LaneBits::new(top.leading_zeros(), top.leading_ones())
                };
                self.function.words_of(value).iter().map(lane).fold(LaneBits::new(bits, bits), LaneBits::or)
            }
            Op::Compare(_) | Op::FloatCompare(_) => LaneBits::new(0, bits),
            Op::Splat => match self.definition(instruction.operand(0)) {
                scalar if scalar.op == Op::Extend(Sign::Signed) => {
                    LaneBits::new(0, bits + 1 - self.type_of(scalar.operand(0)).bits())
                }
                _ => LaneBits::new(bits - self.significant_bits(instruction.operand(0)), 0),
            },
            Op::Bitcast if source_bits() == bits => of(0),
            Op::Bitcast if bits >= 8 => {
                let (zero_bytes, size) = (self.zero_bytes(value, depth), bits / 8);
                let on_top = |lane: u32| (zero_bytes << (64 - size * (lane + 1))).leading_ones();
                LaneBits::new(8 * (0..ty.lanes()).map(on_top).min().unwrap_or(0), 0)
            }
            Op::Half => of(0),
            Op::Shuffle if self.definition(instruction.operand(1)).op == Op::Undefined => of(0),
            Op::Or | Op::Xor | Op::Shuffle | Op::Concatenate | Op::Minimum(Sign::Signed) | Op::Maximum(_) => {
                of(0).or(of(1))
            }
            Op::And | Op::Minimum(Sign::Unsigned) => {
                let (left, right) = (of(0), of(1));
                LaneBits::new(left.zeros.max(right.zeros), left.signs.min(right.signs))
            }
            Op::Select => of(1).or(of(2)),
            Op::Add => of(0).or(of(1)).less(1),
            Op::Subtract => LaneBits::new(0, of(0).or(of(1)).less(1).signs),
            Op::Multiply => LaneBits::new((of(0).zeros + of(1).zeros).saturating_sub(bits), 0),
            Op::ShiftLeft => amount().map_or(LaneBits::UNKNOWN, |amount| of(0).less(amount)),
            Op::ShiftRight(sign) => extended(of(0), sign, amount()),
            Op::ExtendLanes(sign) => extended(of(0), sign, Some(bits - source_bits())),
            Op::Pack(Narrowing::Wrap | Narrowing::SaturateSigned) => of(0).or(of(1)).less(bits),
            _ => LaneBits::UNKNOWN,
        };
        LaneBits::new(known.zeros.min(bits), known.signs.min(bits))
    }

    /// A bit for each byte of a vector register that is known to be zero, whatever lanes it is seen in.
    fn zero_bytes(&self, value: Value, depth: u32) -> u64 {
        let instruction = self.definition(value);
        let (ty, size) = (instruction.ty, instruction.ty.lane().bytes());
        if depth == 0 || !ty.is_vector() {
            return 0;
        }
        let of = |position| self.zero_bytes(instruction.operand(position), depth - 1);
        match instruction.op {
            Op::Words => self.bytes_of(value).iter().rev().fold(0, |zeros, &byte| zeros << 1 | u64::from(byte == 0)),
            Op::Bitcast => of(0),
            Op::And => of(0) | of(1),
            Op::Shuffle => {
                let both = u128::from(of(1)) << ty.bytes() | u128::from(of(0));
                self.function.shuffle_mask(value).iter().rev().fold(0, |zeros, &lane| {
                    let own = if lane == UNDEFINED_LANE { 0 } else { both >> (lane as u32 * size) };
                    zeros << size | own as u64 & ((1 << size) - 1)
                })
            }
            _ => 0,
        }
    }
}

/// With `added` more bits on top, or with any number of them.
fn extended(known: LaneBits, sign: Sign, added: Option<u32>) -> LaneBits {
    let added = added.unwrap_or(0);
    if sign == Sign::Unsigned || known.zeros > 0 {
        LaneBits::new(known.zeros + added, 0)
    } else {
        LaneBits::new(0, known.signs + added)
    }
}
