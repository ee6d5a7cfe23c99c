//! Shares the helper instructions that rules make for their operands: constants, extensions and scaled indices.
//!
//! The walk meets the last need of such an instruction first. When an earlier use makes it again, the new one defines
//! the register of the old, and the old one goes:
//!
//! ```text
//! %3 = shl %0, 4                        %2 = shl %0, 4
//! store 1, [%1 + %3]       becomes      store 1, [%1 + %2]
//! %2 = shl %0, 4
//! store 2, [%1 + %2 + 8]                store 2, [%1 + %2 + 8]
//! ```
//!
//! Nothing is shared across a call, where making it again is cheaper than keeping it.

use super::Selection;
use crate::Mechanism;
use crate::machine::{Instruction, Virtual};

const REMEMBERED: usize = 8;
/// How many steps down the dominator tree a register is kept for.
const REACH: usize = 4;

/// The latest helper instructions, in no order.
#[derive(Default)]
pub(super) struct Helpers {
    /// Where each is among the instructions, and the position of its block.
    places: [(u32, u32); REMEMBERED],
    /// How many were ever added since the last call.
    count: usize,
    /// Whether any is in the current group, and so will move when that is reversed.
    is_unsettled: bool,
}

impl Helpers {
    #[inline]
    pub fn forget(&mut self) {
        self.count = 0;
    }

    /// Follows the instructions from `start` to `end` through their reversal.
    #[inline]
    pub fn reverse(&mut self, start: usize, end: usize) {
        if std::mem::take(&mut self.is_unsettled) {
            for (place, _) in self.places.iter_mut().filter(|(place, _)| (start..end).contains(&(*place as usize))) {
                *place = (start + end - 1) as u32 - *place;
            }
        }
    }
}

impl Selection<'_> {
    /// The register to use for `made`, a new one that the last instruction defines from its operands alone.
    #[inline]
    pub fn shared(&mut self, made: Virtual) -> Virtual {
        if self.context.optimizes() { self.share(made) } else { made }
    }

    fn share(&mut self, made: Virtual) -> Virtual {
        let last = self.machine.instructions.len() - 1;
        let place = (last as u32, self.block as u32);
        self.helpers.is_unsettled = true;
        let known = &self.helpers.places[..self.helpers.count.min(REMEMBERED)];
        let found = known.iter().position(|&(old, block)| self.is_repeated(old as usize, made) && self.leads_to(block));
        let Some(entry) = found.filter(|_| self.context.apply(Mechanism::Sharing)) else {
            self.helpers.places[self.helpers.count % REMEMBERED] = place;
            self.helpers.count += 1;
            return made;
        };
        let (old, machine) = (self.helpers.places[entry].0 as usize, &mut *self.machine);
        let register = machine.operands_of(&machine.instructions[old])[0].value;
        if old >= self.group {
            // Within a group the old one comes first.
            machine.instructions.pop();
        } else {
            machine.operands[machine.instructions[last].first_operand as usize].value = register;
            machine.instructions[old] = Instruction::nothing();
            self.helpers.places[entry] = place;
        }
        register
    }

    /// Whether the instruction at `old` computes what the last one does, into a register that would do for `made`.
    #[inline]
    fn is_repeated(&self, old: usize, made: Virtual) -> bool {
        let machine = &*self.machine;
        let (old, new) = (&machine.instructions[old], &machine.instructions[machine.instructions.len() - 1]);
        if old.opcode != new.opcode
            || *old != (Instruction { first_operand: old.first_operand, location: old.location, ..*new })
        {
            return false;
        }
        let (old, new) = (machine.operands_of(old), machine.operands_of(new));
        old[1..] == new[1..] && machine.virtuals[old[0].value].width >= machine.virtuals[made].width
    }

    /// Whether the current block dominates the one at `position`, from close by and in the same loop.
    fn leads_to(&self, position: u32) -> bool {
        let flow = self.flow;
        let later = &flow.blocks[flow.order[position as usize]];
        let mut dominators = std::iter::successors(Some(later), |block| flow.blocks.get(block.dominator)).take(REACH);
        dominators.any(|block| block.position as usize == self.block && block.innermost == later.innermost)
    }
}
