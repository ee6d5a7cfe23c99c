//! Logic, bit counts and byte swaps.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Flags, Op, Sign, Type, Value};

use super::{X86Rules, width_of, working_width};
use crate::Features;
use crate::table::{Row, Source};

impl X86Rules<'_> {
    pub(super) fn and(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, (left, right)) = (self.result(value), self.commuted_to_fold(instruction.pair()));
        if let Some(mask) = self.function.as_constant(right) {
            return self.mask(value, left, mask);
        }
        if self.owes_zeros(value) && instruction.ty.bits() < 32 {
            let (other, clean) = if self.has_free_zeros(left) { (right, left) } else { (left, right) };
            let (other, clean) = (self.register(other), self.extended(clean, Sign::Unsigned, Width::Bits32));
            return self.binary(Row::And, Width::Bits32, into, other, clean);
        }
        if !(self.and_idiom(into, left, right) || self.and_idiom(into, right, left)) {
            self.logic(Row::And, value);
        }
    }

    fn mask(&mut self, value: Value, operand: Value, mask: u64) {
        let (into, ty) = (self.result(value), self.type_of(value));
        if self.significant_bits(operand) <= mask.trailing_ones() && self.context.apply(Mechanism::BitWidths) {
            return self.forward(value, operand);
        }
        let bits = 64 - mask.leading_zeros();
        let operand = if bits > 0 && bits < ty.bits() { self.low_bits(operand, bits) } else { operand };
        if matches!(mask, 0xff | 0xffff | 0xffff_ffff) {
            let source = self.register_or_memory(operand);
            let row = [Row::Movzx8, Row::Movzx16, Row::Mov][bits as usize / 16];
            return self.unary(row, Width::Bits32, into, source);
        }
        let operand = self.register(operand);
        if bits <= 32 {
            let mask = if self.owes_zeros(value) || ty == Type::I64 { mask as i32 } else { ty.signed(mask) as i32 };
            self.binary(Row::And, Width::Bits32, into, operand, if ty == Type::I1 { mask & 1 } else { mask });
        } else if let Ok(mask) = i32::try_from(mask as i64) {
            self.binary(Row::And, Width::Bits64, into, operand, mask);
        } else {
            let mask = self.integer_register(mask as i64, Width::Bits64);
            self.binary(Row::And, Width::Bits64, into, operand, mask);
        }
    }

    /// `into = value & other` by one instruction that also computes `other`.
    fn and_idiom(&mut self, into: Virtual, value: Value, other: Value) -> bool {
        let Some(inner) = self.exclusive(other).filter(|inner| inner.ty.bits() >= 32 && self.context.optimizes())
        else {
            return false;
        };
        let (width, function) = (width_of(inner.ty), self.function);
        let constant = |position| function.as_signed_constant(inner.operand(position));
        match inner.op {
            Op::Xor if constant(1) == Some(-1) => {
                if let Some(bit) = self.single_bit(inner.operand(0)) {
                    let (value, bit) = (self.source(value), self.register(bit));
                    self.binary(Row::Btr, width, into, value, bit);
                } else if let Some(count) =
                    self.shifted_constant(inner.operand(0), -1).filter(|_| self.has(Features::BMI2))
                {
                    let (value, count) = (self.register_or_memory(value), self.register(count));
                    self.put(self.draft(Row::Bzhi, width).to(into).from(value).from(count));
                } else if self.has(Features::BMI) {
                    let (inverted, value) = (self.register(inner.operand(0)), self.register_or_memory(value));
                    self.binary(Row::Andn, width, into, inverted, value);
                } else {
                    return false;
                }
            }
            Op::Add if inner.operand(0) == value && constant(1) == Some(-1) && self.has(Features::BMI) => {
                let value = self.register(value);
                self.unary(Row::Blsr, width, into, value);
            }
            Op::Subtract if inner.operand(1) == value && constant(0) == Some(0) && self.has(Features::BMI) => {
                let value = self.register(value);
                self.unary(Row::Blsi, width, into, value);
            }
            _ => return false,
        }
        true
    }

    /// The count, if `value` is `constant` shifted left for the current instruction alone.
    fn shifted_constant(&self, value: Value, constant: i64) -> Option<Value> {
        let shift = self.exclusive(value).filter(|shift| shift.op == Op::ShiftLeft)?;
        (self.function.as_signed_constant(shift.operand(0)) == Some(constant)).then(|| shift.operand(1))
    }

    /// A value that is `n` modulo the width, if `value` is `1 << n`.
    pub(super) fn single_bit(&self, value: Value) -> Option<Value> {
        self.shifted_constant(value, 1).map(|bit| self.shift_count(bit, working_width(self.type_of(value))))
    }

    pub(super) fn or(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, (left, right)) = (self.result(value), self.commuted_to_fold(instruction.pair()));
        let is_plain = !self.owes_zeros(value) || instruction.ty.bits() >= 32;
        if is_plain && instruction.flags.contains(Flags::DISJOINT) && instruction.ty != Type::I1 {
            // As a sum it needs no copy, because it can become `lea`.
            if !self.add_by_address(value, into) {
                self.logic(Row::Add, value);
            }
        } else if !(self.change_bit(Row::Bts, into, left, right) || self.change_bit(Row::Bts, into, right, left)) {
            self.logic(Row::Or, value);
        }
    }

    pub(super) fn xor(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, (left, right)) = (self.result(value), self.commuted_to_fold(instruction.pair()));
        let is_plain = !self.owes_zeros(value) || instruction.ty.bits() >= 32;
        if is_plain && self.immediate(right) == Some(-1) {
            let left = self.source(left);
            self.unary(Row::Not, working_width(instruction.ty), into, left);
        } else if let Some(count) = self.flipped_count(left, right) {
            self.highest_bit(into, count);
        } else if !(self.change_bit(Row::Btc, into, left, right) || self.change_bit(Row::Btc, into, right, left)) {
            self.logic(Row::Xor, value);
        }
    }

    /// The count of leading zeros that `value` is, if `mask` flips it into the number of the highest bit.
    fn flipped_count(&self, value: Value, mask: Value) -> Option<Value> {
        let is_cut = self.exclusive(value)?.op == Op::Truncate && self.type_of(value) != Type::I1;
        let value = if is_cut { self.definition(value).operand(0) } else { value };
        let count = self.exclusive(value).filter(|count| count.op == Op::CountLeadingZeros)?;
        let flips = self.function.as_constant(mask) == Some(u64::from(count.ty.bits() - 1));
        (flips && !self.has(Features::LZCNT)).then_some(value)
    }

    fn change_bit(&mut self, row: Row, into: Virtual, value: Value, mask: Value) -> bool {
        let ty = self.type_of(value);
        let Some(bit) = self.single_bit(mask).filter(|_| ty.bits() >= 32) else { return false };
        let (value, bit) = (self.source(value), self.register(bit));
        self.binary(row, width_of(ty), into, value, bit);
        true
    }

    /// A commutative operation that makes no set bits above those of its operands.
    fn logic(&mut self, row: Row, value: Value) {
        let instruction = self.definition(value);
        let (into, (left, right)) = (self.result(value), self.commuted_to_fold(instruction.pair()));
        if self.owes_zeros(value) && instruction.ty.bits() < 32 {
            let left = self.extended(left, Sign::Unsigned, Width::Bits32);
            let right = match self.function.as_constant(right) {
                Some(bits) => Source::Immediate(bits as i32),
                None => self.extended(right, Sign::Unsigned, Width::Bits32).into(),
            };
            return self.binary(row, Width::Bits32, into, left, right);
        }
        let width = if self.significant_bits(value) <= 32 { Width::Bits32 } else { self.needed_width(value) };
        if instruction.ty.bits() < 32
            && let Some(memory) = self.folded_load(right)
        {
            let left = self.register(left);
            return self.binary(row, width_of(instruction.ty), into, left, memory);
        }
        let (left, right) = (self.register(left), self.operand(right));
        self.binary(row, width, into, left, right);
    }

    pub(super) fn count_ones(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, source) = (self.result(value), self.register_or_memory(instruction.operand(0)));
        self.unary(Row::Popcnt, width_of(instruction.ty), into, source);
    }

    pub(super) fn count_trailing_zeros(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, width, bits) = (self.result(value), working_width(instruction.ty), instruction.ty.bits());
        let mut source = self.register(instruction.operand(0));
        let may_be_zero = !instruction.flags.contains(Flags::NON_ZERO);
        if may_be_zero && bits < 32 {
            source = self.compute(Row::Or, width, source, 1 << bits);
        } else if may_be_zero && !self.has(Features::BMI) {
            let if_zero = self.integer_source(bits.into(), width);
            return self.binary(Row::BsfOr, width, into, if_zero, source);
        }
        self.unary(if self.has(Features::BMI) { Row::Tzcnt } else { Row::RepBsf }, width, into, source);
    }

    pub(super) fn count_leading_zeros(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, width, bits) = (self.result(value), working_width(instruction.ty), instruction.ty.bits() as i32);
        if self.has(Features::LZCNT) {
            let source = self.extended(instruction.operand(0), Sign::Unsigned, width);
            if bits >= 32 {
                return self.unary(Row::Lzcnt, width, into, source);
            }
            let count = self.compute_unary(Row::Lzcnt, width, source);
            return self.binary(Row::Sub, width, into, count, 32 - bits);
        }
        let highest = self.general(width);
        self.highest_bit(highest, value);
        self.binary(Row::Xor, Width::Bits32, into, highest, bits - 1);
    }

    /// Defines `into` as the count of leading zeros `count` with its low bits flipped, which is what `bsr` gives.
    pub(super) fn highest_bit(&mut self, into: Virtual, count: Value) {
        let instruction = self.definition(count);
        let width = working_width(instruction.ty);
        let source = self.extended(instruction.operand(0), Sign::Unsigned, width);
        if instruction.flags.contains(Flags::NON_ZERO) {
            return self.unary(Row::Bsr, width, into, source);
        }
        let if_zero = self.integer_source(i64::from(2 * instruction.ty.bits() - 1), width);
        self.binary(Row::BsrOr, width, into, if_zero, source);
    }

    pub(super) fn swap_bytes(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, width, operand) = (self.result(value), width_of(instruction.ty), instruction.operand(0));
        if self.has(Features::MOVBE)
            && width >= Width::Bits32
            && let Some(memory) = self.folded_load(operand)
        {
            return self.unary(Row::Movbe, width, into, memory);
        }
        let source = self.source(operand);
        if width == Width::Bits16 {
            self.binary(Row::Rol, width, into, source, 8)
        } else {
            self.unary(Row::Bswap, width, into, source)
        }
    }
}
