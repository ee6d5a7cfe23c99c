//! The constraint codes of inline assembly.

use skelp_codegen::machine::{Anchor, Class, Instruction, Memory, Register, Virtual, Width};
use skelp_codegen::select::{AddressParts, AssemblyRules, Choice, Operands};
use skelp_ir::{Type, Value};

use super::{X86Rules, working_width};
use crate::registers::*;
use crate::table::{Condition, Row};

const WITH_HIGH_BYTE: &[Register] = &[RAX, RCX, RDX, RBX];
const WITHOUT_PREFIX: &[Register] = &[RSI, RDI, RAX, RCX, RDX, RBX];

impl AssemblyRules for X86Rules<'_> {
    const LINE_COMMENT: &'static str = "#";
    const STACK_POINTER: Register = RSP;

    fn choice(code: &str) -> Option<Choice> {
        Some(match code {
            "q" | "l" => Choice::Class(Class::General),
            "Q" => Choice::Among(WITH_HIGH_BYTE),
            "R" => Choice::Among(WITHOUT_PREFIX),
            "x" | "v" | "Yi" | "Yt" | "Y2" => Choice::Class(Class::Vector),
            "a" => Choice::Fixed(RAX),
            "b" => Choice::Fixed(RBX),
            "c" => Choice::Fixed(RCX),
            "d" => Choice::Fixed(RDX),
            "S" => Choice::Fixed(RSI),
            "D" => Choice::Fixed(RDI),
            "Yz" => Choice::Fixed(xmm(0)),
            "A" => Choice::Pair(RAX, RDX),
            "f" => Choice::RegisterStack(None),
            "t" => Choice::RegisterStack(Some(0)),
            "u" => Choice::RegisterStack(Some(1)),
            "V" => Choice::Memory,
            "e" | "Z" | "I" | "J" | "K" | "L" | "M" | "N" | "O" => Choice::Number,
            "Ws" => Choice::Immediate,
            _ => return None,
        })
    }

    fn is_in_range(code: &str, number: i64) -> bool {
        match code {
            "e" => i32::try_from(number).is_ok(),
            "Z" => u32::try_from(number).is_ok(),
            "I" => (0..32).contains(&number),
            "J" => (0..64).contains(&number),
            "K" => i8::try_from(number).is_ok(),
            "L" => matches!(number, 0xff | 0xffff | 0xffff_ffff),
            "M" => (0..4).contains(&number),
            "N" => u8::try_from(number).is_ok(),
            "O" => (0..128).contains(&number),
            _ => true,
        }
    }

    fn named(name: &str) -> Option<Choice> {
        if let Some(condition) = name.strip_prefix("@cc") {
            return flag_condition(condition).map(|condition| Choice::Flag(condition as u8));
        }
        if let Some(depth) = name.strip_prefix("st") {
            let depth = if depth.is_empty() { 0 } else { depth.strip_prefix('(')?.strip_suffix(')')?.parse().ok()? };
            return (depth < 8).then_some(Choice::RegisterStack(Some(depth)));
        }
        if let Some(number) = ["xmm", "ymm", "zmm"].into_iter().find_map(|bank| name.strip_prefix(bank)?.parse().ok()) {
            return (number < 16).then(|| Choice::Fixed(xmm(number)));
        }
        if let Some(number) =
            name.strip_prefix('r').and_then(|rest| rest.trim_end_matches(['b', 'w', 'd']).parse().ok())
        {
            return (8..16).contains(&number).then_some(Choice::Fixed(Register(number)));
        }
        if let Some(number) = HIGH_BYTES.iter().position(|&known| known == name) {
            return Some(Choice::Within(Register(number as u8)));
        }
        let stem =
            if name.len() == 3 { name.strip_prefix(['r', 'e']).or_else(|| name.strip_suffix('l'))? } else { name };
        let spellings = ["ax al", "cx cl", "dx dl", "bx bl", "sp", "bp", "si", "di"];
        spellings
            .iter()
            .position(|names| names.split(' ').any(|known| known == stem))
            .map(|number| Choice::Fixed(Register(number as u8)))
    }

    fn assembly_instruction(&self, template: usize) -> Instruction {
        Instruction { immediate: template as i32, ..Row::InlineAssembly.instruction(Width::Bits64) }
    }

    fn text_to_set(number: u32, intel_syntax: bool) -> (String, String) {
        if intel_syntax { ("mov ".into(), format!(", {number}")) } else { (format!("movl ${number}, "), String::new()) }
    }

    fn text_to_jump(label: &str) -> String {
        format!("jmp {label}")
    }

    fn stack_register_name(depth: usize, intel_syntax: bool) -> String {
        format!("{}st({depth})", if intel_syntax { "" } else { "%" })
    }

    fn cross_banks(&mut self, into: Virtual, source: Virtual, ty: Type) {
        let width = working_width(ty.as_integer());
        let row = match (ty.is_integer(), width) {
            (true, Width::Bits32) => Row::MovdFromVector,
            (true, _) => Row::MovqFromVector,
            (false, Width::Bits32) => Row::MovdToVector,
            (false, _) => Row::MovqToVector,
        };
        self.unary(row, width, into, source);
    }

    fn read_flag(&mut self, into: Virtual, condition: u8) {
        self.widen_flag(into, Condition::from_number(condition));
    }

    fn assembly_memory(&mut self, address: Value) -> Memory {
        let parts = AddressParts::matching(self, address, Type::I8);
        // Templates add offsets of their own, and count on few registers being taken.
        match parts.anchor == Anchor::Slot || parts.index != Value::NONE {
            true => Memory::based(self.register(address), 0),
            false => self.memory_of(parts),
        }
    }
}

fn flag_condition(name: &str) -> Option<Condition> {
    let positive = |name| match name {
        "c" => Some(Condition::Below),
        "z" => Some(Condition::Equal),
        _ => Condition::ALL.into_iter().find(|condition| condition.suffix() == name && !condition.is_composite()),
    };
    positive(name).or_else(|| positive(name.strip_prefix('n')?).map(Condition::inverted))
}
