//! The shape of an x86-64 frame.
//!
//! ```text
//! incoming arguments     <- the call frame address
//! return address            (moved down, if tail calls need more room for arguments)
//! caller's rbp           <- rbp, if it is the frame pointer
//! pushed registers
//! saved vector registers
//!                           (a gap of unknown size, if the frame is realigned)
//! locals and spills         (in a leaf, the last 128 bytes may lie below rsp, in the red zone)
//!                           (dynamic allocations)
//! outgoing arguments     <- rsp
//! ```
//!
//! Locals are addressed from `rbp` if that is at a known distance, else from `rsp`, and if neither is, from a *base*
//! register that keeps the value that `rsp` had after the prologue.

mod sequence;
mod upper_halves;

use skelp_codegen::Context;
use skelp_codegen::frame::{AnchorChoice, Anchors, Area, Framing, Places};
use skelp_codegen::machine::{FrameNeeds, Function, Instruction, Register, RegisterSet, Width};
use skelp_ir::{Alignment, FunctionFlags, Result};

use self::sequence::Sequence;
use crate::registers::*;
use crate::table::Row;
use crate::{Features, X86};

const WORD: Alignment = Alignment::at_least(8);
const STACK_ALIGNMENT: Alignment = Alignment::at_least(16);
const RED_ZONE: u32 = 128;

pub(crate) fn anchors(context: &Context, function: &Function) -> Anchors {
    let attributes = context.attributes;
    let distrusts = attributes.flags.contains(FunctionFlags::REALIGN_STACK) || attributes.stack_alignment.is_some();
    let given = if distrusts { WORD } else { call_boundary(context) };
    let mut needed = stack_pointer_alignment(context, function);
    if given < STACK_ALIGNMENT && function.virtuals.iter().any(|value| value.width >= Width::Bits128) {
        needed = needed.max(STACK_ALIGNMENT);
    }
    let bases = const { RegisterSet::of(&[RBX, R12, R13, R14, R15]) };
    AnchorChoice { frame_pointer: RBP, bases, prefers_base: false, given, needed }.choose(context, function)
}

/// How far the stack pointer may move between two touches of the stack, if the function asks for probes.
pub(crate) fn probe_interval(context: &Context) -> Option<u32> {
    context.attributes.probe_interval.map(|interval| (interval & !15).clamp(16, 1 << 30))
}

fn call_boundary(context: &Context) -> Alignment {
    context.module.flags.stack_alignment.map_or(STACK_ALIGNMENT, |alignment| alignment.max(WORD))
}

/// What the body relies on.
fn stack_pointer_alignment(context: &Context, function: &Function) -> Alignment {
    let frame = &function.frame;
    let for_calls =
        if frame.needs.intersects(FrameNeeds::CALLS | FrameNeeds::DYNAMIC) { call_boundary(context) } else { WORD };
    if frame.outgoing_bytes == 0 { for_calls } else { for_calls.max(frame.outgoing_alignment) }
}

/// Everything that the prologue and the epilogue are written from.
struct Shape {
    anchors: Anchors,
    /// How far the return address is moved down.
    shift: u32,
    pushed: RegisterSet,
    vectors: RegisterSet,
    vector_width: Width,
    /// How far the prologue lowers the stack pointer after its pushes, before any realignment.
    allocated: u32,
}

impl Shape {
    /// The distance from the call frame address down to the frame pointer.
    fn frame_pointer_depth(&self) -> u32 {
        self.shift + 16
    }

    /// Likewise, to the last register pushed.
    fn pushed_depth(&self) -> u32 {
        self.shift + 8 * (1 + u32::from(self.anchors.has_frame_pointer) + self.pushed.len() as u32)
    }

    fn saved_depth(&self) -> u32 {
        self.pushed_depth() + self.vectors.len() as u32 * self.vector_width.bytes()
    }

    /// How the body addresses what lies `depth` bytes below the call frame address.
    fn place(&self, depth: u32) -> (Register, i32) {
        if self.anchors.has_frame_pointer {
            (RBP, self.frame_pointer_depth() as i32 - depth as i32)
        } else {
            (RSP, (self.pushed_depth() + self.allocated) as i32 - depth as i32)
        }
    }
}

impl X86 {
    /// Only `preserve_all` keeps `xmm2`, and it keeps whole registers.
    fn saved_vector_width(&self, callee_saved: RegisterSet) -> Width {
        match callee_saved.contains(xmm(2)) {
            true if self.features.contains(Features::AVX512F) => Width::Bits512,
            true if self.features.contains(Features::AVX) => Width::Bits256,
            _ => Width::Bits128,
        }
    }
}

impl Framing for X86 {
    fn addresses_from_top(&self, context: &Context, function: &Function) -> bool {
        let anchors = anchors(context, function);
        anchors.has_frame_pointer && anchors.realignment.is_none()
    }

    fn build_frame(&self, context: &Context, function: &mut Function, area: Area) -> Result<Places> {
        let anchors = anchors(context, function);
        let kept = anchors.claim(function)?;
        if function.frame.needs.contains(FrameNeeds::WIDE_VECTORS) {
            upper_halves::clear_before_leaving(self, context, function);
        }

        function.frame.saved |= kept & function.frame.callee_saved;
        let frame = &function.frame;
        let saved =
            if frame.needs.contains(FrameNeeds::SAVE_EXCEPTION) { frame.saved | EXCEPTION } else { frame.saved };
        let mut shape = Shape {
            anchors,
            shift: frame.extra_incoming_bytes,
            pushed: if anchors.has_frame_pointer { saved.without(RBP) } else { saved } & GENERAL,
            vectors: frame.saved & VECTOR,
            vector_width: self.saved_vector_width(frame.callee_saved),
            allocated: 0,
        };
        let round = |alignment: Alignment, bytes: u32| alignment.round_up(bytes.into()) as u32;
        let bottom_alignment = stack_pointer_alignment(context, function);
        let outgoing = round(bottom_alignment.max(frame.outgoing_alignment), frame.outgoing_bytes);

        let area = if let Some(realignment) = anchors.realignment {
            let start = round(realignment.min(area.alignment), outgoing);
            shape.allocated = round(WORD, shape.saved_depth() - shape.pushed_depth() + area.size + start);
            (anchors.base.unwrap_or(RSP), start as i32)
        } else {
            let area_depth = round(area.alignment, shape.saved_depth() + area.size);
            let used = round(bottom_alignment, area_depth + outgoing) - shape.pushed_depth();
            shape.allocated = if has_red_zone(context, function) { used.saturating_sub(RED_ZONE) } else { used };
            shape.place(area_depth)
        };
        let incoming = shape.place(0);
        function.frame.depth = (!anchors.is_adrift()).then_some(shape.pushed_depth() + shape.allocated);
        if anchors.has_frame_pointer || shape.saved_depth() + shape.allocated > 8 {
            Sequence::new(self, context, function, &shape).write();
        }
        Ok(Places { area, incoming, outgoing: (RSP, 0), after_outgoing: (RSP, outgoing as i32) })
    }

    fn only_takes_address(&self, instruction: &Instruction) -> bool {
        instruction.opcode == Row::Lea.opcode()
    }
}

fn has_red_zone(context: &Context, function: &Function) -> bool {
    let frame = &function.frame;
    let is_windows = frame.callee_saved.contains(xmm(6)) && !frame.callee_saved.contains(xmm(2));
    !frame.needs.intersects(FrameNeeds::CALLS | FrameNeeds::DYNAMIC | FrameNeeds::INLINE_ASSEMBLY)
        && frame.outgoing_bytes == 0
        && !is_windows
        && !context.attributes.flags.contains(FunctionFlags::NO_RED_ZONE)
}
