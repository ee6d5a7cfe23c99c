//! A function's stack frame: what selection and allocation ask for, and then where it went.

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Alignment, LocalContents, Span, index_type};
use skelp_object::UnwindStep;

use super::{Register, RegisterSet};

index_type! {
    pub struct SlotId = "slot{}"
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotKind {
    /// It lives throughout the function, unless it has lifetime markers.
    Local(LocalContents),
    Spill,
    /// Stack arguments of this function, at this offset from the first.
    Incoming(i32),
    /// The start of the stack arguments of the calls that this function makes.
    Outgoing,
    /// The end of that area, which is where dynamic allocations begin.
    AfterOutgoing,
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub kind: SlotKind,
    pub size: u64,
    pub alignment: Alignment,
    /// Set by frame layout: the slot is at `base` plus `offset` wherever the frame is set up.
    pub base: Register,
    pub offset: i32,
}

bitflags::bitflags! {
    /// What the function's code needs of its frame.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FrameNeeds: u16 {
        const CALLS = 1 << 0;
        /// The stack pointer moves in the body.
        const DYNAMIC = 1 << 1;
        const FRAME_POINTER = 1 << 2;
        /// It calls a function that returns twice, so no slots may share space.
        const RETURNS_TWICE = 1 << 3;
        const SAVE_ALL = 1 << 4;
        /// Some of its slots have lifetime markers.
        const LIFETIMES = 1 << 5;
        const INLINE_ASSEMBLY = 1 << 6;
        /// It uses vector registers wider than 128 bits.
        const WIDE_VECTORS = 1 << 7;
        /// It is part of an unwinder, which hands a handler its exception by overwriting saved registers.
        const SAVE_EXCEPTION = 1 << 15;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Frame {
    // Set by selection.
    pub slots: IndexVec<SlotId, Slot>,
    pub needs: FrameNeeds,
    pub outgoing_bytes: u32,
    pub outgoing_alignment: Alignment,
    /// The registers that this function's convention has it preserve.
    pub callee_saved: RegisterSet,
    /// The registers that inline assembly names for its inputs.
    pub assembly_inputs: RegisterSet,

    /// Room for the stack arguments of guaranteed tail calls, beyond this function's own; a multiple of 16. The prologue
    /// moves the return address down by this much, so that the room starts at `SlotKind::Incoming` of its negative, and
    /// the epilogue leaves it there.
    pub extra_incoming_bytes: u32,

    // Set by allocation.
    /// Allocatable registers that the code writes or clobbers.
    pub written: RegisterSet,

    // Set by frame layout.
    /// The registers that the prologue saves and the epilogue restores.
    pub saved: RegisterSet,
    /// Spans of `Function::instructions`. Emission puts the prologue first in the block that is marked for it, and the
    /// epilogue before each return and tail call in a framed block.
    pub prologue: Span,
    pub epilogue: Span,
    pub unwind: Vec<UnwindStep>,
    /// How the body addresses the first stack argument, which is at the call frame address.
    pub incoming: Option<(Register, i32)>,
    /// The distance from there down to the stack pointer, unless that varies.
    pub depth: Option<u32>,
}

impl Frame {
    #[inline]
    pub fn add_slot(&mut self, kind: SlotKind, size: u64, alignment: Alignment) -> SlotId {
        self.slots.push(Slot { kind, size, alignment, base: Register::NONE, offset: 0 })
    }

    /// Empties the frame and keeps its memory.
    pub fn reset(&mut self) {
        self.slots.clear();
        self.unwind.clear();
        *self = Self {
            slots: std::mem::take(&mut self.slots),
            unwind: std::mem::take(&mut self.unwind),
            ..Self::default()
        };
    }
}
