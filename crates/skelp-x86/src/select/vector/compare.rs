//! Masks: making them, choosing by them, and reading them into general registers or the flags.

use skelp_codegen::machine::{Virtual, Width};
use skelp_ir::{self as ir, FloatCondition, Instruction, Op, Sign, Type, Value};

use super::Vectors;
use super::arithmetic::ODD_LANES;
use super::rows::{float_predicate, sign_bits_row};
use crate::select::{X86Rules, width_of};
use crate::table::{Condition, Row};

impl Vectors<'_, '_> {
    pub(super) fn equal_quadwords(&mut self, instruction: &Instruction) -> Virtual {
        let halves = self.on_values(Row::Pcmpeqd, instruction.operand(0), instruction.operand(1));
        let others = self.pick([1, 0, 3, 2], [halves; 2]);
        self.apply(Row::Pand, others, halves)
    }

    /// A comparison that is unsigned, or of 64-bit lanes.
    pub(super) fn greater(&mut self, instruction: &Instruction, sign: Sign) -> Virtual {
        let (ty, operands) = (instruction.ty, <[Value; 2]>::from(instruction.pair()));
        let flips = sign == Sign::Unsigned && operands.iter().any(|&operand| self.lane_bits(operand).zeros == 0);
        let tests_sign = sign == Sign::Signed && (self.is_all_zeros(operands[0]) || self.is_all_ones(operands[1]));
        let [left, right] =
            operands.map(|operand| if flips { self.with_signs_flipped(operand) } else { self.vector(operand) });
        if let Some(row) = self.row(Op::Compare(ir::Condition::Greater), ty) {
            return self.apply(row, left, right);
        }
        let mut upper = self.apply(Row::Pcmpgtd, left, right);
        if !tests_sign {
            // Where the upper halves are equal, that of the difference is the borrow from the lower ones.
            let (difference, is_equal) = (self.apply(Row::Psubq, right, left), self.apply(Row::Pcmpeqd, left, right));
            let by_lower = self.apply(Row::Pand, difference, is_equal);
            upper = self.apply(Row::Por, by_lower, upper);
        }
        self.apply(Row::Pshufd, upper, ODD_LANES)
    }

    fn with_signs_flipped(&mut self, value: Value) -> Virtual {
        let lane = self.type_of(value).lane();
        if self.definition(value).op == Op::Words {
            let mut bytes = self.bytes_of(value);
            bytes.iter_mut().rev().step_by(lane.bytes() as usize).for_each(|top| *top ^= 0x80);
            return self.constant_register(&bytes);
        }
        let (value, signs) = (self.vector(value), self.repeated(lane, 1 << (lane.bits() - 1)));
        self.apply(Row::Pxor, value, signs)
    }

    pub(super) fn compare_floats(&mut self, instruction: &Instruction, condition: FloatCondition) -> Option<Virtual> {
        let (predicate, is_swapped) = float_predicate(self.features, condition)?;
        let (left, right) = (instruction.operand(is_swapped.into()), instruction.operand((!is_swapped).into()));
        let sources = [self.vector(left).into(), self.operand(right), predicate.into()];
        Some(self.make(Row::Cmpps.scalar(width_of(instruction.ty.lane())), &sources))
    }

    /// A value whose lanes have the top bits of those of `mask`, or their opposites if the flag is set.
    fn top_bits(&self, mask: Value) -> (Value, bool) {
        let test = self.definition(mask);
        let found = match test.op {
            Op::Compare(ir::Condition::Greater) if self.is_all_zeros(test.operand(0)) => (test.operand(1), false),
            Op::Compare(ir::Condition::Greater) if self.is_all_ones(test.operand(1)) => (test.operand(0), true),
            Op::ShiftRight(Sign::Signed) => (test.operand(0), false),
            _ => return (mask, false),
        };
        if !self.is_wanted(mask) && self.applies_idiom() { found } else { (mask, false) }
    }

    pub(super) fn select(&mut self, instruction: &Instruction) -> Virtual {
        let (ty, [mut mask, mut then, mut otherwise]) = (instruction.ty, [0, 1, 2].map(|at| instruction.operand(at)));
        if let Some(opposite) = self.complemented(mask).filter(|&opposite| self.type_of(opposite) == self.type_of(mask))
        {
            (mask, then, otherwise) = (opposite, otherwise, then);
        }
        if let Some(result) =
            self.select_extremum(mask, then, otherwise).or_else(|| self.select_change(mask, then, otherwise))
        {
            return result;
        }
        let rows = self.logic_for(then);
        if self.is_all_zeros(otherwise) {
            return self.on_values(rows.and, mask, then);
        } else if self.is_all_zeros(then) {
            return self.on_values(rows.and_not, mask, otherwise);
        } else if self.is_all_ones(then) {
            return self.on_values(rows.or, mask, otherwise);
        }
        if !self.offers(Row::Blendvps) {
            let (kept, other) = (self.on_values(rows.and, then, mask), self.on_values(rows.and_not, mask, otherwise));
            return self.apply(rows.or, other, kept);
        }
        // Words are chosen byte by byte, so each of their bytes needs its top bit.
        let (mask, is_opposite) = if ty.lane_bits() == 16 { (mask, false) } else { self.top_bits(mask) };
        let (then, otherwise) = if is_opposite { (otherwise, then) } else { (then, otherwise) };
        let sources = [self.vector(otherwise).into(), self.operand(then), self.vector(mask).into()];
        self.make(if ty.lane_bits() < 32 { Row::Pblendvb } else { Row::Blendvps.scalar(width_of(ty.lane())) }, &sources)
    }

    /// A choice between a value and its sum with another, or the like, masks the other instead.
    fn select_change(&mut self, mask: Value, then: Value, otherwise: Value) -> Option<Virtual> {
        let rows = self.logic_for(mask);
        let ways = [(then, otherwise, rows.and), (otherwise, then, rows.and_not)];
        let (row, kept, change, masking) = ways.into_iter().find_map(|(changed, kept, masking)| {
            let operation = self.exclusive(changed)?;
            let row = match operation.op {
                Op::Add | Op::Subtract => self.row(operation.op, operation.ty)?,
                Op::Or => rows.or,
                Op::Xor => rows.xor,
                _ => return None,
            };
            let (left, right) = operation.pair();
            let change = if left == kept {
                right
            } else {
                Some(left).filter(|_| right == kept && operation.op.is_commutative())?
            };
            Some((row, kept, change, masking))
        })?;
        self.applies_idiom().then(|| {
            let (kept, change) = (self.vector(kept), self.on_values(masking, mask, change));
            self.apply(row, kept, change)
        })
    }

    fn select_extremum(&mut self, mask: Value, then: Value, otherwise: Value) -> Option<Virtual> {
        let test = self.definition(mask);
        let (is_maximum, [left, right]) =
            self.float_extremum(test, then, otherwise).filter(|_| self.applies_idiom())?;
        let row = if is_maximum { Row::Maxps } else { Row::Minps };
        Some(self.on_values(row.scalar(width_of(test.ty.lane())), left, right))
    }

    pub(super) fn sign_bits(&mut self, value: Value) {
        let (into, mask) = (self.result(value), self.definition(value).operand(0));
        let ty = self.type_of(mask);
        let Some(row) = sign_bits_row(self.features, ty) else { return self.refuse_instruction(value) };
        let (source, is_opposite) = match self.complemented(mask) {
            Some(opposite) if self.exclusive_uncast(mask).is_some() => (opposite, true),
            _ => self.top_bits(mask),
        };
        let source = self.vector(source);
        let bits = if is_opposite { self.general(Width::Bits32) } else { into };
        self.make_into(bits, row, &[source.into()]);
        if is_opposite {
            self.binary(Row::Xor, Width::Bits32, into, bits, Type::integer(ty.lanes()).mask() as i32);
        }
    }
}

impl X86Rules<'_> {
    /// Sets the flags by `ptest`, if `comparison` of scalars asks whether two vectors are equal in every lane.
    #[inline(never)]
    pub(in crate::select) fn test_vectors(&mut self, comparison: &Instruction) -> Option<Condition> {
        let Op::Compare(condition @ (ir::Condition::Equal | ir::Condition::NotEqual)) = comparison.op else {
            return None;
        };
        let mut bits = self.exclusive(comparison.operand(0))?;
        if bits.op == Op::Truncate {
            bits = self.exclusive(bits.operand(0))?;
        }
        let mask = (bits.op == Op::SignBits).then(|| bits.operand(0))?;
        let (ty, expected) = (self.type_of(mask), self.function.as_constant(comparison.operand(1))?);
        let is_whole = ty.lanes() <= self.type_of(comparison.operand(0)).bits();
        let mut vectors = self.vectors(width_of(ty));
        let equality = match vectors.complemented(mask) {
            Some(equality) if expected == 0 => equality,
            None if expected == Type::integer(ty.lanes()).mask() => mask,
            _ => return None,
        };
        let equality = vectors.exclusive(equality).filter(|test| test.op == Op::Compare(ir::Condition::Equal))?;
        if !is_whole || !vectors.applies_idiom() {
            return None;
        }
        let (left, right) = equality.pair();
        let (first, second) = match vectors.exclusive_uncast(left).filter(|and| and.op == Op::And) {
            Some(and) if vectors.is_all_zeros(right) => {
                (vectors.vector(and.operand(0)), vectors.operand(and.operand(1)))
            }
            _ => {
                let row = vectors.logic_for(left).xor;
                let bits = if vectors.is_all_zeros(right) {
                    vectors.vector(left)
                } else {
                    vectors.on_values(row, left, right)
                };
                (bits, bits.into())
            }
        };
        self.set_flags(Row::Ptest, width_of(ty), first.into(), second);
        Some(if condition == ir::Condition::Equal { Condition::Equal } else { Condition::NotEqual })
    }
}
