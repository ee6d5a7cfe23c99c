//! Inline assembly. There is no assembler to hand it to, so only a statement with no text is compiled: a barrier to
//! the optimiser, whose operands are put in registers or memory.

use skelp_codegen::machine::{Class, Instruction, Memory, Register, Virtual};
use skelp_codegen::select::{AssemblyRules, Choice, Operands};
use skelp_ir::{Type, Value};

use super::HexagonRules;
use super::Source::{Half, Whole};
use crate::registers::{SP, r};
use crate::table::Row;

impl AssemblyRules for HexagonRules<'_> {
    const LINE_COMMENT: &'static str = "//";
    const STACK_POINTER: Register = SP;

    fn choice(_: &str) -> Option<Choice> {
        None
    }

    fn named(name: &str) -> Option<Choice> {
        name.strip_prefix('r')?.parse().ok().filter(|&number| number <= SP.0).map(|number| Choice::Fixed(r(number)))
    }

    /// The function is refused afterwards, for having a template.
    fn assembly_instruction(&self, _: usize) -> Instruction {
        Instruction::nothing()
    }

    fn text_to_set(number: u32, _: bool) -> (String, String) {
        (String::new(), format!(" = #{number}"))
    }

    fn text_to_jump(label: &str) -> String {
        format!("jump {label}")
    }

    fn cross_banks(&mut self, into: Virtual, source: Virtual, _: Type) {
        match self.machine.virtuals[source].class {
            _ if self.machine.virtuals[into].class == self.machine.virtuals[source].class => self.copy(into, source),
            Class::General => self.define(into, Row::CombineHigh.with(0), &[Whole(source)]),
            _ => self.assign(into, Half(source, 0)),
        }
    }

    /// `named` gives no flags.
    fn read_flag(&mut self, _: Virtual, _: u8) {}

    fn assembly_memory(&mut self, address: Value) -> Memory {
        Memory::based(self.register(address), 0)
    }
}
