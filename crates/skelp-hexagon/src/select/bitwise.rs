//! Logic, shifts, fields and counts of bits.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{self as ir, Flags, Op, Sign, Type, Value};

use super::Source::{Half, Whole};
use super::pairs::right_shift;
use super::{HexagonRules, Source, by_size};
use crate::table::{Details, Field, Row, Shift};

/// The place of `And`, `Or` or `Xor` in a run of rows.
fn logic_order(op: Op) -> Option<usize> {
    [Op::And, Op::Or, Op::Xor].iter().position(|&known| known == op)
}

impl HexagonRules<'_> {
    pub(super) fn logic(&mut self, into: Virtual, value: Value) {
        let instruction = self.definition(value);
        let (op, ty, (left, right)) = (instruction.op, instruction.ty, self.commuted(instruction.pair()));
        let order = logic_order(op).unwrap_or(0);
        if ty == Type::I1 && self.joins_tests(value) {
            return self.set_if_joined(into, value);
        }
        if self.owes_zeros(value) && !(op == Op::And && self.definition(right).op == Op::Constant) {
            // One operand's zeros are enough for `And`.
            let (left, right) = if self.has_free_zeros(left) { (left, right) } else { (right, left) };
            let other = if op == Op::And { self.word(right) } else { self.widened(right, Sign::Unsigned) };
            let sources = [self.widened(left, Sign::Unsigned), other];
            return self.define(into, Row::And.plus(2 * order).plain(), &sources);
        }
        let is_done = match self.function.as_constant(right) {
            Some(bits) if ty == Type::I64 => self.pair_logic_with(into, op, left, bits),
            Some(bits) => self.logic_with(into, instruction, left, bits as i32),
            None => self.fold_logic(into, instruction, left, right) || self.fold_logic(into, instruction, right, left),
        };
        if !is_done {
            self.apply(into, by_size(ty, Row::And.plus(2 * order), Row::AndPair.plus(order)), (left, right));
        }
    }

    /// `bits` are zero-extended. Only `And` keeps to that.
    fn logic_with(&mut self, into: Virtual, instruction: &ir::Instruction, value: Value, bits: i32) -> bool {
        let (op, ty) = (instruction.op, instruction.ty);
        if op == Op::And && bits > 0 && bits & bits.wrapping_add(1) == 0 {
            let length = bits.count_ones();
            let (source, position) = self.field_of(value, length).unwrap_or_else(|| (self.word(value), 0));
            self.extract(into, source, Sign::Unsigned, length, position);
            return true;
        }
        if op != Op::Xor
            && let Some(inner) = self.absorbable(value)
            && self.shift_then(if op == Op::And { Row::ShiftThenAnd } else { Row::ShiftThenOr }, into, inner, bits)
        {
            self.absorbed();
            return true;
        }
        let signed = if op == Op::And || ty == Type::I1 { bits } else { ty.signed(bits as u32 as u64) as i32 };
        let row = if op == Op::And { Row::AndImmediate } else { Row::OrImmediate };
        let instruction = match op {
            Op::Xor if signed == -1 => Row::SubtractFrom.with(-1),
            Op::And | Op::Or if row.holds(Field::Second, signed, Width::Bits8) => row.with(signed),
            Op::And if bits.count_zeros() == 1 => Row::ClearBitImmediate.with(bits.trailing_ones() as i32),
            Op::Or if bits.count_ones() == 1 => Row::SetBitImmediate.with(bits.trailing_zeros() as i32),
            Op::Xor if bits.count_ones() == 1 => Row::ToggleBitImmediate.with(bits.trailing_zeros() as i32),
            Op::And | Op::Or if self.takes(row, Field::Second, signed) => row.with(signed),
            _ => return false,
        };
        let source = self.word(value);
        self.define(into, instruction, &[source]);
        true
    }

    fn pair_logic_with(&mut self, into: Virtual, op: Op, value: Value, bits: u64) -> bool {
        let (instruction, source) = match (op, bits) {
            (Op::Xor, u64::MAX) => (Row::NotPair.plain(), self.operand(value)),
            (Op::And, 0xffff_ffff) => (Row::CombineHigh.with(0), self.word(value)),
            (Op::And, 0xffff_ffff_0000_0000) => (Row::CombineLow.with(0), self.half(value, 1)),
            (Op::And, 1..) if bits.checked_add(1).is_some_and(u64::is_power_of_two) => {
                (Row::ExtractPairUnsigned.numbered(bits.count_ones() as i32), self.operand(value))
            }
            _ => return false,
        };
        self.define(into, instruction, &[source]);
        true
    }

    /// Does `outer` of `base` and `other` along with the operation that makes `other`, if one instruction does both.
    fn fold_logic(&mut self, into: Virtual, outer: &ir::Instruction, base: Value, other: Value) -> bool {
        let Some(inner) = self.foldable(other) else { return false };
        let (op, ty, order) = (outer.op, outer.ty, logic_order(outer.op).unwrap_or(0));
        let number = |position| self.function.as_signed_constant(inner.operand(position));
        let is_done = match inner.op {
            _ if ty == Type::I1 => false,
            Op::Select if op != Op::And => self.guard_operation(Row::AndIf.plus(2 * order), into, base, inner),
            Op::Xor if op != Op::Xor && number(1) == Some(-1) => {
                self.apply(into, by_size(ty, Row::AndNot, Row::AndNotPair).plus(order), (base, inner.operand(0)));
                true
            }
            Op::ShiftLeft
                if ty == Type::I64 && op != Op::And && number(1) == Some(32) && self.is_word(base, Sign::Unsigned) =>
            {
                let halves = [self.word(inner.operand(0)), self.word(base)];
                self.define(into, Row::Combine.plain(), &halves);
                true
            }
            Op::ShiftLeft if ty == Type::I32 && op != Op::And && number(0) == Some(1) => {
                self.apply(into, if op == Op::Or { Row::SetBit } else { Row::ToggleBit }, (base, inner.operand(1)));
                true
            }
            Op::ShiftLeft
                if ty != Type::I64
                    && outer.flags.contains(Flags::DISJOINT)
                    && let Some(amount @ 1..8) = number(1) =>
            {
                let index = self.word(inner.operand(0));
                self.add_multiple(into, base, index, 1 << amount);
                true
            }
            Op::And
                if ty != Type::I64
                    && op == Op::Or
                    && self.is_spent(base)
                    && let Some(mask @ -512..512) = number(1) =>
            {
                let (source, old) = (self.word(inner.operand(0)), self.source(base));
                self.update(into, old, Row::OrAndImmediate.with(mask as i32), &[source]);
                true
            }
            Op::Xor if ty == Type::I64 && op == Op::Xor => self.combine_with(Row::XorXorPair, into, base, inner),
            _ if ty != Type::I64
                && let Some(inner_order) = logic_order(inner.op) =>
            {
                self.combine_with(Row::AndAnd.plus(3 * order + inner_order), into, base, inner)
            }
            _ => self.combine_with_shift(op, into, base, inner),
        };
        if is_done {
            self.absorbed();
        }
        is_done
    }

    /// How `instruction` shifts its first operand, if it does and bits above a narrow one do not matter.
    fn shift_kind(&self, instruction: &ir::Instruction) -> Option<Shift> {
        match instruction.op {
            Op::ShiftLeft => Some(Shift::Left),
            Op::ShiftRight(sign) if instruction.ty.bits() >= 32 => Some(right_shift(sign)),
            _ => None,
        }
    }

    pub(super) fn constant_shift(&self, instruction: &ir::Instruction) -> Option<(Shift, i32)> {
        let shift = self.shift_kind(instruction)?;
        Some((shift, (self.function.as_constant(instruction.operand(1))? % u64::from(instruction.ty.bits())) as i32))
    }

    /// Does `op` of `base` and the shift `inner` in one instruction, if there is one and it costs no copy.
    pub(super) fn combine_with_shift(&mut self, op: Op, into: Virtual, base: Value, inner: &ir::Instruction) -> bool {
        let Some(shift) = self.shift_kind(inner).filter(|_| self.can_accumulate_in(base)) else { return false };
        let order = logic_order(op).map_or(usize::from(op == Op::Subtract), |order| 2 + order);
        let (value, amount) = inner.pair();
        match self.constant_shift(inner) {
            Some((Shift::RightSigned, _)) if op == Op::Xor => return false,
            Some((_, amount)) => {
                let row = by_size(inner.ty, Row::AddShiftImmediate, Row::AddShiftPairImmediate).plus(order);
                let (source, old) = (self.operand(value), self.source(base));
                self.update(into, old, row.with(amount).shifting(shift), &[source]);
            }
            None if op == Op::Xor || inner.ty == Type::I64 || self.is_rematerializable(value) => return false,
            None => {
                let (sources, old) = ([self.word(value), self.word(amount)], self.source(base));
                self.update(into, old, Row::AddShift.plus(order).plain().shifting(shift), &sources);
            }
        }
        true
    }

    pub(super) fn shift(&mut self, into: Virtual, instruction: &ir::Instruction) {
        let ((value, amount), ty) = (instruction.pair(), instruction.ty);
        let sign = if let Op::ShiftRight(sign) = instruction.op { Some(sign) } else { None };
        let shift = sign.map_or(Shift::Left, right_shift);
        let Some(amount) = self.function.as_constant(amount).map(|amount| (amount % u64::from(ty.bits())) as u32)
        else {
            let amount = self.word(amount);
            if let (None, Some(number @ -32..32)) = (sign, self.constant(value, Sign::Signed)) {
                return self.define(into, Row::ShiftConstant.with(number), &[amount]);
            }
            let source = match sign {
                Some(sign) => self.widened(value, sign),
                None => self.operand(value),
            };
            return self.define(
                into,
                by_size(ty, Row::Shift, Row::ShiftPair).plain().shifting(shift),
                &[source, amount],
            );
        };
        let (instruction, source) = match (sign, amount) {
            (Some(sign), _) if ty != Type::I64 => return self.shift_word_right(into, value, sign, amount),
            (None, _)
                if ty != Type::I64
                    && let Some(inner) = self.absorbable(value)
                    && let Some((Shift::Left, first)) = self.constant_shift(inner)
                    && first as u32 + amount < 32 =>
            {
                (Row::ShiftImmediate.with(first + amount as i32).shifting(shift), self.word(inner.operand(0)))
            }
            (None, 16) if ty != Type::I64 => (Row::ShiftLeftHalf.plain(), self.word(value)),
            (None, 32) => (Row::CombineLow.with(0), self.word(value)),
            (Some(Sign::Unsigned), 32) => (Row::CombineHigh.with(0), self.upper_half_shifted(value, Sign::Unsigned, 0)),
            (Some(Sign::Signed), 32) => {
                let raised =
                    self.absorbable(value).filter(|inner| self.constant_shift(inner) == Some((Shift::Left, 32)));
                let word = match raised {
                    Some(inner) => self.word(inner.operand(0)),
                    None => self.upper_half_shifted(value, Sign::Signed, 0),
                };
                (Row::SignExtendWord.plain(), word)
            }
            _ => (
                by_size(ty, Row::ShiftImmediate, Row::ShiftPairImmediate).with(amount as i32).shifting(shift),
                self.operand(value),
            ),
        };
        self.define(into, instruction, &[source]);
    }

    /// It is the extraction of a field, which may have been raised to the top first.
    fn shift_word_right(&mut self, into: Virtual, value: Value, sign: Sign, amount: u32) {
        let bits = self.type_of(value).bits() - amount;
        if matches!(bits, 8 | 16)
            && let Some(load) = self.foldable_load(value)
        {
            return self.load_top(into, load, Type::integer(bits), sign);
        }
        let (source, position) =
            match self.absorbable(value).and_then(|inner| Some((inner, self.constant_shift(inner)?))) {
                Some((inner, (Shift::Left, raised)))
                    if raised as u32 <= amount && self.context.apply(Mechanism::BitFields) =>
                {
                    (self.word(inner.operand(0)), amount - raised as u32)
                }
                _ => (self.word(value), amount),
            };
        self.extract(into, source, sign, bits, position);
    }

    /// A rotation by a constant, or a shift of two words in a pair.
    pub(super) fn funnel_shift(&mut self, into: Virtual, instruction: &ir::Instruction) {
        let ([high, low, amount], ty) = ([0, 1, 2].map(|position| instruction.operand(position)), instruction.ty);
        let (is_left, bits) = (instruction.op == Op::FunnelShiftLeft, u64::from(ty.bits()));
        let known = self.function.as_constant(amount).map(|amount| amount % bits);
        if let Some(amount) = known.filter(|_| high == low) {
            let (left, source) = (if is_left { amount } else { (bits - amount) % bits }, self.operand(high));
            let row = by_size(ty, Row::ShiftImmediate, Row::ShiftPairImmediate);
            return self.define(into, row.with(left as i32).shifting(Shift::Rotate), &[source]);
        }
        let halves = [Whole(self.register(high)), Whole(self.register(low))];
        let (both, shift) =
            (Whole(self.compute_pair(Row::Combine.plain(), &halves)), if is_left { Shift::Left } else { Shift::Right });
        let shifted = match known {
            Some(amount) => self.compute_pair(Row::ShiftPairImmediate.with(amount as i32).shifting(shift), &[both]),
            None => {
                let amount = self.word(amount);
                let amount = self.compute(Row::AndImmediate.with(31), &[amount]);
                self.compute_pair(Row::ShiftPair.plain().shifting(shift), &[both, amount])
            }
        };
        self.assign(into, Half(shifted, is_left.into()));
    }

    pub(super) fn rearrange_or_count(&mut self, into: Virtual, instruction: &ir::Instruction) {
        let (ty, value) = (instruction.ty, instruction.operand(0));
        if (instruction.op, ty) == (Op::SwapBytes, Type::I64) {
            let pair = self.register(value);
            let halves: [Source; 2] = [0, 1].map(|half| self.compute(Row::SwapBytes.plain(), &[Half(pair, half)]));
            return self.define(into, Row::Combine.plain(), &halves);
        }
        let mut source = self.operand(value);
        let row = match instruction.op {
            Op::ReverseBits => {
                return self.define(into, by_size(ty, Row::ReverseBits, Row::ReverseBitsPair).plain(), &[source]);
            }
            Op::SwapBytes if ty == Type::I16 => {
                source = self.compute(Row::SwapBytes.plain(), &[source]);
                Row::ShiftRightHalf
            }
            Op::SwapBytes => Row::SwapBytes,
            Op::CountLeadingZeros => by_size(ty, Row::LeadingZeros, Row::LeadingZerosPair),
            Op::CountTrailingZeros => by_size(ty, Row::TrailingZeros, Row::TrailingZerosPair),
            _ if ty == Type::I64 => Row::CountOnesPair,
            _ => {
                source = Whole(self.compute_pair(Row::CombineHigh.with(0), &[source]));
                Row::CountOnesPair
            }
        };
        if ty != Type::I64 {
            return self.define(into, row.plain(), &[source]);
        }
        let count = self.compute(row.plain(), &[source]);
        self.define(into, Row::CombineHigh.with(0), &[count]);
    }
}
