//! Conditions, and the instructions that act on them.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Traits, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{self as ir, Checked, Op, Sign, Type, Value};

use super::{X86Rules, width_of, working_width};
use crate::Features;
use crate::table::{Condition, Row, Source};

impl X86Rules<'_> {
    /// Sets the flags so that the result holds exactly if the `i1` value is true.
    pub(super) fn condition(&mut self, value: Value) -> Condition {
        let (value, inverted) = self.unwrapped(value);
        let instruction = self.definition(value);
        let condition = match instruction.op {
            _ if self.is_retested(value) => self.test_afresh(value),
            Op::Truncate if !self.is_wanted(value) => self.test_mask(instruction.operand(0), 1, Condition::NotEqual),
            _ => self.compare_with_zero(value, Condition::NotEqual),
        };
        if inverted { condition.inverted() } else { condition }
    }

    fn is_retested(&self, value: Value) -> bool {
        self.repeats_test(value, |test| {
            test.op != Op::FloatCompare(ir::FloatCondition::EQUAL)
                && (!self.is_outside_this_loop(value) || self.immediate(test.operand(1)).is_some())
        })
    }

    fn test_afresh(&mut self, value: Value) -> Condition {
        let instruction = self.definition(value);
        match instruction.op {
            Op::Compare(_)
                if self.has(Features::SSE41)
                    && let Some(test) = self.test_vectors(instruction) =>
            {
                test
            }
            Op::Compare(condition) => self.compare(instruction.pair(), flag_test(condition)),
            Op::FloatCompare(condition) => self.compare_floats(instruction, condition),
            Op::Overflows(checked) => self.checked(value, checked),
            _ => self.compare_with_zero(value, Condition::NotEqual),
        }
    }

    /// Whether `condition(value)` would test the carry flag for being set or for being clear, if either.
    pub(super) fn carry_sense(&self, value: Value) -> Option<bool> {
        let instruction = self.definition(value);
        let is_constant = |position| self.definition(instruction.operand(position)).op == Op::Constant;
        match instruction.op {
            _ if !self.is_retested(value) => None,
            Op::Overflows(Checked::UnsignedAdd | Checked::UnsignedSubtract) => Some(true),
            Op::Compare(_) if is_constant(0) || self.immediate(instruction.operand(1)) == Some(0) => None,
            Op::Compare(ir::Condition::Below) => Some(true),
            Op::Compare(ir::Condition::AboveOrEqual) => Some(false),
            Op::Compare(ir::Condition::Above) if !is_constant(1) => Some(true),
            Op::Compare(ir::Condition::BelowOrEqual) if !is_constant(1) => Some(false),
            _ => None,
        }
    }

    fn compare(&mut self, (left, right): (Value, Value), condition: Condition) -> Condition {
        let is_constant = |value| self.definition(value).op == Op::Constant;
        // A test of the carry flag alone is the cheapest to act on.
        let tests_two_flags = matches!(condition, Condition::Above | Condition::BelowOrEqual);
        let (left, right, condition) = match (is_constant(left) || tests_two_flags) && !is_constant(right) {
            true => (right, left, condition.swapped()),
            false => (left, right, condition),
        };
        if self.context.optimizes() && self.definition(right).op == Op::Constant {
            let counted = self.immediate(right).and_then(|bound| self.count_in_place(left, bound, condition));
            if let Some(condition) = counted.or_else(|| self.compare_low_part(left, right, condition)) {
                return condition;
            }
        }
        let width = width_of(self.type_of(left));
        let (left, right) = match (self.immediate(right), condition) {
            (Some(0), Condition::Less) | (Some(-1), Condition::LessOrEqual) => {
                return self.compare_with_zero(left, Condition::Sign);
            }
            (Some(0), Condition::GreaterOrEqual) | (Some(-1), Condition::Greater) => {
                return self.compare_with_zero(left, Condition::NoSign);
            }
            (Some(1), Condition::Less) if width_of(self.type_of(left)) > Width::Bits8 => {
                return self.compare_with_zero(left, Condition::LessOrEqual);
            }
            (Some(0), _) => return self.compare_with_zero(left, condition),
            (Some(immediate), _) => (self.register_or_memory(left), immediate.into()),
            (None, _) => match self.folded_load(left) {
                Some(memory) => (memory.into(), self.register(right).into()),
                None => (self.register(left).into(), self.register_or_memory(right)),
            },
        };
        self.compare_sources(width, left, right, condition)
    }

    /// Compares a masked or extended value with a constant by looking only at the part that can differ.
    fn compare_low_part(&mut self, value: Value, constant: Value, condition: Condition) -> Option<Condition> {
        use Condition::*;
        let (instruction, constant) = (self.definition(value), self.function.as_constant(constant)?);
        let is_unsigned = matches!(condition, Equal | NotEqual | Below | BelowOrEqual | Above | AboveOrEqual);
        let (part, mask) = match instruction.op {
            _ if !is_unsigned || constant == 0 => return None,
            Op::And if !self.is_wanted(value) => {
                (instruction.operand(0), self.function.as_constant(instruction.operand(1))?)
            }
            _ if instruction.ty == Type::I64 && self.significant_bits(value) <= 32 => (value, u32::MAX.into()),
            _ => return None,
        };
        if !matches!(mask, 0xff | 0xffff_ffff) || constant > mask || !self.context.apply(Mechanism::BitWidths) {
            return None;
        }
        let ty = Type::integer(mask.count_ones());
        let part = if part == value || self.has_one_use(value) {
            self.register_or_memory(part)
        } else {
            self.register(part).into()
        };
        Some(self.compare_sources(width_of(ty), part, (ty.signed(constant) as i32).into(), condition))
    }

    pub(super) fn compare_sources(
        &mut self,
        width: Width,
        left: Source,
        right: Source,
        condition: Condition,
    ) -> Condition {
        self.set_flags(Row::Cmp, width, left, right);
        condition
    }

    pub(super) fn set_flags(&mut self, row: Row, width: Width, left: Source, right: Source) {
        self.put(self.draft(row, width).from(left).from(right).with_traits(Traits::FLAGS_USED));
    }

    fn compare_with_zero(&mut self, mut value: Value, condition: Condition) -> Condition {
        // An extension is zero exactly if its operand is. Front ends extend a test to pass it to `__builtin_expect`.
        while matches!(condition, Condition::Equal | Condition::NotEqual)
            && let Some(extension) = self.exclusive(value).filter(|extension| matches!(extension.op, Op::Extend(_)))
        {
            value = extension.operand(0);
            if matches!(self.definition(value).op, Op::Compare(_)) && self.is_retested(value) && !self.is_testing_again
            {
                self.is_testing_again = true;
                let holds = self.test_afresh(value);
                self.is_testing_again = false;
                return if condition == Condition::Equal { holds.inverted() } else { holds };
            }
        }
        let width = width_of(self.type_of(value));
        if let Some(and) = self.exclusive(value).filter(|and| and.op == Op::And && !self.is_wanted(value)) {
            let (left, right) = self.commuted_to_fold(and.pair());
            if matches!(condition, Condition::Equal | Condition::NotEqual) {
                if let Some(mask) = self.function.as_constant(right) {
                    return self.test_mask(left, mask, condition);
                }
                for (bits, mask) in [(left, right), (right, left)] {
                    if let Some(bit) = self.single_bit(mask) {
                        return self.test_bit(bits, bit, condition);
                    }
                }
            }
            match (self.register(left).into(), self.exact_operand(right)) {
                (left, right @ Source::Memory(_)) => self.set_flags(Row::Test, width, right, left),
                (left, right) => self.set_flags(Row::Test, width, left, right),
            }
            return condition;
        }
        match self.register_or_memory(value) {
            memory @ Source::Memory(_) => self.set_flags(Row::Cmp, width, memory, 0.into()),
            register => self.set_flags(Row::Test, width, register, register),
        }
        condition
    }

    /// `condition` is `Equal` to test whether `value & mask` is zero, and else `NotEqual`.
    fn test_mask(&mut self, value: Value, mask: u64, condition: Condition) -> Condition {
        let shift = self.exclusive(value).filter(|shift| matches!(shift.op, Op::ShiftRight(_)));
        if let (1, Some(shift)) = (mask, shift) {
            let bit = self.shift_count(shift.operand(1), working_width(shift.ty));
            return self.test_bit(shift.operand(0), bit, condition);
        }
        let byte = mask.trailing_zeros() % 64 / 8;
        if mask >> (8 * byte) <= 0xff
            && let Some(memory) = self.folded_load(value)
        {
            let mask = i32::from((mask >> (8 * byte)) as i8);
            self.set_flags(Row::Test, Width::Bits8, memory.plus(byte as i32).into(), mask.into());
            return condition;
        }
        let register = self.register(value);
        let (width, mask) = match mask {
            0xff | 0xffff | 0xffff_ffff => (Width::holding(mask.count_ones()), register.into()),
            0..0xff => (Width::Bits8, i32::from(mask as i8).into()),
            0x100..0xffff_ffff => (Width::Bits32, (mask as i32).into()),
            _ if i32::try_from(mask as i64).is_ok() => (Width::Bits64, (mask as i32).into()),
            _ if mask.is_power_of_two() => {
                self.set_flags(Row::Bt, Width::Bits64, register.into(), (mask.trailing_zeros() as i32).into());
                return bit_test(condition);
            }
            _ => (Width::Bits64, self.integer_register(mask as i64, Width::Bits64).into()),
        };
        self.set_flags(Row::Test, width, register.into(), mask);
        condition
    }

    fn test_bit(&mut self, bits: Value, bit: Value, condition: Condition) -> Condition {
        let (width, bits) = (working_width(self.type_of(bits)), self.register(bits));
        let bit = match self.function.as_constant(bit) {
            Some(bit) => ((bit % u64::from(width.bits())) as i32).into(),
            None => self.register(bit).into(),
        };
        self.set_flags(Row::Bt, width, bits.into(), bit);
        bit_test(condition)
    }

    /// A test whose answer is wanted in a register.
    pub(super) fn set(&mut self, value: Value) {
        let (into, condition) = (self.result(value), self.test_afresh(value));
        self.set_if_any(into, condition);
    }

    /// As `set_if`, for a condition that may take two tests.
    fn set_if_any(&mut self, into: Virtual, condition: Condition) {
        let (row, halves) = match condition {
            Condition::EqualAndNoParity => (Row::And, [Condition::Equal, Condition::NoParity]),
            Condition::NotEqualOrParity => (Row::Or, [Condition::NotEqual, Condition::Parity]),
            _ => return self.set_if(into, condition),
        };
        let [first, second] = halves.map(|half| {
            let into = self.general(Width::Bits8);
            self.set_if(into, half);
            into
        });
        self.binary(row, Width::Bits8, into, first, second);
    }

    /// Defines `into` as 1 if the flags meet `condition`, and else as 0.
    pub(super) fn widen_flag(&mut self, into: Virtual, condition: Condition) {
        let byte = self.general(Width::Bits8);
        self.set_if_any(byte, condition);
        self.unary(Row::Movzx8, Width::Bits32, into, byte);
    }

    pub(super) fn set_if(&mut self, into: Virtual, condition: Condition) {
        self.put(self.draft(Row::Set, Width::Bits8).when(condition).to(into));
    }

    /// `Select` on an `i1`.
    pub(super) fn choose(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (test, ty) = (instruction.operand(0), instruction.ty);
        let (into, mut then, mut otherwise) = (self.result(value), instruction.operand(1), instruction.operand(2));
        if !ty.is_integer() && self.choose_by_mask(value) {
            return;
        }
        // The instruction overwrites `otherwise`, which is free if that dies here or is a constant.
        let rank = |value| match self.definition(value).op {
            _ if self.foldable_load(value).is_some() => 0,
            Op::Parameter if self.dies_here(value) => 4,
            _ if self.is_rematerializable(value) => 2,
            _ => 1 + 2 * u8::from(self.dies_here(value)),
        };
        let mut inverted = rank(then) > rank(otherwise);
        let may_be_composite = matches!(self.definition(test).op, Op::FloatCompare(_) | Op::Xor | Op::Freeze);
        if inverted {
            std::mem::swap(&mut then, &mut otherwise);
        }
        let (then, otherwise): (Source, _) = if self.owes_zeros(value) && ty.bits() < 32 {
            let [then, otherwise] = [then, otherwise].map(|value| self.extended(value, Sign::Unsigned, Width::Bits32));
            (then.into(), otherwise)
        } else if may_be_composite || !matches!(ty, Type::I32 | Type::I64) {
            (
                self.register(then).into(),
                if may_be_composite { self.register(otherwise) } else { self.source(otherwise) },
            )
        } else {
            (self.register_or_memory(then), self.source(otherwise))
        };
        let mut condition = self.condition(test);
        let (row, width) =
            if ty.is_integer() { (Row::Cmov, working_width(ty)) } else { (Row::CmovVector, width_of(ty)) };
        let (mut then, mut otherwise) = (then, Source::from(otherwise));
        // Two moves in a row can only mean "or".
        if condition.is_composite() && (condition == Condition::EqualAndNoParity) != inverted {
            std::mem::swap(&mut then, &mut otherwise);
            inverted = !inverted;
        }
        if inverted {
            condition = condition.inverted();
        }
        self.put(self.draft(row, width).when(condition).to(into).from(otherwise).from(then));
        if condition.is_composite() {
            self.last().traits -= Traits::COMMUTES;
        }
    }
}

/// The test after `bt` for `Equal` or `NotEqual` to zero.
fn bit_test(condition: Condition) -> Condition {
    if condition == Condition::Equal { Condition::AboveOrEqual } else { Condition::Below }
}

fn flag_test(condition: ir::Condition) -> Condition {
    match condition {
        ir::Condition::Equal => Condition::Equal,
        ir::Condition::NotEqual => Condition::NotEqual,
        ir::Condition::Above => Condition::Above,
        ir::Condition::AboveOrEqual => Condition::AboveOrEqual,
        ir::Condition::Below => Condition::Below,
        ir::Condition::BelowOrEqual => Condition::BelowOrEqual,
        ir::Condition::Greater => Condition::Greater,
        ir::Condition::GreaterOrEqual => Condition::GreaterOrEqual,
        ir::Condition::Less => Condition::Less,
        ir::Condition::LessOrEqual => Condition::LessOrEqual,
    }
}
