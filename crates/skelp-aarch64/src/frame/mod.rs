//! The shape of an AArch64 frame.
//!
//! ```text
//! incoming arguments     <- the call frame address
//!                           (room for the arguments of tail calls)
//! saved registers
//! x29, x30               <- x29, if it is the frame pointer
//!                           (a gap of unknown size, if the frame is realigned)
//! locals and spills
//!                           (dynamic allocations)
//! outgoing arguments     <- sp
//! ```
//!
//! Offsets from a register reach far only upwards, so locals are addressed from `sp`. Where that moves, they are
//! addressed from a *base* register that keeps the value that `sp` had after the prologue, or else from `x29`.
//!
//! A small frame of fixed size is *compact*: its locals lie above the saved registers, so that the first store makes
//! the whole frame and the last load removes it.

mod reach;
mod sequence;

use skelp_codegen::Context;
use skelp_codegen::frame::{AnchorChoice, Anchors, Area, Framing, Places, Reaching};
use skelp_codegen::machine::{FrameNeeds, Function, Instruction, Register, RegisterSet, Width};
use skelp_ir::{Alignment, FunctionFlags, Result};
use smallvec::SmallVec;

use self::sequence::Sequence;
use crate::AArch64;
use crate::registers::*;
use crate::table::Row;

const STACK_ALIGNMENT: Alignment = Alignment::at_least(16);
/// How far an access of one register or of two can move the stack pointer, down and up again.
const SINGLE_STEP: u32 = 240;
const PAIR_STEP: u32 = 496;

pub(crate) fn anchors(context: &Context, function: &Function) -> Anchors {
    let frame = &function.frame;
    let needed = if frame.outgoing_bytes == 0 { STACK_ALIGNMENT } else { frame.outgoing_alignment };
    AnchorChoice { frame_pointer: FP, bases: range(19..29), prefers_base: true, given: STACK_ALIGNMENT, needed }
        .choose(context, function)
}

fn is_addressed_from_top(anchors: Anchors) -> bool {
    anchors.is_dynamic && anchors.base.is_none()
}

/// One store of the prologue, and one load of the epilogue.
#[derive(Clone, Copy)]
struct Save {
    first: Register,
    second: Option<Register>,
    width: Width,
    /// From the lowest of them.
    offset: u32,
}

impl Save {
    fn registers(self) -> impl Iterator<Item = Register> {
        std::iter::once(self.first).chain(self.second)
    }
}

/// Everything that the prologue and the epilogue are written from.
struct Shape {
    anchors: Anchors,
    /// The room for the arguments of tail calls.
    room: u32,
    saves: SmallVec<[Save; 12]>,
    /// How far the prologue lowers the stack pointer before it saves registers, and how far afterwards.
    pushed: u32,
    allocated: u32,
    signs: bool,
}

/// How far the first of `saves` can move the stack pointer.
fn first_step(saves: &[Save]) -> u32 {
    if saves.first().is_some_and(|save| save.second.is_some()) { PAIR_STEP } else { SINGLE_STEP }
}

/// Pairs the registers, the frame record first. Also gives their size.
fn plan_saves(saved: RegisterSet, vector_width: Width) -> (SmallVec<[Save; 12]>, u32) {
    let (mut saves, mut size) = (SmallVec::new(), 0u32);
    let record = if saved.contains(FP) && saved.contains(LR) { range(29..31) } else { RegisterSet::EMPTY };
    for (group, width) in
        [(record, Width::Bits64), ((saved & GENERAL) - record, Width::Bits64), (saved & VECTOR, vector_width)]
    {
        let mut registers = group.iter();
        while let Some(first) = registers.next() {
            let save = Save { first, second: registers.next(), width, offset: size.next_multiple_of(width.bytes()) };
            size = save.offset + (width.bytes() << u32::from(save.second.is_some()));
            saves.push(save);
        }
    }
    (saves, size)
}

impl Framing for AArch64 {
    fn addresses_from_top(&self, context: &Context, function: &Function) -> bool {
        is_addressed_from_top(anchors(context, function))
    }

    fn build_frame(&self, context: &Context, function: &mut Function, area: Area) -> Result<Places> {
        let anchors = anchors(context, function);
        let kept = anchors.claim(function)?;
        let frame = &mut function.frame;
        frame.saved |= if anchors.has_frame_pointer { kept.with(LR) } else { kept };
        // Only `preserve_all` keeps `v16`, and it keeps whole registers, of which a call keeps only half.
        let keeps_whole = frame.callee_saved.contains(v(16));
        if keeps_whole && frame.needs.contains(FrameNeeds::CALLS) {
            frame.saved |= HALF_PRESERVED;
        }
        let (saves, saved_bytes) = plan_saves(frame.saved, if keeps_whole { Width::Bits128 } else { Width::Bits64 });

        let round = |alignment: Alignment, bytes: u32| alignment.round_up(bytes.into()) as u32;
        let outgoing = round(STACK_ALIGNMENT.max(frame.outgoing_alignment), frame.outgoing_bytes);
        let above_saves = round(area.alignment, saved_bytes);
        let is_compact =
            !saves.is_empty() && outgoing == 0 && !anchors.is_adrift() && above_saves + area.size <= first_step(&saves);
        let start = if is_compact { above_saves } else { round(area.alignment, outgoing) };
        let end = round(STACK_ALIGNMENT, start + area.size);
        let (pushed, allocated) = if is_compact { (end, 0) } else { (round(STACK_ALIGNMENT, saved_bytes), end) };

        let flags = context.attributes.flags;
        let signs = !flags.contains(FunctionFlags::NAKED)
            && flags.contains(FunctionFlags::SIGN_RETURNS)
            && (frame.saved.contains(LR) || flags.contains(FunctionFlags::SIGN_LEAF_RETURNS));
        let shape = Shape { anchors, room: frame.extra_incoming_bytes, saves, pushed, allocated, signs };
        let depth = (shape.room + pushed) as i32;
        if depth != 0 || allocated != 0 || signs {
            Sequence::new(context, function, &shape).write();
        }
        function.frame.depth = (!anchors.is_adrift()).then_some(depth as u32 + allocated);
        Ok(Places {
            area: match is_addressed_from_top(anchors) {
                true => (FP, start as i32 - allocated as i32),
                false => (anchors.base.unwrap_or(SP), start as i32),
            },
            incoming: if anchors.is_adrift() { (FP, depth) } else { (SP, depth + allocated as i32) },
            outgoing: (SP, 0),
            after_outgoing: (SP, outgoing as i32),
        })
    }

    fn only_takes_address(&self, instruction: &Instruction) -> bool {
        instruction.opcode == Row::Address.opcode()
    }

    fn reaching(&self) -> Option<&dyn Reaching> {
        Some(self)
    }
}

/// The distance between stack probes, as one `sub` takes it.
pub(crate) fn probe_interval(context: &Context) -> Option<u32> {
    let interval = context.attributes.probe_interval?.clamp(16, 1 << 23);
    Some(interval & if interval < 1 << 12 { !15 } else { !0xfff })
}
