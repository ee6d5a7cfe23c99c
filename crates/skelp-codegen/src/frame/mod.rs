//! Gives each stack slot its place, and has the target write the prologue and the epilogue.
//!
//! Locals and spills form one *area*, which this pass arranges and the target puts somewhere in its frame. The target
//! says from which end it addresses the area, and the slots with the most uses per byte go at that end, where offsets
//! are short. A stack protector overrules that: from the top down come its guard, large buffers, other arrays and the
//! rest, so that an overflow meets the guard before it meets anything else.

mod anchors;
mod coloring;
mod lifetimes;
mod scavenge;
mod script;

use skelp_ir::{Alignment, Error, FunctionFlags, LocalContents, Result};

pub use self::anchors::{AnchorChoice, Anchors};
pub use self::coloring::SlotColoring;
use self::scavenge::Scavenger;
pub use self::scavenge::{Detour, Reaching};
pub use self::script::Script;
use crate::machine::{BlockFlags, Frame, FrameNeeds, Function, Register, RegisterSet, Slot, SlotId, SlotKind};
use crate::{Context, Mechanism};

/// Leaves room below 2 GiB for what the target adds.
const MOST_BYTES: u64 = (1 << 31) - (1 << 12);

/// The part of a target that knows the shape of its frames.
pub trait Framing {
    /// Whether the area is addressed from above, as by a frame pointer, rather than from below.
    fn addresses_from_top(&self, context: &Context, function: &Function) -> bool;

    /// Sets the prologue, the epilogue and the unwind steps of `function.frame`, and adds to `Frame::saved` any register
    /// that the frame keeps for itself.
    fn build_frame(&self, context: &Context, function: &mut Function, area: Area) -> Result<Places>;

    /// Whether `instruction` computes its address and does not touch the memory there.
    fn only_takes_address(&self, instruction: &crate::machine::Instruction) -> bool;

    /// Any last changes to the code, now that each slot has its place.
    fn finish(&self, _: &Context, _: &mut Function) {}

    /// `None` if every access reaches every slot and constant.
    fn reaching(&self) -> Option<&dyn Reaching> {
        None
    }
}

/// The locals and spills together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Area {
    /// A multiple of the alignment.
    pub size: u32,
    pub alignment: Alignment,
}

/// A register, and an offset from it.
pub type Place = (Register, i32);

/// Where the target put the lowest byte of each part of the frame.
#[derive(Clone, Copy, Debug)]
pub struct Places {
    pub area: Place,
    pub incoming: Place,
    pub outgoing: Place,
    pub after_outgoing: Place,
}

/// The registers that returns and tail calls read, which the epilogue must leave alone.
pub fn live_on_exit(function: &Function) -> RegisterSet {
    let exits = function.blocks.iter().filter(|block| block.exit.leaves_function());
    let operands =
        exits.flat_map(|block| function.operands_of(&function.instructions[block.instructions.end as usize - 1]));
    operands.fold(RegisterSet::EMPTY, |live, operand| live.with(operand.register))
}

#[derive(Default)]
pub struct FrameLayout {
    scavenger: Scavenger,
    /// The slots that own space in the area, from the addressed end, each after a key that it is sorted by.
    order: Vec<(u64, SlotId)>,
}

impl FrameLayout {
    pub fn run(&mut self, context: &Context, function: &mut Function, colors: &SlotColoring) -> Result<()> {
        let framing = context.target.framing();
        self.scavenger.prepare(context, function);
        let from_top = !function.frame.slots.is_empty() && framing.addresses_from_top(context, function);
        self.sort(context, &function.frame, colors, from_top);
        let area = self.arrange(context, &mut function.frame, from_top)?;

        let frame = &mut function.frame;
        let at_risk = if frame.needs.contains(FrameNeeds::SAVE_ALL) { frame.callee_saved } else { frame.written };
        frame.saved = at_risk & frame.callee_saved;
        if context.attributes.flags.contains(FunctionFlags::NAKED) {
            if area.size != 0 || frame.outgoing_bytes != 0 {
                return Err(Error::unsupported("a naked function that needs stack space"));
            }
            frame.saved = RegisterSet::EMPTY;
        }
        let places = framing.build_frame(context, function, area)?;
        function.frame.incoming = Some(places.incoming);
        if let Some(entry) = function.blocks.first_mut() {
            entry.flags |= BlockFlags::PROLOGUE;
        }

        let slots = &mut function.frame.slots;
        for (id, owner) in colors.sharers() {
            slots[id].offset = slots[owner].offset;
        }
        for slot in slots {
            let ((base, start), offset) = match slot.kind {
                SlotKind::Local(_) | SlotKind::Spill => (places.area, slot.offset),
                SlotKind::Incoming(offset) => (places.incoming, offset),
                SlotKind::Outgoing => (places.outgoing, 0),
                SlotKind::AfterOutgoing => (places.after_outgoing, 0),
            };
            (slot.base, slot.offset) = (base, start.checked_add(offset).ok_or_else(too_large)?);
        }
        self.scavenger.run(context, function)?;
        framing.finish(context, function);
        Ok(())
    }

    fn sort(&mut self, context: &Context, frame: &Frame, colors: &SlotColoring, from_top: bool) {
        self.order.clear();
        let owners = frame.slots.iter_enumerated().filter(|&(id, slot)| is_in_area(slot) && colors.owns_space(id));
        self.order.extend(owners.map(|(id, _)| (0, id)));
        let is_protected = is_protected(frame);
        let by_use = context.optimizes() && self.order.len() > 1 && context.apply(Mechanism::SlotOrder);
        if !is_protected && !by_use {
            return;
        }
        for (key, id) in &mut self.order {
            let slot = &frame.slots[*id];
            let depth = if is_protected { contents(slot) as u32 } else { 0 };
            // The bits of a positive number sort as the number does.
            let sparseness = if by_use { (slot.size as f32 / colors.uses(*id)).to_bits() } else { 0 };
            *key = u64::from(if from_top { depth } else { !depth }) << 32 | u64::from(sparseness);
        }
        self.order.sort_unstable();
    }

    /// Sets each owner's offset from the bottom of the area.
    fn arrange(&self, context: &Context, frame: &mut Frame, from_top: bool) -> Result<Area> {
        let (mut size, mut alignment) = (0, Alignment::BYTE);
        for &(_, id) in &self.order {
            let slot = &mut frame.slots[id];
            // Even an empty local has an address of its own.
            let bytes = slot.size.clamp(1, MOST_BYTES + 1);
            let distance = slot.alignment.round_up(if from_top { size + bytes } else { size });
            size = if from_top { distance } else { distance + bytes };
            alignment = alignment.max(slot.alignment);
            slot.offset = distance as i32;
        }
        size = alignment.round_up(size);
        // The outgoing arguments may be padded to the strictest alignment, and realigning may then take as much again.
        let stated = context.attributes.stack_alignment.max(context.module.flags.stack_alignment).unwrap_or_default();
        let strictest = alignment.max(frame.outgoing_alignment).max(stated);
        if size + strictest.round_up(frame.outgoing_bytes.into()) + strictest.bytes() > MOST_BYTES {
            return Err(too_large());
        }
        if from_top {
            self.order.iter().for_each(|&(_, id)| frame.slots[id].offset = size as i32 - frame.slots[id].offset);
        }
        Ok(Area { size: size as u32, alignment })
    }
}

fn too_large() -> Error {
    Error::unsupported("a stack frame of 2 GiB or more")
}

fn is_in_area(slot: &Slot) -> bool {
    matches!(slot.kind, SlotKind::Local(_) | SlotKind::Spill)
}

fn contents(slot: &Slot) -> LocalContents {
    if let SlotKind::Local(contents) = slot.kind { contents } else { LocalContents::Plain }
}

fn is_protected(frame: &Frame) -> bool {
    frame.slots.iter().any(|slot| slot.kind == SlotKind::Local(LocalContents::Guard))
}
