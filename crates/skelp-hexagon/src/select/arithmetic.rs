//! Sums, differences and bounds. Many instructions do two operations, and none of those takes longer than one.

use skelp_codegen::machine::{Memory, Virtual};
use skelp_codegen::select::{Operands, Rules};
use skelp_ir::{self as ir, Op, Sign, Type, Value};

use super::{HexagonRules, Source, by_sign, by_size};
use crate::table::{Details, Field, Row, Shift};

impl HexagonRules<'_> {
    /// An `Add`, `Offset` or `Index`.
    pub(super) fn add(&mut self, into: Virtual, instruction: &ir::Instruction) {
        match instruction.op {
            Op::Offset => self.add_number(into, instruction.operand(0), instruction.immediate() as i32),
            Op::Index if instruction.index() != 1 => {
                self.add_scaled(into, instruction.pair(), instruction.index() as i32)
            }
            _ => self.add_values(into, instruction.pair()),
        }
    }

    pub(super) fn add_values(&mut self, into: Virtual, operands: (Value, Value)) {
        let ((left, right), ty) = (self.commuted(operands), self.type_of(operands.0));
        if let Some(number) = self.constant(right, Sign::Signed) {
            return self.add_number(into, left, number);
        }
        if self.add_to_symbol(into, (left, right), 1, 0) || self.add_to_symbol(into, (right, left), 1, 0) {
            return;
        }
        // A product is the better one to absorb: absorbing a sum of products would leave them all to be done apart.
        let (base, other) = if self.definition(left).op == Op::Multiply { (right, left) } else { (left, right) };
        if !(self.accumulate(into, base, other) || self.accumulate(into, other, base)) {
            self.apply(into, by_size(ty, Row::Add, Row::AddPair), (left, right));
        }
    }

    fn add_number(&mut self, into: Virtual, value: Value, number: i32) {
        if let Some(inner) = self.absorbable(value)
            && self.add_number_to(into, inner, number)
        {
            return self.absorbed();
        }
        let source = self.word(value);
        if self.takes(Row::AddImmediate, Field::Number, number) {
            return self.define(into, Row::AddImmediate.numbered(number), &[source]);
        }
        let number = self.number_register(number);
        self.define(into, Row::Add.plain(), &[source, number]);
    }

    /// Does `inner` and adds `number` in one instruction, if there is one.
    fn add_number_to(&mut self, into: Virtual, inner: &ir::Instruction, number: i32) -> bool {
        if inner.op == Op::Offset {
            let source = self.word(inner.operand(0));
            self.define(into, Row::AddImmediate.numbered(number.wrapping_add(inner.immediate() as i32)), &[source]);
            return true;
        }
        if inner.op == Op::Index && self.add_to_symbol(into, inner.pair(), inner.index() as i32, number) {
            return true;
        }
        let instruction = match inner.op {
            Op::Add => Row::AddAddImmediate.with(number),
            Op::Subtract => Row::AddSubtractFrom.with(number),
            Op::Multiply => Row::ProductPlusImmediate.numbered(number),
            _ => return self.shift_then(Row::ShiftThenAdd, into, inner, number),
        };
        let (left, right) = inner.pair();
        let fits = (if inner.op == Op::Multiply { 0..64 } else { -32..32 }).contains(&number);
        match (self.constant(left, Sign::Signed), self.constant(right, Sign::Signed)) {
            (None, None) if fits => {
                let sources = [self.word(left), self.word(right)];
                self.define(into, instruction, &sources);
            }
            (None, Some(factor @ 0..64)) if fits && inner.op == Op::Multiply => {
                let source = self.word(left);
                self.define(into, instruction.as_row(Row::MultiplePlusImmediate).with_second(factor), &[source]);
            }
            _ => return false,
        }
        true
    }

    /// Emits `row`, which shifts a register in place and then brings in `number`, if `inner` is such a shift.
    pub(super) fn shift_then(&mut self, row: Row, into: Virtual, inner: &ir::Instruction, number: i32) -> bool {
        let Some((shift, amount)) = self.constant_shift(inner) else { return false };
        let fits = shift != Shift::RightSigned && row.holds(Field::Number, number, Default::default());
        if !fits || !self.is_spent(inner.operand(0)) {
            return false;
        }
        let old = self.source(inner.operand(0));
        self.update(into, old, row.numbered(number).with_second(amount).shifting(shift), &[]);
        true
    }

    /// `base + index * scale + offset` in one instruction, if `base` is a symbol and there is one.
    fn add_to_symbol(&mut self, into: Virtual, (base, index): (Value, Value), scale: i32, offset: i32) -> bool {
        let is_possible = self.definition(base).op == Op::Global && (0..64).contains(&scale);
        let Some(set) = is_possible.then(|| self.recipe(base)).flatten() else { return false };
        let (address, index) = (Memory::at(set.instruction.address).plus(offset).address, self.word(index));
        let sum = if scale == 1 { Row::AddImmediate.plain() } else { Row::MultiplePlusImmediate.with(scale) };
        self.define(into, sum.with_address(address), &[index]);
        true
    }

    fn add_scaled(&mut self, into: Virtual, (base, index): (Value, Value), scale: i32) {
        if let Some(index) = self.constant(index, Sign::Signed) {
            return self.add_number(into, base, index.wrapping_mul(scale));
        }
        if !self.add_to_symbol(into, (base, index), scale, 0) {
            let index = self.word(index);
            self.add_multiple(into, base, index, scale);
        }
    }

    /// Adds `other` to `base` along with the operation that makes `other`, if one instruction does both.
    fn accumulate(&mut self, into: Virtual, base: Value, other: Value) -> bool {
        let Some(inner) = self.foldable(other) else { return false };
        let is_word = inner.ty != Type::I64;
        let done = match inner.op {
            Op::Multiply => self.accumulate_product(into, base, inner, false),
            Op::Select => self.guard_operation(Row::AddIf, into, base, inner),
            Op::Subtract if self.function.as_constant(inner.operand(0)) == Some(0) => {
                self.apply(into, by_size(inner.ty, Row::Subtract, Row::SubtractPair), (base, inner.operand(1)));
                true
            }
            Op::ShiftLeft if is_word && let Some(amount @ 1..8) = self.constant(inner.operand(1), Sign::Unsigned) => {
                let index = self.word(inner.operand(0));
                self.add_multiple(into, base, index, 1 << amount);
                true
            }
            Op::Add if is_word && let Some(number @ -32..32) = self.constant(inner.operand(1), Sign::Signed) => {
                let sources = [self.word(base), self.word(inner.operand(0))];
                self.define(into, Row::AddAddImmediate.with(number), &sources);
                true
            }
            Op::Subtract if is_word && let Some(number @ -32..32) = self.constant(inner.operand(0), Sign::Signed) => {
                let sources = [self.word(base), self.word(inner.operand(1))];
                self.define(into, Row::AddSubtractFrom.with(number), &sources);
                true
            }
            Op::Add if is_word => self.combine_with(Row::AccumulateSum, into, base, inner),
            Op::Subtract if is_word => self.combine_with(Row::AccumulateDifference, into, base, inner),
            _ => self.combine_with_shift(Op::Add, into, base, inner),
        };
        if done {
            self.absorbed();
        }
        done
    }

    /// Emits `row`, which does `inner` on two registers and brings that into `base`, unless that costs a copy.
    pub(super) fn combine_with(&mut self, row: Row, into: Virtual, base: Value, inner: &ir::Instruction) -> bool {
        let (left, right) = inner.pair();
        if !self.can_accumulate_in(base) || [left, right].iter().any(|&operand| self.is_rematerializable(operand)) {
            return false;
        }
        let (sources, old) = ([self.operand(left), self.operand(right)], self.source(base));
        self.update(into, old, row.plain(), &sources);
        true
    }

    pub(super) fn subtract(&mut self, into: Virtual, instruction: &ir::Instruction) {
        let ((left, right), ty) = (instruction.pair(), instruction.ty);
        if let Some(number) = self.constant(right, Sign::Signed) {
            return self.add_number(into, left, number.wrapping_neg());
        }
        let from = self.constant(left, Sign::Signed).filter(|&from| self.takes(Row::SubtractFrom, Field::Second, from));
        if from.is_some() || self.function.as_constant(left) == Some(0) {
            let source = self.operand(right);
            return self.define(
                into,
                by_size(ty, Row::SubtractFrom, Row::NegatePair).with(from.unwrap_or(0)),
                &[source],
            );
        }
        let is_done = self.foldable(right).is_some_and(|inner| match inner.op {
            Op::Select => self.guard_operation(Row::SubtractIf, into, left, inner),
            Op::Multiply => self.accumulate_product(into, left, inner, true),
            Op::Add if ty != Type::I64 => self.combine_with(Row::DeductSum, into, left, inner),
            _ => self.combine_with_shift(Op::Subtract, into, left, inner),
        });
        if is_done {
            self.absorbed()
        } else {
            self.apply(into, by_size(ty, Row::Subtract, Row::SubtractPair), (left, right))
        }
    }

    pub(super) fn extremum(&mut self, into: Virtual, instruction: &ir::Instruction) {
        let (left, right) = self.commuted(instruction.pair());
        if let Some((row, value)) = self.saturation(instruction.op, left, right) {
            let source = self.word(value);
            self.absorbed();
            return self.define(into, row.plain(), &[source]);
        }
        let (row, sign) = match instruction.op {
            Op::Minimum(sign) => (by_size(instruction.ty, Row::Minimum, Row::MinimumPair), sign),
            Op::Maximum(sign) => (by_size(instruction.ty, Row::Maximum, Row::MaximumPair), sign),
            _ => return,
        };
        let sources: [Source; 2] = [self.widened(left, sign), self.widened(right, sign)];
        self.define(into, by_sign(sign, row).plain(), &sources);
    }

    /// The row that clamps a word as `op` of `value` and `bound` does, and the word.
    fn saturation(&self, op: Op, value: Value, bound: Value) -> Option<(Row, Value)> {
        let inner = self.absorbable(value).filter(|inner| inner.ty == Type::I32)?;
        let outer_bound = self.constant(bound, Sign::Signed)?;
        let inner_bound = || self.constant(inner.operand(1), Sign::Signed);
        let bounds = match (op, inner.op) {
            (Op::Minimum(sign), Op::Maximum(Sign::Signed)) if sign == Sign::Signed || inner_bound() == Some(0) => {
                (inner_bound()?, outer_bound)
            }
            (Op::Maximum(Sign::Signed), Op::Minimum(Sign::Signed)) => (outer_bound, inner_bound()?),
            _ => return None,
        };
        let row = match bounds {
            (-0x80, 0x7f) => Row::SaturateByte,
            (0, 0xff) => Row::SaturateUnsignedByte,
            (-0x8000, 0x7fff) => Row::SaturateHalf,
            (0, 0xffff) => Row::SaturateUnsignedHalf,
            _ => return None,
        };
        Some((row, inner.operand(0)))
    }

    /// A magnitude, or a saturating sum or difference.
    pub(super) fn bounded(&mut self, into: Virtual, instruction: &ir::Instruction) {
        match instruction.op {
            Op::AddSaturating(_) => self.apply(into, Row::AddSaturating, instruction.pair()),
            Op::SubtractSaturating(Sign::Unsigned) => {
                let (ty, greater) = (instruction.ty, self.temporary(instruction.ty));
                let [left, right] = [0, 1].map(|position| self.widened(instruction.operand(position), Sign::Unsigned));
                self.define(
                    greater,
                    by_size(ty, Row::MaximumUnsigned, Row::MaximumUnsignedPair).plain(),
                    &[left, right],
                );
                self.define(
                    into,
                    by_size(ty, Row::Subtract, Row::SubtractPair).plain(),
                    &[Source::Whole(greater), right],
                );
            }
            Op::SubtractSaturating(_) => self.apply(into, Row::SubtractSaturating, instruction.pair()),
            _ => {
                let source = self.widened(instruction.operand(0), Sign::Signed);
                self.define(into, by_size(instruction.ty, Row::Absolute, Row::AbsolutePair).plain(), &[source]);
            }
        }
    }
}
