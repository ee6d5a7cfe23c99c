//! From finished instructions to machine code or text, each in a packet of its own.

use skelp_codegen::emit::{BranchForm, Emitting, Marker, Output};
use skelp_codegen::machine::{Function, Instruction, Opcode};
use skelp_ir::{Alignment, Error, Result};
use skelp_object::{Position, Referent, Relocation, UnwindStep, text};

use crate::table::{Concrete, Row, Words};
use crate::{Hexagon, elf};

/// The parse bits of a word that has more of its packet after it, and of the last.
const MORE: u32 = 0x4000;
const LAST: u32 = 0xc000;

/// Reading here faults, since the address is not aligned.
pub const FAULTING_ADDRESS: i32 = 0xbadc_0fee_u32 as i32;

fn bytes_of(words: Words) -> impl Iterator<Item = u8> {
    words.extender.map(|extender| extender | MORE).into_iter().chain([words.word | LAST]).flat_map(u32::to_le_bytes)
}

fn write(output: &mut Output, concrete: &Concrete) -> Result<()> {
    let fault = || Error::internal(format_args!("cannot encode {concrete:?}"));
    let (words, fragment) = (concrete.encode().ok_or_else(fault)?, &mut *output.fragment);
    if fragment.is_text {
        let start = fragment.code.len();
        if let Some(symbol) = concrete.symbol {
            fragment.write_referent(output.context.module, symbol);
            if concrete.immediates[0] != 0 {
                fragment.code.extend_from_slice(if concrete.immediates[0] > 0 { b"+" } else { b"" });
                text::number(&mut fragment.code, concrete.immediates[0]);
            }
        }
        let name = fragment.code.split_off(start);
        fragment.code.extend_from_slice(b"\t{ ");
        concrete.print(&mut fragment.code, &name);
        fragment.code.extend_from_slice(b" }\n");
        return Ok(());
    }
    if let Some(referent) = concrete.symbol {
        let (extender, word) = concrete.relocations().ok_or_else(fault)?;
        let is_relative = concrete.row.description().immediates[0].is_relative;
        for (kind, within) in extender.into_iter().chain([word]).zip([0, 4]) {
            let addend = i64::from(concrete.immediates[0]) + if is_relative { within.into() } else { 0 };
            fragment.relocations.push(Relocation {
                offset: fragment.code.len() as u32 + within,
                kind,
                referent,
                addend,
            });
        }
    }
    fragment.code.extend(bytes_of(words));
    Ok(())
}

/// A branch that counts words in a signed field of `bits`, and then the same with an extender.
const fn reach(bits: u32) -> [BranchForm; 2] {
    [
        BranchForm { size: 4, least: -(2 << bits), most: (2 << bits) - 4 },
        BranchForm { size: 8, least: i32::MIN, most: i32::MAX },
    ]
}

impl Emitting for Hexagon {
    fn write(&self, output: &mut Output, instructions: &[Instruction], count: usize) -> Result<()> {
        for instruction in &instructions[..count] {
            if let Some(mut concrete) = Concrete::of(output.function, instruction) {
                concrete.is_far = self.has_long_calls && matches!(concrete.row, Row::Call | Row::Jump);
                write(output, &concrete)?;
            }
        }
        Ok(())
    }

    fn print_branch(&self, output: &mut Output, branch: &Instruction, label: Position) -> Result<()> {
        let concrete = Concrete::of(output.function, branch).ok_or_else(|| Error::internal("a branch with no code"))?;
        write(output, &Concrete { symbol: Some(Referent::Code(label)), ..concrete })
    }

    fn branch_forms(&self, branch: &Instruction) -> &'static [BranchForm] {
        if branch.opcode == Opcode::JUMP { &const { reach(22) } } else { &const { reach(15) } }
    }

    fn encode_branch(&self, function: &Function, branch: &Instruction, distance: i32, code: &mut [u8]) {
        let aim = |concrete| Concrete { immediates: [distance, 0], is_far: code.len() > 4, ..concrete };
        let words = Concrete::of(function, branch).and_then(|concrete| aim(concrete).encode());
        code.iter_mut().zip(words.into_iter().flat_map(bytes_of)).for_each(|(place, byte)| *place = byte);
    }

    fn encode_padding(&self, code: &mut [u8]) {
        const NOP: u32 = 0x7f00_0000 | LAST;
        code.chunks_exact_mut(4).for_each(|word| word.copy_from_slice(&NOP.to_le_bytes()));
    }

    fn marker(&self, marker: Marker) -> Instruction {
        if marker == Marker::Trap { Row::Fault.numbered(FAULTING_ADDRESS) } else { Row::Nop.plain() }
    }

    fn entry_frame(&self) -> UnwindStep {
        elf::ENTRY_FRAME
    }

    fn function_alignment(&self, favors_size: bool) -> Alignment {
        Alignment::at_least(if favors_size { 4 } else { 16 })
    }
}
