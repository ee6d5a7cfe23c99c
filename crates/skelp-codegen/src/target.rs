//! What a target supplies to the shared passes. One value stands for one set of processor features.
//!
//! The interface is split by the pass that asks, and each part is defined beside its pass.

use crate::Context;
use crate::emit::Emitting;
use crate::frame::Framing;
use crate::legalize::Legality;
use crate::machine::{Address, Class, Function, Instruction, Register, RegisterSet, Width};
use crate::select::Selecting;

/// Any type that has all the parts is a target.
pub trait Target: Sync + Send {
    fn legality(&self) -> &dyn Legality;

    fn selecting(&self) -> &dyn Selecting;

    fn registers(&self) -> &dyn Registers;

    fn framing(&self) -> &dyn Framing;

    fn rewriting(&self) -> &dyn Rewriting;

    fn emitting(&self) -> &dyn Emitting;
}

impl<T: Legality + Selecting + Registers + Framing + Rewriting + Emitting + Sync + Send> Target for T {
    fn legality(&self) -> &dyn Legality {
        self
    }

    fn selecting(&self) -> &dyn Selecting {
        self
    }

    fn registers(&self) -> &dyn Registers {
        self
    }

    fn framing(&self) -> &dyn Framing {
        self
    }

    fn rewriting(&self) -> &dyn Rewriting {
        self
    }

    fn emitting(&self) -> &dyn Emitting {
        self
    }
}

/// The items of a list such as `+avx2,-bmi`: whether each is switched on, and its name.
pub fn feature_changes(list: &str) -> impl Iterator<Item = (bool, &str)> {
    let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
    items.map(|item| (!item.starts_with('-'), item.trim_start_matches(['+', '-'])))
}

pub trait Registers {
    /// Every register of the class that may be allocated, the cheapest to encode first among the caller-saved and then
    /// among the callee-saved.
    fn allocation_order(&self, class: Class) -> &'static [Register];

    fn class_of(&self, register: Register) -> Class;

    /// The registers that `function` keeps for its frame, which allocation must leave alone.
    fn reserved(&self, context: &Context, function: &Function) -> RegisterSet;

    /// The registers that a call in `function` preserves only the low 64 bits of.
    fn half_preserved(&self, _: &Function) -> RegisterSet {
        RegisterSet::EMPTY
    }

    /// Whether the second class is [`Class::PAIR`], whose registers overlap those of the first. Any set that the target
    /// gives must then have a pair if it has either half.
    fn has_pairs(&self) -> bool {
        false
    }

    /// The callee-saved registers that a collector's roots may have. They leave the frame what it may need.
    fn for_roots(&self) -> RegisterSet {
        RegisterSet::EMPTY
    }

    /// The name in dumps.
    fn register_name(&self, register: Register) -> &'static str;

    fn dwarf_number(&self, register: Register) -> u16;
}

/// Memory that holds a value, offered in place of its register.
#[derive(Clone, Copy, Debug)]
pub struct Home {
    /// It has no registers, and is aligned to `width` or to 16 bytes, whichever is less.
    pub address: Address,
    pub width: Width,
}

/// Other forms of an instruction. New operands are appended to the function's, with `register` copied from the old.
/// The defaults suit a target where only loads and stores reach memory.
pub trait Rewriting {
    /// The most that `instruction` would read or write if memory stood for its operand `position`, if it can. A tied
    /// definition stands for its use too: both are then that memory.
    fn memory_form(&self, _: &Function, _instruction: &Instruction, _position: usize) -> Option<Width> {
        None
    }

    /// `instruction` with `home` for operand `position`. `memory_form` gave `home.width` for a definition, or at most
    /// that for a use.
    fn fold(&self, _: &mut Function, instruction: &Instruction, _position: usize, _home: Home) -> Instruction {
        *instruction
    }

    /// After allocation: one instruction that does the work of copying `source` to the tied definition's register and
    /// then running `instruction`, if the target has one.
    fn untie(&self, _: &mut Function, _instruction: &Instruction, _source: Register) -> Option<Instruction> {
        None
    }

    /// Makes up for the exchange of operands 1 and 2 of an instruction that commutes, as by inverting its condition.
    fn exchange_sources(&self, _: &mut Instruction) {}

    /// Makes the terminator of an `Exit::Branch` test the opposite condition.
    fn invert_branch(&self, branch: &mut Instruction);

    /// The name in dumps of one of the target's opcodes.
    fn opcode_name(&self, instruction: &Instruction) -> &'static str;
}
