//! From allocated instructions to machine code or AT&T text.
//!
//! [`expand`] turns each instruction into one or more [`Concrete`] ones, whose registers are known by the field that
//! holds them. A [`Writer`] then encodes or prints those, so both kinds of output make the same choices.

mod branch;
mod concrete;
mod encode;
mod expand;
mod print;
mod template;

use concrete::Concrete;
use encode::Encoder;
use expand::Expansion;
use print::Printer;
use skelp_codegen::emit::{BranchForm, Emitting, Marker, Output};
use skelp_codegen::machine::{Function, Instruction, Width};
use skelp_ir::{Alignment, Result};
use skelp_object::{Position, UnwindStep};

use crate::X86;
use crate::table::{Condition, Form, Row};

/// One of the two kinds of output.
trait Writer {
    /// Whether the commonest instructions get copies of the general path.
    const IS_SPECIALIZED: bool;

    fn instruction(output: &mut Output, instruction: &Concrete) -> Result<()>;

    /// Prefixes for the next instruction that its row does not give.
    fn prefixes(output: &mut Output, bytes: &[u8]);

    /// Starts a short branch over a few instructions, which `end_skip` ends.
    fn begin_skip(output: &mut Output, condition: Condition) -> Position;

    fn end_skip(output: &mut Output, skip: Position);

    /// A short branch to a result of `Output::here`.
    fn branch_back(output: &mut Output, condition: Condition, target: Position);

    fn template(output: &mut Output, instruction: &Instruction) -> Result<()>;
}

impl Emitting for X86 {
    fn write(&self, output: &mut Output, instructions: &[Instruction], count: usize) -> Result<()> {
        if output.context.options.verify {
            instructions[..count].iter().try_for_each(|instruction| concrete::verify(output.function, instruction))?;
        }
        if output.fragment.is_text {
            Expansion::<Printer>::new(self.features, output).run(instructions, count)
        } else {
            Expansion::<Encoder>::new(self.features, output).run(instructions, count)
        }
    }

    fn print_branch(&self, output: &mut Output, branch: &Instruction, label: Position) -> Result<()> {
        branch::print(output, branch::condition_of(branch), label);
        Ok(())
    }

    fn branch_forms(&self, branch: &Instruction) -> &'static [BranchForm] {
        branch::forms(branch::condition_of(branch))
    }

    fn encode_branch(&self, _: &Function, branch: &Instruction, distance: i32, code: &mut [u8]) {
        branch::encode(branch::condition_of(branch), distance, code);
    }

    fn encode_padding(&self, code: &mut [u8]) {
        /// The forms that the processor manuals recommend, by length.
        const NOPS: [&[u8]; 10] = [
            b"\x90",
            b"\x66\x90",
            b"\x0f\x1f\x00",
            b"\x0f\x1f\x40\x00",
            b"\x0f\x1f\x44\x00\x00",
            b"\x66\x0f\x1f\x44\x00\x00",
            b"\x0f\x1f\x80\x00\x00\x00\x00",
            b"\x0f\x1f\x84\x00\x00\x00\x00\x00",
            b"\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
            b"\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
        ];
        for nop in code.chunks_mut(NOPS.len()) {
            nop.copy_from_slice(NOPS[nop.len() - 1]);
        }
    }

    fn marker(&self, marker: Marker) -> Instruction {
        let row = match marker {
            Marker::Nothing => Row::Nop,
            Marker::Trap => Row::Ud2,
            Marker::CallTarget | Marker::JumpTarget => Row::Endbr64,
        };
        row.instruction(Width::Bits64)
    }

    fn unchecked_jump(&self, jump: Instruction) -> Option<Instruction> {
        Some(Instruction { form: jump.form | Form::NO_TRACK.bits(), ..jump })
    }

    fn entry_frame(&self) -> UnwindStep {
        crate::elf::ENTRY_FRAME
    }

    fn function_alignment(&self, favors_size: bool) -> Alignment {
        Alignment::at_least(if favors_size { 1 } else { 16 })
    }
}
