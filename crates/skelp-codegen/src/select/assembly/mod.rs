//! Inline assembly: choosing a place for each operand, and turning the template into pieces that the printer fills in
//! after allocation. The text itself is never interpreted.
//!
//! The statement becomes one machine instruction. `asm goto` does too: its labels lead to stubs just after the text,
//! which only note in a register which label was taken.

mod bind;
mod choose;
mod syntax;

use skelp_ir::{self as ir, Error, Result, Type, Value};

use self::syntax::{Constraint, Purpose, Token, is_blank, parse_constraints, parse_template};
use super::Rules;
use crate::machine::{
    Class, FrameNeeds, Instruction, Memory, Opcode, Operand, Piece, Register, RegisterSet, Template, Traits, Virtual,
    Width,
};

/// What one constraint code allows, in the order that they are preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    /// A number or a symbol.
    Immediate,
    /// A number, within [`AssemblyRules::is_in_range`].
    Number,
    /// An output that is one of the target's conditions on the flags.
    Flag(u8),
    /// This far down the register stack, or anywhere on it.
    RegisterStack(Option<u8>),
    Fixed(Register),
    /// A value of two words, or one in the first register.
    Pair(Register, Register),
    Class(Class),
    /// One of a few registers.
    Among(&'static [Register]),
    Memory,
    /// A part of this register other than its lowest, which can be clobbered but cannot be an operand.
    Within(Register),
}

impl Choice {
    fn is_constant(self) -> bool {
        matches!(self, Self::Immediate | Self::Number)
    }

    fn named_registers(self) -> RegisterSet {
        match self {
            Self::Fixed(register) => RegisterSet::of(&[register]),
            Self::Pair(low, high) => RegisterSet::of(&[low, high]),
            _ => RegisterSet::EMPTY,
        }
    }
}

/// A target's constraint codes, and the few instructions round a statement.
pub trait AssemblyRules {
    const LINE_COMMENT: &'static str;
    const STACK_POINTER: Register;

    /// What `code` allows, if it is not one of those that every target has.
    fn choice(code: &str) -> Option<Choice>;

    /// Whether `code`, which allows `Choice::Number`, takes this one.
    fn is_in_range(_code: &str, _number: i64) -> bool {
        true
    }

    /// A register or a flag output by its name in lower case. `None` for names such as `memory`, which mean nothing to
    /// allocation.
    fn named(name: &str) -> Option<Choice>;

    /// The instruction that stands for template number `template`.
    fn assembly_instruction(&self, template: usize) -> Instruction;

    /// The text before and after a register in an instruction that sets it to `number` and leaves the flags alone.
    fn text_to_set(number: u32, intel_syntax: bool) -> (String, String);

    fn text_to_jump(label: &str) -> String;

    /// For `Choice::RegisterStack`.
    fn stack_register_name(_depth: usize, _intel_syntax: bool) -> String {
        String::new()
    }

    /// Moves the bits of `source` to a register of type `ty`, which is of the other class.
    fn cross_banks(&mut self, into: Virtual, source: Virtual, ty: Type);

    /// Sets the integer `into` to 0 or 1, and leaves the flags alone.
    fn read_flag(&mut self, into: Virtual, condition: u8);

    /// Memory at `address` that the printer can name without knowing the frame.
    fn assembly_memory(&mut self, address: Value) -> Memory;
}

/// An operand, as the template numbers them.
struct Entry<'t> {
    constraint: &'t Constraint<'t>,
    /// The results of a direct output, or else the arguments: two if the value was split.
    values: &'t [Value],
    ty: Type,
    choice: Choice,
    /// The input that shares this output's place.
    partner: Option<&'t [Value]>,
    piece: Piece,
    /// Where a register output appears.
    output: Virtual,
}

struct Statement<'t> {
    entries: Vec<Entry<'t>>,
    operands: Vec<Operand>,
    clobbered: RegisterSet,
    /// Bit `n` is set if the statement pops the input `n` deep in the register stack.
    popped: u32,
}

pub(super) fn select_assembly<'a, R: Rules<'a>>(rules: &mut R, call: Value, assembly: &ir::Assembly) -> Result<()> {
    let text = String::from_utf8_lossy(&assembly.constraints);
    let constraints = parse_constraints(&text)?;
    let function = rules.function;
    let mut results = function.call_site(call).results.of(&function.lists);
    let label_taken = assembly.labels.and_then(|_| results.split_off_last().copied());
    let mut statement = Statement::new(rules, call, &constraints, results)?;
    statement.bind(rules);

    let number = rules.machine.templates.len();
    let prefix = format!(".Lskelp.asm.{}.{number}", function.global.raw());
    let mut pieces =
        statement.pieces::<R>(assembly, &prefix, u64::from(function.global.raw()) << 20 | number as u64)?;
    if let (Some(taken), Some(labels)) = (label_taken, assembly.labels) {
        let register = Piece::Register { operand: statement.operands.len() as u8, width: Width::Bits32, modifier: 0 };
        statement.operands.push(Operand::defined(rules.result(taken)));
        for label in 0..=labels {
            let (before, after) = R::text_to_set(label, assembly.intel_syntax);
            let leave =
                if label < labels { R::text_to_jump(&format!("{prefix}.end")) } else { format!("{prefix}.end:") };
            let [before, after] = [format!("\n{prefix}.{label}:\t{before}"), format!("{after}\n\t{leave}")];
            pieces.extend([Piece::Text(before.into()), register.clone(), Piece::Text(after.into())]);
        }
    }

    let reads_flags = statement.entries.iter().any(|entry| matches!(entry.choice, Choice::Flag(_)));
    let mut instruction = if label_taken.is_none() && !reads_flags && is_blank(&assembly.template, R::LINE_COMMENT) {
        Instruction::nothing()
    } else {
        rules.machine.frame.needs |= FrameNeeds::INLINE_ASSEMBLY;
        rules.machine.templates.push(Template { pieces, intel_syntax: assembly.intel_syntax });
        rules.assembly_instruction(number)
    };
    if assembly.aligns_stack && instruction.opcode != Opcode::NOTHING {
        rules.machine.frame.needs |= FrameNeeds::CALLS;
    }
    instruction.traits |= Traits::EFFECT | Traits::UNIQUE;
    instruction.traits.set(Traits::FLAGS_USED, reads_flags);
    instruction.traits.set(Traits::MAY_THROW, assembly.may_unwind || rules.is_at_terminator());
    instruction.clobbers = rules.clobbers(statement.clobbered);
    rules.emit(instruction, &statement.operands);
    if rules.is_at_terminator() && statement.operands.iter().any(|operand| operand.role.is_definition()) {
        return Err(Error::unsupported("inline assembly that has outputs and may unwind"));
    }
    statement.collect_outputs(rules);
    Ok(())
}

impl<'t> Statement<'t> {
    fn pieces<R: AssemblyRules>(&self, assembly: &ir::Assembly, label_prefix: &str, unique: u64) -> Result<Vec<Piece>> {
        let text = |text: String| Ok(Piece::Text(text.into()));
        let tokens = parse_template(&assembly.template, assembly.intel_syntax.into())?;
        let pieces = tokens.into_iter().map(|token| match token {
            Token::Text(bytes) => Ok(Piece::Text(bytes.into())),
            Token::Special(b"uid") => text(unique.to_string()),
            Token::Special(b"comment") => text(R::LINE_COMMENT.into()),
            Token::Special(b"private") => text(".L".into()),
            Token::Special(name) => {
                Err(Error::malformed(format_args!("${{:{}}} in an assembly template", name.escape_ascii())))
            }
            Token::Operand(number, letter) => {
                let entry = self.entries.get(number);
                let entry = entry.ok_or_else(|| {
                    Error::malformed(format_args!("an assembly template names a missing operand ${number}"))
                })?;
                if entry.constraint.purpose == Purpose::Label {
                    let label = self.entries[..=number]
                        .iter()
                        .filter(|entry| entry.constraint.purpose == Purpose::Label)
                        .count();
                    return text(format!("{label_prefix}.{label}"));
                }
                if let Choice::RegisterStack(depth) = entry.choice {
                    return text(R::stack_register_name(depth.unwrap_or(0).into(), assembly.intel_syntax));
                }
                let mut piece = entry.constraint.tied_to.map_or(entry, |output| &self.entries[output]).piece.clone();
                if let Piece::Register { width, .. } = &mut piece {
                    *width = Width::holding(entry.ty.bits());
                }
                if let Piece::Register { modifier, .. }
                | Piece::Memory { modifier, .. }
                | Piece::Immediate { modifier, .. } = &mut piece
                {
                    *modifier = letter;
                }
                Ok(piece)
            }
        });
        pieces.collect()
    }
}
