//! A load, an operation and a store done as one instruction, whose flags may also serve the branch that follows.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::Traits;
use skelp_ir::{Flags, Instruction, Op, Type, Value};

use super::{X86Rules, width_of};
use crate::table::{Condition, Row, Source};

impl X86Rules<'_> {
    /// Does `store` with the operation and the load that lead to it, if they are its alone.
    pub(super) fn modify_in_place(&mut self, store: &Instruction) -> bool {
        let value = store.operand(0);
        let Some(operation) = self.exclusive(value).filter(|operation| operation.ty.is_integer()) else { return false };
        let row = match operation.op {
            Op::Add | Op::Offset => Row::Add,
            Op::Index if operation.index() == 1 => Row::Add,
            Op::Subtract => Row::Sub,
            Op::And => Row::And,
            Op::Or => Row::Or,
            Op::Xor => Row::Xor,
            _ => return false,
        };
        let is_old_value = |value| self.has_one_use(value) && self.reads_place_of(value, store, self.epoch());
        let is_offset = operation.op == Op::Offset;
        let offset = is_offset.then(|| i32::try_from(operation.immediate() as i64).ok()).flatten();
        let is_first = is_old_value(operation.operand(0));
        let applies = if is_offset {
            is_first && offset.is_some()
        } else {
            is_first || row != Row::Sub && is_old_value(operation.operand(1))
        };
        if !applies || !self.context.apply(Mechanism::ReadModifyWrite) {
            return false;
        }
        let source = match offset {
            Some(offset) => offset.into(),
            None => self.register_or_immediate(operation.operand(is_first.into())),
        };
        self.put_in_place(row, store, source);
        true
    }

    /// Sets the flags for the branch on `left` and `bound` by doing the store just before it, if that steps a counter
    /// in memory and the branch asks whether it reaches zero.
    pub(super) fn count_in_place(&mut self, left: Value, bound: i32, condition: Condition) -> Option<Condition> {
        let (stored, epoch) = self.store_before_terminator()?;
        let (store, new) = (self.definition(stored), self.definition(stored).operand(0));
        let sum = Some(self.definition(new)).filter(|sum| sum.op == Op::Add && sum.ty.is_integer())?;
        let (old, step) = (sum.operand(0), self.immediate(sum.operand(1))?);
        let uses = |value| self.use_count(value) - u32::from(value == left);
        if left != old && left != new || uses(old) != 1 || uses(new) != 1 || !self.reads_place_of(old, store, epoch) {
            return None;
        }
        // The signed flags are those of the exact sum, so they compare the old value with minus the step.
        let excess = i64::from(bound) + if left == old { i64::from(step) } else { 0 };
        let is_exact = left == old || sum.flags.contains(Flags::NO_SIGNED_WRAP);
        let condition = match (condition, excess) {
            (Condition::Equal | Condition::NotEqual, 0) => condition,
            _ if !is_exact => return None,
            (Condition::Less | Condition::LessOrEqual | Condition::Greater | Condition::GreaterOrEqual, 0) => condition,
            (Condition::Less, 1) => Condition::LessOrEqual,
            (Condition::Greater, -1) => Condition::GreaterOrEqual,
            _ => return None,
        };
        if !self.context.apply(Mechanism::ReadModifyWrite) {
            return None;
        }
        self.take_over(stored);
        self.put_in_place(Row::Add, store, step.into());
        self.mark(Traits::FLAGS_USED);
        Some(condition)
    }

    /// Whether `value` is a plain load, in `epoch`, of what `store` writes.
    fn reads_place_of(&self, value: Value, store: &Instruction, epoch: u32) -> bool {
        let load = self.definition(value);
        load.op == Op::Load
            && load.ty != Type::I1
            && self.epoch_of(value) == epoch
            && !(load.flags | store.flags).contains(Flags::PINNED)
            && load.operand(0) == store.operand(1)
            && load.access().address_space == store.access().address_space
    }

    fn put_in_place(&mut self, row: Row, store: &Instruction, source: Source) {
        let ty = self.type_of(store.operand(0));
        let (memory, width) = (self.memory(store.operand(1), ty, store.access()), width_of(ty));
        match (row, source) {
            (Row::Add, Source::Immediate(1)) => self.put(self.draft(Row::Inc, width).to(memory)),
            (Row::Add, Source::Immediate(-1)) => self.put(self.draft(Row::Dec, width).to(memory)),
            _ => self.put_store(row, width, memory, source),
        }
    }
}
