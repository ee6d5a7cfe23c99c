//! The last operand of an arithmetic instruction, which may be an immediate, or a register that is shifted or extended.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Instruction, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Op, Sign, Type, Value};

use super::{AArch64Rules, ZERO, width_of};
use crate::table::{Details, Row, Shift, immediate};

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
    pub fn left(source: Value, amount: u32) -> Self {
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
    pub(super) fn scaled(&self, value: Value, amount: u32) -> Second {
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

    pub(super) fn put_arithmetic(&mut self, row: Row, width: Width, into: Virtual, left: Virtual, right: Second) {
        let (instruction, sources, count) = self.arithmetic(row, width, left, right);
        self.define(into, instruction, &sources[..count]);
    }

    /// As `put_arithmetic`, for the flags. `into` may be `ZERO`.
    pub(super) fn put_comparison(&mut self, row: Row, width: Width, into: Virtual, left: Virtual, right: Second) {
        let (instruction, [left, right], count) = self.arithmetic(row, width, left, right);
        self.put_test(instruction, &[into, left, right][..=count]);
    }
}
