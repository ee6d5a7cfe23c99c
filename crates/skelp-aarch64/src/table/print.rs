//! From an instruction with known registers to a line of assembly.
//!
//! Common aliases, such as `mov`, `cmp` and `lsl`, are for the reader: each assembles to the word of the row.

use skelp_codegen::machine::{Instruction, Register, Width};
use skelp_object::text;

use super::{ACQUIRE, Concrete, Condition, Detail, Details, Mode, RELEASE, Row, Sizing, View, immediate};
use crate::registers::ZR;

const LETTERS: &[u8] = b"bhsdq";

/// The system registers that have a name in every assembler, by the bits `o0:op1:CRn:CRm:op2`.
pub const TPIDR_EL0: i32 = 0x5e82;
pub const FPCR: i32 = 0x5a20;
pub const FPSR: i32 = 0x5a21;
pub const CNTVCT_EL0: i32 = 0x5f02;

/// Another spelling of an instruction.
struct Alias {
    mnemonic: &'static str,
    /// A bit for each register field that is left out.
    omitted: u8,
    /// What stands in the place of the detail, if anything does.
    numbers: Option<([u32; 2], usize)>,
}

struct Line<'a> {
    out: &'a mut Vec<u8>,
    is_first: bool,
}

impl Line<'_> {
    fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.out.extend_from_slice(text.as_ref());
        self
    }

    fn number(&mut self, number: impl Into<i64>) -> &mut Self {
        text::number(self.out, number.into());
        self
    }

    /// Starts an operand.
    fn next(&mut self) -> &mut Self {
        let separator = if std::mem::take(&mut self.is_first) { "\t" } else { ", " };
        self.text(separator)
    }

    fn immediate(&mut self, number: impl Into<i64>) -> &mut Self {
        self.next().text("#").number(number)
    }

    fn register(&mut self, letter: u8, register: Register) -> &mut Self {
        self.text([letter]).number(register.0 & 31)
    }

    fn general(&mut self, register: Register, width: Width, is_stack: bool) -> &mut Self {
        match (register == ZR, is_stack, width == Width::Bits64) {
            (false, _, is_long) => self.register(if is_long { b'x' } else { b'w' }, register),
            (true, true, is_long) => self.text(if is_long { "sp" } else { "wsp" }),
            (true, false, is_long) => self.text(if is_long { "xzr" } else { "wzr" }),
        }
    }

    /// `lane` is the logarithm of its bytes. With no `width`, the count of lanes is left out.
    fn vector(&mut self, register: Register, lane: usize, width: Option<Width>) -> &mut Self {
        self.register(b'v', register).text(".");
        if let Some(width) = width {
            self.number(width.bytes() >> lane);
        }
        self.text([LETTERS[lane]])
    }

    fn list(&mut self, first: Register, count: u8, lane: usize, width: Option<Width>) -> &mut Self {
        for position in 0..count {
            self.text(if position == 0 { "{" } else { ", " }).vector(Register(first.0 + position), lane, width);
        }
        self.text("}")
    }

    fn subscript(&mut self, number: u32) -> &mut Self {
        self.text("[").number(number).text("]")
    }
}

impl Concrete {
    /// Appends a line for an instruction that `encode` accepts. `symbol` spells the symbol or label, if there is one.
    pub fn print(&self, out: &mut Vec<u8>, symbol: &[u8]) {
        let (description, alias) = (self.row.description(), self.alias());
        let shape = &description.shape;
        let mut line = Line { out, is_first: true };
        line.text("\t").text(alias.as_ref().map_or(description.mnemonic, |alias| alias.mnemonic));
        self.print_suffix(&mut line);
        match shape.detail {
            Detail::WriteSystem => _ = self.print_system_register(&mut line),
            Detail::Prefetch => _ = line.immediate(self.instruction.immediate),
            _ if self.row == Row::Casp => _ = line.next().text("x0, x1, x2, x3"),
            _ => {}
        }
        for (position, (&(_, view), register)) in shape.fields.iter().zip(self.registers).enumerate() {
            if alias.as_ref().is_none_or(|alias| alias.omitted >> position & 1 == 0) {
                self.print_register(line.next(), view, register);
            }
        }
        match alias.and_then(|alias| alias.numbers) {
            Some((numbers, count)) => numbers[..count].iter().for_each(|&number| _ = line.immediate(number)),
            None => self.print_detail(&mut line, symbol),
        }
        line.text("\n");
    }

    fn alias(&self) -> Option<Alias> {
        let (immediate, bits) = (self.instruction.immediate, self.instruction.width.bits());
        let is_zero = |field: usize| self.registers[field] == ZR;
        let without = |mnemonic, field: u8| Some(Alias { mnemonic, omitted: 1 << field, numbers: None });
        let with = |mnemonic, numbers, count| Some(Alias { mnemonic, omitted: 0, numbers: Some((numbers, count)) });
        match self.row {
            Row::Subs | Row::SubsImmediate | Row::SubsExtended if is_zero(0) => without("cmp", 0),
            Row::Adds | Row::AddsImmediate | Row::AddsExtended if is_zero(0) => without("cmn", 0),
            Row::Ands | Row::AndsImmediate if is_zero(0) => without("tst", 0),
            Row::Orr if is_zero(1) && immediate == 0 => without("mov", 1),
            Row::Orn if is_zero(1) => without("mvn", 1),
            Row::Sub if is_zero(1) => without("neg", 1),
            Row::Madd if is_zero(3) => without("mul", 3),
            Row::Smaddl if is_zero(3) => without("smull", 3),
            Row::Umaddl if is_zero(3) => without("umull", 3),
            Row::OrrVector if self.registers[1] == self.registers[2] => without("mov", 2),
            Row::AddImmediate if (is_zero(0) || is_zero(1)) && immediate == 0 && !self.has_symbol() => {
                with("mov", [0; 2], 0)
            }
            Row::Sbfm | Row::Ubfm | Row::Bfm if !is_zero(1) => {
                let names = [["asr", "sbfx", "sbfiz"], ["lsr", "ubfx", "ubfiz"], ["", "bfxil", "bfi"]];
                let ([right, extract, insert], (rotation, top)) =
                    (names[self.row as usize - Row::Sbfm as usize], self.pair());
                match self.row {
                    Row::Sbfm | Row::Ubfm if top == bits - 1 => with(right, [rotation, 0], 1),
                    Row::Ubfm if top + 1 == rotation => with("lsl", [bits - rotation, 0], 1),
                    _ if top >= rotation => with(extract, [rotation, top - rotation + 1], 2),
                    _ => with(insert, [bits - rotation, top + 1], 2),
                }
            }
            _ => None,
        }
    }

    fn print_suffix(&self, line: &mut Line) {
        let (shape, Instruction { width, condition, .. }) = (&self.row.description().shape, self.instruction);
        match shape.detail {
            Detail::BranchIf => _ = line.text(Condition::NAMES[usize::from(condition)]),
            Detail::Ordered(..) => {
                line.text(if condition & ACQUIRE != 0 { "a" } else { "" });
                line.text(if condition & RELEASE != 0 { "l" } else { "" });
            }
            _ => {}
        }
        line.text(match shape.sizing {
            Sizing::Access => ["b", "h", "", ""][width as usize],
            Sizing::SignedAccess | Sizing::Checksum => ["b", "h", "w", "x"][width as usize],
            _ if shape.has_upper_form && width == Width::Bits128 => "2",
            _ => "",
        });
    }

    fn print_register(&self, line: &mut Line, view: View, register: Register) {
        let (width, lane, (first, second)) = (self.instruction.width, self.instruction.lane() as usize, self.pair());
        match view {
            View::General => line.general(register, width, false),
            View::GeneralOrStack => line.general(register, width, true),
            View::W => line.general(register, Width::Bits32, false),
            View::X => line.general(register, Width::Bits64, false),
            View::GeneralLane => line.general(register, self.instruction.lane(), false),
            View::Extended => line.general(register, if first & 3 == 3 { width } else { Width::Bits32 }, false),
            View::Scalar => line.register(LETTERS[width as usize], register),
            View::ScalarLane => line.register(LETTERS[lane], register),
            View::ScalarWide => line.register(LETTERS[lane + 1], register),
            View::Vector => line.vector(register, lane, Some(width)),
            View::Wide => line.vector(register, lane + 1, Some(Width::Bits128)),
            View::Paired => line.vector(register, lane + 1, Some(width)),
            View::Bytes => line.vector(register, 0, Some(width)),
            View::FirstElement => line.vector(register, lane, None).subscript(first),
            View::Element => line.vector(register, lane, None).subscript(second),
            View::List(count) => line.list(register, count, lane, Some(width)),
            View::Table(count) => line.list(register, count, 0, Some(Width::Bits128)),
            View::ElementList(count) => line.list(register, count, lane, None).subscript(second),
            View::Spelled(letter, suffix) => line.register(letter, register).text(suffix),
        };
    }

    fn print_detail(&self, line: &mut Line, symbol: &[u8]) {
        let (detail, Instruction { width, immediate: value, .. }) =
            (self.row.description().shape.detail, self.instruction);
        let (first, second) = self.pair();
        let operator = self.relocation().map_or("", |(_, operator)| operator);
        let condition = Condition::NAMES.get(usize::from(self.instruction.condition)).unwrap_or(&"");
        match detail {
            Detail::Text(text) => line.next().text(text),
            Detail::Shift | Detail::ShiftOrRotation if value != 0 => {
                line.next().text(["lsl #", "lsr #", "asr #", "ror #"][first as usize]).number(second)
            }
            Detail::Extension => {
                let (sign, size) = (if first < 4 { "uxt" } else { "sxt" }, b"bhwx"[first as usize & 3]);
                line.next().text(sign).text([size]).text(" #").number(second)
            }
            Detail::Arithmetic if self.has_symbol() => {
                let is_high = Mode::of(&self.instruction.address) == Mode::ThreadHigh;
                line.next().text(operator).text(symbol).text(if is_high { ", lsl #12" } else { "" })
            }
            Detail::Halfword | Detail::Page if !symbol.is_empty() => line.next().text(operator).text(symbol),
            Detail::Arithmetic if value >= 1 << 12 => line.immediate(value >> 12).text(", lsl #12"),
            Detail::Number(..) | Detail::Arithmetic | Detail::BitNumber | Detail::ByteNumber => line.immediate(value),
            Detail::LaneShiftLeft | Detail::LaneShiftRight => line.immediate(value),
            Detail::Logical => {
                let mask = self.instruction.wide_immediate() as u64 & u64::MAX >> (64 - width.bits());
                line.next().text(format!("#{mask:#x}"))
            }
            Detail::Halfword if value >> 16 == 0 => line.immediate(value),
            Detail::Halfword => line.immediate(value & 0xffff).text(", lsl #").number(16 * (value >> 16)),
            Detail::BitField => line.immediate(first).immediate(second),
            Detail::Condition => line.next().text(condition),
            Detail::Flags => line.immediate(value).next().text(condition),
            Detail::NumberAndFlags => line.immediate(first).immediate(second).next().text(condition),
            Detail::FloatImmediate | Detail::LaneFloatImmediate => {
                line.next().text(format!("#{:?}", immediate::float_value(value as u8)))
            }
            Detail::LaneImmediate if second == 0 => line.immediate(first),
            Detail::LaneImmediate => line.immediate(first).text(", lsl #").number(second),
            Detail::ByteMask => {
                let bytes = std::array::from_fn(|byte| if value >> byte & 1 != 0 { 0xff } else { 0 });
                line.next().text(format!("#{:#x}", u64::from_le_bytes(bytes)))
            }
            Detail::BitBranch => self.print_target(line.immediate(value), symbol),
            Detail::Jump | Detail::Branch | Detail::BranchIf | Detail::Page => self.print_target(line, symbol),
            Detail::ReadSystem => self.print_system_register(line),
            _ if self.row.description().shape.reaches_memory() => self.print_memory(line, operator, symbol),
            _ => line,
        };
    }

    fn print_target<'l, 'o>(&self, line: &'l mut Line<'o>, symbol: &[u8]) -> &'l mut Line<'o> {
        match self.instruction.address.displacement {
            _ if !symbol.is_empty() => line.next().text(symbol),
            distance => line.next().text(if distance < 0 { "." } else { ".+" }).number(distance),
        }
    }

    fn print_memory<'l, 'o>(&self, line: &'l mut Line<'o>, operator: &str, symbol: &[u8]) -> &'l mut Line<'o> {
        let address = &self.instruction.address;
        line.next().text("[").general(self.base, Width::Bits64, true);
        match (Mode::of(address), address.displacement) {
            _ if self.has_symbol() => line.next().text(operator).text(symbol).text("]"),
            (mode, _) if address.scale != 0 => {
                line.next().general(self.index, if mode == Mode::Plain { Width::Bits64 } else { Width::Bits32 }, false);
                line.text([if address.scale == 1 { "" } else { ", lsl" }, ", uxtw", ", sxtw"][mode as usize]);
                if address.scale != 1 {
                    line.text(" #").number(address.scale.ilog2());
                }
                line.text("]")
            }
            (Mode::PreIndex, offset) => line.immediate(offset).text("]!"),
            (Mode::PostIndex, offset) => line.text("]").immediate(offset),
            (_, 0) => line.text("]"),
            (_, offset) => line.immediate(offset).text("]"),
        }
    }

    fn print_system_register<'l, 'o>(&self, line: &'l mut Line<'o>) -> &'l mut Line<'o> {
        let number = self.instruction.immediate;
        let names = [(TPIDR_EL0, "tpidr_el0"), (FPCR, "fpcr"), (FPSR, "fpsr"), (CNTVCT_EL0, "cntvct_el0")];
        match names.iter().find(|named| named.0 == number) {
            Some((_, name)) => line.next().text(name),
            None => {
                let (group, unit, row, column) =
                    (2 + (number >> 14), number >> 11 & 7, number >> 7 & 15, number >> 3 & 15);
                line.next().text(format!("s{group}_{unit}_c{row}_c{column}_{}", number & 7))
            }
        }
    }
}
