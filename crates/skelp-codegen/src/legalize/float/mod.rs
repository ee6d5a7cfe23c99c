//! Floating-point operations that the target lacks: in terms of others, in a wider type, or by the run-time library.
//!
//! `half` and `bfloat` compute in `float`. Its precision is over twice theirs, so rounding twice gives the same sum,
//! product, quotient and square root as rounding once. Where that does not hold, the first rounding is to odd: an
//! inexact result gets its last bit set, which tells the second rounding all that it needs of the bits that were lost.

mod convert;
mod expand;
mod format;

use skelp_ir::{Build, CallFlags, Condition, FloatCondition, Instruction, Math, Op, Sign, Type, Value};

use super::call::mode;
use super::lowering::Lowering;

/// Whether `ty` has lanes of `half` or `bfloat`.
fn is_short(ty: Type) -> bool {
    matches!(ty.lane(), Type::F16 | Type::BF16)
}

impl Lowering<'_> {
    /// Any operation to or from a scalar floating-point type.
    pub fn lower_float(&mut self, instruction: Instruction) -> Value {
        if let Some(result) = self.expand_float(instruction) {
            return result;
        }
        let (ty, mut operands) = (instruction.ty, self.operands(&instruction));
        let source = self.type_of(operands[0]);
        let name = match instruction.op {
            Op::FloatConvert | Op::IntegerToFloat(_) | Op::FloatToInteger(_)
                if !(is_short(source) && ty.is_integer()) =>
            {
                return self.convert_by_library(instruction);
            }
            Op::Math(Math::FusedMultiplyAdd) if is_short(ty) => return self.short_fused_multiply_add(&operands, ty),
            _ if is_short(source) => {
                for operand in &mut operands {
                    if self.type_of(*operand) == source {
                        *operand = self.convert(*operand, Type::F32);
                    }
                }
                let result = self.reissue(instruction, if ty == source { Type::F32 } else { ty }, &operands);
                return self.convert(result, ty);
            }
            Op::FloatCompare(condition) => return self.compare_by_library(condition, operands[0], operands[1]),
            Op::Math(math) => return self.math_by_library(instruction, math),
            Op::FloatAdd => "add",
            Op::FloatSubtract => "sub",
            Op::FloatMultiply => "mul",
            Op::FloatDivide => "div",
            _ => return self.refuse_operation(&instruction),
        };
        if ty == Type::F80 {
            return self.refuse_operation(&instruction);
        }
        self.compute(format!("__{name}{}3", mode(ty)), &operands, ty)
    }

    /// The product is exact in `double`, and the sum is rounded to odd by finding its error (Knuth's two-sum).
    fn short_fused_multiply_add(&mut self, operands: &[Value], ty: Type) -> Value {
        let [left, right, addend] = [0, 1, 2].map(|position| self.convert(operands[position], Type::F64));
        let product = self.binary(Op::FloatMultiply, left, right);
        let sum = self.binary(Op::FloatAdd, product, addend);
        let kept_addend = self.binary(Op::FloatSubtract, sum, product);
        let kept_product = self.binary(Op::FloatSubtract, sum, kept_addend);
        let [first, second] = [(product, kept_product), (addend, kept_addend)]
            .map(|(whole, kept)| self.binary(Op::FloatSubtract, whole, kept));
        let error = self.binary(Op::FloatAdd, first, second);
        let odd = self.round_to_odd(sum, error);
        self.convert(odd, ty)
    }

    /// The library's comparisons return an integer that stands in the same relation to zero, unless one is a NaN.
    fn compare_by_library(&mut self, condition: FloatCondition, left: Value, right: Value) -> Value {
        const LESS: FloatCondition = FloatCondition::LESS;
        const GREATER: FloatCondition = FloatCondition::GREATER;
        const EQUAL: FloatCondition = FloatCondition::EQUAL;
        let tests = [
            (EQUAL, "eq", Condition::Equal),
            (LESS, "lt", Condition::Less),
            (LESS | EQUAL, "le", Condition::LessOrEqual),
            (GREATER, "gt", Condition::Greater),
            (GREATER | EQUAL, "ge", Condition::GreaterOrEqual),
            (FloatCondition::UNORDERED, "unord", Condition::NotEqual),
        ];
        let Some((tested, name, relation)) = tests.into_iter().find(|test| [condition, !condition].contains(&test.0))
        else {
            return self.compare_in_two(condition, left, right);
        };
        let order = self.compute(format!("__{name}{}2", mode(self.type_of(left))), &[left, right], Type::I32);
        self.compare_with(if tested == condition { relation } else { relation.inverse() }, order, 0)
    }

    /// "Less or greater", or its opposite.
    pub fn compare_in_two(&mut self, condition: FloatCondition, left: Value, right: Value) -> Value {
        let halves = if condition.contains(FloatCondition::UNORDERED) {
            [FloatCondition::UNORDERED, FloatCondition::EQUAL]
        } else {
            [FloatCondition::LESS, FloatCondition::GREATER]
        };
        let [first, second] = halves.map(|half| self.compare_floats(half, left, right));
        self.binary(Op::Or, first, second)
    }

    fn math_by_library(&mut self, instruction: Instruction, math: Math) -> Value {
        let (ty, mut operands) = (instruction.ty, self.operands(&instruction));
        let source = self.type_of(operands[0]);
        if matches!(math, Math::PowI | Math::Ldexp) {
            operands[1] = self.clamp_exponent(operands[1]);
        }
        let suffix = match source {
            Type::F32 => "f",
            Type::F64 => "",
            _ if source == self.types.long_double => "l",
            Type::F128 => "f128",
            _ => return self.refuse_operation(&instruction),
        };
        let name = format!("{}{suffix}", library_name(math));
        match math {
            Math::PowI => self.compute(format!("__powi{}2", mode(ty)), &operands, ty),
            Math::RoundToInteger | Math::RintToInteger => {
                let result = self.compute(name, &operands, Type::I64);
                self.resize(result, Sign::Signed, ty)
            }
            Math::FrexpFraction | Math::FrexpExponent | Math::ModfFraction => {
                let second = self.scratch(source.bytes());
                let first = self.call_library(name, CallFlags::empty(), &[operands[0], second.base], source);
                if math != Math::FrexpExponent {
                    return first;
                }
                let exponent = self.load(Type::I32, second);
                self.resize(exponent, Sign::Signed, ty)
            }
            _ => self.compute(name, &operands, ty),
        }
    }

    /// The nearest C `int`.
    fn clamp_exponent(&mut self, mut exponent: Value) -> Value {
        if self.type_of(exponent).bits() > 32 {
            exponent = self.binary_with(Op::Minimum(Sign::Signed), exponent, i64::from(i32::MAX));
            exponent = self.binary_with(Op::Maximum(Sign::Signed), exponent, i64::from(i32::MIN));
        }
        self.resize(exponent, Sign::Signed, Type::I32)
    }
}

/// The C library's function for `double`.
fn library_name(math: Math) -> &'static str {
    use Math::*;
    match math {
        Absolute => "fabs",
        CopySign => "copysign",
        SquareRoot => "sqrt",
        Remainder => "fmod",
        FusedMultiplyAdd | MultiplyAdd => "fma",
        MinNum => "fmin",
        MaxNum => "fmax",
        Minimum => "fminimum",
        Maximum => "fmaximum",
        MinimumNum => "fminimum_num",
        MaximumNum => "fmaximum_num",
        Canonicalize => "canonicalize",
        Floor => "floor",
        Ceil => "ceil",
        Trunc => "trunc",
        Rint => "rint",
        NearbyInt => "nearbyint",
        Round => "round",
        RoundEven => "roundeven",
        RoundToInteger => "llround",
        RintToInteger => "llrint",
        Sin => "sin",
        Cos => "cos",
        Tan => "tan",
        Asin => "asin",
        Acos => "acos",
        Atan => "atan",
        Atan2 => "atan2",
        Sinh => "sinh",
        Cosh => "cosh",
        Tanh => "tanh",
        Exp => "exp",
        Exp2 => "exp2",
        Exp10 => "exp10",
        Log => "log",
        Log2 => "log2",
        Log10 => "log10",
        Pow | PowI => "pow",
        Ldexp => "ldexp",
        FrexpFraction | FrexpExponent => "frexp",
        ModfFraction => "modf",
    }
}
