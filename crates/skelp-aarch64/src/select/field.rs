//! Bit fields: runs of masks, shifts and extensions that one `ubfm`, `sbfm` or `bfm` can do.
//!
//! A value is first seen as the field that is all of itself. Each operation that made it is then peeled off:
//!
//! ```text
//! and (lshr x, 3), 31       bits 0..32 of the `and`  ->  bits 0..5 of the `lshr`  ->  bits 3..8 of x
//! ```

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Instruction, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Op, Sign, Type, Value};

use super::{AArch64Rules, ZERO, working_width};
use crate::table::{Details, Row};

/// How many operations one field absorbs.
const FIELD_DEPTH: usize = 4;

/// `length` bits of `source` from bit `from`, placed at bit `to` among zeros.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub source: Value,
    pub from: u32,
    pub length: u32,
    pub to: u32,
}

impl Field {
    pub fn whole(source: Value, ty: Type) -> Self {
        Self { source, from: 0, length: ty.bits(), to: 0 }
    }

    fn mask(self) -> u64 {
        u64::MAX >> (64 - self.length) << self.to
    }

    /// The least width that holds the field in both places.
    fn width(self) -> Width {
        if self.from.max(self.to) + self.length > 32 { Width::Bits64 } else { Width::Bits32 }
    }

    /// One instruction moves a field only from or to bit 0.
    fn is_one_move(self) -> bool {
        self.from == 0 || self.to == 0
    }

    /// `row` is `Ubfm`, `Sbfm` or `Bfm`.
    pub fn instruction(self, row: Row, width: Width) -> Instruction {
        row.at(width).with_pair(self.from.wrapping_sub(self.to) % width.bits(), self.from + self.length - 1)
    }
}

impl AArch64Rules<'_> {
    /// The same bits as a field of what the source of `field` is computed from.
    fn peeled(&self, field: Field) -> Option<Field> {
        let Field { from, length, to, .. } = field;
        let instruction = self.definition(field.source);
        if !matches!(instruction.op, Op::And | Op::ShiftLeft | Op::ShiftRight(_) | Op::Extend(_) | Op::Truncate) {
            return None;
        }
        let (source, constant) = (instruction.operand(0), || self.function.as_constant(instruction.operand(1)));
        let bits = self.type_of(source).bits();
        let amount = || constant().filter(|&amount| amount < bits.into()).map(|amount| amount as u32);
        // The field with its lowest bit at `from` in the source, if there are zeros above that or it needs none.
        let within = |from: u32, sign| {
            let fits = from < bits && (sign == Sign::Unsigned || from + length <= bits);
            fits.then(|| Field { source, from, length: length.min(bits - from), to })
        };
        match instruction.op {
            Op::And => {
                let kept = constant()? >> from & u64::MAX >> (64 - length);
                let (low, length) = (kept.trailing_zeros(), kept.count_ones());
                (kept != 0 && (kept >> low).trailing_ones() == length).then_some(Field {
                    source,
                    from: from + low,
                    length,
                    to: to + low,
                })
            }
            Op::ShiftLeft => {
                let lost = amount()?.saturating_sub(from);
                (lost < length).then_some(Field {
                    source,
                    from: from + lost - amount()?,
                    length: length.saturating_sub(lost),
                    to: to + lost,
                })
            }
            Op::ShiftRight(sign) => within(from + amount()?, sign),
            Op::Extend(sign) => within(from, sign),
            _ => within(from, Sign::Unsigned),
        }
    }

    /// The deepest view of `value` that one instruction makes, with its own operation peeled off.
    pub(super) fn field_of(&self, value: Value) -> Option<Field> {
        let mut field = self.peeled(Field::whole(value, self.type_of(value)))?;
        let mut best = Some(field).filter(|field| field.is_one_move());
        for _ in (1..FIELD_DEPTH).filter(|_| self.context.allows(Mechanism::BitFields)) {
            let is_cast = matches!(self.definition(field.source).op, Op::Truncate | Op::Extend(_));
            let inner = if is_cast { self.repeatable(field.source) } else { self.absorbable(field.source) };
            let Some(deeper) = inner.and_then(|_| self.peeled(field)) else { break };
            field = deeper;
            if field.is_one_move() {
                self.context.applied(Mechanism::BitFields);
                best = Some(field);
            }
        }
        best
    }

    pub(super) fn extract(&mut self, into: Virtual, field: Field) {
        let source = self.register(field.source);
        match (field.from, field.length, field.to) {
            (0, 32, 0) => self.put(Row::Orr.at(Width::Bits32), &[into, ZERO, source]),
            _ => self.put(field.instruction(Row::Ubfm, field.width()), &[into, source]),
        }
    }

    /// A shift by a constant, or an extension, whose result has copies of the field's top bit above it.
    pub(super) fn signed_field(&self, value: Value) -> Option<Field> {
        let instruction = self.definition(value);
        let (inner, bits) = (instruction.operand(0), instruction.ty.bits());
        let amount_of = |shift: &skelp_ir::Instruction| {
            self.function
                .as_constant(shift.operand(1))
                .filter(|&amount| amount < shift.ty.bits().into())
                .map(|amount| amount as u32)
        };
        let nested = self.absorbable(inner).filter(|_| self.context.allows(Mechanism::BitFields));
        match (instruction.op, nested.map(|nested| (nested.op, nested))) {
            (Op::ShiftRight(Sign::Signed), Some((Op::ShiftLeft, left))) if let Some(up) = amount_of(left) => {
                let down = amount_of(instruction)?;
                let (from, to) = (down.saturating_sub(up), up.saturating_sub(down));
                Some(Field { source: left.operand(0), from, length: bits - up.max(down), to })
            }
            (Op::ShiftRight(Sign::Signed), _) => {
                let from = amount_of(instruction)?;
                Some(Field { source: inner, from, length: bits - from, to: 0 })
            }
            (Op::ShiftLeft, _) if let Some((source, Sign::Signed)) = self.costly_extension(inner) => {
                let to = amount_of(instruction)?;
                Some(Field { source, from: 0, length: self.type_of(source).bits().min(bits - to), to })
            }
            (Op::Extend(Sign::Signed), Some((Op::ShiftRight(Sign::Signed), _))) => self.signed_field(inner),
            _ => None,
        }
    }

    /// Does `or (and old, !mask), new` as one insertion, if `new` is a field that fills the mask.
    pub(super) fn insert_field(&mut self, into: Virtual, cleared: Value, new: Value) -> bool {
        let Some(clearing) = self.absorbable(cleared).filter(|clearing| clearing.op == Op::And) else { return false };
        let (Some(kept), ty) = (self.function.as_constant(clearing.operand(1)), clearing.ty) else { return false };
        let (hole, width) = (!kept & ty.mask(), working_width(ty));
        let (to, length) = (hole.trailing_zeros(), hole.count_ones());
        if hole == 0 || (hole >> to).trailing_ones() != length {
            return false;
        }
        // A field may be longer than the hole where its source is known to have zeros.
        let fitted = |field: Field| {
            let is_short = field.length >= length && self.significant_bits(field.source) <= field.from + length;
            let field = if is_short { Field { length, ..field } } else { field };
            (field.mask() == hole && field.width() <= width).then_some(field)
        };
        let inner = self.absorbable(new).and_then(|_| self.field_of(new)).and_then(fitted);
        let Some(field) = inner.or_else(|| fitted(Field::whole(new, ty))) else { return false };
        if !self.context.apply(Mechanism::BitFields) {
            return false;
        }
        let (old, new) = (self.source(clearing.operand(0)), self.register(field.source));
        self.put(field.instruction(Row::Bfm, width), &[into, old, new]);
        true
    }
}
