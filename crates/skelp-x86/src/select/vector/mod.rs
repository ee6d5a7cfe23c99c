//! Vector operations.
//!
//! `rows` has those that are one instruction. The rest are short sequences, and `legality.rs` says which of them the
//! legaliser may count on. A rule returns the register that holds its result, which then takes the value's own name.

mod arithmetic;
mod compare;
mod lanes;
mod masked;
mod operands;
mod resize;
pub(crate) mod rows;
mod shuffle;

use std::ops::{Deref, DerefMut};

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{RecipeId, Traits, Virtual, Width};
use skelp_ir::{Condition, Flags, Instruction, Math, Op, Type, Value};

use super::float::rounding_mode;
use super::{X86Rules, width_of};
use crate::table::{Row, Source};

/// The selector, at work on vector registers of one width.
pub(super) struct Vectors<'r, 'a> {
    rules: &'r mut X86Rules<'a>,
    width: Width,
}

impl<'a> Deref for Vectors<'_, 'a> {
    type Target = X86Rules<'a>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.rules
    }
}

impl DerefMut for Vectors<'_, '_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.rules
    }
}

impl<'a> X86Rules<'a> {
    pub(super) fn vectors(&mut self, width: Width) -> Vectors<'_, 'a> {
        Vectors { rules: self, width: width.max(Width::Bits128) }
    }

    #[inline(never)]
    pub(super) fn vector_instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        let widest = instruction.ty.bits().max(self.type_of(instruction.operand(0)).bits());
        let emitted = self.machine.instructions.len();
        let mut vectors = self.vectors(Width::holding(widest));
        match instruction.op {
            Op::ExtractLane => vectors.extract(value),
            Op::SignBits => vectors.sign_bits(value),
            Op::Reduce(reduction) => vectors.reduce(value, reduction),
            Op::Half => vectors.half(value),
            Op::ConvertLow(conversion) => vectors.convert_low(value, conversion),
            Op::Masked(access) => vectors.masked(value, access),
            Op::Math(Math::FusedMultiplyAdd) => self.fused_multiply_add(value),
            _ => match vectors.result_of(value) {
                Some(result) => self.define(value, result, emitted),
                None => return self.refuse_instruction(value),
            },
        }
        if instruction.flags.contains(Flags::PINNED) {
            self.mark(Traits::EFFECT);
        }
    }

    /// Makes `result` the register of `value`: by renaming it, if the last instruction made it and there were `emitted`
    /// instructions before this rule began, and else by a copy.
    pub(super) fn define(&mut self, value: Value, result: Virtual, emitted: usize) {
        let into = self.result(value);
        let machine = &mut *self.machine;
        let (wanted, held) = (machine.virtuals[into], machine.virtuals[result]);
        if let Some(last) = machine.instructions[emitted..].last()
            && let Some(first) = last.operands().of_mut(&mut machine.operands).first_mut()
            && first.value == result
            && first.role.is_definition()
            && wanted.width == held.width
            && held.recipe == RecipeId::NONE
        {
            first.value = into;
            if result == machine.virtuals.last_idx() {
                machine.virtuals.pop();
            }
        } else {
            self.copy(into, result);
        }
    }
}

impl Vectors<'_, '_> {
    fn result_of(&mut self, value: Value) -> Option<Virtual> {
        let instruction = self.definition(value);
        let special = match instruction.op {
            Op::And | Op::Or | Op::Xor => Some(self.logic(instruction)),
            Op::Add => self.add(instruction),
            Op::FunnelShiftLeft | Op::FunnelShiftRight => self.rotate(instruction),
            Op::Multiply => self.multiply(instruction),
            Op::MultiplyHigh(sign) if instruction.ty.lane_bits() == 32 => Some(self.multiply_high(instruction, sign)),
            Op::ShiftLeft | Op::ShiftRight(_) => self.shift(instruction),
            Op::FloatNegate | Op::Math(Math::Absolute) => Some(self.change_sign(instruction)),
            Op::Math(math) => rounding_mode(math).map(|mode| {
                let source = self.operand(instruction.operand(0));
                self.make(Row::Roundps.scalar(width_of(instruction.ty.lane())), &[source, mode.into()])
            }),
            Op::FloatCompare(condition) => self.compare_floats(instruction, condition),
            Op::Select => Some(self.select(instruction)),
            Op::Splat => Some(self.splat(instruction)),
            Op::InsertLane => Some(self.insert(value)),
            Op::Shuffle => Some(self.shuffle(value)),
            Op::ExtendLanes(sign) => Some(self.extend_lanes(instruction, sign)),
            Op::Pack(narrowing) => Some(self.pack(instruction, narrowing)?),
            Op::Concatenate => Some(self.concatenate(instruction)),
            _ => None,
        };
        special.or_else(|| self.direct(instruction)).or_else(|| match instruction.op {
            Op::Compare(Condition::Equal) => Some(self.equal_quadwords(instruction)),
            Op::Compare(condition) => Some(self.greater(instruction, condition.sign())),
            _ => self.extremum(instruction),
        })
    }

    /// An operation that has a row of its own.
    fn direct(&mut self, instruction: &Instruction) -> Option<Virtual> {
        let row = self.row(instruction.op, instruction.ty)?;
        Some(match *instruction.operands(&[]) {
            [left, right] => self.on_values(row, left, right),
            _ => {
                let source = self.operand(instruction.operand(0));
                self.make(row, &[source])
            }
        })
    }

    fn row(&self, op: Op, ty: Type) -> Option<Row> {
        rows::direct_row(self.features, op, ty)
    }

    fn offers(&self, row: Row) -> bool {
        row.description().is_available(self.features, self.width)
    }

    /// The last test before an idiom is used.
    fn applies_idiom(&self) -> bool {
        self.context.apply(Mechanism::VectorIdioms)
    }

    /// This width with lanes of `lane`.
    fn of_lanes(&self, lane: Type) -> Type {
        lane.vector(self.width.bits() / lane.bits())
    }

    pub(super) fn fresh(&mut self) -> Virtual {
        let ty = self.of_lanes(Type::I64);
        self.temporary(ty)
    }

    /// Emits `row` with a new register for its result.
    pub(super) fn make(&mut self, row: Row, sources: &[Source]) -> Virtual {
        let into = self.fresh();
        self.make_into(into, row, sources);
        into
    }

    pub(super) fn make_into(&mut self, into: Virtual, row: Row, sources: &[Source]) {
        let draft = sources.iter().fold(self.draft(row, self.width).to(into), |draft, &source| draft.from(source));
        self.put(draft);
    }

    pub(super) fn apply(&mut self, row: Row, left: Virtual, right: impl Into<Source>) -> Virtual {
        self.make(row, &[left.into(), right.into()])
    }

    /// `row` on two values, in the better order if it commutes.
    fn on_values(&mut self, row: Row, left: Value, right: Value) -> Virtual {
        let (left, right) = self.ordered(row, left, right);
        let (left, right) = (self.vector(left), self.operand(right));
        self.apply(row, left, right)
    }
}
