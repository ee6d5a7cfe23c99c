//! Logic, shifts, bit counts and extensions.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Virtual, Width};
use skelp_codegen::select::{CallRules, Operands};
use skelp_ir::{Flags, Op, Sign, Type, Value};

use super::{X86Rules, width_of, working_width};
use crate::Features;
use crate::table::{Row, Source};

impl X86Rules<'_> {
    pub(super) fn and(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, (left, right)) = (self.result(value), self.commuted(instruction.pair()));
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
        let (into, (left, right)) = (self.result(value), self.commuted(instruction.pair()));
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
        let (into, (left, right)) = (self.result(value), self.commuted(instruction.pair()));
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
        let (into, (left, right)) = (self.result(value), self.commuted(instruction.pair()));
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

    /// What to use for the count of a shift of `width`, given that the processor masks it.
    pub(super) fn shift_count(&self, count: Value, width: Width) -> Value {
        self.low_bits(count, if width == Width::Bits64 { 6 } else { 5 })
    }

    pub(super) fn shift(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, (operand, count)) = (self.result(value), instruction.pair());
        if self.function.as_constant(count) == Some(0) {
            return self.forward(value, operand);
        }
        let (row, three_operand_row) = match instruction.op {
            Op::ShiftLeft => (Row::Shl, Row::Shlx),
            Op::ShiftRight(Sign::Unsigned) => (Row::Shr, Row::Shrx),
            _ => (Row::Sar, Row::Sarx),
        };
        let mut width = working_width(instruction.ty);
        let source = if row == Row::Shr && (self.owes_zeros(value) || self.has_free_zeros(operand)) {
            self.extended(operand, Sign::Unsigned, width)
        } else {
            if row != Row::Shl {
                width = width_of(instruction.ty);
            }
            if self.has(Features::BMI2) { self.register(operand) } else { self.source(operand) }
        };
        if let Some(count) = self.function.as_constant(count) {
            let count = (count % u64::from(instruction.ty.bits())) as i32;
            let widest = if row == Row::Shl { value } else { operand };
            if width == Width::Bits64 && row != Row::Sar && count < 32 && self.significant_bits(widest) <= 32 {
                width = Width::Bits32;
            }
            return self.binary(row, width, into, source, count);
        }
        let count = self.count_register(count, width);
        let row = if self.has(Features::BMI2) && width >= Width::Bits32 { three_operand_row } else { row };
        self.binary(row, width, into, source, count);
    }

    /// The count of a shift, where `width - n` is as good as `-n`.
    fn count_register(&mut self, count: Value, width: Width) -> Virtual {
        let count = self.shift_count(count, width);
        let modulus = u64::from(width.bits().max(32));
        let subtraction = self.exclusive(count).filter(|inner| inner.op == Op::Subtract);
        match subtraction
            .filter(|inner| self.function.as_constant(inner.operand(0)).is_some_and(|from| from % modulus == 0))
        {
            Some(subtraction) => {
                let subtracted = self.source(self.shift_count(subtraction.operand(1), width));
                self.compute_unary(Row::Neg, Width::Bits32, subtracted)
            }
            None => self.register(count),
        }
    }

    pub(super) fn funnel_shift(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, width, (high, low)) = (self.result(value), width_of(instruction.ty), instruction.pair());
        let (leftwards, count) = (instruction.op == Op::FunnelShiftLeft, instruction.operand(2));
        let count = match self.function.as_constant(count) {
            Some(count) => Source::Immediate((count % u64::from(width.bits())) as i32),
            None => self.count_register(count, width).into(),
        };
        if high != low {
            let (row, kept, entering) = if leftwards { (Row::Shld, high, low) } else { (Row::Shrd, low, high) };
            let (kept, entering) = (self.source(kept), self.register(entering));
            return self.put(self.draft(row, width).to(into).from(kept).from(entering).from(count));
        }
        match count {
            Source::Immediate(count) if self.has(Features::BMI2) && width >= Width::Bits32 => {
                let (source, bits) = (self.register_or_memory(high), width.bits() as i32);
                let count = if leftwards { (bits - count) % bits } else { count };
                self.put(self.draft(Row::Rorx, width).to(into).from(source).from(count));
            }
            _ => {
                let source = self.source(high);
                self.binary(if leftwards { Row::Rol } else { Row::Ror }, width, into, source, count);
            }
        }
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

    pub(super) fn truncate_to_boolean(&mut self, value: Value) {
        let (into, source) = (self.result(value), self.source(self.definition(value).operand(0)));
        self.mask_boolean(into, source);
    }

    pub(super) fn freeze(&mut self, value: Value) {
        let instruction = self.definition(value);
        if instruction.ty == Type::I1 {
            return self.truncate_to_boolean(value);
        }
        self.forward(value, instruction.operand(0));
    }

    pub(super) fn extension(&mut self, value: Value, sign: Sign) {
        let instruction = self.definition(value);
        let (into, operand) = (self.result(value), instruction.operand(0));
        if self.extends_for_free(operand, sign) {
            let width = self.machine.virtuals[into].width;
            let extended = self.extended(operand, Sign::Unsigned, width);
            return self.copy(into, extended);
        }
        // Without the analysis of bit widths, the two commonest non-negative operands are still easy to see.
        match self.exclusive(operand).filter(|inner| inner.ty == Type::I32) {
            Some(inner) if inner.op == Op::Extend(Sign::Unsigned) => {
                self.extend_into(into, inner.operand(0), Sign::Unsigned, Width::Bits32);
            }
            Some(and)
                if and.op == Op::And
                    && let Some(mask @ 0..) = self.immediate(and.operand(1)) =>
            {
                let source = self.source(and.operand(0));
                self.binary(Row::And, Width::Bits32, into, source, mask);
            }
            _ => self.extend_into(into, operand, sign, working_width(instruction.ty)),
        }
    }

    pub(super) fn extend_into(&mut self, into: Virtual, value: Value, sign: Sign, width: Width) {
        let ty = self.type_of(value);
        if let Some(bits) = self.function.as_constant(value) {
            let constant = if sign == Sign::Signed { ty.signed(bits) } else { bits as i64 };
            let constant = self.integer_register(constant, width);
            return self.copy(into, constant);
        }
        if (ty, sign) == (Type::I1, Sign::Signed) {
            if self.carry_sense(value) == Some(true) {
                self.condition(value);
                return self.put(self.draft(Row::Borrow, width).to(into));
            }
            let bit = self.extended(value, Sign::Unsigned, width);
            return self.unary(Row::Neg, width, into, bit);
        }
        let source = self.register_or_memory(value);
        let (row, width) = match (sign, width_of(ty)) {
            (Sign::Unsigned, Width::Bits8) => (Row::Movzx8, Width::Bits32),
            (Sign::Unsigned, Width::Bits16) => (Row::Movzx16, Width::Bits32),
            (Sign::Unsigned, _) => (Row::Mov, Width::Bits32),
            (Sign::Signed, Width::Bits8) => (Row::Movsx8, width),
            (Sign::Signed, Width::Bits16) => (Row::Movsx16, width),
            (Sign::Signed, _) => (Row::Movsx32, width),
        };
        self.unary(row, width, into, source);
    }
}
