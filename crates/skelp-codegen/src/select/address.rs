//! Address modes: the largest `anchor + base + index * scale + displacement` that the target accepts, matched afresh at
//! each access, across blocks too.

use skelp_ir::{Flags, GlobalId, Op, Type, Value};

use super::bits::Marks;
use super::{Rules, Selection};
use crate::Mechanism;
use crate::machine::Anchor;

/// An address in terms of IR values.
#[derive(Clone, Copy, Debug)]
pub struct AddressParts {
    /// None, a slot or a global. With an anchor there is no base.
    pub anchor: Anchor,
    pub id: u32,
    /// Either may be `NONE`.
    pub base: Value,
    pub index: Value,
    pub scale: u32,
    pub displacement: i32,
    /// Whether work to make the scale fit is done once: what is folded serves this access alone, or is close by.
    pub exclusive: bool,
}

/// How many operations one address absorbs.
const ADDRESS_DEPTH: usize = 6;

/// `offset`, if it leaves room for a frame offset within 32 bits.
#[inline]
pub(super) fn near(offset: i64) -> Option<i32> {
    (-(1 << 30)..1 << 30).contains(&offset).then_some(offset as i32)
}

impl AddressParts {
    #[inline]
    pub fn of(base: Value) -> Self {
        Self { anchor: Anchor::None, id: 0, base, index: Value::NONE, scale: 0, displacement: 0, exclusive: true }
    }

    #[inline]
    pub fn global(&self) -> Option<GlobalId> {
        (self.anchor == Anchor::Global).then(|| GlobalId::from_raw(self.id))
    }

    #[inline]
    fn plus(self, bytes: i64) -> Option<Self> {
        Some(Self { displacement: near(bytes.checked_add(self.displacement.into())?)?, ..self })
    }

    /// The parts of `address`, for an access of type `ty`.
    #[inline]
    pub fn matching<'a>(rules: &impl Rules<'a>, address: Value, ty: Type) -> Self {
        let instruction = rules.definition(address);
        match instruction.op {
            Op::Local => Self { anchor: Anchor::Slot, id: instruction.index(), ..Self::of(Value::NONE) },
            Op::Load | Op::Parameter | Op::Result => Self::of(address),
            _ => Self::of(address).grown(rules, ty),
        }
    }

    /// The parts of the sum that `value` computes, for a target that adds with an address mode.
    pub fn of_sum<'a>(rules: &impl Rules<'a>, value: Value) -> Option<Self> {
        let parts = rules.absorb_base(Self::of(value))?;
        let parts = Self { exclusive: true, ..parts };
        rules.accepts_address(&parts, Type::VOID).then(|| parts.grown(rules, Type::VOID))
    }

    fn grown<'a>(mut self, rules: &impl Rules<'a>, ty: Type) -> Self {
        if !rules.context.allows(Mechanism::AddressFolding) {
            return self;
        }
        let accepted = |parts: &Self| rules.accepts_address(parts, ty);
        for _ in 0..ADDRESS_DEPTH {
            let by_base = self.base != Value::NONE && rules.is_worth_folding(self.base, ty);
            let larger = by_base.then(|| rules.absorb_base(self)).flatten().filter(accepted);
            let Some(larger) = larger.or_else(|| rules.absorb_index(self).filter(accepted)) else { break };
            rules.context.applied(Mechanism::AddressFolding);
            self = larger;
        }
        self
    }
}

impl Selection<'_> {
    /// Folding keeps the operands of `value` alive in its place. That pays if `value` then need not be computed, or
    /// if they are alive anyway.
    #[inline]
    fn is_worth_folding(&self, value: Value, ty: Type) -> bool {
        let instruction = self.definition(value);
        if !matches!(instruction.op, Op::Offset | Op::Index | Op::Add | Op::Or) {
            return matches!(instruction.op, Op::Local | Op::Global);
        }
        let (base, is_sum) = (instruction.operand(0), instruction.op != Op::Offset);
        let is_fixed = matches!(self.definition(base).op, Op::Local | Op::Global);
        if !self.context.optimizes() {
            return self.is_in_this_block(value) && self.has_one_use(value) || is_fixed && !is_sum;
        }
        let has_two_registers = is_sum && !is_fixed && self.definition(instruction.operand(1)).op != Op::Constant;
        if has_two_registers && self.is_outside_this_loop(value) {
            return false;
        }
        let only_addresses = !self.is_marked(value, Marks::ESCAPES) && !self.is_wanted(value);
        let vanishes = self.has_one_use(value) || only_addresses && (ty != Type::VOID || !has_two_registers);
        vanishes || !is_sum && (is_fixed || self.is_wanted(base))
    }

    /// `parts` with its base replaced by what that is computed from.
    #[inline]
    fn absorb_base(&self, parts: AddressParts) -> Option<AddressParts> {
        let instruction = self.definition(parts.base);
        let anchored = |anchor| AddressParts { anchor, id: instruction.index(), base: Value::NONE, ..parts };
        let scale = match instruction.op {
            Op::Local => return Some(anchored(Anchor::Slot)),
            Op::Global => return anchored(Anchor::Global).plus(instruction.immediate() as i64),
            Op::Offset => 0,
            Op::Index => instruction.index(),
            Op::Add => 1,
            Op::Or if instruction.flags.contains(Flags::DISJOINT) => 1,
            _ => return None,
        };
        let is_shared = self.context.allows(Mechanism::Sharing) && self.is_in_this_block(parts.base);
        let exclusive = parts.exclusive && (self.has_one_use(parts.base) || is_shared);
        let parts = AddressParts { base: instruction.operand(0), exclusive, ..parts };
        if instruction.op == Op::Offset {
            return parts.plus(instruction.immediate() as i64);
        }
        let (base, index) = instruction.pair();
        if let Some(constant) = self.function.as_signed_constant(index) {
            return parts.plus(constant.checked_mul(scale.into())?);
        }
        // Only the index can absorb a shift.
        let swap = scale == 1 && self.definition(base).op == Op::ShiftLeft;
        let (base, index) = if swap { (index, base) } else { (base, index) };
        (parts.index == Value::NONE).then_some(AddressParts { base, index, scale, ..parts })
    }

    /// `parts` with its index replaced by what that is computed from.
    #[inline]
    fn absorb_index(&self, parts: AddressParts) -> Option<AddressParts> {
        if parts.index == Value::NONE || !self.context.optimizes() {
            return None;
        }
        let instruction = self.definition(parts.index);
        if !matches!(instruction.op, Op::Add | Op::Or | Op::ShiftLeft) {
            return None;
        }
        let (index, constant) = (instruction.operand(0), self.function.as_signed_constant(instruction.operand(1))?);
        if !self.has_one_use(parts.index) && !self.is_wanted(index) {
            return None;
        }
        let parts = AddressParts { index, ..parts };
        match instruction.op {
            Op::ShiftLeft if (0..4).contains(&constant) => {
                Some(AddressParts { scale: parts.scale.checked_mul(1 << constant)?, exclusive: false, ..parts })
            }
            Op::Add => parts.plus(constant.checked_mul(parts.scale.into())?),
            Op::Or if instruction.flags.contains(Flags::DISJOINT) => {
                parts.plus(constant.checked_mul(parts.scale.into())?)
            }
            _ => None,
        }
    }
}
