//! NEON. A vector of one 64-bit lane is worked on as one of two, since most instructions have no form for it.

mod integer;
mod lanes;
mod shuffle;

use skelp_codegen::machine::{Instruction, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{self as ir, Conversion, FloatCondition, Math, Narrowing, Op, Reduction, Sign, Type, Value};

use super::float::math_rows;
use super::{AArch64Rules, by_sign, width_of};
use crate::table::{Details, Row};

/// `row` for the vector `ty`, or for a vector whose first lane is the scalar `ty`.
#[inline]
pub(super) fn sized(row: Row, ty: Type) -> Instruction {
    let lane = width_of(ty.lane());
    row.on(lane, if lane == Width::Bits64 { Width::Bits128 } else { width_of(ty).max(Width::Bits64) })
}

/// `row`, which knows no lanes, for the vector `ty`.
#[inline]
fn bytewise(row: Row, ty: Type) -> Instruction {
    row.at(width_of(ty))
}

pub(super) fn exists(instruction: &Instruction) -> bool {
    Row::of(instruction).is_some_and(|row| row.allows(instruction.lane(), instruction.width))
}

/// The row of an operation that is one instruction on its own operands.
fn direct_row(op: Op) -> Option<Row> {
    Some(match op {
        Op::Multiply => Row::Mul,
        Op::Minimum(sign) => by_sign(sign, Row::Smin, Row::Umin),
        Op::Maximum(sign) => by_sign(sign, Row::Smax, Row::Umax),
        Op::AddSaturating(sign) => by_sign(sign, Row::Sqadd, Row::Uqadd),
        Op::SubtractSaturating(sign) => by_sign(sign, Row::Sqsub, Row::Uqsub),
        Op::Average => Row::Urhadd,
        Op::Absolute => Row::Abs,
        Op::CountLeadingZeros => Row::ClzVector,
        Op::IntegerToFloat(sign) => by_sign(sign, Row::ScvtfVector, Row::UcvtfVector),
        Op::FloatToInteger(sign) | Op::FloatToIntegerSaturating(sign) => {
            by_sign(sign, Row::FcvtzsVector, Row::FcvtzuVector)
        }
        _ => return None,
    })
}

/// The row that reduces all the lanes, if there is one, and the row that reduces them in pairs.
pub(super) fn reduction_rows(reduction: Reduction) -> Option<[Row; 2]> {
    use Row::*;
    Some(match reduction {
        Reduction::Add => [Addv, Addp],
        Reduction::SignedMinimum => [Sminv, Sminp],
        Reduction::SignedMaximum => [Smaxv, Smaxp],
        Reduction::UnsignedMinimum => [Uminv, Uminp],
        Reduction::UnsignedMaximum => [Umaxv, Umaxp],
        Reduction::FloatMinNum => [Fminnmv, Fminnmp],
        Reduction::FloatMaxNum => [Fmaxnmv, Fmaxnmp],
        Reduction::FloatMinimum => [Fminv, Fminp],
        Reduction::FloatMaximum => [Fmaxv, Fmaxp],
        _ => return None,
    })
}

/// `source` is the type of the first operand.
pub fn supports_vector(instruction: &ir::Instruction, source: Type) -> bool {
    let ty = instruction.ty;
    // The lane that is made up must not raise an exception that someone looks for.
    if instruction.has_effect() && source.lanes() == 1 {
        return false;
    }
    match instruction.op {
        Op::Add | Op::Subtract | Op::And | Op::Or | Op::Xor | Op::ShiftLeft | Op::ShiftRight(_) => true,
        Op::Compare(_) | Op::Select | Op::CountOnes | Op::SwapBytes | Op::ReverseBits | Op::Bitcast => true,
        Op::Splat | Op::ExtractLane | Op::InsertLane | Op::Shuffle | Op::Concatenate | Op::Half => true,
        Op::FloatAdd | Op::FloatSubtract | Op::FloatMultiply | Op::FloatDivide | Op::FloatNegate => true,
        Op::FloatCompare(condition) => !condition.is_empty() && !condition.is_all() && !instruction.has_effect(),
        Op::Math(math) => math == Math::CopySign || math_rows(math).is_some(),
        Op::MultiplyHigh(_) => ty.lane_bits() < 64,
        Op::Pack(narrowing) => narrowing == Narrowing::Wrap,
        Op::ExtendLanes(_) => {
            let is_upper_half = instruction.index() == ty.lanes() && source.bits() == 128 && ty.bits() == 128;
            ty.lane_bits() == 2 * source.lane_bits() && (instruction.index() == 0 || is_upper_half)
        }
        Op::ConvertLow(conversion) => conversion != Conversion::SignedToFloat || ty.lane_bits() == 64,
        Op::SignBits => (2..=8).contains(&source.lanes()),
        Op::Reduce(reduction) => {
            source.lanes() > 1 && reduction_rows(reduction).is_some_and(|[_, pairs]| exists(&sized(pairs, source)))
        }
        op => direct_row(op).is_some_and(|row| exists(&sized(row, ty))),
    }
}

impl AArch64Rules<'_> {
    pub(super) fn vector_instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, ty) = (self.result(value), instruction.ty);
        match instruction.op {
            Op::Add | Op::Subtract => self.add_vectors(into, instruction),
            Op::Multiply if self.multiply_long(into, instruction, None) => {}
            Op::MultiplyHigh(sign) => self.multiply_vectors_high(into, instruction, sign),
            Op::And | Op::Or | Op::Xor => self.vector_logic(into, instruction),
            Op::ShiftLeft | Op::ShiftRight(_) => self.shift_lanes(into, instruction),
            Op::Compare(condition) => self.compare_lanes(into, instruction, condition),
            Op::CountOnes | Op::SwapBytes | Op::ReverseBits => self.by_bytes(into, instruction),
            Op::FloatCompare(condition) => self.compare_float_lanes(into, instruction, condition),
            Op::Select => self.blend(into, instruction),
            Op::FloatAdd | Op::FloatSubtract | Op::FloatMultiply | Op::FloatDivide | Op::FloatNegate | Op::Math(_) => {
                self.float_arithmetic(value);
            }
            Op::Shuffle => self.shuffle(value),
            op if let Some(row) = direct_row(op) => {
                self.apply(into, sized(row, ty), self.function.operands(value));
                self.pin_if(instruction);
            }
            _ => self.lane_instruction(value),
        }
    }

    /// Defines `into` by `instruction` on the registers of `operands`, of which there are at most three.
    fn apply(&mut self, into: Virtual, instruction: Instruction, operands: &[Value]) {
        let mut sources = [into; 3];
        operands.iter().zip(&mut sources).for_each(|(&operand, source)| *source = self.register(operand));
        self.define(into, instruction, &sources[..operands.len()]);
    }

    /// The number in every lane of `value`, if it is such a constant.
    pub(super) fn uniform(&self, value: Value) -> Option<u64> {
        match self.definition(value).op {
            Op::Words => self
                .function
                .words_of(value)
                .split_first()
                .filter(|(first, rest)| rest.iter().all(|word| word == *first))
                .map(|(&first, _)| first),
            Op::Splat => self.function.as_constant(self.definition(value).operand(0)),
            _ => None,
        }
    }

    /// Defines `into` as the result of `instruction`, inverted if asked.
    fn define_mask(&mut self, into: Virtual, instruction: Instruction, sources: &[Virtual], inverts: bool) {
        if inverts {
            let opposite = self.compute_vector(instruction, sources);
            self.put(Row::Not.at(instruction.width), &[into, opposite]);
        } else {
            self.define(into, instruction, sources);
        }
    }

    fn compare_float_lanes(&mut self, into: Virtual, compare: &ir::Instruction, condition: FloatCondition) {
        let inverts = condition.contains(FloatCondition::UNORDERED);
        let ordered = if inverts { !condition } else { condition };
        let (ty, [left, right]) = (compare.ty, [0, 1].map(|position| self.register(compare.operand(position))));
        let (row, sources) = match ordered.bits() {
            1 => (Row::Fcmeq, [left, right]),
            2 => (Row::Fcmgt, [left, right]),
            3 => (Row::Fcmge, [left, right]),
            4 => (Row::Fcmgt, [right, left]),
            5 => (Row::Fcmge, [right, left]),
            _ => {
                let above = if ordered.contains(FloatCondition::EQUAL) { Row::Fcmge } else { Row::Fcmgt };
                let halves = [(above, [left, right]), (Row::Fcmgt, [right, left])];
                let halves = halves.map(|(row, sources)| self.compute_vector(sized(row, ty), &sources));
                return self.define_mask(into, bytewise(Row::OrrVector, ty), &halves, inverts);
            }
        };
        self.define_mask(into, sized(row, ty), &sources, inverts);
    }

    /// The three forms differ in which source they overwrite.
    fn blend(&mut self, into: Virtual, select: &ir::Instruction) {
        let [mut mask, mut then, mut otherwise] = [0, 1, 2].map(|position| select.operand(position));
        if let Some(opposite) = self.vector_inversion(mask) {
            (mask, then, otherwise) = (opposite, otherwise, then);
        }
        let is_spent = |value| self.dies_here(value) && !self.is_rematerializable(value);
        let (row, operands) = match (is_spent(otherwise), is_spent(then)) {
            (true, _) => (Row::Bit, [otherwise, then, mask]),
            (_, true) => (Row::Bif, [then, otherwise, mask]),
            _ => (Row::Bsl, [mask, then, otherwise]),
        };
        self.apply(into, bytewise(row, select.ty), &operands);
    }

    /// A register whose first lane is the reduction of `vector`, which has at least two lanes.
    pub(super) fn reduce(&mut self, [across, pairs]: [Row; 2], mut vector: Virtual, ty: Type) -> Virtual {
        if across != pairs && exists(&sized(across, ty)) {
            return self.compute_vector(sized(across, ty), &[vector]);
        }
        for _ in 0..ty.lanes().ilog2() {
            vector = self.compute_vector(sized(pairs, ty), &[vector, vector]);
        }
        vector
    }

    /// Defines the scalar `into` as lane `number` of a vector with lanes of `lane`.
    pub(super) fn take_lane(&mut self, into: Virtual, vector: Virtual, lane: Type, number: u32, sign: Sign) {
        let width = width_of(lane);
        let instruction = match (lane.is_integer(), number) {
            (false, 0) => return self.copy(into, vector),
            (false, _) => Row::DupScalar.on(width, Width::Bits128),
            (true, 0) if width >= Width::Bits32 => Row::FmovToGeneral.on(width, width),
            (true, _) if width == Width::Bits64 => Row::UmovLong.on(width, width),
            (true, _) if width < Width::Bits32 && sign == Sign::Signed => Row::Smov.on(width, Width::Bits32),
            (true, _) => Row::Umov.on(width, Width::Bits32),
        };
        self.put(instruction.with(number as i32), &[into, vector]);
    }
}
