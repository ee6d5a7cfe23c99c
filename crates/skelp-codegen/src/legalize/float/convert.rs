//! Conversions to and from floating-point types, scalar or vector.
//!
//! A conversion that the target lacks goes through one that it has, and must still round only once. Where that takes
//! two steps, the first *rounds to odd*: if it drops any bit that is set, it sets the last bit that it keeps. The
//! second then sees on which side of a tie the exact number lay. For an unsigned `x` with its top bit set:
//!
//! ```text
//! float(x)  =  2 * signed_float(x >> 1 | x & 1)
//! ```

use skelp_ir::{Build, Condition, Flags, FloatCondition, Instruction, Op, Sign, Type, Value};

use super::format::Format;
use super::is_short;
use crate::legalize::call::mode;
use crate::legalize::lowering::Lowering;

impl Lowering<'_> {
    /// Between floating-point types, if they differ.
    pub(super) fn convert(&mut self, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty { value } else { self.unary(Op::FloatConvert, ty, value) }
    }

    pub(super) fn convert_by_library(&mut self, instruction: Instruction) -> Value {
        let (ty, value) = (instruction.ty, instruction.operand(0));
        let source = self.type_of(value);
        let (operation, arity) = match instruction.op {
            Op::IntegerToFloat(Sign::Signed) => ("float", ""),
            Op::IntegerToFloat(Sign::Unsigned) => ("floatun", ""),
            Op::FloatToInteger(Sign::Signed) => ("fix", ""),
            Op::FloatToInteger(Sign::Unsigned) => ("fixuns", ""),
            _ if source.bits() < ty.bits() => ("extend", "2"),
            _ => ("trunc", "2"),
        };
        if [source, ty].contains(&Type::F80) && !self.types.extended {
            return self.refuse_operation(&instruction);
        }
        self.compute(format!("__{operation}{}{}{arity}", mode(source), mode(ty)), &[value], ty)
    }

    /// What this leaves is between scalars that the library knows, or is for `lower_vector`.
    pub(super) fn expand_conversion(&mut self, instruction: Instruction) -> Option<Value> {
        let (ty, value) = (instruction.ty, instruction.operand(0));
        let (source, single) = (self.type_of(value), ty.with_lane(Type::F32));
        match instruction.op {
            Op::FloatConvert if source == ty => Some(value),
            Op::FloatConvert if source.lane() == Type::BF16 && ty == single => {
                let bits = self.bits_of(value);
                let bits = self.resize(bits, Sign::Unsigned, single.as_integer());
                let bits = self.shift_left(bits, 16);
                Some(self.bitcast(bits, single))
            }
            Op::IntegerToFloat(sign) => self.integer_to_float(instruction, sign),
            _ if is_short(source) && ty != single => {
                let value = self.convert(value, single);
                Some(self.reissue(instruction, ty, &[value]))
            }
            Op::FloatConvert => (ty.lane() == Type::BF16).then(|| self.round_to_bfloat(value)),
            Op::FloatToInteger(sign) => self.float_to_integer(instruction, sign),
            Op::FloatToIntegerSaturating(sign) => Some(self.saturate_to_integer(value, sign, ty)),
            _ => None,
        }
    }

    fn round_to_bfloat(&mut self, value: Value) -> Value {
        let source = self.type_of(value);
        let mut single = self.convert(value, source.with_lane(Type::F32));
        if single != value {
            let restored = self.convert(single, source);
            let error = self.binary(Op::FloatSubtract, value, restored);
            single = self.round_to_odd(single, error);
        }
        let bits = self.bits_of(single);
        let upper = self.shift_right(Sign::Unsigned, bits, 16);
        let is_odd = self.binary_with(Op::And, upper, 1);
        let nudge = self.binary_with(Op::Add, is_odd, 0x7fff);
        let rounded = self.binary(Op::Add, bits, nudge);
        let rounded = self.shift_right(Sign::Unsigned, rounded, 16);
        let quiet = self.binary_with(Op::Or, upper, Format::of(Type::BF16).quiet() as i64);
        let is_nan = self.compare_floats(FloatCondition::UNORDERED, single, single);
        let result = self.select(is_nan, quiet, rounded);
        let result = self.resize(result, Sign::Unsigned, source.with_lane(Type::I16));
        self.bitcast(result, source.with_lane(Type::BF16))
    }

    /// The narrowest integer of 32, 64 or 128 bits that holds every value of `integer`, with the sign to convert it by:
    /// signed, which targets are likelier to have, if there is room.
    fn conversion_type(&self, integer: Type, sign: Sign) -> (Type, Sign) {
        let bits = integer.lane_bits();
        let can_grow =
            bits == 32 && sign == Sign::Unsigned && integer.is_integer() && self.function.pointer == Type::I64;
        let wide = if can_grow { 64 } else { bits.next_power_of_two().max(32) };
        (integer.with_lane(Type::integer(wide)), if wide > bits { Sign::Signed } else { sign })
    }

    fn integer_to_float(&mut self, instruction: Instruction, sign: Sign) -> Option<Value> {
        let (ty, value) = (instruction.ty, instruction.operand(0));
        let (source, single) = (self.type_of(value), ty.with_lane(Type::F32));
        let (bits, library_bits) = (source.lane_bits(), self.library_bits());
        let convert = |this: &mut Self, sign, ty, value| {
            this.emit(Instruction::new(Op::IntegerToFloat(sign), ty, [value]).with_flags(instruction.flags))
        };
        if is_short(ty) {
            // Every integer that `float` rounds is beyond the range of `half`.
            let precision = Format::of(single).precision;
            let is_safe = ty.lane() == Type::F16 || bits <= precision;
            let wide = if is_safe {
                convert(self, sign, single, value)
            } else {
                self.scale_to_float(value, sign, single, precision)
            };
            return Some(self.convert(wide, ty));
        }
        if bits > library_bits {
            if Format::of(ty).precision + 2 > library_bits {
                return Some(self.refuse_operation(&instruction));
            }
            return Some(self.scale_to_float(value, sign, ty, library_bits));
        }
        if sign == Sign::Unsigned && instruction.flags.contains(Flags::NON_NEGATIVE) && source.lane() != Type::I1 {
            return Some(convert(self, Sign::Signed, ty, value));
        }
        let (wide, wide_sign) = self.conversion_type(source, sign);
        if wide != source {
            let value = self.resize(value, sign, wide);
            return Some(convert(self, wide_sign, ty, value));
        }
        if ty.is_vector() {
            return (sign == Sign::Unsigned && !instruction.has_effect())
                .then(|| self.unsigned_lanes_to_float(value, ty))?;
        }
        if sign == Sign::Signed || !self.has(Instruction::new(Op::IntegerToFloat(Sign::Signed), ty, [value])) {
            return None;
        }
        if Format::of(ty).precision >= bits {
            let (signed, wrap, zero) =
                (convert(self, Sign::Signed, ty, value), self.power_of_two(ty, i64::from(bits)), self.constant(ty, 0));
            let is_large = self.compare_with(Condition::Less, value, 0);
            let correction = self.select(is_large, wrap, zero);
            return Some(self.binary(Op::FloatAdd, signed, correction));
        }
        // A large number is halved, rounding to odd, and doubled afterwards.
        let (half, last) = (self.shift_right(Sign::Unsigned, value, 1), self.binary_with(Op::And, value, 1));
        let half = self.binary(Op::Or, half, last);
        let is_large = self.compare_with(Condition::Less, value, 0);
        let fitted = self.select(is_large, half, value);
        let result = convert(self, Sign::Signed, ty, fitted);
        let doubled = self.binary(Op::FloatAdd, result, result);
        Some(self.select(is_large, doubled, result))
    }

    /// Converts the two halves of each lane exactly, so that their sum is the only rounding.
    fn unsigned_lanes_to_float(&mut self, value: Value, ty: Type) -> Option<Value> {
        let half = self.type_of(value).lane_bits() / 2;
        if ty.lane_bits() < 2 * half {
            return None;
        }
        let (format, value) = (Format::of(ty), self.resize(value, Sign::Unsigned, ty.as_integer()));
        let halves = [
            (self.shift_right(Sign::Unsigned, value, half), half),
            (self.binary_with(Op::And, value, (1 << half) - 1), 0),
        ];
        let [high, low] = halves.map(|(field, scale)| {
            // As the low bits of this power's significand, the field counts in units of `2^scale`.
            let exponent = i64::from(format.precision - 1 + scale);
            let bits = self.mask_float(Op::Or, field, format.power_of_two(exponent));
            let (sum, power) = (self.bitcast(bits, ty), self.power_of_two(ty, exponent));
            self.binary(Op::FloatSubtract, sum, power)
        });
        Some(self.binary(Op::FloatAdd, high, low))
    }

    /// Converts the top `kept` bits of the magnitude, rounded to odd, and scales the result back.
    fn scale_to_float(&mut self, value: Value, sign: Sign, ty: Type, kept: u32) -> Value {
        let (source, format) = (self.type_of(value), Format::of(ty));
        let magnitude = if sign == Sign::Signed { self.operate(Op::Absolute, [value]) } else { value };
        let zeros = self.operate(Op::CountLeadingZeros, [magnitude]);
        let zeros = self.resize(zeros, Sign::Unsigned, ty.with_lane(Type::I32));
        let excess = self.constant(self.type_of(zeros), i64::from(source.lane_bits() - kept));
        let shift = self.binary(Op::SubtractSaturating(Sign::Unsigned), excess, zeros);

        let amount = self.resize(shift, Sign::Unsigned, source);
        let top = self.binary(Op::ShiftRight(Sign::Unsigned), magnitude, amount);
        let restored = self.binary(Op::ShiftLeft, top, amount);
        let is_inexact = self.compare(Condition::NotEqual, restored, magnitude);
        let [top, is_inexact] =
            [top, is_inexact].map(|part| self.resize(part, Sign::Unsigned, ty.with_lane(Type::integer(kept))));
        let odd = self.binary(Op::Or, top, is_inexact);
        let fraction = self.unary(Op::IntegerToFloat(Sign::Unsigned), ty, odd);

        let exponent = self.binary_with(Op::Minimum(Sign::Unsigned), shift, i64::from(format.bias));
        let exponent = self.resize(exponent, Sign::Unsigned, ty.as_integer());
        let exponent = self.shift_left(exponent, format.exponent_shift);
        let scale = self.mask_float(Op::Add, exponent, format.power_of_two(0));
        let scale = self.bitcast(scale, ty);
        let result = self.binary(Op::FloatMultiply, fraction, scale);
        if sign == Sign::Unsigned {
            return result;
        }
        let (negated, is_negative) =
            (self.operate(Op::FloatNegate, [result]), self.compare_with(Condition::Less, value, 0));
        self.select(is_negative, negated, result)
    }

    fn float_to_integer(&mut self, instruction: Instruction, sign: Sign) -> Option<Value> {
        let (ty, value) = (instruction.ty, instruction.operand(0));
        let (source, bits) = (self.type_of(value), ty.lane_bits());
        let convert =
            |sign, ty, value| Instruction::new(Op::FloatToInteger(sign), ty, [value]).with_flags(instruction.flags);
        if bits > self.library_bits() {
            return Some(self.decode_to_integer(value, ty));
        }
        let (wide, wide_sign) = self.conversion_type(ty, sign);
        if wide != ty {
            let result = self.emit(convert(wide_sign, wide, value));
            // A lane that does not fit is poison, so a saturating instruction may narrow it.
            let fits = if sign == Sign::Signed { Flags::NO_SIGNED_WRAP } else { Flags::NO_UNSIGNED_WRAP };
            let flags = if ty.is_vector() { fits } else { Flags::empty() };
            return Some(self.emit(Instruction::new(Op::Truncate, ty, [result]).with_flags(flags)));
        }
        let has_signed = if ty.is_vector() { bits == 32 } else { self.has(convert(Sign::Signed, ty, value)) };
        if sign == Sign::Signed || !has_signed {
            return None;
        }
        // The top bit is taken off before the conversion, and put back after it.
        let (top, zero) = (self.power_of_two(source, i64::from(bits - 1)), self.constant(source, 0));
        let is_large = self.compare_floats(FloatCondition::GREATER | FloatCondition::EQUAL, value, top);
        let excess = self.select(is_large, top, zero);
        let rest = self.binary(Op::FloatSubtract, value, excess);
        let (low, high) = (self.emit(convert(Sign::Signed, ty, rest)), self.resize(is_large, Sign::Unsigned, ty));
        let high = self.shift_left(high, bits - 1);
        Some(self.binary(Op::Xor, low, high))
    }

    /// Shifts the significand by the exponent, in an integer at least as wide as the significand.
    fn decode_to_integer(&mut self, value: Value, ty: Type) -> Value {
        let (format, bits) = (Format::of(self.type_of(value)), self.bits_of(value));
        let leading = 1 << (format.precision - 1);
        let fraction = self.mask_float(Op::And, bits, leading - 1);
        let significand = self.mask_float(Op::Or, fraction, leading);
        let magnitude = self.mask_float(Op::And, bits, format.sign - 1);
        let exponent = self.shift_right(Sign::Unsigned, magnitude, format.exponent_shift);
        let exponent = self.resize(exponent, Sign::Unsigned, ty.with_lane(Type::I32));

        // At this exponent the significand is the integer. One of the two shifts is by zero.
        let unit = self.constant(self.type_of(exponent), i64::from(format.bias + format.precision - 1));
        let [up, down] = [(exponent, unit), (unit, exponent)]
            .map(|(from, to)| self.binary(Op::SubtractSaturating(Sign::Unsigned), from, to));
        let down = self.binary_with(Op::Minimum(Sign::Unsigned), down, i64::from(format.precision));
        let down = self.resize(down, Sign::Unsigned, self.type_of(bits));
        let whole = self.binary(Op::ShiftRight(Sign::Unsigned), significand, down);
        let [whole, up] = [whole, up].map(|part| self.resize(part, Sign::Unsigned, ty));
        let result = self.binary(Op::ShiftLeft, whole, up);
        let is_negative = self.compare_with(Condition::Less, bits, 0);
        let negative = self.resize(is_negative, Sign::Signed, ty);
        self.negate_where(negative, result)
    }

    fn saturate_to_integer(&mut self, value: Value, sign: Sign, ty: Type) -> Value {
        let (source, (least, greatest)) = (self.type_of(value), self.extremes(ty, sign));
        let format = Format::of(source);
        let above = format.power_of_two(i64::from(ty.lane_bits()) - i64::from(sign == Sign::Signed));
        let mut result = self.unary(Op::FloatToInteger(sign), ty, value);
        let mut clamp = |condition, bound, limit| {
            let bound = self.pattern(source, bound);
            let is_outside = self.compare_floats(condition, value, bound);
            result = self.select(is_outside, limit, result);
        };
        clamp(FloatCondition::GREATER | FloatCondition::EQUAL, above, greatest);
        if sign == Sign::Unsigned {
            clamp(!FloatCondition::GREATER, 0, least);
            return result;
        }
        clamp(FloatCondition::LESS | FloatCondition::EQUAL, format.sign | above, least);
        let (zero, is_nan) = (self.constant(ty, 0), self.compare_floats(FloatCondition::UNORDERED, value, value));
        self.select(is_nan, zero, result)
    }
}
