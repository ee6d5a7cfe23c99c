//! Prints inline assembly, with its operands filled in as GCC's modifier letters ask.

use skelp_codegen::emit::Output;
use skelp_codegen::machine::{Address, Anchor, Instruction, Piece, Register, Width};
use skelp_ir::Result;
use skelp_object::text;

use super::concrete::Place;
use super::print::{self, put};
use crate::registers::{self, is_vector};
use crate::table::{Reach, Segment};

pub fn print(output: &mut Output, instruction: &Instruction) -> Result<()> {
    let function = output.function;
    let template = &function.templates[instruction.immediate as usize];
    if template.pieces.is_empty() {
        return Ok(());
    }
    let (operands, intel) = (function.operands_of(instruction), template.intel_syntax);
    put(output, if intel { "\t.intel_syntax noprefix\n\t" } else { "\t" });
    let mut printer = OperandPrinter { output, intel };
    for piece in &template.pieces {
        match *piece {
            Piece::Text(ref text) => printer.output.fragment.code.extend_from_slice(text),
            Piece::Register { operand, width, modifier } => {
                printer.register(operands[usize::from(operand)].register, width, modifier)?;
            }
            Piece::Memory { address, first_operand, modifier } => {
                let registers = &operands[usize::from(first_operand)..][..address.register_count()];
                printer.memory(Place::resolve(function, address, registers)?, modifier)?;
            }
            Piece::Immediate { number, symbol, modifier } => printer.immediate(number, &symbol, modifier)?,
        }
    }
    put(output, if intel { "\n\t.att_syntax\n" } else { "\n" });
    Ok(())
}

struct OperandPrinter<'a, 'b> {
    output: &'a mut Output<'b>,
    intel: bool,
}

impl OperandPrinter<'_, '_> {
    fn put(&mut self, att: &str, intel: &str) {
        put(self.output, if self.intel { intel } else { att });
    }

    fn name(&mut self, name: &str) {
        self.put("%", "");
        put(self.output, name);
    }

    fn register(&mut self, register: Register, width: Width, modifier: u8) -> Result<()> {
        let at = |width| registers::name(register, width);
        match (modifier, is_vector(register)) {
            (0 | b'c' | b'n' | b'p' | b'P' | b'X', _) => self.name(at(width)),
            (b'b', false) => self.name(at(Width::Bits8)),
            (b'h', false) if let Some(name) = registers::HIGH_BYTES.get(register.index()) => self.name(name),
            (b'w', false) => self.name(at(Width::Bits16)),
            (b'k', false) => self.name(at(Width::Bits32)),
            (b'q', false) => self.name(at(Width::Bits64)),
            (b'x', true) => self.name(at(Width::Bits128)),
            (b't', true) => self.name(at(Width::Bits256)),
            (b'g', true) => self.name(at(Width::Bits512)),
            (b'V', false) => put(self.output, at(Width::Bits64)),
            (b'z', false) if self.intel => {}
            (b'z', false) => self.output.fragment.code.push(print::suffix(width)),
            (b'a', false) => {
                self.put("(", "[");
                self.name(at(Width::Bits64));
                self.put(")", "]");
            }
            (b'A', false) => {
                self.put("*", "");
                self.name(at(Width::Bits64));
            }
            _ => return Err(Piece::misapplied(modifier, at(width))),
        }
        Ok(())
    }

    fn memory(&mut self, mut place: Place, modifier: u8) -> Result<()> {
        match modifier {
            0 | b'a' | b'b' | b'h' | b'w' | b'k' | b'q' | b'x' | b't' | b'g' | b'X' => {}
            b'A' => self.put("*", ""),
            b'H' => place.address.displacement = place.address.displacement.wrapping_add(8),
            // A bare symbol, for a call.
            b'P' | b'p' | b'c' if place.is_relative() => place.address = Reach::Absolute32.apply(place.address),
            b'P' | b'p' | b'c' => {}
            _ => return Err(Piece::misapplied(modifier, "memory")),
        }
        if self.intel {
            self.intel_memory(&place);
        } else {
            print::memory(self.output, &place, Width::Bits64);
        }
        Ok(())
    }

    fn intel_memory(&mut self, place: &Place) {
        let (output, address) = (&mut *self.output, &place.address);
        put(output, Segment::of(address).map_or("[", |segment| if segment == Segment::Fs { "fs:[" } else { "gs:[" }));
        if address.has_base || place.is_relative() {
            put(output, if address.has_base { registers::name(place.base, Width::Bits64) } else { "rip" });
            put(output, " + ");
        }
        if address.scale != 0 {
            put(output, registers::name(place.index, Width::Bits64));
            output.fragment.code.extend_from_slice(&[b'*', b'0' + address.scale, b' ', b'+', b' ']);
        }
        print::symbol(output, address);
        put(output, "]");
    }

    fn immediate(&mut self, number: i64, symbol: &Address, modifier: u8) -> Result<()> {
        let is_symbol = symbol.anchor != Anchor::None;
        match modifier {
            0 | b'b' | b'h' | b'w' | b'k' | b'q' | b'V' => self.put("$", if is_symbol { "offset " } else { "" }),
            b'a' if is_symbol => self.put("", "[rip + "),
            b'a' | b'c' | b'l' | b'p' | b'P' | b'X' => {}
            b'n' if !is_symbol => {}
            _ => return Err(Piece::misapplied(modifier, "a constant")),
        }
        if is_symbol {
            print::symbol(self.output, symbol);
            put(self.output, if number > 0 { "+" } else { "" });
        }
        if !is_symbol || number != 0 {
            text::number(&mut self.output.fragment.code, if modifier == b'n' { number.wrapping_neg() } else { number });
        }
        if is_symbol && modifier == b'a' {
            self.put("(%rip)", "]");
        }
        Ok(())
    }
}
