//! Shifts and rotations. The processor masks a count to five or six bits, so any mask of its own can go.

use skelp_codegen::machine::{Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Op, Sign, Value};

use super::{X86Rules, width_of, working_width};
use crate::Features;
use crate::table::{Row, Source};

impl X86Rules<'_> {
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
}
