//! The argument registers that a variadic function's named parameters leave. `va_start` has the entry store them, and a
//! guaranteed tail call hands them on.

use skelp_ir::{Alignment, Type};

use super::{OperandList, Rules, Selection};
use crate::machine::{Address, Memory, Operand, Register, Virtual};

/// A register that may hold one of the variable arguments.
#[derive(Clone, Copy, Debug)]
pub struct Unnamed {
    pub register: Register,
    /// The type of the whole register.
    pub ty: Type,
    /// Its place in `Selection::saved_arguments`.
    pub offset: i32,
}

/// Adds to the `operands` of a tail call what the unnamed registers held on entry, and likewise the general register
/// `also`.
pub fn forward_unnamed<'a>(rules: &mut impl Rules<'a>, operands: &mut OperandList, also: Option<Register>) {
    let unnamed = rules.unnamed_registers().into_iter().map(|unnamed| (unnamed.register, unnamed.ty));
    for (register, ty) in unnamed.chain(also.zip(Some(rules.function.pointer))) {
        if operands.iter().all(|used| used.register != register) {
            operands.push(Operand::fixed_use(rules.held_on_entry(register, ty), register));
        }
    }
}

/// The stores that the entry owes to `va_start`.
pub(super) fn saves<'a>(rules: &mut impl Rules<'a>) -> Vec<(Virtual, Type, Memory)> {
    let Some(area) = rules.saved_arguments else { return Vec::new() };
    let unnamed = rules.unnamed_registers().into_iter();
    unnamed
        .map(|Unnamed { register, ty, offset }| (rules.held_on_entry(register, ty), ty, Memory::at(area).plus(offset)))
        .collect()
}

impl Selection<'_> {
    /// Has the entry store the unnamed registers in a slot of `size` bytes.
    pub fn save_unnamed(&mut self, size: u64) -> Address {
        let area = self.saved_arguments.unwrap_or_else(|| self.scratch_slot(size, Alignment::at_least(16)));
        *self.saved_arguments.insert(area)
    }

    fn held_on_entry(&mut self, register: Register, ty: Type) -> Virtual {
        if let Some(known) = self.unnamed.iter().find(|known| known.register == register) {
            return known.value;
        }
        let value = self.temporary(ty);
        self.unnamed.push(Operand::fixed_definition(value, register));
        value
    }
}
