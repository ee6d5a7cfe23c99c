//! Prints inline assembly, with its operands filled in as GCC's modifier letters ask.

use skelp_codegen::machine::{Instruction, Operand, Piece, Register, Template};
use skelp_ir::Result;
use skelp_object::text;

use super::{ANY_INSTRUCTION, Writer};
use crate::registers::{self, SP, is_vector};

/// Stands for a size that only the assembler knows, and is more than any conditional branch spans.
const UNKNOWN_BYTES: u64 = 1 << 24;

/// At most how much code `template` makes: a word for each statement, unless a directive may make more.
pub fn most_bytes(template: &Template) -> u64 {
    let pieces = template.pieces.iter().map(|piece| if let Piece::Text(text) = piece { &text[..] } else { b"0" });
    let text = pieces.collect::<Vec<_>>().concat();
    let is_directive = |word: &[u8]| word.starts_with(b".") && !word.starts_with(b".L");
    let statements = text.split(|&byte| matches!(byte, b'\n' | b';'));
    let sizes = statements.map(|statement| {
        let mut words = statement.split(|&byte| byte.is_ascii_whitespace() || byte == b':');
        if words.any(is_directive) { UNKNOWN_BYTES } else { 4 }
    });
    sizes.sum()
}

fn register_name(register: Register, modifier: u8) -> Result<String> {
    let (whole, number) = (registers::name(register), register.0 & 31);
    Ok(match (modifier, is_vector(register)) {
        (0, _) | (b'x', false) => whole.into(),
        (b'w', false) if register == SP => "wsp".into(),
        (b'w', false) | (b'b' | b'h' | b's' | b'd' | b'q', true) => format!("{}{number}", char::from(modifier)),
        (b'a', false) => format!("[{whole}]"),
        _ => return Err(Piece::misapplied(modifier, whole)),
    })
}

impl Writer<'_, '_> {
    pub(super) fn template(&mut self, instruction: &Instruction, operands: &[Operand]) -> Result<()> {
        let template = &self.output.function.templates[instruction.immediate as usize];
        if template.pieces.is_empty() {
            return Ok(());
        }
        self.text(ANY_INSTRUCTION);
        self.text("\t");
        let register = |operand: u8| operands[usize::from(operand)].register;
        for piece in &template.pieces {
            match *piece {
                Piece::Text(ref text) => self.text(text),
                Piece::Register { operand, modifier, .. } => self.text(register_name(register(operand), modifier)?),
                Piece::Memory { first_operand, modifier: 0 | b'a', .. } => {
                    self.text(register_name(register(first_operand), b'a')?);
                }
                Piece::Memory { modifier, .. } => return Err(Piece::misapplied(modifier, "memory")),
                Piece::Immediate { number, symbol, modifier } => match (symbol.referent(), modifier, number) {
                    (Some((referent, _)), 0 | b'c' | b'a' | b'l', _) => self.print_symbol(referent, number),
                    (None, b'w', 0) => self.text("wzr"),
                    (None, b'x', 0) => self.text("xzr"),
                    (None, 0 | b'c' | b'w' | b'x', _) => text::number(&mut self.output.fragment.code, number),
                    (None, b'n', _) => text::number(&mut self.output.fragment.code, number.wrapping_neg()),
                    _ => return Err(Piece::misapplied(modifier, "a constant")),
                },
            }
        }
        self.text("\n");
        Ok(())
    }

    fn text(&mut self, text: impl AsRef<[u8]>) {
        self.output.fragment.code.extend_from_slice(text.as_ref());
    }
}
