//! Floating-point arithmetic and conversions. Division, roots and the rest are calls that legalisation has made.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::Virtual;
use skelp_codegen::select::Operands;
use skelp_ir::{self as ir, Flags, Math, Op, Sign, Type, Value};

use super::Source::{Half, Whole};
use super::{HexagonRules, by_sign, by_size};
use crate::table::Row;

impl HexagonRules<'_> {
    pub(super) fn float_arithmetic(&mut self, into: Virtual, instruction: &ir::Instruction) {
        let (ty, first) = (instruction.ty, instruction.operand(0));
        let row = match instruction.op {
            Op::FloatNegate => return self.change_sign(into, Row::ToggleBitImmediate, first),
            Op::Math(Math::Absolute) => return self.change_sign(into, Row::ClearBitImmediate, first),
            Op::Math(Math::FusedMultiplyAdd) => {
                return self.fuse(into, instruction.operand(2), (first, instruction.operand(1)), false);
            }
            Op::FloatAdd | Op::FloatSubtract if self.contract(into, instruction) => return,
            Op::FloatMultiply if ty == Type::F64 => return self.multiply_doubles(into, instruction.pair()),
            Op::FloatMultiply => Row::FloatMultiply,
            Op::FloatAdd => by_size(ty, Row::FloatAdd, Row::DoubleAdd),
            Op::FloatSubtract => by_size(ty, Row::FloatSubtract, Row::DoubleSubtract),
            Op::Math(Math::MinNum) => by_size(ty, Row::FloatMinimum, Row::DoubleMinimum),
            _ => by_size(ty, Row::FloatMaximum, Row::DoubleMaximum),
        };
        self.apply(into, row, (first, instruction.operand(1)));
    }

    fn change_sign(&mut self, into: Virtual, row: Row, value: Value) {
        let register = self.register(value);
        if self.type_of(value) == Type::F32 {
            return self.define(into, row.with(31), &[Whole(register)]);
        }
        let upper = self.compute(row.with(31), &[Half(register, 1)]);
        self.define(into, Row::Combine.plain(), &[upper, Half(register, 0)]);
    }

    /// Fuses a sum or difference of `float`s with the product in it, if both allow that.
    fn contract(&mut self, into: Virtual, sum: &ir::Instruction) -> bool {
        let ((left, right), subtracts) = (sum.pair(), sum.op == Op::FloatSubtract);
        let may_fuse = |instruction: &ir::Instruction| instruction.flags.contains(Flags::CONTRACT);
        let product = |value| self.absorbable(value).filter(|inner| inner.op == Op::FloatMultiply && may_fuse(inner));
        let found = product(right)
            .map(|product| (left, product))
            .or(product(left).filter(|_| !subtracts).map(|product| (right, product)));
        let found =
            found.filter(|_| sum.ty == Type::F32 && may_fuse(sum) && self.context.apply(Mechanism::MultiplyAdd));
        found.inspect(|&(addend, product)| self.fuse(into, addend, product.pair(), subtracts)).is_some()
    }

    fn fuse(&mut self, into: Virtual, addend: Value, factors: (Value, Value), mut subtracts: bool) {
        let factors = [factors.0, factors.1].map(|factor| {
            let negation =
                Some(self.definition(factor)).filter(|inner| inner.op == Op::FloatNegate && !self.is_wanted(factor));
            subtracts ^= negation.is_some();
            self.word(negation.map_or(factor, |negation| negation.operand(0)))
        });
        let old = self.source(addend);
        self.update(into, old, Row::FloatAddProduct.plus(subtracts.into()).plain(), &factors);
    }

    /// The factors are scaled out of the subnormal range, and the products of their halves are summed from the lowest.
    fn multiply_doubles(&mut self, into: Virtual, (left, right): (Value, Value)) {
        let (left, right) = (self.operand(left), self.operand(right));
        let [left, right] =
            [[left, right], [right, left]].map(|both| Whole(self.compute_pair(Row::DoubleMultiplyFix.plain(), &both)));
        let mut sum = self.compute_pair(Row::DoubleMultiplyLow.plain(), &[left, right]);
        for both in [[left, right], [right, left]] {
            let next = self.temporary(Type::F64);
            self.update(next, std::mem::replace(&mut sum, next), Row::DoubleMultiplyCross.plain(), &both);
        }
        self.update(into, sum, Row::DoubleMultiplyHigh.plain(), &[left, right]);
    }

    /// Each direction has its rows in order of the float's size, the integer's size and the sign.
    pub(super) fn convert(&mut self, into: Virtual, instruction: &ir::Instruction) {
        let (ty, source) = (instruction.ty, self.type_of(instruction.operand(0)));
        let pick = |first: Row, sign: Sign, float: Type, integer: Type| {
            by_sign(sign, first.plus(4 * usize::from(float == Type::F64) + 2 * usize::from(integer == Type::I64)))
        };
        let row = match instruction.op {
            Op::IntegerToFloat(sign) => pick(Row::WordToFloat, sign, ty, source),
            Op::FloatToInteger(sign) => pick(Row::FloatToWord, sign, source, ty),
            _ => by_size(ty, Row::DoubleToFloat, Row::FloatToDouble),
        };
        let source = self.operand(instruction.operand(0));
        self.define(into, row.plain(), &[source]);
    }
}
