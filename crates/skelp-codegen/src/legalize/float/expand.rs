//! Floating-point operations in terms of simpler ones, scalar or vector.

use skelp_ir::{Build, Condition, Flags, FloatCondition, Instruction, Math, Op, Sign, Type, Value};

use super::format::Format;
use super::is_short;
use crate::legalize::lowering::Lowering;

/// The most multiplications that a constant power becomes.
const POWER_STEPS: u32 = 12;

impl Lowering<'_> {
    pub fn expand_float(&mut self, instruction: Instruction) -> Option<Value> {
        let (ty, operands) = (instruction.ty, self.operands(&instruction));
        let (first, source) = (operands[0], self.type_of(operands[0]));
        let flagged = |op, operands: &[Value]| Instruction::from_slice(op, ty, operands).with_flags(instruction.flags);
        Some(match instruction.op {
            Op::FloatNegate => {
                let bits = self.mask_float(Op::Xor, first, Format::of(ty).sign);
                self.bitcast(bits, ty)
            }
            Op::Math(Math::Absolute) => {
                let bits = self.mask_float(Op::And, first, Format::of(ty).sign - 1);
                self.bitcast(bits, ty)
            }
            Op::Math(Math::CopySign) => {
                let magnitude = self.mask_float(Op::And, first, Format::of(ty).sign - 1);
                let sign = self.mask_float(Op::And, operands[1], Format::of(ty).sign);
                let bits = self.binary(Op::Or, magnitude, sign);
                self.bitcast(bits, ty)
            }
            Op::FloatClass => self.classify(first, instruction.index()),
            Op::FloatCompare(condition) if condition.is_empty() || condition.is_all() => {
                self.constant(ty, i64::from(condition.is_all()))
            }
            Op::FloatConvert | Op::IntegerToFloat(_) | Op::FloatToInteger(_) | Op::FloatToIntegerSaturating(_) => {
                return self.expand_conversion(instruction);
            }
            Op::Math(Math::MultiplyAdd) if self.has_on(Op::Math(Math::FusedMultiplyAdd), ty, 3) => {
                self.emit(flagged(Op::Math(Math::FusedMultiplyAdd), &operands))
            }
            Op::Math(Math::MultiplyAdd) => {
                let product = self.emit(flagged(Op::FloatMultiply, &operands[..2]));
                self.emit(flagged(Op::FloatAdd, &[product, operands[2]]))
            }
            _ if is_short(source) => return None,
            Op::Math(Math::Canonicalize) => {
                let one = self.power_of_two(ty, 0);
                self.emit(flagged(Op::FloatMultiply, &[first, one]))
            }
            Op::Math(math @ (Math::MinNum | Math::MinimumNum | Math::Minimum)) => {
                self.extremum(instruction, FloatCondition::LESS, math == Math::Minimum)
            }
            Op::Math(math @ (Math::MaxNum | Math::MaximumNum | Math::Maximum)) => {
                self.extremum(instruction, FloatCondition::GREATER, math == Math::Maximum)
            }
            Op::Math(Math::Round) if !instruction.has_effect() && self.has_on(Op::Math(Math::Trunc), ty, 1) => {
                // Adding a whole half would carry the number just below it up to 1.
                let nearly_half = self.pattern(ty, Format::of(ty).power_of_two(-1) - 1);
                let away = self.binary(Op::Math(Math::CopySign), nearly_half, first);
                let moved = self.binary(Op::FloatAdd, first, away);
                self.operate(Op::Math(Math::Trunc), [moved])
            }
            Op::Math(Math::PowI) if self.rules.context.optimizes() && !instruction.has_effect() => {
                let exponent = self.function.as_signed_constant(operands[1])?;
                return self.constant_power(first, exponent);
            }
            _ => return None,
        })
    }

    pub(super) fn power_of_two(&mut self, ty: Type, exponent: i64) -> Value {
        self.pattern(ty, Format::of(ty).power_of_two(exponent))
    }

    /// `op` of the bits of `value` and `mask`, as an integer.
    pub(super) fn mask_float(&mut self, op: Op, value: Value, mask: u128) -> Value {
        let bits = self.bits_of(value);
        let mask = self.pattern(self.type_of(bits), mask);
        self.binary(op, bits, mask)
    }

    /// The operand that stands in `relation` to the other, with -0 less than +0. A NaN wins or loses to a number.
    fn extremum(&mut self, instruction: Instruction, relation: FloatCondition, nan_wins: bool) -> Value {
        let (mut left, mut right) = instruction.pair();
        let format = Format::of(instruction.ty);
        let magnitude = |this: &Self, value| {
            this.uniform(value)
                .filter(|_| instruction.ty.lane_bits() <= 64)
                .map(|bits| u128::from(bits) & (format.sign - 1))
        };
        // A plain choice gives `right` for a NaN on either side, so put there the operand that should then be taken.
        if magnitude(self, if nan_wins { right } else { left }).is_some() {
            (left, right) = (right, left);
        }
        let doubtful = if nan_wins { left } else { right };
        let known = magnitude(self, doubtful);
        let mut beats = self.compare_floats(relation, left, right);
        let mut result = self.select(beats, left, right);
        if !instruction.flags.contains(Flags::NO_SIGNED_ZEROS) && known.is_none_or(|bits| bits == 0) {
            // Equal operands differ at most in their sign, which the minimum has if either does.
            let [left_bits, right_bits] = [left, right].map(|operand| self.bits_of(operand));
            let merged =
                self.binary(if relation == FloatCondition::LESS { Op::Or } else { Op::And }, left_bits, right_bits);
            let merged = self.bitcast(merged, instruction.ty);
            beats = self.compare_floats(FloatCondition::EQUAL, left, right);
            result = self.select(beats, merged, result);
        }
        if !instruction.flags.contains(Flags::NO_NANS) && known.is_none_or(|bits| bits > format.infinity()) {
            let is_nan = self.compare_floats(FloatCondition::UNORDERED, doubtful, doubtful);
            result = self.select(is_nan, left, result);
        }
        result
    }

    fn constant_power(&mut self, base: Value, exponent: i64) -> Option<Value> {
        let (one, magnitude) = (self.power_of_two(self.type_of(base), 0), exponent.unsigned_abs());
        let Some(top) = magnitude.checked_ilog2() else { return Some(one) };
        if top + magnitude.count_ones() > POWER_STEPS {
            return None;
        }
        let (mut square, mut power) = (base, None);
        for bit in 0..=top {
            if bit != 0 {
                square = self.binary(Op::FloatMultiply, square, square);
            }
            if magnitude >> bit & 1 != 0 {
                power = Some(power.map_or(square, |power| self.binary(Op::FloatMultiply, power, square)));
            }
        }
        power.map(|power| if exponent < 0 { self.binary(Op::FloatDivide, one, power) } else { power })
    }

    /// Each class is a range of bit patterns, so a run of neighbouring classes takes one comparison.
    fn classify(&mut self, value: Value, classes: u32) -> Value {
        let ty = self.type_of(value);
        let (format, integer) = (Format::of(ty), ty.as_integer());
        let infinity = format.infinity();
        // Zero, subnormal, normal, infinite, signalling and quiet: where each starts, and its bit for either sign.
        let starts = [0, 1, 1 << format.exponent_shift, infinity, infinity + 1, infinity | format.quiet(), format.sign];
        let [positive, negative] = [[6, 7, 8, 9, 0, 1], [5, 4, 3, 2, 0, 1]]
            .map(|bits| (0..6).fold(0u32, |set, class| set | (classes >> bits[class] & 1) << class));

        let mut bits = self.bits_of(value);
        if format.stored_one() != 0 {
            // A number that lacks its leading one is invalid, and counts as a signalling NaN.
            let (one, exponent) = (format.stored_one(), infinity - format.stored_one());
            let [has_one, has_exponent] = [one, exponent].map(|field| {
                let field = self.mask_float(Op::And, bits, field);
                self.compare_with(Condition::NotEqual, field, 0)
            });
            let (is_invalid, nan) =
                (self.compare(Condition::Above, has_exponent, has_one), self.pattern(integer, infinity + 1));
            bits = self.select(is_invalid, nan, bits);
        }
        let magnitude = self.mask_float(Op::And, bits, format.sign - 1);
        let mut result = None;
        let tests = [
            (positive & negative, magnitude, 0),
            (positive & !negative, bits, 0),
            (negative & !positive, bits, format.sign),
        ];
        for (mut set, subject, sign) in tests {
            while set != 0 {
                let first = set.trailing_zeros();
                let end = first + (set >> first).trailing_ones();
                set &= u32::MAX << end;
                let (low, high) = (starts[first as usize], starts[end as usize] - 1);
                // Magnitudes compare as signed numbers, which more targets can do in vectors.
                let (condition, subject, bound) = if low == high {
                    (Condition::Equal, subject, sign | low)
                } else if subject == magnitude && first == 0 {
                    (Condition::LessOrEqual, subject, high)
                } else if subject == magnitude && end == 6 {
                    (Condition::Greater, subject, low - 1)
                } else {
                    (Condition::BelowOrEqual, self.mask_float(Op::Subtract, subject, sign | low), high - low)
                };
                let bound = self.pattern(integer, bound);
                let inside = self.compare(condition, subject, bound);
                result = Some(result.map_or(inside, |result| self.binary(Op::Or, result, inside)));
            }
        }
        result.unwrap_or_else(|| self.constant(ty.with_lane(Type::I1), 0))
    }

    /// `rounded`, moved to its odd neighbour if it is even and falls short of the true value by a non-zero `error`.
    pub(super) fn round_to_odd(&mut self, rounded: Value, error: Value) -> Value {
        let (ty, zero) = (self.type_of(rounded), self.constant(self.type_of(error), 0));
        let bits = self.bits_of(rounded);
        let [is_low, is_high] =
            [FloatCondition::GREATER, FloatCondition::LESS].map(|side| self.compare_floats(side, error, zero));
        let is_negative = self.compare_with(Condition::Less, bits, 0);
        let overshot = self.select(is_negative, is_low, is_high);
        let is_inexact = self.binary(Op::Or, is_low, is_high);
        let [overshot, is_inexact] =
            [overshot, is_inexact].map(|flag| self.resize(flag, Sign::Unsigned, ty.as_integer()));
        let truncated = self.binary(Op::Subtract, bits, overshot);
        let odd = self.binary(Op::Or, truncated, is_inexact);
        self.bitcast(odd, ty)
    }
}
