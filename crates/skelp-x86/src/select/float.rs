//! `float` and `double` in SSE registers.

use skelp_codegen::machine::{Traits, Virtual, Width};
use skelp_codegen::select::{AssemblyRules, Operands};
use skelp_ir::{Flags, FloatCondition, Instruction, Math, Op, Type, Value};

use super::memory::load_row;
use super::{X86Rules, width_of};
use crate::table::{Condition, Row, Source};

const EQUAL: u8 = FloatCondition::EQUAL.bits();
const GREATER: u8 = FloatCondition::GREATER.bits();
const LESS: u8 = FloatCondition::LESS.bits();
const UNORDERED: u8 = FloatCondition::UNORDERED.bits();
const UNEQUAL: u8 = LESS | GREATER;
const AT_LEAST: u8 = GREATER | EQUAL;
const AT_MOST: u8 = LESS | EQUAL;
const ORDERED: u8 = UNEQUAL | EQUAL;

impl X86Rules<'_> {
    pub(super) fn float_instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (ty, operand) = (instruction.ty, instruction.operand(0));
        let from = self.type_of(operand);
        if ty == Type::F80 || from == Type::F80 {
            return self.extended_instruction(value);
        }
        let (into, width) = (self.result(value), width_of(ty));
        match instruction.op {
            Op::FloatAdd => self.float_binary(Row::Addss, value),
            Op::FloatSubtract => self.float_binary(Row::Subss, value),
            Op::FloatMultiply => self.float_binary(Row::Mulss, value),
            Op::FloatDivide => self.float_binary(Row::Divss, value),
            Op::FloatNegate => self.mask_sign(Row::Xorps, into, operand, true),
            Op::Math(Math::Absolute) => self.mask_sign(Row::Andps, into, operand, false),
            Op::Math(Math::CopySign) => {
                let (magnitude, sign) = (self.temporary(ty), self.temporary(ty));
                self.mask_sign(Row::Andps, magnitude, operand, false);
                self.mask_sign(Row::Andps, sign, instruction.operand(1), true);
                self.binary(Row::Orps, Width::Bits128, into, magnitude, sign);
            }
            Op::Math(Math::FusedMultiplyAdd) => self.fused_multiply_add(value),
            Op::Math(Math::SquareRoot) => self.convert(Row::Sqrtss.scalar(width), width, value),
            Op::Math(Math::RintToInteger) => self.convert(Row::Cvtss2si.scalar(width_of(from)), width, value),
            Op::Math(math) => {
                let Some(mode) = rounding_mode(math) else { return self.refuse_instruction(value) };
                let source = self.register(operand);
                self.binary(Row::Roundss.scalar(width), width, into, source, mode);
            }
            Op::FloatConvert if ty == Type::F16 || from == Type::F16 => self.convert_half(value),
            Op::FloatConvert => self.convert(Row::Cvtss2sd.scalar(width_of(from)), width, value),
            Op::FloatToInteger(_) => self.convert(Row::Cvttss2si.scalar(width_of(from)), width, value),
            _ => self.convert(Row::Cvtsi2ss.scalar(width), width_of(from), value),
        }
        if instruction.flags.contains(Flags::PINNED) {
            self.mark(Traits::EFFECT);
        }
    }

    /// The last source of a scalar instruction.
    fn float_operand(&mut self, value: Value) -> Source {
        match self.definition(value).op {
            Op::Constant if self.type_of(value).is_float() => {
                self.bytes_operand(&self.bytes_of(value), self.type_of(value))
            }
            _ => self.register_or_memory(value),
        }
    }

    fn float_binary(&mut self, row: Row, value: Value) {
        let instruction = self.definition(value);
        let (left, right) = if instruction.op.is_commutative() {
            self.commuted_to_fold(instruction.pair())
        } else {
            instruction.pair()
        };
        let (into, width) = (self.result(value), width_of(instruction.ty));
        let (left, right) = (self.register(left), self.float_operand(right));
        self.binary(row.scalar(width), width, into, left, right);
    }

    fn convert(&mut self, row: Row, width: Width, value: Value) {
        let (into, source) = (self.result(value), self.float_operand(self.definition(value).operand(0)));
        self.unary(row, width, into, source);
    }

    /// Combines `value` with its sign bit, or with all its other bits.
    fn mask_sign(&mut self, row: Row, into: Virtual, value: Value, sign_bit: bool) {
        let bytes = self.type_of(value).bytes() as usize;
        let mask: [u8; 16] = std::array::from_fn(|byte| {
            let sign = if byte % bytes == bytes - 1 { 0x80 } else { 0 };
            if sign_bit { sign } else { !sign }
        });
        let (value, mask) = (self.register(value), self.bytes_operand(&mask, Type::I8.vector(16)));
        self.binary(row, Width::Bits128, into, value, mask);
        // The mask is wider than the value, and must not end up in the value's place.
        self.last().traits -= Traits::COMMUTES;
    }

    pub(super) fn fused_multiply_add(&mut self, value: Value) {
        let instruction = self.definition(value);
        let peel = |value| match self.definition(value) {
            negation if negation.op == Op::FloatNegate => (negation.operand(0), true),
            _ => (value, false),
        };
        let [(left, left_negated), (right, right_negated), (addend, subtracts)] =
            [0, 1, 2].map(|position| peel(instruction.operand(position)));
        let (ty, negates) = (instruction.ty, left_negated != right_negated);
        let rows = match (ty.is_vector(), negates, subtracts) {
            (false, false, false) => [Row::Fmadd213ss, Row::Fmadd231ss],
            (false, false, true) => [Row::Fmsub213ss, Row::Fmsub231ss],
            (false, true, false) => [Row::Fnmadd213ss, Row::Fnmadd231ss],
            (false, true, true) => [Row::Fnmsub213ss, Row::Fnmsub231ss],
            (true, false, false) => [Row::Fmadd213ps, Row::Fmadd231ps],
            (true, false, true) => [Row::Fmsub213ps, Row::Fmsub231ps],
            (true, true, false) => [Row::Fnmadd213ps, Row::Fnmadd231ps],
            (true, true, true) => [Row::Fnmsub213ps, Row::Fnmsub231ps],
        };
        let (into, width, (left, right)) = (self.result(value), width_of(ty), self.commuted_to_fold((left, right)));
        let accumulates = self.dies_here(addend) && self.foldable_load(addend).is_none();
        let (row, [first, second, last]) =
            if accumulates { (rows[1], [addend, left, right]) } else { (rows[0], [left, right, addend]) };
        let (first, second) = (self.register(first), self.register(second));
        let last = if ty.is_vector() { self.vectors(width).operand(last) } else { self.float_operand(last) };
        self.put(self.draft(row.scalar(width_of(ty.lane())), width).to(into).from(first).from(second).from(last));
    }

    pub(super) fn compare_floats(&mut self, comparison: &Instruction, condition: FloatCondition) -> Condition {
        let ((left, right), test) =
            float_test(comparison.pair(), condition, !comparison.flags.contains(Flags::NO_NANS));
        let (ty, signals) = (self.type_of(left), comparison.flags.contains(Flags::SIGNALLING | Flags::PINNED));
        if ty == Type::F80 {
            self.compare_extended(left, right, signals);
        } else {
            let (left, right, width) = (self.register(left), self.float_operand(right), width_of(ty));
            let row = if signals { Row::Comiss } else { Row::Ucomiss };
            self.set_flags(row.scalar(width), width, left.into(), right);
            if comparison.flags.contains(Flags::PINNED) {
                self.mark(Traits::EFFECT);
            }
        }
        test
    }

    /// Does a `Select` of floats without a branch, if its condition compares floats of the same type.
    pub(super) fn choose_by_mask(&mut self, value: Value) -> bool {
        let instruction = self.definition(value);
        let (test, ty) = (self.definition(instruction.operand(0)), instruction.ty);
        let Op::FloatCompare(mut condition) = test.op else { return false };
        if !matches!(ty, Type::F32 | Type::F64)
            || self.type_of(test.operand(0)) != ty
            || test.flags.contains(Flags::PINNED)
        {
            return false;
        }
        let ((mut left, mut right), mut then, mut otherwise) =
            (test.pair(), instruction.operand(1), instruction.operand(2));
        if condition.contains(FloatCondition::UNORDERED) {
            (then, otherwise, condition) = (otherwise, then, !condition);
        }
        if condition.bits() & !EQUAL == GREATER {
            (left, right, condition) = (right, left, condition.swapped());
        }
        let (into, width) = (self.result(value), width_of(ty));
        if let Some((is_maximum, [left, right])) =
            self.float_extremum(test, instruction.operand(1), instruction.operand(2))
        {
            let (left, right) = (self.register(left), self.float_operand(right));
            self.binary(if is_maximum { Row::Maxss } else { Row::Minss }.scalar(width), width, into, left, right);
            return true;
        }
        let predicate = match condition.bits() {
            EQUAL => 0,
            LESS => 1,
            AT_MOST => 2,
            ORDERED => 7,
            _ => return false,
        };
        let (left, right, mask) = (self.register(left), self.float_operand(right), self.temporary(ty));
        self.put(self.draft(Row::Cmpss.scalar(width), width).to(mask).from(left).from(right).from(predicate));
        let is_zero = |value| self.function.as_constant(value) == Some(0);
        let parts = [(Row::Andps, then, is_zero(otherwise)), (Row::Andnps, otherwise, is_zero(then))];
        if let Some((row, value, _)) = parts.into_iter().find(|&(.., alone)| alone) {
            let value = self.register(value);
            self.binary(row, Width::Bits128, into, mask, value);
            return true;
        }
        let [then, otherwise] = parts.map(|(row, value, _)| {
            let (value, part) = (self.register(value), self.temporary(ty));
            self.binary(row, Width::Bits128, part, mask, value);
            part
        });
        self.binary(Row::Orps, Width::Bits128, into, otherwise, then);
        true
    }

    /// Whether a choice by `test` is a maximum or else a minimum, and of what, if it is either. The instruction for a
    /// minimum gives `left < right ? left : right`, scalar or vector.
    pub(super) fn float_extremum(
        &self,
        test: &Instruction,
        then: Value,
        otherwise: Value,
    ) -> Option<(bool, [Value; 2])> {
        let Op::FloatCompare(condition) = test.op else { return None };
        let (condition, chosen) = match condition.contains(FloatCondition::UNORDERED) {
            true => (!condition, [otherwise, then]),
            false => (condition, [then, otherwise]),
        };
        let constant = |value| self.function.uniform_lane(value).map(|bits| (self.type_of(value), bits));
        let same = |one, other| one == other || constant(one).is_some() && constant(one) == constant(other);
        let (left, right) = test.pair();
        let relation = [(condition, left, right), (condition.swapped(), right, left)]
            .into_iter()
            .find(|&(_, left, right)| same(chosen[0], left) && same(chosen[1], right))?
            .0;
        // Equal numbers have the same bits unless they are zeros, so then it does not matter which is chosen.
        let is_not_zero = |value| constant(value).is_some_and(|(ty, bits)| bits & ty.mask() >> 1 != 0);
        let strict = if chosen.into_iter().any(is_not_zero) { relation - FloatCondition::EQUAL } else { relation };
        matches!(strict.bits(), LESS | GREATER).then_some((strict.bits() == GREATER, chosen))
    }

    /// A `Bitcast` between an integer and a float.
    pub(super) fn move_between_banks(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, ty, operand) = (self.result(value), instruction.ty, instruction.operand(0));
        if ty.bits() >= 32
            && let Some(memory) = self.folded_load(operand)
        {
            let (row, width) = load_row(ty);
            return self.unary(row, width, into, memory);
        }
        let source = self.register(operand);
        self.cross_banks(into, source, ty);
    }
}

/// The order in which to compare two floats, and the test of the flags that then tells whether `condition` holds.
pub(super) fn float_test(
    (left, right): (Value, Value),
    condition: FloatCondition,
    has_nans: bool,
) -> ((Value, Value), Condition) {
    // An unordered result sets the flags as "less" and "equal" do, so it is easy to test along with those.
    let ordering = condition.bits() & !EQUAL;
    let (operands, condition) = if ordering == LESS || ordering == GREATER | UNORDERED {
        ((right, left), condition.swapped())
    } else {
        ((left, right), condition)
    };
    let test = match (condition.contains(FloatCondition::UNORDERED), condition.bits() & !UNORDERED) {
        (false, EQUAL) if left == right => Condition::NoParity,
        (false, EQUAL) if has_nans => Condition::EqualAndNoParity,
        (_, EQUAL) => Condition::Equal,
        (true, UNEQUAL) if left == right => Condition::Parity,
        (true, UNEQUAL) if has_nans => Condition::NotEqualOrParity,
        (_, UNEQUAL) => Condition::NotEqual,
        (false, GREATER) => Condition::Above,
        (false, AT_LEAST) => Condition::AboveOrEqual,
        (true, LESS) => Condition::Below,
        (true, AT_MOST) => Condition::BelowOrEqual,
        (true, 0) => Condition::Parity,
        (false, ORDERED) => Condition::NoParity,
        // The comparison always clears the overflow flag.
        (true, _) => Condition::NoOverflow,
        (false, _) => Condition::Overflow,
    };
    (operands, test)
}

/// The immediate of `roundss` and its kin. Bit 3 keeps it from raising the inexact exception.
pub(super) fn rounding_mode(math: Math) -> Option<i32> {
    Some(match math {
        Math::RoundEven => 8,
        Math::Floor => 9,
        Math::Ceil => 10,
        Math::Trunc => 11,
        Math::Rint => 4,
        Math::NearbyInt => 12,
        _ => return None,
    })
}
