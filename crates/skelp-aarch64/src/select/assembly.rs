//! The constraint codes of inline assembly.

use skelp_codegen::machine::{Class, Instruction, Memory, Register, Virtual, Width};
use skelp_codegen::select::{AssemblyRules, Choice, Operands};
use skelp_ir::{Type, Value};

use super::{AArch64Rules, width_of};
use crate::registers::*;
use crate::table::{Condition, Details, Row, immediate};

/// The vector registers that an instruction with a 16-bit lane can name; the first eight suit SVE's.
const LOW_VECTORS: &[Register] = &order::<16>(&[32..40, 40..48]);

impl AssemblyRules for AArch64Rules<'_> {
    const LINE_COMMENT: &'static str = "//";
    const STACK_POINTER: Register = SP;

    fn choice(code: &str) -> Option<Choice> {
        Some(match code {
            "w" => Choice::Class(Class::Vector),
            "x" => Choice::Among(LOW_VECTORS),
            "y" => Choice::Among(&LOW_VECTORS[..8]),
            "Q" | "Ump" => Choice::Memory,
            "S" => Choice::Immediate,
            "I" | "J" | "K" | "L" | "M" | "N" | "z" | "Z" => Choice::Number,
            _ => return None,
        })
    }

    fn is_in_range(code: &str, number: i64) -> bool {
        let bits = number as u64;
        let is_logical = |width| immediate::logical(bits, width).is_some();
        let is_word = i32::try_from(number).is_ok() || u32::try_from(number).is_ok();
        // What `movz` makes, in a register of the bits in `mask`.
        let is_one_piece =
            |bits: u64, mask: u64| (0..64).step_by(16).any(|shift| bits & mask & !(0xffff << shift) == 0);
        let is_moved = |mask| is_one_piece(bits, mask) || is_one_piece(!bits, mask);
        match code {
            "I" => immediate::is_arithmetic(bits),
            "J" => immediate::is_arithmetic(bits.wrapping_neg()),
            "K" => is_word && is_logical(Width::Bits32),
            "L" => is_logical(Width::Bits64),
            "M" => is_word && (is_logical(Width::Bits32) || is_moved(u32::MAX.into())),
            "N" => is_logical(Width::Bits64) || is_moved(u64::MAX),
            "z" | "Z" => number == 0,
            _ => true,
        }
    }

    fn named(name: &str) -> Option<Choice> {
        if let Some(condition) = name.strip_prefix("@cc") {
            let condition = [("cs", "hs"), ("cc", "lo")]
                .iter()
                .find(|alias| alias.0 == condition)
                .map_or(condition, |alias| alias.1);
            return Condition::NAMES
                .iter()
                .position(|&known| known == condition)
                .map(|number| Choice::Flag(number as u8));
        }
        let number =
            |letters: &[char], count| name.strip_prefix(letters)?.parse().ok().filter(|&number: &u8| number < count);
        let register = match name {
            "sp" | "wsp" => SP,
            "fp" => FP,
            "lr" => LR,
            _ => number(&['x', 'w', 'r'], 31)
                .map(x)
                .or_else(|| number(&['v', 'q', 'd', 's', 'h', 'b', 'z'], 32).map(v))?,
        };
        Some(Choice::Fixed(register))
    }

    fn assembly_instruction(&self, template: usize) -> Instruction {
        Row::InlineAssembly.at(Width::Bits64).with(template as i32)
    }

    fn text_to_set(number: u32, _: bool) -> (String, String) {
        ("mov ".into(), format!(", #{number}"))
    }

    fn text_to_jump(label: &str) -> String {
        format!("b {label}")
    }

    fn cross_banks(&mut self, into: Virtual, source: Virtual, ty: Type) {
        let width = width_of(ty).clamp(Width::Bits32, Width::Bits64);
        self.put(
            if ty.is_integer() { Row::FmovToGeneral } else { Row::FmovFromGeneral }.on(width, width),
            &[into, source],
        );
    }

    fn read_flag(&mut self, into: Virtual, condition: u8) {
        self.set_if(into, Condition::from_number(condition));
    }

    fn assembly_memory(&mut self, address: Value) -> Memory {
        Memory::based(self.register(address), 0)
    }
}
