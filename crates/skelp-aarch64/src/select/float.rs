//! Floating-point arithmetic, whose scalar and vector forms differ only in their rows, and conversions.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Class, Instruction, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{self as ir, Flags, Math, Op, Type, Value};

use super::vector::sized;
use super::{AArch64Rules, by_sign, width_of};
use crate::table::{Details, Row};

/// The scalar and the vector row of a function that is one instruction.
pub fn math_rows(math: Math) -> Option<[Row; 2]> {
    use Row::*;
    Some(match math {
        Math::Absolute => [Fabs, FabsVector],
        Math::SquareRoot => [Fsqrt, FsqrtVector],
        Math::FusedMultiplyAdd | Math::MultiplyAdd => [Fmadd, Fmla],
        Math::MinNum => [Fminnm, FminnmVector],
        Math::MaxNum => [Fmaxnm, FmaxnmVector],
        Math::Minimum => [Fmin, FminVector],
        Math::Maximum => [Fmax, FmaxVector],
        Math::Floor => [Frintm, FrintmVector],
        Math::Ceil => [Frintp, FrintpVector],
        Math::Trunc => [Frintz, FrintzVector],
        Math::Rint => [Frintx, FrintxVector],
        Math::NearbyInt => [Frinti, FrintiVector],
        Math::Round => [Frinta, FrintaVector],
        Math::RoundEven => [Frintn, FrintnVector],
        _ => return None,
    })
}

/// The one of a scalar and a vector row that suits `ty`.
fn suited([scalar, vector]: [Row; 2], ty: Type) -> Instruction {
    if ty.is_vector() { sized(vector, ty) } else { scalar.at(width_of(ty)) }
}

impl AArch64Rules<'_> {
    pub(super) fn float_arithmetic(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, ty, operands) = (self.result(value), instruction.ty, self.function.operands(value));
        let rows = match instruction.op {
            Op::FloatAdd | Op::FloatSubtract if self.contract(into, instruction) => return,
            Op::FloatMultiply if ty.is_vector() => return self.multiply_vectors(into, instruction),
            Op::FloatNegate
                if let Some(product) =
                    self.absorbable(operands[0]).filter(|product| product.op == Op::FloatMultiply && ty.is_float()) =>
            {
                let factors = [0, 1].map(|position| self.register(product.operand(position)));
                return self.put(Row::Fnmul.at(width_of(ty)), &[into, factors[0], factors[1]]);
            }
            Op::FloatAdd => [Row::Fadd, Row::FaddVector],
            Op::FloatSubtract => [Row::Fsub, Row::FsubVector],
            Op::FloatMultiply => [Row::Fmul, Row::FmulVector],
            Op::FloatDivide => [Row::Fdiv, Row::FdivVector],
            Op::FloatNegate => [Row::Fneg, Row::FnegVector],
            Op::Math(Math::FusedMultiplyAdd | Math::MultiplyAdd) => {
                self.fuse(into, instruction.pair(), operands[2], [false; 2]);
                return self.pin_if(instruction);
            }
            Op::Math(Math::CopySign) => return self.copy_sign(into, instruction),
            Op::Math(Math::RoundToInteger | Math::RintToInteger) => return self.convert(value),
            Op::Math(math) if let Some(rows) = math_rows(math) => rows,
            _ => return self.refuse_instruction(value),
        };
        let mut sources = [into; 2];
        operands.iter().zip(&mut sources).for_each(|(&operand, source)| *source = self.register(operand));
        self.define(into, suited(rows, ty), &sources[..operands.len()]);
        self.pin_if(instruction);
    }

    /// Fuses a sum or difference with a product, where both allow it.
    fn contract(&mut self, into: Virtual, sum: &ir::Instruction) -> bool {
        if sum.flags & (Flags::CONTRACT | Flags::PINNED) != Flags::CONTRACT || !self.context.optimizes() {
            return false;
        }
        let ((left, right), subtracts) = (sum.pair(), sum.op == Op::FloatSubtract);
        for (product, addend, negations) in [(left, right, [false, subtracts]), (right, left, [subtracts, false])] {
            let product = self.absorbable(product).filter(|product| product.op == Op::FloatMultiply);
            if let Some(product) = product.filter(|product| product.flags.contains(Flags::CONTRACT))
                && self.context.apply(Mechanism::MultiplyAdd)
            {
                self.fuse(into, product.pair(), addend, negations);
                return true;
            }
        }
        false
    }

    /// `value` without a negation, which then toggles `negated`.
    fn without_negation(&self, value: Value, negated: &mut bool) -> Value {
        let negation = self.repeatable(value).filter(|negation| negation.op == Op::FloatNegate);
        *negated ^= negation.is_some();
        negation.map_or(value, |negation| negation.operand(0))
    }

    /// A product plus `addend`, with either negated.
    fn fuse(
        &mut self,
        into: Virtual,
        (left, right): (Value, Value),
        addend: Value,
        [mut minus_product, mut minus_addend]: [bool; 2],
    ) {
        let ty = self.type_of(addend);
        let (left, right) =
            (self.without_negation(left, &mut minus_product), self.without_negation(right, &mut minus_product));
        if ty.is_float() {
            let addend = self.without_negation(addend, &mut minus_addend);
            let row = match (minus_product, minus_addend) {
                (false, false) => Row::Fmadd,
                (true, false) => Row::Fmsub,
                (false, true) => Row::Fnmsub,
                (true, true) => Row::Fnmadd,
            };
            let sources = [left, right, addend].map(|value| self.register(value));
            self.define(into, row.at(width_of(ty)), &sources);
            return;
        }
        let addend = match minus_addend {
            true => {
                let addend = self.register(addend);
                self.compute_vector(sized(Row::FnegVector, ty), &[addend])
            }
            false => self.source(addend),
        };
        let rows = if minus_product { [Row::Fmls, Row::FmlsElement] } else { [Row::Fmla, Row::FmlaElement] };
        let (instruction, [left, right]) = self.product((left, right), rows);
        self.put(instruction, &[into, addend, left, right]);
    }

    /// One of `rows`, for two vectors or for a vector and one lane, and its sources.
    fn product(&mut self, (left, right): (Value, Value), [whole, by_lane]: [Row; 2]) -> (Instruction, [Virtual; 2]) {
        let ty = self.type_of(left);
        for (vector, other) in [(left, right), (right, left)] {
            if let Some((source, lane)) = self.repeated_lane(other) {
                return (sized(by_lane, ty).with(lane as i32), [self.register(vector), self.register(source)]);
            }
        }
        (sized(whole, ty), [self.register(left), self.register(right)])
    }

    fn multiply_vectors(&mut self, into: Virtual, product: &ir::Instruction) {
        let (instruction, [left, right]) = self.product(product.pair(), [Row::FmulVector, Row::FmulElement]);
        self.put(instruction, &[into, left, right]);
        self.pin_if(product);
    }

    fn copy_sign(&mut self, into: Virtual, instruction: &ir::Instruction) {
        let (magnitude, sign) = (self.source(instruction.operand(0)), self.register(instruction.operand(1)));
        let lane = instruction.ty.lane();
        let top = (1u64 << (lane.bits() - 1)).to_le_bytes();
        let mask =
            self.bytes_register(&top[..lane.bytes() as usize].repeat(16 / lane.bytes() as usize), Type::I64.vector(2));
        self.put(Row::Bit.at(Width::Bits128), &[into, magnitude, sign, mask]);
    }

    /// A conversion of a scalar.
    pub(super) fn convert(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, mut source) = (self.result(value), instruction.operand(0));
        let (to, from) = (width_of(instruction.ty), width_of(self.type_of(source)));
        let conversion = match instruction.op {
            Op::FloatConvert => Row::Fcvt.on(from, to),
            Op::IntegerToFloat(sign) => by_sign(sign, Row::Scvtf, Row::Ucvtf).on(to, from),
            Op::FloatToInteger(sign) | Op::FloatToIntegerSaturating(sign) => {
                let rounding = self.absorbable(source).and_then(|rounding| match rounding.op {
                    Op::Math(Math::Floor) => Some((Row::Fcvtms, rounding.operand(0))),
                    Op::Math(Math::Ceil) => Some((Row::Fcvtps, rounding.operand(0))),
                    Op::Math(Math::Round) => Some((Row::Fcvtas, rounding.operand(0))),
                    _ => None,
                });
                let row;
                (row, source) = rounding.unwrap_or((Row::Fcvtzs, source));
                row.for_sign(sign).on(from, to)
            }
            Op::Math(Math::RoundToInteger) => Row::Fcvtas.on(from, to),
            _ => Row::Fcvtzs.on(from, to),
        };
        let mut source = self.register(source);
        if instruction.op == Op::Math(Math::RintToInteger) {
            let rounded = self.machine.new_virtual(Class::Vector, from);
            source = self.define(rounded, Row::Frintx.at(from), &[source]);
        }
        self.put(conversion, &[into, source]);
        self.pin_if(instruction);
    }
}
