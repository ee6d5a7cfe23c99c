//! x86-64 as the shared passes see it.

use skelp_codegen::Context;
use skelp_codegen::machine::{Class, Function, Register, RegisterSet, Width};
use skelp_codegen::target::Registers;

use crate::X86;
use crate::registers::{self, GENERAL_ORDER, RSP, VECTOR_ORDER};

impl Registers for X86 {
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
        crate::frame::anchors(context, function).reserved(context).with(RSP)
    }

    fn for_roots(&self) -> RegisterSet {
        RegisterSet::of(&[registers::RBX, registers::R12, registers::R13, registers::R14])
    }

    fn dwarf_number(&self, register: Register) -> u16 {
        registers::dwarf_number(register)
    }

    fn register_name(&self, register: Register) -> &'static str {
        registers::name(register, Width::Bits64)
    }
}
