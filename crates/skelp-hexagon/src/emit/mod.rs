//! From finished instructions to machine code or text. Each knows its [`Seat`] in a packet, so they go one by one.

use skelp_codegen::emit::{BranchForm, Emitting, Marker, Output};
use skelp_codegen::machine::{Function, Instruction};
use skelp_codegen::schedule::Packing;
use skelp_ir::{Alignment, Error, Result};
use skelp_object::{Position, Referent, Relocation, UnwindStep, text};

use crate::packet::Seat;
use crate::table::{Concrete, Details, Field, Marks, Row, Words};
use crate::{Hexagon, elf};

/// Reading here faults, since the address is not aligned.
pub const FAULTING_ADDRESS: i32 = 0xbadc_0fee_u32 as i32;

impl Hexagon {
    /// An instruction of a finished function, or `None` if it has no code.
    #[inline]
    pub(crate) fn concrete(&self, function: &Function, instruction: &Instruction) -> Option<Concrete> {
        let mut concrete = Concrete::of(function, instruction)?;
        let leaves = matches!(concrete.row, Row::Call | Row::Jump) && concrete.symbol.is_some();
        concrete.is_far = concrete.marks.contains(Marks::FAR) || self.has_long_calls && leaves;
        concrete.producer = Seat::of(instruction).producer;
        Some(concrete)
    }
}

fn bytes_of(words: Words, seat: Seat) -> impl Iterator<Item = u8> {
    let count = 1 + usize::from(words.extender.is_some());
    let words = words.extender.into_iter().chain([words.word]).enumerate();
    words.flat_map(move |(index, word)| (word | seat.parse_bits(index, count)).to_le_bytes())
}

fn write(output: &mut Output, concrete: &Concrete, seat: Seat) -> Result<()> {
    let fault = || Error::internal(format_args!("cannot encode {concrete:?}"));
    let words = concrete.encode().ok_or_else(fault)?;
    if output.fragment.is_text {
        print(output, concrete, seat);
        return Ok(());
    }
    let fragment = &mut *output.fragment;
    if let Some(referent) = concrete.symbol {
        let (extender, word) = concrete.relocations().ok_or_else(fault)?;
        let is_relative = concrete.row.description().immediate(Field::Number).is_relative;
        for (kind, within) in extender.into_iter().chain([word]).zip([0, 4]) {
            let from_packet = if is_relative { 4 * u32::from(seat.offset) + within } else { 0 };
            let addend = i64::from(concrete.immediates[0]) + i64::from(from_packet);
            fragment.relocations.push(Relocation {
                offset: fragment.code.len() as u32 + within,
                kind,
                referent,
                addend,
            });
        }
    }
    fragment.code.extend(bytes_of(words, seat));
    Ok(())
}

fn print(output: &mut Output, concrete: &Concrete, seat: Seat) {
    let fragment = &mut *output.fragment;
    let start = fragment.code.len();
    if let Some(symbol) = concrete.symbol {
        fragment.write_referent(output.context.module, symbol);
        if concrete.immediates[0] != 0 {
            fragment.code.extend_from_slice(if concrete.immediates[0] > 0 { b"+" } else { b"" });
            text::number(&mut fragment.code, concrete.immediates[0]);
        }
    }
    let (name, out) = (fragment.code.split_off(start), &mut fragment.code);
    out.extend_from_slice(if seat.offset == 0 { b"\t{ " } else { b"\t  " });
    concrete.print(out, &name);
    if !seat.has_more {
        out.extend_from_slice(b" }");
        out.extend_from_slice(if seat.is_ordered { b":mem_noshuf" } else { b"" });
        out.extend_from_slice(if seat.ends_loop { b":endloop0" } else { b"" });
    }
    out.push(b'\n');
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
            if let Some(concrete) = self.concrete(output.function, instruction) {
                write(output, &concrete, Seat::of(instruction))?;
            }
        }
        Ok(())
    }

    fn print_branch(&self, output: &mut Output, branch: &Instruction, label: Position) -> Result<()> {
        let concrete =
            self.concrete(output.function, branch).ok_or_else(|| Error::internal("a branch with no code"))?;
        write(output, &Concrete { symbol: Some(Referent::Code(label)), ..concrete }, Seat::of(branch))
    }

    /// In a packet there may be no room for an extender, so the scheduler has already chosen the form.
    fn branch_forms(&self, branch: &Instruction) -> &'static [BranchForm] {
        let forms: &[_; 2] = match Row::of(branch).map(|row| row.description().immediate(Field::Number).bits) {
            Some(22) => &const { reach(22) },
            Some(15) => &const { reach(15) },
            Some(9) => &const { reach(9) },
            _ => &const { reach(7) },
        };
        match (Seat::of(branch).is_fixed, branch.marks().contains(Marks::FAR)) {
            (_, true) => &forms[1..],
            (true, false) => &forms[..1],
            (false, false) => forms,
        }
    }

    fn encode_branch(&self, function: &Function, branch: &Instruction, distance: i32, code: &mut [u8]) {
        let Some(mut concrete) = self.concrete(function, branch) else { return };
        let seat = Seat::of(branch);
        (concrete.immediates[0], concrete.is_far) = (distance + 4 * i32::from(seat.offset), code.len() > 4);
        let bytes = concrete.encode().into_iter().flat_map(|words| bytes_of(words, seat));
        code.iter_mut().zip(bytes).for_each(|(place, byte)| *place = byte);
    }

    fn packing(&self) -> Option<&dyn Packing> {
        Some(self)
    }

    fn encode_padding(&self, code: &mut [u8]) {
        const NOP: u32 = 0x7f00_c000;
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
