//! Products and quotients. A product absorbs the extensions of its factors, and the addition that uses it.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Op, Sign, Type, Value};

use super::{AArch64Rules, ZERO, by_sign, working_width};
use crate::table::{Details, Row, Shift};

/// One of the factors of a product.
#[derive(Clone, Copy)]
pub(super) enum Factor {
    Value(Value),
    Constant(i64),
}

/// The shift that a multiplication by `factor` is, if it is one.
pub(super) fn as_shift(factor: i64) -> Option<u32> {
    (factor as u64).is_power_of_two().then_some(factor.trailing_zeros())
}

impl AArch64Rules<'_> {
    /// The factors of `value`, if it is a product that takes a multiplication and has no other user.
    pub(super) fn factors(&self, value: Value) -> Option<(Value, Factor)> {
        let product = self.absorbable(value).filter(|product| product.op == Op::Multiply)?;
        let (left, right) = self.commuted(product.pair());
        let right = self.function.as_signed_constant(right).map_or(Factor::Value(right), Factor::Constant);
        let is_cheap = matches!(right, Factor::Constant(factor) if as_shift(factor.wrapping_sub(1)).is_some());
        (!is_cheap && self.context.apply(Mechanism::MultiplyAdd)).then_some((left, right))
    }

    /// Adds `product` to `addend` or takes it away, if that can be one instruction.
    #[inline]
    pub(super) fn accumulate(
        &mut self,
        into: Virtual,
        width: Width,
        addend: Value,
        product: Value,
        subtracts: bool,
    ) -> bool {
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

    pub(super) fn multiply_add(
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

    /// Sets the flags to "not equal" if the product does not fit in `width`.
    pub(super) fn test_product(&mut self, sign: Sign, width: Width, [left, right]: [Virtual; 2]) {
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
