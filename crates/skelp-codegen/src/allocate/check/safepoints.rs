//! What the checker asks of a safepoint.
//!
//! Each value that its map reports must be in its berth. A collector may then change that berth and no other place, so a
//! relocated pointer starts out only there: a use of it that any other copy serves is not proved.

use rustc_hash::FxHashSet;

use super::{Check, Checker, Place, State};
use crate::machine::{Berth, Instruction, Recorded, Register, Safepoint};

impl Checker<'_> {
    /// As `instruction`, for the one at which `safepoint` is.
    pub(super) fn safepoint(&self, index: usize, safepoint: Safepoint, state: &mut State) -> Check {
        let call = &self.function.instructions[index];
        let all = safepoint.recorded.of(&self.function.safepoints.recorded);
        let mut taken = FxHashSet::default();
        for &Recorded { berth, before, .. } in all {
            let place = match berth {
                Berth::Slot(slot) => Place::Slot(slot),
                Berth::Register(register) if self.lends(call, register) => Place::Register(register),
                Berth::Register(_) => return Err(format!("the root {before} is in a register that cannot be moved")),
                _ => continue,
            };
            if !state.holds(self.fact(before, place)) {
                return Err(format!("{before} is not where the stack map reports it"));
            }
            if !taken.insert(place) {
                return Err(format!("{before} shares its place in the stack map"));
            }
        }
        self.instruction(index, state)?;
        for &Recorded { berth, after, .. } in all {
            if let Berth::Slot(slot) = berth {
                self.define(after, Place::Slot(slot), state);
            }
        }
        Ok(())
    }

    /// Whether the callee preserves `register`, and yet the code after `call` expects it to have changed.
    fn lends(&self, call: &Instruction, register: Register) -> bool {
        let mut operands = self.function.operands_of(call).iter();
        !self.function.clobbers_of(call).contains(register)
            && operands.any(|operand| operand.role.is_definition() && operand.register == register)
    }
}
