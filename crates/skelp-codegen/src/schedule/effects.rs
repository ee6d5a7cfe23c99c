//! What an instruction reads and writes, once it has its registers. Sets of registers hold no pairs, only their halves.

use super::{Demand, Nature, Packing};
use crate::machine::{Anchor, Function, Instruction, Register, RegisterSet, Role, Traits};

/// `register`, or its halves.
#[inline]
pub fn units(register: Register) -> RegisterSet {
    if register == Register::NONE { RegisterSet::EMPTY } else { RegisterSet::EMPTY.with(register).unpaired() }
}

#[derive(Clone, Copy, Debug)]
pub struct Effects {
    pub demand: Demand,
    /// What it reads as its packet begins, its guard aside.
    pub reads: RegisterSet,
    /// What it hands to a callee or a caller, who sees what the packet writes.
    pub passes: RegisterSet,
    pub writes: RegisterSet,
    /// What a callee overwrites.
    pub clobbers: RegisterSet,
    /// Whether it does more than write registers.
    pub acts: bool,
    /// Whether it is harmless on a path that does not need its results.
    pub is_speculable: bool,
}

impl Effects {
    #[inline]
    pub fn of(packing: &dyn Packing, function: &Function, instruction: &Instruction) -> Self {
        let demand = packing.demand(function, instruction).unwrap_or(Demand::NONE);
        let [mut reads, mut passes, mut writes] = [RegisterSet::EMPTY; 3];
        let mut clobbers = function.clobbers_of(instruction);
        let is_call = instruction.traits.contains(Traits::CALL);
        let accesses = demand.nature.intersects(Nature::LOADS | Nature::STORES);
        for (position, operand) in function.operands_of(instruction).iter().enumerate() {
            let is_implicit = position >= usize::from(demand.named) && demand.words != 0;
            let set = match operand.role {
                _ if operand.register == Register::NONE => continue,
                role if role.is_definition() && is_call => &mut clobbers,
                role if role.is_definition() => &mut writes,
                role if is_implicit && (role == Role::FixedUse || !accesses) => &mut passes,
                _ if demand.guard.is_some_and(|guard| guard.predicate == operand.register) => continue,
                _ => &mut reads,
            };
            *set = set.with(operand.register);
        }
        if let Some(slot) = instruction.address.slot() {
            reads |= units(function.frame.slots[slot].base);
        }
        let acts =
            instruction.traits.intersects(Traits::EFFECT | Traits::CALL) || demand.nature.contains(Nature::STORES);
        let may_fault = demand.nature.contains(Nature::LOADS) && !is_always_mapped(function, instruction, &demand);
        let [reads, passes, writes, clobbers] = [reads, passes, writes, clobbers].map(RegisterSet::unpaired);
        Self { demand, reads, passes, writes, clobbers, acts, is_speculable: !acts && !may_fault }
    }

    #[inline]
    pub fn guard_register(&self) -> RegisterSet {
        self.demand.guard.map_or(RegisterSet::EMPTY, |guard| RegisterSet::EMPTY.with(guard.predicate))
    }

    #[inline]
    pub fn inputs(&self) -> RegisterSet {
        self.reads | self.passes | self.guard_register()
    }

    #[inline]
    pub fn outputs(&self) -> RegisterSet {
        self.writes | self.clobbers
    }

    /// What it is sure to overwrite.
    #[inline]
    pub fn kills(&self) -> RegisterSet {
        if self.demand.guard.is_some() { RegisterSet::EMPTY } else { self.outputs() }
    }

    #[inline]
    pub fn live_before(&self, live_after: RegisterSet) -> RegisterSet {
        (live_after - self.kills()) | self.inputs()
    }

    #[inline]
    pub fn is(&self, nature: Nature) -> bool {
        self.demand.nature.intersects(nature)
    }
}

/// Whether a load stays within a stack slot or one of the function's constants.
fn is_always_mapped(function: &Function, load: &Instruction, demand: &Demand) -> bool {
    let address = &load.address;
    let size = match address.slot() {
        Some(slot) => function.frame.slots[slot].size,
        None if address.anchor == Anchor::Constant => function.constants[address.id as usize].bytes.len() as u64,
        None => return false,
    };
    address.scale == 0
        && (address.slot().is_some() || !address.has_base)
        && demand.bytes != 0
        && u64::try_from(address.displacement).is_ok_and(|start| start + u64::from(demand.bytes) <= size)
}
