//! Multiplication and division.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Memory, Operand, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{FunctionFlags, Op, Sign, Value};

use super::{X86Rules, width_of, working_width};
use crate::registers::{RAX, RDX};
use crate::table::{Row, Source};

impl X86Rules<'_> {
    pub(super) fn multiply(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, width) = (self.result(value), working_width(instruction.ty));
        let (left, right) = self.commuted_to_fold(instruction.pair());
        if let Some(factor) = self.immediate(right).filter(|&factor| !is_near_power_of_two(factor.into()))
            && instruction.ty.bits() >= 32
            && let Some(memory) = self.folded_load(left)
        {
            return self.put(self.draft(Row::ImulImmediate, width).to(into).from(memory).from(factor));
        }
        let left = self.register(left);
        match self.operand(right) {
            Source::Immediate(factor) => self.multiply_by(width, into, left, factor.into()),
            right => self.binary(Row::Imul, width, into, left, right),
        }
    }

    /// An index times `factor`, for one of perhaps several accesses.
    pub(super) fn scaled(&mut self, index: Virtual, factor: u32) -> Virtual {
        let product = self.general(Width::Bits64);
        self.multiply_by(Width::Bits64, product, index, factor.into());
        self.shared(product)
    }

    /// `imul` takes three cycles, so one or two shifts and address computations beat it.
    pub(super) fn multiply_by(&mut self, width: Width, into: Virtual, value: Virtual, factor: i64) {
        let by_address = |factor: i64| matches!(factor, 2 | 3 | 5 | 9);
        let is_single = |factor: i64| by_address(factor) || factor > 1 && (factor as u64).is_power_of_two();
        if by_address(factor) {
            return self.unary(Row::Lea, width, into, Memory::based(value, 0).with_index(value, factor as u8 - 1));
        }
        if is_single(factor) {
            return self.binary(Row::Shl, width, into, value, factor.trailing_zeros() as i32);
        }
        if self.context.optimizes() && !self.context.attributes.flags.contains(FunctionFlags::MINIMIZE_SIZE) {
            if let Some(first) = [9, 5, 3].into_iter().find(|first| factor % first == 0 && is_single(factor / first)) {
                let partial = self.general(width);
                self.multiply_by(width, partial, value, first);
                let partial = self.shared(partial);
                return self.multiply_by(width, into, partial, factor / first);
            }
            for (row, power) in [(Row::Add, factor - 1), (Row::Sub, factor + 1)] {
                if power > 4 && (power as u64).is_power_of_two() && power < 1 << 31 {
                    let shifted = self.compute(Row::Shl, width, value, power.trailing_zeros() as i32);
                    let shifted = self.shared(shifted);
                    return self.binary(row, width, into, shifted, value);
                }
            }
        }
        match i32::try_from(factor) {
            Ok(factor) => self.put(self.draft(Row::ImulImmediate, width).to(into).from(value).from(factor)),
            Err(_) => {
                let factor = self.integer_register(factor, width);
                self.binary(Row::Imul, width, into, value, factor);
            }
        }
    }

    pub(super) fn multiply_high(&mut self, value: Value, sign: Sign) {
        let high = self.result(value);
        self.multiply_wide(value, sign, high);
    }

    /// Multiplies the operands of `value` so that the overflow flag says whether the product fits.
    pub(super) fn checked_multiply(&mut self, value: Value, sign: Sign) {
        let (left, right) = self.commuted_to_fold(self.definition(value).pair());
        let width = width_of(self.type_of(left));
        if sign == Sign::Unsigned || width == Width::Bits8 {
            return self.multiply_wide(value, sign, Virtual::NONE);
        }
        let (left, right) = (self.register(left), self.register_or_immediate(right));
        let into = self.adopt_twin(value, Op::Multiply).unwrap_or_else(|| self.general(width));
        let row = if matches!(right, Source::Immediate(_)) { Row::ImulImmediate } else { Row::Imul };
        self.binary(row, width, into, left, right);
    }

    /// The double-width product of the operands of `value`. The low half goes to the plain multiplication before it.
    fn multiply_wide(&mut self, value: Value, sign: Sign, high: Virtual) {
        let (left, right) = self.commuted_to_fold(self.definition(value).pair());
        let width = width_of(self.type_of(left));
        let is_constant = self.function.as_constant(right).is_some() && !self.hoists();
        let (left, right) = if is_constant { (right, left) } else { (left, right) };
        let (left, right) = (self.source(left), self.register_or_memory(right));
        let low = self.adopt_twin(value, Op::Multiply).unwrap_or(Virtual::NONE);
        let row = if sign == Sign::Signed { Row::ImulWide } else { Row::Mul };
        let fixed =
            [Operand::fixed_use(left, RAX), Operand::fixed_definition(low, RAX), Operand::fixed_definition(high, RDX)];
        self.put_with(self.draft(row, width).from(right), &fixed);
    }

    /// `Divide` and `Remainder`; if one follows the other, one instruction serves both.
    pub(super) fn divide(&mut self, value: Value, sign: Sign) {
        let instruction = self.definition(value);
        let (into, (left, right)) = (self.result(value), instruction.pair());
        let (mut width, mut signed) = (working_width(instruction.ty), sign == Sign::Signed);
        let is_small = |value| self.is_non_negative(value) && self.significant_bits(value) <= 32;
        if is_small(left) && is_small(right) && self.context.apply(Mechanism::BitWidths) {
            (width, signed) = (Width::Bits32, false);
        }
        let dividend = self.extended_source(left, sign, width);
        let divisor = match instruction.ty.bits() == width.bits() {
            true => self.register_or_memory(right),
            false => self.extended(right, sign, width).into(),
        };
        let upper = if signed {
            let upper = self.general(width);
            let widen = if width == Width::Bits64 { Row::Cqo } else { Row::Cdq };
            self.put_with(
                self.draft(widen, width),
                &[Operand::fixed_use(dividend, RAX), Operand::fixed_definition(upper, RDX)],
            );
            upper
        } else {
            let zero = self.integer_recipe(0, width);
            self.floating(zero, instruction.ty)
        };
        let (quotient, remainder) = match instruction.op {
            Op::Divide(_) => (into, self.adopt_twin(value, Op::Remainder(sign)).unwrap_or(Virtual::NONE)),
            _ => (self.adopt_twin(value, Op::Divide(sign)).unwrap_or(Virtual::NONE), into),
        };
        let fixed = [
            Operand::fixed_use(dividend, RAX),
            Operand::fixed_use(upper, RDX),
            Operand::fixed_definition(quotient, RAX),
            Operand::fixed_definition(remainder, RDX),
        ];
        self.put_with(self.draft(if signed { Row::Idiv } else { Row::Div }, width).from(divisor), &fixed);
    }
}

/// Whether `factor` is a power of two times 1, 3, 5 or 9, or is next to a power of two.
fn is_near_power_of_two(factor: i64) -> bool {
    factor > 0
        && (matches!(factor >> factor.trailing_zeros(), 1 | 3 | 5 | 9)
            || [factor - 1, factor + 1].iter().any(|&near| (near as u64).is_power_of_two()))
}
