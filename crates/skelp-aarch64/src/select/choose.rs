//! Choices on an `i1`. The second source of `csel` can be incremented, inverted or negated for free.

use skelp_codegen::machine::Width;
use skelp_codegen::select::Operands;
use skelp_ir::{Op, Sign, Type, Value};

use super::{AArch64Rules, ZERO, width_of, working_width};
use crate::table::{Details, Row};

impl AArch64Rules<'_> {
    pub(super) fn choose(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, ty, [test, then, otherwise]) =
            (self.result(value), instruction.ty, [0, 1, 2].map(|position| instruction.operand(position)));
        if ty == Type::I1 && self.is_tested_afresh(value) {
            let condition = self.condition(value);
            return self.set_if(into, condition);
        }
        if ty.is_integer() {
            return self.choose_integer(value, test, [then, otherwise]);
        }
        let (then, otherwise, condition) = (self.register(then), self.register(otherwise), self.condition(test));
        if ty.bits() <= 64 {
            return self.put(Row::Fcsel.at(width_of(ty).max(Width::Bits32)).when(condition), &[into, then, otherwise]);
        }
        let word = self.compute(Row::Csinv.at(Width::Bits32).when(condition.inverted()), &[ZERO, ZERO]);
        let mask = self.compute_vector(Row::DupGeneral.on(Width::Bits32, Width::Bits128), &[word]);
        self.put(Row::Bsl.at(Width::Bits128), &[into, mask, then, otherwise]);
    }

    fn choose_integer(&mut self, value: Value, test: Value, [then, otherwise]: [Value; 2]) {
        let (into, ty) = (self.result(value), self.type_of(value));
        let is_exact = ty == Type::I1 || self.owes_zeros(value) && ty.bits() < 32;
        let (inverted, first, (row, second)) = match self.derivation(otherwise, then, is_exact) {
            Some(derived) => (false, then, derived),
            None => match self.derivation(then, otherwise, is_exact) {
                Some(derived) => (true, otherwise, derived),
                None => (false, then, (Row::Csel, Some(otherwise))),
            },
        };
        let mut register = |source: Option<Value>| match source {
            None => ZERO,
            Some(source) if self.function.as_constant(source) == Some(0) => ZERO,
            Some(source) if self.owes_zeros(value) => self.extended(source, Sign::Unsigned, Width::Bits32),
            Some(source) => self.register(source),
        };
        let first_register = register(Some(first));
        let second = if second == Some(first) { first_register } else { register(second) };
        let condition = self.condition(test);
        let condition = if inverted { condition.inverted() } else { condition };
        self.put(row.at(working_width(ty)).when(condition), &[into, first_register, second]);
    }

    /// The row that makes `value` from a source that costs less, and that source unless it is zero. With `is_exact`,
    /// the bits above a narrow result must stay clear.
    fn derivation(&self, value: Value, other: Value, is_exact: bool) -> Option<(Row, Option<Value>)> {
        let signed = |value| self.function.as_signed_constant(value);
        if self.function.as_constant(value) == Some(1) {
            return Some((Row::Csinc, None));
        }
        if is_exact {
            return None;
        }
        match (signed(value), signed(other)) {
            (Some(-1), _) => return Some((Row::Csinv, None)),
            (Some(0), _) | (_, Some(-1..=1)) if signed(value).is_some() => return None,
            (Some(own), Some(base)) if own == base.wrapping_add(1) => return Some((Row::Csinc, Some(other))),
            (Some(own), Some(base)) if own == base.wrapping_neg() => return Some((Row::Csneg, Some(other))),
            _ => {}
        }
        let instruction = self.absorbable(value)?;
        match instruction.op {
            Op::Add if signed(instruction.operand(1)) == Some(1) => Some((Row::Csinc, Some(instruction.operand(0)))),
            Op::Offset if instruction.immediate() == 1 => Some((Row::Csinc, Some(instruction.operand(0)))),
            Op::Xor if signed(instruction.operand(1)) == Some(-1) => Some((Row::Csinv, Some(instruction.operand(0)))),
            Op::Subtract if signed(instruction.operand(0)) == Some(0) => {
                Some((Row::Csneg, Some(instruction.operand(1))))
            }
            _ => None,
        }
    }
}
