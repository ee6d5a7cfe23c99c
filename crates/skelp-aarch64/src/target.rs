//! AArch64 as the shared passes see it.

use skelp_codegen::Context;
use skelp_codegen::machine::{Class, FrameNeeds, Function, Instruction, Register, RegisterSet};
use skelp_codegen::target::{Registers, Rewriting};

use crate::AArch64;
use crate::registers::{self, GENERAL_ORDER, HALF_PRESERVED, SP, VECTOR_ORDER};
use crate::table::Row;

impl Registers for AArch64 {
    fn allocation_order(&self, class: Class) -> &'static [Register] {
        match class {
            Class::General => &GENERAL_ORDER,
            Class::Vector => &VECTOR_ORDER,
        }
    }

    fn class_of(&self, register: Register) -> Class {
        if registers::is_vector(register) { Class::Vector } else { Class::General }
    }

    fn reserved(&self, context: &Context, function: &Function) -> RegisterSet {
        crate::frame::anchors(context, function).reserved(context).with(SP) | self.withheld
    }

    fn half_preserved(&self, function: &Function) -> RegisterSet {
        if function.frame.needs.contains(FrameNeeds::CALLS) { HALF_PRESERVED } else { RegisterSet::EMPTY }
    }

    fn for_roots(&self) -> RegisterSet {
        registers::range(20..29)
    }

    fn dwarf_number(&self, register: Register) -> u16 {
        registers::dwarf_number(register)
    }

    fn register_name(&self, register: Register) -> &'static str {
        registers::name(register)
    }
}

impl Rewriting for AArch64 {
    fn invert_branch(&self, branch: &mut Instruction) {
        match Row::of(branch) {
            Some(Row::Cbz) => branch.opcode = Row::Cbnz.opcode(),
            Some(Row::Cbnz) => branch.opcode = Row::Cbz.opcode(),
            Some(Row::Tbz) => branch.opcode = Row::Tbnz.opcode(),
            Some(Row::Tbnz) => branch.opcode = Row::Tbz.opcode(),
            _ => branch.condition ^= 1,
        }
    }

    fn opcode_name(&self, instruction: &Instruction) -> &'static str {
        Row::of(instruction).map_or("?", |row| row.description().mnemonic)
    }
}
