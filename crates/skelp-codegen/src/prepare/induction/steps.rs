//! Keeps the old value of a counter from being needed after its step, so that the two can share a register.
//!
//! Where only addresses and sums need the old value, they count from the new one. Otherwise the step goes last:
//!
//! ```text
//! q = offset p, 4;  load p            =>    q = offset p, 4;  load (offset q, -4)
//! j = add i, 1;  store i, a[j]        =>    store i, a[add i, 1];  j = add i, 1
//! ```

use skelp_ir::{Block, Flags, Function, Instruction, Op, Value};
use smallvec::SmallVec;

use super::{Counter, Cycle};
use crate::Mechanism;
use crate::prepare::edit::Edit;

/// An instruction, by its block and its position in `Function::order`.
type Site = (Block, usize);

/// The instructions that follow a step in its trip, but for the loop's test.
#[derive(Default)]
struct Sequel {
    length: usize,
    uses_old: SmallVec<[Site; 8]>,
    /// Once for each use.
    uses_new: SmallVec<[Value; 8]>,
}

impl Cycle<'_> {
    /// Says whether it moved the step to the end of the trip, as it should if it `follows_others` that are there. If it
    /// `leads` removed pointers, every access through those uses the old value.
    pub(super) fn settle_step(
        &mut self,
        counter: Counter,
        test: Option<Value>,
        follows_others: bool,
        leads: bool,
    ) -> bool {
        let Counter { parameter, next, .. } = counter;
        let Some(home) = self.home(next) else { return false };
        let (sequel, step) = (self.sequel(counter, home, test), self.function[next]);
        let distance = self.distance(counter);
        if let (Op::Offset, Some(distance)) = (step.op, distance) {
            // Selection would fold an `Offset` into the addresses that follow, and so go back to the old value.
            let distance = self.function.constant(step.ty, distance as u64);
            self.function.replace(next, Instruction::new(Op::Add, step.ty, [parameter, distance]));
        }

        let can_rebase = |&(_, position): &Site| self.is_linear(self.function.order[position], parameter);
        if let Some(distance) =
            distance.filter(|_| !leads && !sequel.uses_old.is_empty() && sequel.uses_old.iter().all(can_rebase))
        {
            if self.context.apply(Mechanism::CounterSteps) {
                self.function[next].flags = Flags::empty();
                sequel.uses_old.iter().for_each(|&site| self.rebase(site, counter, distance));
            }
            return false;
        }

        let in_test =
            test.map_or(0, |test| self.function.operands(test).iter().filter(|&&operand| operand == next).count());
        // A step from an earlier block may have uses, outside the loop or on edges, that the last block does not dominate.
        let is_movable =
            home == self.back.block || self.uses[next].count as usize == sequel.uses_new.len() + in_test + 1;
        let pays = leads && sequel.length > 1
            || !sequel.uses_old.is_empty()
            || sequel.uses_new.is_empty() && in_test != 0 && (sequel.length > 1 || follows_others);
        let is_checked =
            |&(_, position): &Site| matches!(self.function[self.function.order[position]].op, Op::Overflows(_));
        if sequel.uses_old.iter().any(is_checked)
            || !(is_movable && pays && self.context.apply(Mechanism::CounterSteps))
        {
            return false;
        }
        let position = self.move_to_end(next);
        if !sequel.uses_new.is_empty() {
            let copy = self.splices.insert(self.function, home, position, |function| function.append(step));
            sequel.uses_new.iter().for_each(|&user| substitute(self.function, user, next, copy));
        }
        true
    }

    fn sequel(&self, counter: Counter, home: Block, test: Option<Value>) -> Sequel {
        let (function, mut sequel) = (&*self.function, Sequel::default());
        // From the end backwards, since the step is usually near it.
        for &block in self.blocks.iter().rev() {
            for position in function.blocks[block].instructions.range().rev() {
                let value = function.order[position];
                if value == counter.next && block == home {
                    return sequel;
                }
                if Some(value) != test {
                    let operands = function.operands(value);
                    sequel.length += 1;
                    sequel.uses_old.extend(operands.contains(&counter.parameter).then_some((block, position)));
                    sequel.uses_new.extend(operands.iter().filter(|&&operand| operand == counter.next).map(|_| value));
                }
            }
        }
        sequel
    }

    /// Whether `user` uses `counter` once, and could make up for a constant added to it at no cost.
    fn is_linear(&self, user: Value, counter: Value) -> bool {
        let instruction = &self.function[user];
        match instruction.op {
            Op::Offset | Op::Load => true,
            Op::Add => self.function.as_constant(instruction.operand(1)).is_some(),
            Op::Store => instruction.operand(0) != counter,
            // Its copy would hide a use from the other counters.
            Op::Index => self.is_invariant(instruction.operand(0)) || self.is_invariant(instruction.operand(1)),
            _ => false,
        }
    }

    /// Makes an instruction that `is_linear` count from the new value, which is `distance` past the old.
    fn rebase(&mut self, (block, position): Site, counter: Counter, distance: i64) {
        let value = self.function.order[position];
        let user = self.function[value];
        let offset = |base, bytes: i64| Instruction::new(Op::Offset, user.ty, [base]).with_immediate(bytes as u64);
        let rebased = match user.op {
            Op::Offset => offset(counter.next, (user.immediate() as i64).wrapping_sub(distance)),
            Op::Add => {
                let constant = self.function[user.operand(1)].immediate().wrapping_sub(distance as u64);
                Instruction::new(Op::Add, user.ty, [counter.next, self.function.constant(user.ty, constant)])
            }
            Op::Index => {
                let scale = if user.operand(0) == counter.parameter { 1 } else { i64::from(user.index()) };
                let moved = self.splices.insert(self.function, block, position, |function| function.append(user));
                substitute(self.function, moved, counter.parameter, counter.next);
                offset(moved, distance.wrapping_mul(-scale))
            }
            _ => {
                let old = self.splices.insert(self.function, block, position, |function| {
                    function.offset(counter.next, distance.wrapping_neg())
                });
                return substitute(self.function, value, counter.parameter, old);
            }
        };
        self.function.replace(value, rebased);
    }

    /// Moves an instruction of the loop to the end of the trip, and returns where it was.
    pub(super) fn move_to_end(&mut self, value: Value) -> usize {
        let home = self.uses[value].block;
        let mut positions = self.function.blocks[home].instructions.range();
        let position = positions.rfind(|&position| self.function.order[position] == value).unwrap_or_default();
        self.splices.remove(home, position);
        self.append(self.back.block, |function| function.order.push(value));
        position
    }
}

fn substitute(function: &mut Function, user: Value, old: Value, new: Value) {
    function.operands_mut(user).iter_mut().filter(|operand| **operand == old).for_each(|operand| *operand = new);
}
