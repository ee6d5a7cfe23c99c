//! The shape of a Hexagon frame, which a function has only if it calls or needs stack space.
//!
//! ```text
//! incoming arguments     <- the call frame address
//! r31, r30               <- r30; `allocframe` stores them
//! saved pairs
//!                           (a gap of unknown size, if the frame is realigned)
//! locals and spills
//!                           (dynamic allocations)
//! outgoing arguments     <- r29
//! ```
//!
//! An extender lets any access reach any slot, so nothing is scavenged.

mod finish;

use skelp_codegen::Context;
use skelp_codegen::frame::{AnchorChoice, Anchors, Area, Framing, Places, Script};
use skelp_codegen::machine::{FrameNeeds, Function, Instruction, Memory, Operand, Register, RegisterSet, Role, Width};
use skelp_ir::{Alignment, Error, FunctionFlags, Result};
use skelp_object::UnwindStep;
use smallvec::SmallVec;

use crate::registers::{CALLEE_SAVED, FP, LR, SP};
use crate::table::{Details, Field, Row};
use crate::{Hexagon, elf};

pub const STACK_ALIGNMENT: Alignment = Alignment::at_least(8);
/// The size of what `allocframe` stores.
const RECORD: i32 = 8;

pub fn anchors(context: &Context, function: &Function) -> Anchors {
    let frame = &function.frame;
    // A dynamic allocation aligns the outgoing arguments itself.
    let needed = if frame.needs.contains(FrameNeeds::DYNAMIC) { STACK_ALIGNMENT } else { frame.outgoing_alignment };
    AnchorChoice { frame_pointer: FP, bases: CALLEE_SAVED, prefers_base: false, given: STACK_ALIGNMENT, needed }
        .choose(context, function)
}

fn is_addressed_from_top(anchors: Anchors) -> bool {
    anchors.is_dynamic && anchors.base.is_none()
}

impl Framing for Hexagon {
    fn addresses_from_top(&self, context: &Context, function: &Function) -> bool {
        is_addressed_from_top(anchors(context, function))
    }

    fn build_frame(&self, context: &Context, function: &mut Function, area: Area) -> Result<Places> {
        let (anchors, frame) = (anchors(context, function), &mut function.frame);
        // Registers are saved by pairs.
        let pairs = (frame.saved | RegisterSet::of(anchors.base.as_slice())).overlapping() & RegisterSet::PAIRS;
        frame.saved = pairs.overlapping();
        let round = |alignment: Alignment, bytes: u32| alignment.round_up(bytes.into()) as u32;
        let outgoing = round(STACK_ALIGNMENT.max(frame.outgoing_alignment), frame.outgoing_bytes);
        let start = round(area.alignment, outgoing);
        let size = (round(STACK_ALIGNMENT, start + area.size) + 8 * pairs.len() as u32) as i32;

        let is_needed = frame.needs.intersects(FrameNeeds::CALLS | FrameNeeds::FRAME_POINTER | FrameNeeds::DYNAMIC);
        let has_frame = (is_needed || size != 0) && !context.attributes.flags.contains(FunctionFlags::NAKED);
        if has_frame {
            if context.attributes.probe_interval.is_some() {
                return Err(Error::unsupported("stack probes on Hexagon"));
            }
            write_sequences(Script::new(function, 0), anchors, size);
        }
        Ok(Places {
            area: match is_addressed_from_top(anchors) {
                true => (FP, start as i32 - size),
                false => (anchors.base.unwrap_or(SP), start as i32),
            },
            incoming: if has_frame { (FP, RECORD) } else { (SP, 0) },
            outgoing: (SP, 0),
            after_outgoing: (SP, outgoing as i32),
        })
    }

    fn only_takes_address(&self, instruction: &Instruction) -> bool {
        instruction.opcode == Row::AddImmediate.opcode()
    }

    fn finish(&self, context: &Context, function: &mut Function) {
        finish::finish(context, function);
    }
}

/// `size` is that of everything below the frame pointer.
fn write_sequences(mut script: Script, anchors: Anchors, size: i32) {
    let saves = (script.function.frame.saved & RegisterSet::PAIRS).iter().zip((1..).map(|count| -8 * count));
    let saves: SmallVec<[_; 6]> = saves.collect();
    let at = |row: Row, offset| row.at(Width::Bits64).with_address(Memory::based(FP, offset).address);
    let saved = || saves.iter().flat_map(|&(pair, offset)| pair.halves().into_iter().zip([offset, offset + 4]));

    let direct = if Row::AllocateFrame.holds(Field::Second, size, Width::Bits64) { size } else { 0 };
    add(&mut script, Row::AllocateFrame.at(Width::Bits64).with_second(direct), &[SP, FP], &[SP, FP, LR]);
    script.note(UnwindStep::Frame { register: FP.0.into(), offset: RECORD.into() });
    let note_saved = |script: &mut Script, (register, offset): (Register, i32)| {
        script.note(UnwindStep::Saved { register: register.0.into(), offset: (offset - RECORD).into() });
    };
    [(FP, 0), (LR, 4)].into_iter().for_each(|save| note_saved(&mut script, save));
    if direct != size {
        add(&mut script, Row::AddImmediate.numbered(-size), &[SP], &[SP]);
    }
    saves.iter().for_each(|&(pair, offset)| add(&mut script, at(Row::Store, offset), &[], &[pair, FP]));
    saved().for_each(|save| note_saved(&mut script, save));
    if let Some(alignment) = anchors.realignment {
        add(&mut script, Row::AndImmediate.with((alignment.bytes() as i32).wrapping_neg()), &[SP], &[SP]);
    }
    if let Some(base) = anchors.base {
        add(&mut script, Row::Transfer.plain(), &[base], &[SP]);
    }
    script.end_prologue();

    saves.iter().for_each(|&(pair, offset)| add(&mut script, at(Row::Load, offset), &[pair], &[FP]));
    add(&mut script, Row::DeallocateFrame.at(Width::Bits64), &[SP, FP, LR], &[FP]);
    script.note(elf::ENTRY_FRAME);
    for register in saved().map(|(register, _)| register).chain([FP, LR]) {
        script.note(UnwindStep::Restored(register.0.into()));
    }
    script.end_epilogue();
}

fn add(script: &mut Script, instruction: Instruction, written: &[Register], read: &[Register]) {
    let written = written.iter().map(|&register| Operand::physical(Role::Definition, register));
    let operands: SmallVec<[Operand; 5]> = written.chain(read.iter().map(|&register| register.into())).collect();
    let instruction = script.function.with_operands(instruction, &operands);
    script.function.instructions.push(instruction);
}
