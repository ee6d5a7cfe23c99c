//! Changes of width that need an instruction.

use skelp_codegen::machine::{Virtual, Width};
use skelp_codegen::select::{CallRules, Operands};
use skelp_ir::{Op, Sign, Type, Value};

use super::{X86Rules, width_of, working_width};
use crate::table::Row;

impl X86Rules<'_> {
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
