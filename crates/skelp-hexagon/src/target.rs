//! Hexagon as the shared passes see it.

use skelp_codegen::Context;
use skelp_codegen::machine::{Class, Function, Instruction, Register, RegisterSet};
use skelp_codegen::target::{Registers, Rewriting};

use crate::registers::{self, FP, PAIR_ORDER, SP, WORD_ORDER};
use crate::table::{Marks, Row};
use crate::{Hexagon, frame};

impl Registers for Hexagon {
    fn allocation_order(&self, class: Class) -> &'static [Register] {
        if class == Class::PAIR { &PAIR_ORDER } else { &WORD_ORDER }
    }

    fn class_of(&self, register: Register) -> Class {
        if register.is_pair() { Class::PAIR } else { Class::General }
    }

    fn reserved(&self, context: &Context, function: &Function) -> RegisterSet {
        let base = frame::anchors(context, function).base;
        RegisterSet::of(base.as_slice()).overlapping().with(SP).with(FP)
    }

    fn has_pairs(&self) -> bool {
        true
    }

    fn register_name(&self, register: Register) -> &'static str {
        registers::name(register)
    }

    fn dwarf_number(&self, register: Register) -> u16 {
        register.0.into()
    }
}

impl Rewriting for Hexagon {
    fn invert_branch(&self, branch: &mut Instruction) {
        branch.condition ^= Marks::NEGATED.bits();
    }

    fn opcode_name(&self, instruction: &Instruction) -> &'static str {
        Row::of(instruction).map_or("?", Row::name)
    }
}
