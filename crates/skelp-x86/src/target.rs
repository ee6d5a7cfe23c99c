//! x86-64 as the shared passes see it.

use skelp_codegen::emit::Emitting;
use skelp_codegen::frame::Framing;
use skelp_codegen::legalize::Legality;
use skelp_codegen::machine::{Class, Function, Register, RegisterSet, Width};
use skelp_codegen::select::Selecting;
use skelp_codegen::target::{Registers, Rewriting};
use skelp_codegen::{Context, Target};

use crate::X86;
use crate::registers::{self, GENERAL_ORDER, RSP, VECTOR_ORDER};

impl Target for X86 {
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
        crate::frame::reserved(context, function).with(RSP)
    }

    fn dwarf_number(&self, register: Register) -> u16 {
        registers::dwarf_number(register)
    }

    fn register_name(&self, register: Register) -> &'static str {
        registers::name(register, Width::Bits64)
    }
}
