//! Integer arithmetic on vectors. It absorbs products, shifts and the extensions of its operands.

use skelp_codegen::machine::{Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{self as ir, Condition, Op, Sign, Type, Value};

use super::super::{AArch64Rules, by_sign, width_of};
use super::{bytewise, sized};
use crate::table::{Details, Row};

/// Half of a register, seen as lanes twice as wide.
#[derive(Clone, Copy)]
pub(super) struct Extension {
    pub source: Value,
    pub sign: Sign,
    /// 128 bits for the upper half.
    pub width: Width,
}

impl AArch64Rules<'_> {
    /// What the `ExtendLanes` instruction `extend` reads.
    pub(super) fn extension_of(&self, extend: &ir::Instruction) -> Option<Extension> {
        let Op::ExtendLanes(sign) = extend.op else { return None };
        let (source, half) = (extend.operand(0), self.definition(extend.operand(0)));
        let (source, is_upper) = match half.op {
            Op::Half if !self.is_wanted(source) => (half.operand(0), half.index() == 1),
            _ => (source, extend.index() != 0),
        };
        Some(Extension { source, sign, width: if is_upper { Width::Bits128 } else { Width::Bits64 } })
    }

    fn absorbed_extension(&self, value: Value) -> Option<Extension> {
        self.extension_of(self.repeatable(value)?)
    }

    /// The extensions of both operands, if they are alike.
    fn extensions(&self, (left, right): (Value, Value)) -> Option<[Extension; 2]> {
        let [left, right] = [left, right].map(|value| self.extension_of(self.definition(value)));
        Some([left?, right?]).filter(|[left, right]| (left.sign, left.width) == (right.sign, right.width))
    }

    /// Does `product` on narrow lanes if it can, and adds it to an accumulator or takes it away, with that row.
    pub(super) fn multiply_long(
        &mut self,
        into: Virtual,
        product: &ir::Instruction,
        sum: Option<(Row, Value)>,
    ) -> bool {
        let Some([left, right]) = self.extensions(product.pair()) else { return false };
        let row = sum.map_or(Row::Smull, |(row, _)| row).for_sign(left.sign);
        let instruction = row.on(narrow_lane(product.ty), left.width);
        match sum {
            Some((_, total)) => self.apply(into, instruction, &[total, left.source, right.source]),
            None => self.apply(into, instruction, &[left.source, right.source]),
        }
        true
    }

    pub(super) fn add_vectors(&mut self, into: Virtual, sum: &ir::Instruction) {
        let (ty, (left, right), subtracts) = (sum.ty, sum.pair(), sum.op == Op::Subtract);
        let of = |add: Row, subtract: Row| if subtracts { subtract } else { add };
        if subtracts && self.uniform(left) == Some(0) {
            return self.apply(into, sized(Row::Neg, ty), &[right]);
        }
        let widening =
            |row: Row, extension: Extension| row.for_sign(extension.sign).on(narrow_lane(ty), extension.width);
        if let Some([first, second]) = self.extensions(sum.pair()).filter(|_| self.context.optimizes()) {
            return self.apply(into, widening(of(Row::Saddl, Row::Ssubl), first), &[first.source, second.source]);
        }
        for (total, term) in [(left, right), (right, left)].into_iter().take(if subtracts { 1 } else { 2 }) {
            if let Some(extension) = self.absorbed_extension(term) {
                return self.apply(into, widening(of(Row::Saddw, Row::Ssubw), extension), &[total, extension.source]);
            }
            let Some(term) = self.absorbable(term) else { continue };
            match term.op {
                Op::Multiply if self.multiply_long(into, term, Some((of(Row::Smlal, Row::Smlsl), total))) => return,
                Op::Multiply => {
                    return self.apply(
                        into,
                        sized(of(Row::Mla, Row::Mls), ty),
                        &[total, term.operand(0), term.operand(1)],
                    );
                }
                Op::ShiftRight(sign) if !subtracts && let Some(amount @ 1..) = self.lane_shift(term) => {
                    return self.apply(
                        into,
                        sized(by_sign(sign, Row::Ssra, Row::Usra), ty).with(amount),
                        &[total, term.operand(0)],
                    );
                }
                _ => {}
            }
        }
        self.apply(into, sized(of(Row::AddVector, Row::SubVector), ty), &[left, right]);
    }

    pub(super) fn multiply_vectors_high(&mut self, into: Virtual, product: &ir::Instruction, sign: Sign) {
        let (ty, factors) = (product.ty, [0, 1].map(|position| self.register(product.operand(position))));
        let long = |width| by_sign(sign, Row::Smull, Row::Umull).on(width_of(ty.lane()), width);
        let low = self.compute_vector(long(Width::Bits64), &factors);
        let high = if ty.bits() == 128 { self.compute_vector(long(Width::Bits128), &factors) } else { low };
        self.put(Row::Uzp2.on(width_of(ty.lane()), Width::Bits128), &[into, low, high]);
    }

    /// What `value` is the complement of.
    pub(super) fn vector_inversion(&self, value: Value) -> Option<Value> {
        let xor = self.repeatable(value).filter(|xor| xor.op == Op::Xor)?;
        (self.uniform(xor.operand(1)) == Some(xor.ty.mask())).then(|| xor.operand(0))
    }

    pub(super) fn vector_logic(&mut self, into: Virtual, instruction: &ir::Instruction) {
        let (ty, (left, right)) = (instruction.ty, instruction.pair());
        if instruction.op == Op::Xor {
            return match self.uniform(right) == Some(ty.mask()) {
                true => self.apply(into, bytewise(Row::Not, ty), &[left]),
                false => self.apply(into, bytewise(Row::EorVector, ty), &[left, right]),
            };
        }
        let row = if instruction.op == Op::And { Row::AndVector } else { Row::OrrVector };
        let inverted = [(left, right), (right, left)]
            .into_iter()
            .find_map(|(plain, other)| Some([plain, self.vector_inversion(other)?]));
        self.apply(into, bytewise(row.plus(inverted.is_some().into()), ty), &inverted.unwrap_or([left, right]));
    }

    /// The amount of a shift that is the same constant in every lane.
    pub(super) fn lane_shift(&self, shift: &ir::Instruction) -> Option<i32> {
        self.uniform(shift.operand(1))
            .filter(|&amount| amount < shift.ty.lane_bits().into())
            .map(|amount| amount as i32)
    }

    pub(super) fn shift_lanes(&mut self, into: Virtual, shift: &ir::Instruction) {
        let (ty, (source, amounts)) = (shift.ty, shift.pair());
        match (shift.op, self.lane_shift(shift)) {
            (Op::ShiftRight(sign), Some(amount @ 1..)) => {
                self.apply(into, sized(by_sign(sign, Row::Sshr, Row::Ushr), ty).with(amount), &[source])
            }
            (Op::ShiftRight(sign), None) => {
                let (source, amounts) = (self.register(source), self.register(amounts));
                let negated = self.compute_vector(sized(Row::Neg, ty), &[amounts]);
                self.put(sized(by_sign(sign, Row::Sshl, Row::Ushl), ty), &[into, source, negated]);
            }
            (_, Some(amount)) => {
                match self.absorbed_extension(source).filter(|_| amount < narrow_lane(ty).bits() as i32) {
                    Some(extension) => self.extend_lanes(into, ty, extension, amount),
                    None => self.apply(into, sized(Row::Shl, ty).with(amount), &[source]),
                }
            }
            (_, None) => self.apply(into, sized(Row::Ushl, ty), &[source, amounts]),
        }
    }

    pub(super) fn extend_lanes(
        &mut self,
        into: Virtual,
        ty: Type,
        Extension { source, sign, width }: Extension,
        shift: i32,
    ) {
        self.apply(into, by_sign(sign, Row::Sshll, Row::Ushll).on(narrow_lane(ty), width).with(shift), &[source]);
    }

    pub(super) fn compare_lanes(&mut self, into: Virtual, compare: &ir::Instruction, condition: Condition) {
        use Condition::*;
        let (ty, (left, right)) = (compare.ty, compare.pair());
        let with_zero = match (condition, self.uniform(right).map(|bits| ty.signed(bits))) {
            (Equal, Some(0)) => Some(Row::CmeqZero),
            (Greater, Some(0)) => Some(Row::CmgtZero),
            (GreaterOrEqual, Some(0)) | (Greater, Some(-1)) => Some(Row::CmgeZero),
            (Less, Some(0)) => Some(Row::CmltZero),
            (LessOrEqual, Some(0)) | (Less, Some(1)) => Some(Row::CmleZero),
            (NotEqual, Some(0)) => {
                let and = self.absorbable(left).filter(|and| and.op == Op::And);
                return self.apply(into, sized(Row::Cmtst, ty), &and.map_or([left; 2], |and| and.pair().into()));
            }
            _ => None,
        };
        if let Some(row) = with_zero {
            return self.apply(into, sized(row, ty), &[left]);
        }
        let (row, operands) = match condition {
            Equal | NotEqual => (Row::Cmeq, [left, right]),
            Above => (Row::Cmhi, [left, right]),
            AboveOrEqual => (Row::Cmhs, [left, right]),
            Below => (Row::Cmhi, [right, left]),
            BelowOrEqual => (Row::Cmhs, [right, left]),
            Greater => (Row::Cmgt, [left, right]),
            GreaterOrEqual => (Row::Cmge, [left, right]),
            Less => (Row::Cmgt, [right, left]),
            LessOrEqual => (Row::Cmge, [right, left]),
        };
        let sources = operands.map(|operand| self.register(operand));
        self.define_mask(into, sized(row, ty), &sources, condition == NotEqual);
    }

    /// `CountOnes`, `SwapBytes` and `ReverseBits`, which work on bytes and then on the lanes that hold them.
    pub(super) fn by_bytes(&mut self, into: Virtual, instruction: &ir::Instruction) {
        let (ty, mut vector) = (instruction.ty, self.register(instruction.operand(0)));
        let (lane, width) = (width_of(ty.lane()) as usize, width_of(ty));
        let mut steps = smallvec::SmallVec::<[_; 4]>::new();
        if instruction.op == Op::CountOnes {
            steps.push(Row::Cnt.at(width));
            steps.extend(
                [Width::Bits8, Width::Bits16, Width::Bits32][..lane]
                    .iter()
                    .map(|&narrow| Row::Uaddlp.on(narrow, width)),
            );
        } else {
            steps.extend(lane.checked_sub(1).map(|size| Row::Rev16Vector.plus(size).at(width)));
            steps.extend((instruction.op == Op::ReverseBits).then(|| Row::RbitVector.at(width)));
        }
        let Some(last) = steps.pop() else { return self.copy(into, vector) };
        steps.into_iter().for_each(|step| vector = self.compute_vector(step, &[vector]));
        self.put(last, &[into, vector]);
    }
}

/// Half the width of a lane of `ty`.
fn narrow_lane(ty: Type) -> Width {
    Width::holding(ty.lane_bits() / 2)
}
