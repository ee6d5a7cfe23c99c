//! Integer arithmetic. An addition or subtraction absorbs a shift, an extension or a product.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Instruction, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Checked, Op, Sign, Type, Value};

use super::{AArch64Rules, ZERO, by_sign, width_of, working_width};
use crate::table::{Condition, Details, Row, Shift, immediate};

/// The furthest that an extended register can be shifted.
const EXTENDED_SHIFT: u32 = 4;

/// A register operand that its instruction shifts first.
#[derive(Clone, Copy)]
pub(super) struct Shifted {
    pub source: Value,
    pub shift: Shift,
    pub amount: u32,
}

impl Shifted {
    #[inline]
    fn left(source: Value, amount: u32) -> Self {
        Self { source, shift: Shift::Left, amount }
    }
}

/// The last operand of an arithmetic instruction, in terms of IR values.
#[derive(Clone, Copy)]
pub(super) enum Second {
    /// It may be negative.
    Immediate(i64),
    Shifted(Shifted),
    Extended(Value, Sign, u32),
}

impl Second {
    #[inline]
    fn plain(value: Value) -> Self {
        Self::Shifted(Shifted::left(value, 0))
    }

    #[inline]
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Shifted(Shifted { amount: 0, .. }))
    }
}

/// One of the factors of a product.
#[derive(Clone, Copy)]
enum Factor {
    Value(Value),
    Constant(i64),
}

/// The shift that a multiplication by `factor` is, if it is one.
fn as_shift(factor: i64) -> Option<u32> {
    (factor as u64).is_power_of_two().then_some(factor.trailing_zeros())
}

impl AArch64Rules<'_> {
    /// The best way to give `value` to `add`, `sub` or `cmp`.
    #[inline]
    pub(super) fn second(&self, value: Value) -> Second {
        match self.definition(value).op {
            Op::Constant => match self.type_of(value).signed(self.definition(value).immediate()) {
                constant if immediate::is_arithmetic(constant.unsigned_abs()) => Second::Immediate(constant),
                _ => Second::plain(value),
            },
            Op::ShiftLeft | Op::ShiftRight(_) | Op::Extend(_) => match self.shifted(value) {
                Shifted { source, shift: Shift::Left, amount } => self.scaled(source, amount),
                shifted => Second::Shifted(shifted),
            },
            _ => Second::plain(value),
        }
    }

    /// `value` as a register and the shift that it absorbs.
    #[inline]
    pub(super) fn shifted(&self, value: Value) -> Shifted {
        let instruction = self.definition(value);
        let shift = match instruction.op {
            Op::ShiftLeft => Shift::Left,
            Op::ShiftRight(Sign::Unsigned) if instruction.ty.bits() >= 32 => Shift::Right,
            Op::ShiftRight(Sign::Signed) if instruction.ty.bits() >= 32 => Shift::RightSigned,
            _ => return Shifted::left(value, 0),
        };
        match self.function.as_constant(instruction.operand(1)) {
            Some(amount)
                if amount < instruction.ty.bits().into()
                    && self.repeatable(value).is_some()
                    && self.context.allows(Mechanism::OperandFolding) =>
            {
                Shifted { source: instruction.operand(0), shift, amount: amount as u32 }
            }
            _ => Shifted::left(value, 0),
        }
    }

    /// `value` shifted left by `amount`, with any extension that it can absorb.
    fn scaled(&self, value: Value, amount: u32) -> Second {
        match self.costly_extension(value).filter(|_| amount <= EXTENDED_SHIFT) {
            Some((narrow, sign)) => Second::Extended(narrow, sign, amount),
            None => Second::Shifted(Shifted::left(value, amount)),
        }
    }

    /// What `value` extends, if that would take an instruction which its user can save.
    #[inline]
    pub(super) fn costly_extension(&self, value: Value) -> Option<(Value, Sign)> {
        let Op::Extend(sign) = self.definition(value).op else { return None };
        let narrow = self.repeatable(value)?.operand(0);
        let is_costly = self.type_of(narrow) != Type::I1 && !self.extends_for_free(narrow, sign);
        (is_costly && self.context.allows(Mechanism::OperandFolding)).then_some((narrow, sign))
    }

    /// `row` is one of `Add`, `Sub`, `Adds` and `Subs`. `left` may be `ZERO` only beside a shifted register.
    /// Gives the instruction, and its sources with their count.
    fn arithmetic(
        &mut self,
        row: Row,
        width: Width,
        left: Virtual,
        right: Second,
    ) -> (Instruction, [Virtual; 2], usize) {
        match right {
            Second::Immediate(constant) => {
                let row = if constant < 0 { row.opposite() } else { row };
                (row.with_immediate().at(width).with(constant.unsigned_abs() as i32), [left, ZERO], 1)
            }
            Second::Shifted(Shifted { source: value, shift, amount }) => {
                if amount != 0 {
                    self.context.applied(Mechanism::OperandFolding);
                }
                (row.at(width).shifted(shift, amount), [left, self.register(value)], 2)
            }
            Second::Extended(value, sign, amount) => {
                self.context.applied(Mechanism::OperandFolding);
                let from = width_of(self.type_of(value));
                (
                    row.extending().at(width).extended(from, sign == Sign::Signed, amount),
                    [left, self.register(value)],
                    2,
                )
            }
        }
    }

    fn put_arithmetic(&mut self, row: Row, width: Width, into: Virtual, left: Virtual, right: Second) {
        let (instruction, sources, count) = self.arithmetic(row, width, left, right);
        self.define(into, instruction, &sources[..count]);
    }

    /// As `put_arithmetic`, for the flags. `into` may be `ZERO`.
    pub(super) fn put_comparison(&mut self, row: Row, width: Width, into: Virtual, left: Virtual, right: Second) {
        let (instruction, [left, right], count) = self.arithmetic(row, width, left, right);
        self.put_test(instruction, &[into, left, right][..=count]);
    }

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

    /// The factors of `value`, if it is a product that takes a multiplication and has no other user.
    fn factors(&self, value: Value) -> Option<(Value, Factor)> {
        let product = self.absorbable(value).filter(|product| product.op == Op::Multiply)?;
        let (left, right) = self.commuted(product.pair());
        let right = self.function.as_signed_constant(right).map_or(Factor::Value(right), Factor::Constant);
        let is_cheap = matches!(right, Factor::Constant(factor) if as_shift(factor.wrapping_sub(1)).is_some());
        (!is_cheap && self.context.apply(Mechanism::MultiplyAdd)).then_some((left, right))
    }

    /// Adds `product` to `addend` or takes it away, if that can be one instruction.
    #[inline]
    fn accumulate(&mut self, into: Virtual, width: Width, addend: Value, product: Value, subtracts: bool) -> bool {
        let Some(factors) = self.factors(product) else { return false };
        let addend = self.register_or_zero(addend);
        self.multiply_add(into, width, addend, factors, subtracts);
        true
    }

    /// The 32-bit value that `factor` extends with `sign`.
    fn narrow_factor(&self, factor: Factor, sign: Sign) -> Option<Factor> {
        match factor {
            Factor::Constant(constant) => {
                let fits = if sign == Sign::Signed {
                    i32::try_from(constant).is_ok()
                } else {
                    u32::try_from(constant).is_ok()
                };
                fits.then_some(factor)
            }
            Factor::Value(value) if sign == Sign::Unsigned && self.significant_bits(value) <= 32 => {
                let narrow = self.costly_extension(value).filter(|&(narrow, _)| self.type_of(narrow) == Type::I32);
                Some(Factor::Value(narrow.map_or(value, |(narrow, _)| narrow)))
            }
            Factor::Value(value) => {
                let extension = self.definition(value);
                let is_word = extension.op == Op::Extend(sign) && self.type_of(extension.operand(0)) == Type::I32;
                is_word.then(|| Factor::Value(self.costly_extension(value).map_or(value, |(narrow, _)| narrow)))
            }
        }
    }

    fn multiply_add(
        &mut self,
        into: Virtual,
        width: Width,
        addend: Virtual,
        (left, right): (Value, Factor),
        subtracts: bool,
    ) {
        let whole = (Row::Madd, [Factor::Value(left), right]);
        let long = |(sign, row)| Some((row, [self.narrow_factor(whole.1[0], sign)?, self.narrow_factor(right, sign)?]));
        let longs = [(Sign::Signed, Row::Smaddl), (Sign::Unsigned, Row::Umaddl)];
        let (row, factors) = longs.into_iter().filter(|_| width == Width::Bits64).find_map(long).unwrap_or(whole);
        let [left, right] = factors.map(|factor| match factor {
            Factor::Value(value) => self.register(value),
            Factor::Constant(constant) => {
                self.integer_register(constant, if row == Row::Madd { width } else { Width::Bits32 })
            }
        });
        self.put(row.plus(subtracts.into()).at(width), &[into, left, right, addend]);
    }

    pub(super) fn multiply(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, width, (left, right)) =
            (self.result(value), working_width(instruction.ty), self.commuted(instruction.pair()));
        let Some(factor) = self.function.as_signed_constant(right) else {
            return self.multiply_add(into, width, ZERO, (left, Factor::Value(right)), false);
        };
        // Each is the row, whether its first operand is the value rather than zero, and what the second must be.
        let ways = [
            (Row::Add, false, factor),
            (Row::Sub, false, factor.wrapping_neg()),
            (Row::Add, true, factor.wrapping_sub(1)),
            (Row::Sub, true, 1i64.wrapping_sub(factor)),
        ];
        for (row, keeps, multiple) in ways {
            if let Some(amount) = as_shift(multiple).filter(|&amount| amount < width.bits()) {
                let source = self.register(left);
                return self.put(
                    row.at(width).shifted(Shift::Left, amount),
                    &[into, if keeps { source } else { ZERO }, source],
                );
            }
        }
        self.multiply_add(into, width, ZERO, (left, Factor::Constant(factor)), false);
    }

    pub(super) fn multiply_high(&mut self, value: Value, sign: Sign) {
        let instruction = self.definition(value);
        let (into, [left, right]) =
            (self.result(value), [0, 1].map(|position| self.register(instruction.operand(position))));
        if instruction.ty == Type::I64 {
            return self.put(by_sign(sign, Row::Smulh, Row::Umulh).at(Width::Bits64), &[into, left, right]);
        }
        let product = self.compute(by_sign(sign, Row::Smaddl, Row::Umaddl).at(Width::Bits64), &[left, right, ZERO]);
        self.put(Row::Ubfm.at(Width::Bits64).with_pair(32, 63), &[into, product]);
    }

    pub(super) fn divide(&mut self, value: Value, sign: Sign) {
        let instruction = self.definition(value);
        let (into, width) = (self.result(value), working_width(instruction.ty));
        let [left, right] = [0, 1].map(|position| self.extended(instruction.operand(position), sign, width));
        let division = by_sign(sign, Row::Sdiv, Row::Udiv).at(width);
        let quotient = self.compute(division, &[left, right]);
        let quotient = self.shared(quotient);
        if instruction.op == Op::Divide(sign) {
            return self.copy_with_zeros(into, quotient);
        }
        self.put(Row::Msub.at(width), &[into, quotient, right, left]);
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

    /// Sets the flags to "not equal" if the product does not fit in `width`.
    fn test_product(&mut self, sign: Sign, width: Width, [left, right]: [Virtual; 2]) {
        let long = |row: Row| row.at(Width::Bits64);
        if width == Width::Bits32 {
            let product = self.compute(long(by_sign(sign, Row::Smaddl, Row::Umaddl)), &[left, right, ZERO]);
            let comparison = long(Row::SubsExtended).extended(Width::Bits32, sign == Sign::Signed, 0);
            return self.put_test(comparison, &[ZERO, product, product]);
        }
        let high = self.compute(long(by_sign(sign, Row::Smulh, Row::Umulh)), &[left, right]);
        let low = if sign == Sign::Signed { self.compute(long(Row::Madd), &[left, right, ZERO]) } else { ZERO };
        self.put_test(long(Row::Subs).shifted(Shift::RightSigned, 63), &[ZERO, high, low]);
    }
}
