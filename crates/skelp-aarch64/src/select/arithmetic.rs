//! Sums, differences and extremes of integers. An addition or subtraction absorbs a shift, an extension or a product.

use skelp_codegen::machine::{Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Checked, Op, Sign, Type, Value};

use super::multiply::{Factor, as_shift};
use super::second::{Second, Shifted};
use super::{AArch64Rules, ZERO, working_width};
use crate::table::{Condition, Details, Row, Shift, immediate};

impl AArch64Rules<'_> {
    pub(super) fn add(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, width, (left, right)) =
            (self.result(value), working_width(instruction.ty), self.commuted(instruction.pair()));
        if let Some(constant) = self.function.as_signed_constant(right) {
            if !immediate::is_arithmetic(constant.unsigned_abs()) && self.accumulate(into, width, right, left, false) {
                return;
            }
            let left = self.register(left);
            return self.add_constant(width, into, left, constant);
        }
        if self.context.optimizes() {
            for (addend, other) in [(right, left), (left, right)] {
                if self.accumulate(into, width, other, addend, false) || self.add_truth(into, width, other, addend) {
                    return;
                }
            }
        }
        let (left, second) = match self.second(right) {
            second if second.is_plain() && !self.second(left).is_plain() => (right, self.second(left)),
            second => (left, second),
        };
        let left = self.register(left);
        self.put_arithmetic(Row::Add, width, into, left, second);
    }

    pub(super) fn add_constant(&mut self, width: Width, into: Virtual, mut base: Virtual, constant: i64) {
        let (size, sign) = (constant.unsigned_abs(), constant.signum());
        let mut rest = constant;
        if !immediate::is_arithmetic(size) {
            if !(1 << 16..1 << 24).contains(&size) || self.hoists() {
                let constant = self.integer_register(constant, width);
                return self.put(Row::Add.at(width), &[into, base, constant]);
            }
            let partial = self.general(width);
            self.put_arithmetic(Row::Add, width, partial, base, Second::Immediate(sign * (size & !0xfff) as i64));
            (base, rest) = (partial, sign * (size & 0xfff) as i64);
        }
        self.put_arithmetic(Row::Add, width, into, base, Second::Immediate(rest));
    }

    /// `Offset` and `Index`.
    pub(super) fn add_to_address(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, base) = (self.result(value), self.register(instruction.operand(0)));
        if instruction.op == Op::Offset {
            return self.add_constant(Width::Bits64, into, base, instruction.immediate() as i64);
        }
        let (index, scale) = (instruction.operand(1), i64::from(instruction.index()));
        let negated = self.absorbable(index).filter(|negation| {
            negation.op == Op::Subtract && self.function.as_constant(negation.operand(0)) == Some(0)
        });
        let (row, index) = negated.map_or((Row::Add, index), |negation| (Row::Sub, negation.operand(1)));
        let second = match (as_shift(scale), self.shifted(index)) {
            (Some(0), _) if let Some(factors) = self.factors(index) => {
                return self.multiply_add(into, Width::Bits64, base, factors, row == Row::Sub);
            }
            (Some(0), _) => self.second(index),
            (Some(amount), Shifted { source, shift: Shift::Left, amount: more }) if amount + more < 64 => {
                self.scaled(source, amount + more)
            }
            (Some(amount), _) => Second::Shifted(Shifted::left(index, amount)),
            (None, _) => {
                return self.multiply_add(into, Width::Bits64, base, (index, Factor::Constant(scale)), row == Row::Sub);
            }
        };
        self.put_arithmetic(row, Width::Bits64, into, base, second);
    }

    pub(super) fn subtract(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, width, (left, right)) = (self.result(value), working_width(instruction.ty), instruction.pair());
        if self.accumulate(into, width, left, right, true) || self.subtract_borrow(into, left, right) {
            return;
        }
        let (left, second) = match self.function.as_constant(left) {
            Some(0) => (ZERO, Second::Shifted(self.shifted(right))),
            _ => (self.register(left), self.second(right)),
        };
        self.put_arithmetic(Row::Sub, width, into, left, second);
    }

    /// The condition that `value` is the 0 or 1 of, if it would otherwise be made only for this.
    fn truth_of(&self, value: Value) -> Option<Value> {
        let truth = self.absorbable(value).filter(|extension| extension.op == Op::Extend(Sign::Unsigned))?.operand(0);
        (self.type_of(truth) == Type::I1 && self.is_tested_afresh(truth)).then_some(truth)
    }

    /// Adds a condition to `other` by choosing, or by adding the carry flag.
    fn add_truth(&mut self, into: Virtual, width: Width, other: Value, addend: Value) -> bool {
        let Some(truth) = self.truth_of(addend) else { return false };
        if !self.propagate_carry(into, Checked::UnsignedAdd, other, truth) {
            let (other, condition) = (self.register(other), self.condition(truth));
            self.put(Row::Csinc.at(width).when(condition.inverted()), &[into, other, other]);
        }
        true
    }

    fn subtract_borrow(&mut self, into: Virtual, left: Value, right: Value) -> bool {
        self.truth_of(right).is_some_and(|truth| self.propagate_carry(into, Checked::UnsignedSubtract, left, truth))
    }

    /// The upper word of a sum or difference of two: `words` with the carry or borrow `truth`.
    fn propagate_carry(&mut self, into: Virtual, checked: Checked, words: Value, truth: Value) -> bool {
        if self.definition(truth).op != Op::Overflows(checked) {
            return false;
        }
        let [left, right] = match self.absorbable(words).filter(|words| words.op == checked.op()) {
            Some(words) => [0, 1].map(|position| self.register_or_zero(words.operand(position))),
            None => [self.register_or_zero(words), ZERO],
        };
        self.condition(truth);
        let row = if checked == Checked::UnsignedAdd { Row::Adc } else { Row::Sbc };
        self.put(row.at(working_width(self.type_of(words))), &[into, left, right]);
        true
    }

    pub(super) fn extremum(&mut self, value: Value, sign: Sign) {
        let instruction = self.definition(value);
        let (into, width, (left, right)) =
            (self.result(value), working_width(instruction.ty), self.commuted(instruction.pair()));
        let is_minimum = instruction.op == Op::Minimum(sign);
        let (left, constant) = (self.extended(left, sign, width), self.function.as_constant(right));
        if constant == Some(0) && sign == Sign::Signed {
            let row = if is_minimum { Row::And } else { Row::Bic };
            return self.put(row.at(width).shifted(Shift::RightSigned, width.bits() - 1), &[into, left, left]);
        }
        let (row, right) =
            if constant == Some(1) { (Row::Csinc, ZERO) } else { (Row::Csel, self.extended(right, sign, width)) };
        match right == ZERO {
            true => self.put_test(Row::SubsImmediate.at(width).with(1), &[ZERO, left]),
            false => self.put_test(Row::Subs.at(width), &[ZERO, left, right]),
        }
        let less = if sign == Sign::Signed { Condition::Less } else { Condition::Below };
        self.put(row.at(width).when(if is_minimum { less } else { less.inverted() }), &[into, left, right]);
    }

    pub(super) fn absolute(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, width) = (self.result(value), working_width(instruction.ty));
        let source = self.extended(instruction.operand(0), Sign::Signed, width);
        self.put_test(Row::SubsImmediate.at(width), &[ZERO, source]);
        self.put(Row::Csneg.at(width).when(Condition::NotNegative), &[into, source, source]);
    }

    /// Does the operation that `value` checks, and gives the condition for its overflow.
    pub(super) fn checked(&mut self, value: Value, checked: Checked) -> Condition {
        let instruction = self.definition(value);
        let width = working_width(self.type_of(instruction.operand(0)));
        let (left, right) =
            if checked.op() == Op::Subtract { instruction.pair() } else { self.commuted(instruction.pair()) };
        let left = self.register(left);
        if checked.op() == Op::Multiply {
            let right = self.register(right);
            self.test_product(checked.sign(), width, [left, right]);
            return Condition::NotEqual;
        }
        // Subtracting the negative of a constant sets the same flags as adding it, unless it is zero.
        let second = self.second(right);
        let into = self.adopt_twin(value, checked.op()).unwrap_or(ZERO);
        self.put_comparison(if checked.op() == Op::Add { Row::Adds } else { Row::Subs }, width, into, left, second);
        match checked {
            Checked::UnsignedAdd => Condition::AboveOrEqual,
            Checked::UnsignedSubtract => Condition::Below,
            _ => Condition::Overflow,
        }
    }
}
