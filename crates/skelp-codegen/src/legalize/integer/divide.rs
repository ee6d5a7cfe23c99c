//! Division without a dividing instruction.
//!
//! To divide by a constant `d`, multiply by `m = ceil(2^k / d)` and shift right by `k`. The product is too large by
//! `x * e / d`, where `e = m * d - 2^k`, so the quotient is exact for every `x` below `2^n` if `e <= 2^(k - n)`
//! (Granlund and Montgomery, 1994). For 32 bits and `d = 10`, the least such `k` is 35, with `m = 0xcccccccd`.

use skelp_ir::{Build, Condition, Flags, Instruction, Op, Sign, Type, Value};
use smallvec::smallvec;

use crate::Mechanism;
use crate::legalize::call::mode;
use crate::legalize::lowering::Lowering;

/// The multiplier `m`, and the shift `k` less the width of the type.
struct Reciprocal {
    multiplier: u128,
    shift: u32,
}

impl Reciprocal {
    /// For dividends below `2^precision` in a type of `bits`. `divisor` is no power of two, and is below `2^63`.
    fn new(divisor: u64, bits: u32, precision: u32) -> Self {
        let divisor = u128::from(divisor);
        let error = |shift: u32| divisor - (1 << (bits + shift)) % divisor;
        let most = divisor.ilog2() + 1;
        let shift = (0..most).find(|&shift| error(shift) <= 1 << (bits + shift - precision)).unwrap_or(most);
        Self { multiplier: (1u128 << (bits + shift)).div_ceil(divisor), shift }
    }
}

impl Lowering<'_> {
    /// A `Divide` or `Remainder` of a legal scalar or of whole words.
    pub(super) fn lower_division(&mut self, instruction: Instruction) -> Value {
        let (ty, (dividend, divisor), (sign, is_remainder)) =
            (instruction.ty, instruction.pair(), kind(instruction.op));
        if let Some(result) = self.divide_by_constant(instruction) {
            return result;
        }
        let word = self.types.word;
        if ty.bits() < 32 {
            return self.in_wider(instruction, Type::I32).unwrap_or(dividend);
        }
        let words = [self.parts(dividend), self.parts(divisor)];
        let length = |words: &[Value]| words.iter().rposition(|&word| self.function.as_constant(word) != Some(0));
        let needed = length(&words[0]).max(length(&words[1])).unwrap_or(0) + 1;
        if needed < words[0].len() {
            let narrow = Type::integer(needed as u32 * word.bits());
            let [dividend, divisor] = words.map(|words| self.joined(narrow, &words[..needed]));
            let op = if is_remainder { Op::Remainder(Sign::Unsigned) } else { Op::Divide(Sign::Unsigned) };
            let result = self.binary(op, dividend, divisor);
            return self.resize(result, Sign::Unsigned, ty);
        }
        if ty.bits() <= self.library_bits() {
            let (prefix, operation) =
                (if sign == Sign::Signed { "" } else { "u" }, if is_remainder { "mod" } else { "div" });
            return self.compute(format!("__{prefix}{operation}{}3", mode(ty)), &[dividend, divisor], ty);
        }
        if sign == Sign::Unsigned {
            return self.divide_bit_by_bit(dividend, divisor)[usize::from(is_remainder)];
        }
        let [top, bottom] = [dividend, divisor].map(|operand| self.sign_fill(operand));
        let (dividend, divisor) = (self.negate_where(top, dividend), self.negate_where(bottom, divisor));
        let magnitude = self.divide_bit_by_bit(dividend, divisor)[usize::from(is_remainder)];
        let negative = if is_remainder { top } else { self.binary(Op::Xor, top, bottom) };
        self.negate_where(negative, magnitude)
    }

    /// The quotient and the remainder. The dividend moves into the remainder as the quotient takes its place.
    fn divide_bit_by_bit(&mut self, dividend: Value, divisor: Value) -> [Value; 2] {
        let ty = self.type_of(dividend);
        let (zero, one) = (self.constant(ty, 0), self.constant(ty, 1));
        let state = self.repeat_times(ty.bits(), &[dividend, zero], |this, state| {
            let remainder = this.operate(Op::FunnelShiftLeft, [state[1], state[0], one]);
            let reduced = this.binary(Op::Subtract, remainder, divisor);
            let fits = this.compare(Condition::AboveOrEqual, remainder, divisor);
            let (quotient, digit) = (this.shift_left(state[0], 1), this.resize(fits, Sign::Unsigned, ty));
            smallvec![this.binary(Op::Or, quotient, digit), this.select(fits, reduced, remainder)]
        });
        [state[0], state[1]]
    }

    /// Whether the divisor is negative, and its magnitude as an odd number and a shift, if it is a constant.
    fn constant_divisor(&mut self, divisor: Value, sign: Sign) -> Option<(bool, u64, u32)> {
        let ty = self.type_of(divisor);
        if ty.lane_bits() <= 64 {
            let bits = self.uniform(divisor).filter(|&bits| bits != 0)?;
            let is_negative = sign == Sign::Signed && ty.signed(bits) < 0;
            let magnitude = if is_negative { ty.signed(bits).unsigned_abs() } else { bits };
            return Some((is_negative, magnitude >> magnitude.trailing_zeros(), magnitude.trailing_zeros()));
        }
        // Of wider constants, only the positive powers of two.
        let (word, mut found) = (self.types.word.bits(), None);
        for (index, part) in self.parts(divisor).into_iter().enumerate() {
            let bits = self.function.as_constant(part)?;
            if bits != 0 && (!bits.is_power_of_two() || found.replace(index as u32 * word + bits.ilog2()).is_some()) {
                return None;
            }
        }
        found.filter(|&shift| sign == Sign::Unsigned || shift + 1 < ty.bits()).map(|shift| (false, 1, shift))
    }

    /// A `Divide` or `Remainder` by a constant, if it is one. Lanes are 8, 16, 32 or 64 bits, or whole words.
    pub fn divide_by_constant(&mut self, instruction: Instruction) -> Option<Value> {
        let (ty, (dividend, divisor), (sign, is_remainder)) =
            (instruction.ty, instruction.pair(), kind(instruction.op));
        if !self.rules.multiplies_to_divide() {
            return None;
        }
        let (is_negative, odd, shift) = self.constant_divisor(divisor, sign)?;
        self.rules.context.applied(Mechanism::ConstantDivision);
        if odd == 1 && is_remainder {
            let (unit, biased) = (self.single_bit(ty, shift), self.bias_towards_zero(dividend, sign, shift));
            let low = self.binary_with(Op::Subtract, unit, 1);
            if sign == Sign::Unsigned {
                return Some(self.binary(Op::And, dividend, low));
            }
            let high = self.not(low);
            let multiple = self.binary(Op::And, biased, high);
            return Some(self.binary(Op::Subtract, dividend, multiple));
        }
        let quotient = if instruction.flags.contains(Flags::EXACT) && !is_remainder {
            let shifted = self.shift_right(sign, dividend, shift);
            if odd == 1 { shifted } else { self.binary_with(Op::Multiply, shifted, inverse(odd) as i64) }
        } else if odd == 1 {
            let biased = self.bias_towards_zero(dividend, sign, shift);
            self.shift_right(sign, biased, shift)
        } else if sign == Sign::Signed {
            self.signed_quotient(dividend, odd << shift)
        } else {
            self.unsigned_quotient(dividend, odd << shift)
        };
        Some(if is_remainder {
            let multiple = self.binary_with(Op::Multiply, quotient, (odd << shift) as i64);
            self.binary(Op::Subtract, dividend, multiple)
        } else if is_negative {
            let zero = self.constant(ty, 0);
            self.binary(Op::Subtract, zero, quotient)
        } else {
            quotient
        })
    }

    /// Adds `2^shift - 1` to a negative dividend, so that dropping its low bits rounds towards zero.
    fn bias_towards_zero(&mut self, dividend: Value, sign: Sign, shift: u32) -> Value {
        if sign == Sign::Unsigned || shift == 0 {
            return dividend;
        }
        let negative = if shift == 1 { dividend } else { self.sign_fill(dividend) };
        let bias = self.shift_right(Sign::Unsigned, negative, self.type_of(dividend).lane_bits() - shift);
        self.binary(Op::Add, dividend, bias)
    }

    /// A legal scalar at least twice as wide as `ty`, in which one plain multiplication does the job.
    fn product_type(&self, ty: Type) -> Option<Type> {
        Some(Type::integer((2 * ty.bits()).max(32))).filter(|&wide| ty.is_integer() && self.types.contains(wide))
    }

    /// `value * multiplier >> (bits + shift)`, where the multiplier is below `2^bits`.
    fn scale(&mut self, value: Value, sign: Sign, reciprocal: &Reciprocal) -> Value {
        let (ty, multiplier) = (self.type_of(value), reciprocal.multiplier as i64);
        if let Some(wide) = self.product_type(ty) {
            let value = self.resize(value, sign, wide);
            let product = self.binary_with(Op::Multiply, value, multiplier);
            let scaled = self.shift_right(sign, product, ty.bits() + reciprocal.shift);
            return self.resize(scaled, sign, ty);
        }
        let mut high = self.binary_with(Op::MultiplyHigh(sign), value, multiplier);
        if sign == Sign::Signed && ty.signed(multiplier as u64) < 0 {
            high = self.binary(Op::Add, high, value);
        }
        self.shift_right(sign, high, reciprocal.shift)
    }

    fn unsigned_quotient(&mut self, dividend: Value, divisor: u64) -> Value {
        let ty = self.type_of(dividend);
        let bits = ty.lane_bits();
        if ty.signed(divisor) < 0 {
            let fits = self.compare_with(Condition::AboveOrEqual, dividend, divisor as i64);
            return self.resize(fits, Sign::Unsigned, ty);
        }
        let reciprocal = Reciprocal::new(divisor, bits, bits);
        if reciprocal.multiplier >> bits == 0 {
            return self.scale(dividend, Sign::Unsigned, &reciprocal);
        }
        // The multiplier is one bit too long. Shifting an even divisor's zeros out of the dividend makes room for it.
        let zeros = divisor.trailing_zeros();
        if zeros != 0 {
            let shifted = self.shift_right(Sign::Unsigned, dividend, zeros);
            return self.scale(shifted, Sign::Unsigned, &Reciprocal::new(divisor >> zeros, bits, bits - zeros));
        }
        // Otherwise its top bit adds the dividend, by an average that cannot overflow.
        let rest = Reciprocal { multiplier: reciprocal.multiplier - (1 << bits), shift: 0 };
        let high = self.scale(dividend, Sign::Unsigned, &rest);
        let gap = self.binary(Op::Subtract, dividend, high);
        let half = self.shift_right(Sign::Unsigned, gap, 1);
        let average = self.binary(Op::Add, high, half);
        self.shift_right(Sign::Unsigned, average, reciprocal.shift - 1)
    }

    /// The scaled dividend is rounded down, so a negative one needs 1 more.
    fn signed_quotient(&mut self, dividend: Value, magnitude: u64) -> Value {
        let bits = self.type_of(dividend).lane_bits();
        let floor = self.scale(dividend, Sign::Signed, &Reciprocal::new(magnitude, bits, bits - 1));
        let negative = self.sign_fill(dividend);
        self.binary(Op::Subtract, floor, negative)
    }
}

/// The sign of a division, and whether it is the remainder that is wanted.
fn kind(op: Op) -> (Sign, bool) {
    let is_signed = matches!(op, Op::Divide(Sign::Signed) | Op::Remainder(Sign::Signed));
    (if is_signed { Sign::Signed } else { Sign::Unsigned }, matches!(op, Op::Remainder(_)))
}

/// The inverse of an odd number modulo `2^64`. Each of Newton's steps doubles the bits that are right, from three.
fn inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |guess, _| guess.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(guess))))
}
