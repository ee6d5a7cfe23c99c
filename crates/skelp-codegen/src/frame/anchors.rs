//! The registers that a frame is addressed from. Allocation must know of them, so they do not depend on its spills.

use skelp_ir::{Alignment, Error, FramePointer, FunctionFlags, Result};

use crate::Context;
use crate::machine::{FrameNeeds, Function, Register, RegisterSet, SlotKind};

#[derive(Clone, Copy, Debug)]
pub struct Anchors {
    pub has_frame_pointer: bool,
    /// Whether the stack pointer moves in the body.
    pub is_dynamic: bool,
    /// The alignment that the prologue forces on the stack pointer, if the caller's is not enough.
    pub realignment: Option<Alignment>,
    /// It keeps the value that the stack pointer had after the prologue.
    pub base: Option<Register>,
    frame_pointer: Register,
}

/// What a target's frames are made with.
#[derive(Clone, Copy, Debug)]
pub struct AnchorChoice {
    pub frame_pointer: Register,
    /// The callee-saved registers that may be the base.
    pub bases: RegisterSet,
    /// Whether locals are hard to reach from the frame pointer, so that a dynamic frame should have a base.
    pub prefers_base: bool,
    /// The alignment of the stack pointer on entry, and what the body needs besides that of its locals.
    pub given: Alignment,
    pub needed: Alignment,
}

impl AnchorChoice {
    #[inline]
    pub fn choose(self, context: &Context, function: &Function) -> Anchors {
        let (attributes, frame, frame_pointer) = (context.attributes, &function.frame, self.frame_pointer);
        if attributes.flags.contains(FunctionFlags::NAKED) {
            return Anchors {
                has_frame_pointer: false,
                is_dynamic: false,
                realignment: None,
                base: None,
                frame_pointer,
            };
        }
        let locals = frame.slots.iter().filter(|slot| matches!(slot.kind, SlotKind::Local(_)));
        let of_locals = locals.map(|slot| slot.alignment).max();
        let needed = self.needed.max(of_locals.max(attributes.stack_alignment).unwrap_or_default());
        let (realignment, is_dynamic) =
            ((needed > self.given).then_some(needed), frame.needs.contains(FrameNeeds::DYNAMIC));
        let is_asked = match attributes.frame_pointer {
            FramePointer::All => true,
            FramePointer::NonLeaf => frame.needs.contains(FrameNeeds::CALLS),
            FramePointer::None | FramePointer::Reserved => false,
        };
        let is_needed = realignment.is_some() || is_dynamic || frame.needs.contains(FrameNeeds::FRAME_POINTER);
        let base = (is_dynamic && (realignment.is_some() || self.prefers_base && of_locals.is_some()))
            .then(|| (self.bases - commandeered(function)).first().or(realignment.and(self.bases.first())))
            .flatten();
        Anchors { has_frame_pointer: is_asked || is_needed, is_dynamic, realignment, base, frame_pointer }
    }
}

impl Anchors {
    #[inline]
    fn registers(self) -> RegisterSet {
        let pointer = self.has_frame_pointer.then_some(self.frame_pointer);
        pointer.into_iter().chain(self.base).fold(RegisterSet::EMPTY, RegisterSet::with)
    }

    /// The registers that allocation must leave alone.
    #[inline]
    pub fn reserved(self, context: &Context) -> RegisterSet {
        let kept = self.registers();
        if context.attributes.frame_pointer == FramePointer::None { kept } else { kept.with(self.frame_pointer) }
    }

    /// The registers that the prologue sets, which nothing else in `function` may overwrite.
    #[inline]
    pub fn claim(self, function: &Function) -> Result<RegisterSet> {
        let kept = self.registers();
        // An output of inline assembly may name one, to read it. One that the convention does not preserve may hold an argument.
        let frame = &function.frame;
        let is_at_risk = function.clobbers.iter().chain([&frame.assembly_inputs]).any(|&set| !(set & kept).is_empty())
            || !(kept - frame.callee_saved).is_empty();
        if is_at_risk && !(commandeered(function) & kept).is_empty() {
            return Err(Error::unsupported(
                "an argument, call or inline assembly that takes the frame or base pointer",
            ));
        }
        Ok(kept)
    }

    /// Whether the stack pointer is at an unknown distance from the call frame address.
    #[inline]
    pub fn is_adrift(self) -> bool {
        self.is_dynamic || self.realignment.is_some()
    }
}

/// The registers that calls, inline assembly and the like insist on.
fn commandeered(function: &Function) -> RegisterSet {
    let mut registers = RegisterSet::EMPTY;
    for block in &function.blocks {
        for instruction in block.instructions.of(&function.instructions) {
            let operands = function.operands_of(instruction).iter();
            let fixed = operands.filter(|operand| operand.role.is_fixed());
            registers =
                fixed.fold(registers | function.clobbers_of(instruction), |set, operand| set.with(operand.register));
        }
    }
    registers
}
