//! The questions that a rule asks before it does the work of another instruction.
//!
//! Folding moves that work to the user, which is wrong if memory may have changed on the way, and slow if the user is
//! in a loop. With the epochs of [`super::facts`], either test is one comparison:
//!
//! ```text
//! v1 = load v0       epoch 4
//! store v2, v3
//! v4 = load v5       epoch 5
//! v6 = add v1, v4    epoch 5: it may read v5 itself, but not v0
//! ```

use skelp_ir::{self as ir, Flags, Op, Type, Value};

use super::Selection;
use crate::Mechanism;
use crate::machine::Virtual;

/// How far back a rule looks for an instruction that it could compute along with its own.
const TWIN_DISTANCE: usize = 12;

impl<'a> Selection<'a> {
    #[inline]
    pub fn has_one_use(&self, value: Value) -> bool {
        self.facts[value].uses == 1
    }

    #[inline]
    pub fn use_count(&self, value: Value) -> u32 {
        self.facts[value].uses
    }

    /// Whether later code has asked for the register of `value`.
    #[inline]
    pub fn is_wanted(&self, value: Value) -> bool {
        self.facts[value].register != Virtual::NONE
    }

    #[inline]
    pub fn is_in_this_block(&self, value: Value) -> bool {
        self.facts[value].epoch >= self.notes[self.block].first_epoch
    }

    /// Whether nothing with an effect comes between `value` and the current instruction.
    #[inline]
    pub fn is_in_this_epoch(&self, value: Value) -> bool {
        self.facts[value].epoch == self.epoch
    }

    #[inline]
    pub fn epoch(&self) -> u32 {
        self.epoch
    }

    #[inline]
    pub fn epoch_of(&self, value: Value) -> u32 {
        self.facts[value].epoch
    }

    /// If the current instruction is a branch: a store, and its epoch, that only the branch's own comparison follows.
    #[inline]
    pub fn store_before_terminator(&self) -> Option<(Value, u32)> {
        let &[.., store, test, branch] = self.function.instructions(self.flow.order[self.block]) else { return None };
        let matches = self.definition(store).op == Op::Store
            && branch == self.function.order[self.cursor]
            && self.function.operands(branch) == [test]
            && self.has_one_use(test);
        matches.then(|| (store, self.epoch_of(store)))
    }

    /// Notes that the current instruction does the work of `effect`, which is then not selected.
    pub fn take_over(&mut self, effect: Value) {
        self.taken_over = effect;
    }

    /// Whether the instruction being selected ends its block.
    pub fn is_at_terminator(&self) -> bool {
        self.definition(self.function.order[self.cursor]).op.is_terminator()
    }

    /// Whether the current block is in a loop that `value` is computed before.
    #[inline]
    pub fn is_outside_this_loop(&self, value: Value) -> bool {
        self.facts[value].epoch < self.notes[self.block].loop_epoch
    }

    /// Whether the current instruction seems to be the last to need `value`, and so may overwrite it for free.
    #[inline]
    pub fn dies_here(&self, value: Value) -> bool {
        !self.is_wanted(value) && !self.is_outside_this_loop(value)
    }

    /// The definition of `value` if the current instruction is its only user and may do its work: that would not move
    /// it into a loop.
    #[inline]
    pub fn exclusive(&self, value: Value) -> Option<&'a ir::Instruction> {
        let instruction = self.definition(value);
        let movable = !self.is_outside_this_loop(value) && !instruction.flags.contains(Flags::PINNED);
        (self.has_one_use(value) && movable).then_some(instruction)
    }

    /// The load that defines `value`, if the current instruction is its only user and may read the memory itself.
    #[inline]
    pub fn foldable_load(&self, value: Value) -> Option<&'a ir::Instruction> {
        let (load, facts) = (self.definition(value), &self.facts[value]);
        let foldable = load.op == Op::Load
            && facts.uses == 1
            && facts.epoch == self.epoch
            && !load.flags.contains(Flags::PINNED)
            && self.context.allows(Mechanism::LoadFolding);
        foldable.then_some(load)
    }

    /// As `foldable_load`, where `value` may also be the first bytes of a wider load.
    #[inline]
    pub fn enclosing_load(&self, value: Value) -> Option<&'a ir::Instruction> {
        let cast = self.definition(value);
        let is_part = cast.op == Op::Truncate && cast.ty != Type::I1 && self.has_one_use(value);
        self.foldable_load(if is_part { cast.operand(0) } else { value })
    }

    /// The register for the result of an operation that the current instruction can compute on the side: the `op` just
    /// before `value` that has the same operands. That operation is then not selected again. `None` if there is no such
    /// operation, or it is needed sooner or not at all.
    pub fn adopt_twin(&mut self, value: Value, op: Op) -> Option<Virtual> {
        let twin = self.twin(value, op).filter(|&twin| self.is_wanted(twin) && !self.owes_zeros_by_rule(twin))?;
        let is_needed_sooner = self.group_mentions(self.facts[twin].register);
        (!is_needed_sooner).then(|| std::mem::replace(&mut self.facts[twin].register, Virtual::NONE))
    }

    fn twin(&self, value: Value, op: Op) -> Option<Value> {
        let function = self.function;
        let start = function.blocks[self.flow.order[self.block]].instructions.start as usize;
        let recent = &function.order[start.max(self.cursor.saturating_sub(TWIN_DISTANCE))..=self.cursor];
        let position = recent.iter().rposition(|&other| other == value)?;
        let twin = *recent.get(position.checked_sub(1)?)?;
        let mut between = recent[position..recent.len() - 1].iter();
        let matches = function[twin].op == op && function.operands(twin) == function.operands(value);
        (matches && between.all(|&other| !function.operands(other).contains(&twin))).then_some(twin)
    }

    /// Whether a use relies on zeros above `value` that a 32-bit operation would not leave.
    fn owes_zeros_by_rule(&self, value: Value) -> bool {
        self.owes_zeros(value) && self.type_of(value).bits() < 32
    }

    fn group_mentions(&self, register: Virtual) -> bool {
        let mut operands =
            self.machine.instructions[self.group..].iter().flat_map(|done| self.machine.operands_of(done));
        operands.any(|operand| operand.value == register)
    }

    /// The operands of a commutative operation, with any constant on the right.
    #[inline]
    pub fn commuted(&self, (left, right): (Value, Value)) -> (Value, Value) {
        if self.definition(left).op == Op::Constant { (right, left) } else { (left, right) }
    }
}
