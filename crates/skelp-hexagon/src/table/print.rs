//! From an instruction to its text.

use skelp_codegen::machine::Width;
use skelp_object::text;

use super::notation::{Token, token};
use super::{Concrete, Field, Marks};
use crate::registers;

impl Concrete {
    /// Appends the text, with no braces and no end of line. `name` is that of the symbol and its offset, or of the
    /// label that a jump leads to.
    pub fn print(&self, out: &mut Vec<u8>, name: &[u8]) {
        let (syntax, extended) = (self.row.description().syntax.as_bytes(), self.extended());
        let mut start = 0;
        while start < syntax.len() {
            let (found, end) = token(syntax, start);
            match found {
                Token::Text(byte) => out.push(byte),
                Token::Register(field, _) => out.extend(registers::name(self.register(field)).bytes()),
                Token::Immediate(field, immediate) => {
                    let which = field as usize - Field::REGISTERS;
                    let hashes = if extended == Some(which) { 2 } else { usize::from(!immediate.is_relative) };
                    out.extend_from_slice(&b"##"[..hashes]);
                    match self.immediates[which] {
                        _ if which == 0 && !name.is_empty() => out.extend_from_slice(name),
                        number if immediate.is_signed => text::number(out, number),
                        number => text::number(out, number as u32),
                    }
                }
                Token::Variation(field) => out.extend_from_slice(self.variation(field, &syntax[start..end])),
            }
            start = end;
        }
    }

    fn variation<'s>(&self, field: Field, written: &'s [u8]) -> &'s [u8] {
        let when = |marks| if self.marks.contains(marks) { written } else { b"" };
        match field {
            Field::Scale => [b"#0", b"#1", b"#2", b"#3"][self.scale.trailing_zeros() as usize % 4],
            Field::Size => {
                let is_signed = written != b"%" || !self.marks.contains(Marks::UNSIGNED);
                match self.width {
                    Width::Bits8 => &b"ub"[usize::from(is_signed)..],
                    Width::Bits16 => &b"uh"[usize::from(is_signed)..],
                    Width::Bits32 => b"w",
                    _ => b"d",
                }
            }
            Field::Choice => {
                let choices = written[1..written.len() - 1].split(|&byte| byte == b',');
                choices.cycle().nth(self.choice.into()).unwrap_or_default()
            }
            Field::Negated => when(Marks::NEGATED),
            Field::New => when(Marks::NEW),
            _ if self.marks.contains(Marks::TAKEN) => written,
            _ => b":nt",
        }
    }
}
