//! From allocated instructions to machine code or text.
//!
//! [`Writer`] turns each instruction into one or more [`Concrete`] ones. Those are always encoded, which checks their
//! fields, and are then printed instead if the output is text.

mod atomic;
mod expand;
mod template;

use skelp_codegen::emit::{BranchForm, Emitting, Marker, Output};
use skelp_codegen::machine::{FrameNeeds, Function, Instruction, Opcode, Register, Width};
use skelp_codegen::target::Rewriting;
use skelp_ir::{Alignment, Error, Result};
use skelp_object::{Position, Referent, Relocation, UnwindStep, text};

use crate::registers::ZR;
use crate::table::{Concrete, Detail, Details, Row};
use crate::{AArch64, Features, elf};

/// Lets the assembler take whatever the features allowed, which it is not told otherwise.
const ANY_INSTRUCTION: &[u8] = b"\t.arch\tarmv8.6-a+crypto+sha3+sm4+fp16+rng+memtag+sve2\n";

/// The immediates of `hint`.
const BTI_C: i32 = 34;
const BTI_J: i32 = 36;

struct Writer<'a, 'b> {
    output: &'a mut Output<'b>,
    features: Features,
}

impl Writer<'_, '_> {
    /// Writes a real instruction. `registers` are those of its fields, then any base.
    fn put(&mut self, instruction: Instruction, given: &[Register]) -> Result<()> {
        let row = Row::of(&instruction).ok_or_else(|| Error::internal("a shared opcode in a sequence"))?;
        let mut registers = [ZR; 4];
        registers[..given.len()].copy_from_slice(given);
        self.write(&Concrete { row, instruction, registers, base: given.last().copied().unwrap_or(ZR), index: ZR })
    }

    #[inline]
    fn write(&mut self, concrete: &Concrete) -> Result<()> {
        let needed = concrete.row.description().features;
        let Some(word) = concrete.encode().filter(|_| self.features.contains(needed)) else {
            return Err(self.fault(concrete));
        };
        let referent = concrete.instruction.address.referent();
        if self.output.fragment.is_text {
            self.print(concrete, referent);
            return Ok(());
        }
        if let Some((referent, offset)) = referent {
            let (kind, _) = concrete.relocation().ok_or_else(|| self.fault(concrete))?;
            self.relocate(kind, referent, offset);
        }
        self.output.fragment.code.extend_from_slice(&word.to_le_bytes());
        Ok(())
    }

    fn relocate(&mut self, kind: u32, referent: Referent, offset: i32) {
        let fragment = &mut *self.output.fragment;
        fragment.relocations.push(Relocation {
            offset: fragment.code.len() as u32,
            kind,
            referent,
            addend: offset.into(),
        });
    }

    #[inline(never)]
    fn print(&mut self, concrete: &Concrete, symbol: Option<(Referent, i32)>) {
        let start = self.output.fragment.code.len();
        symbol.into_iter().for_each(|(referent, offset)| self.print_symbol(referent, offset.into()));
        let code = &mut self.output.fragment.code;
        let name = code.split_off(start);
        let Concrete { row, instruction, .. } = concrete;
        if !row.description().features.is_empty() || row.computes_with_halves(instruction.lane(), instruction.width) {
            code.extend_from_slice(ANY_INSTRUCTION);
        }
        concrete.print(code, &name);
    }

    fn print_symbol(&mut self, referent: Referent, offset: i64) {
        let fragment = &mut *self.output.fragment;
        fragment.write_referent(self.output.context.module, referent);
        if offset != 0 {
            fragment.code.extend_from_slice(if offset > 0 { b"+" } else { b"" });
            text::number(&mut fragment.code, offset);
        }
    }

    #[cold]
    fn fault(&self, concrete: &Concrete) -> Error {
        let description = concrete.row.description();
        match (description.features - self.features).iter_names().next() {
            Some((name, _)) => Error::unsupported(format_args!(
                "the instruction {} without the feature {}",
                description.mnemonic,
                name.to_lowercase()
            )),
            None => Error::internal(format_args!("cannot encode {concrete:?}")),
        }
    }
}

/// `Opcode::JUMP` or a conditional branch, to `distance` bytes from itself.
fn concrete_branch(function: &Function, branch: &Instruction, distance: i32) -> Concrete {
    let row = Row::of(branch).unwrap_or(Row::B);
    let mut instruction = if branch.opcode == Opcode::JUMP { row.at(Width::Bits64) } else { *branch };
    instruction.address.displacement = distance;
    let tested = function.operands_of(branch).first().map_or(ZR, |operand| operand.register);
    Concrete { row, instruction, registers: [tested; 4], base: ZR, index: ZR }
}

/// A branch that counts words in a signed field of `bits`, after `before` bytes of other code.
const fn reach(bits: u32, before: u8) -> BranchForm {
    BranchForm { size: before + 4, least: before as i32 - (2 << bits), most: (2 << bits) - 4 }
}

impl Emitting for AArch64 {
    fn write(&self, output: &mut Output, instructions: &[Instruction], count: usize) -> Result<()> {
        Writer { output, features: self.features }.run(&instructions[..count])
    }

    fn fuses(&self, output: &mut Output, first: &Instruction, second: &Instruction) -> bool {
        matches!(first.opcode, Opcode::SPILL | Opcode::RELOAD)
            && Writer { output, features: self.features }.slot_pair(first, second).is_some()
    }

    fn print_branch(&self, output: &mut Output, branch: &Instruction, label: Position) -> Result<()> {
        let concrete = concrete_branch(output.function, branch, 0);
        Writer { output, features: self.features }.print(&concrete, Some((Referent::Code(label), 0)));
        Ok(())
    }

    /// The long form of a conditional branch is its opposite, over a plain one.
    fn branch_forms(&self, branch: &Instruction) -> &'static [BranchForm] {
        match Row::of(branch).map(|row| row.description().shape.detail) {
            None => &const { [reach(26, 0)] },
            Some(Detail::BitBranch) => &const { [reach(14, 0), reach(26, 4)] },
            Some(_) => &const { [reach(19, 0), reach(26, 4)] },
        }
    }

    fn encode_branch(&self, function: &Function, branch: &Instruction, distance: i32, code: &mut [u8]) {
        if let (first, second @ [_, ..]) = code.split_at_mut(4) {
            let mut opposite = *branch;
            self.invert_branch(&mut opposite);
            self.encode_branch(function, &opposite, 8, first);
            return self.encode_branch(function, &Instruction::jump(), distance - 4, second);
        }
        let word = concrete_branch(function, branch, distance).encode();
        debug_assert!(word.is_some(), "{branch:?} does not reach {distance}");
        code.copy_from_slice(&word.unwrap_or(0).to_le_bytes());
    }

    fn assembler_relaxes(&self) -> bool {
        false
    }

    fn most_bytes(&self, function: &Function, instruction: &Instruction) -> u64 {
        match Row::of(instruction) {
            Some(Row::InlineAssembly) => template::most_bytes(&function.templates[instruction.immediate as usize]),
            Some(row) if row.description().shape.detail == Detail::Pseudo => expand::LONGEST_SEQUENCE,
            Some(Row::Bl | Row::Blr) if instruction.immediate != 0 => expand::LONGEST_SEQUENCE,
            // A marker may follow.
            Some(Row::Bl | Row::Blr) if function.frame.needs.contains(FrameNeeds::RETURNS_TWICE) => 8,
            _ => 4,
        }
    }

    fn encode_padding(&self, code: &mut [u8]) {
        let nop = Row::Nop.description().bits.to_le_bytes();
        code.chunks_exact_mut(4).for_each(|word| word.copy_from_slice(&nop));
    }

    fn marker(&self, marker: Marker) -> Instruction {
        match marker {
            Marker::Nothing => Row::Nop.at(Width::Bits64),
            Marker::Trap => Row::Brk.at(Width::Bits64).with(1),
            Marker::CallTarget => Row::Hint.at(Width::Bits64).with(BTI_C),
            Marker::JumpTarget => Row::Hint.at(Width::Bits64).with(BTI_J),
        }
    }

    fn entry_frame(&self) -> UnwindStep {
        elf::ENTRY_FRAME
    }

    fn function_alignment(&self, _: bool) -> Alignment {
        Alignment::at_least(4)
    }
}
