//! Where a calling convention puts arguments and results. One layout serves caller, callee, `va_start` and tail calls.

use skelp_ir::Alignment;
use smallvec::SmallVec;

use crate::machine::{Register, RegisterSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Register(Register),
    /// At this offset from the first stack argument.
    Stack(u32),
    /// A result on a register stack that allocation does not know, such as the x87's.
    RegisterStack,
}

#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub place: Place,
    /// The place holds the address of a copy.
    pub by_reference: bool,
    /// A general register that gets the bits of a floating-point argument too, or `NONE`.
    pub mirror: Register,
}

impl From<Place> for Placement {
    #[inline]
    fn from(place: Place) -> Self {
        Self { place, by_reference: false, mirror: Register::NONE }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ArgumentLayout {
    pub placements: SmallVec<[Placement; 8]>,
    pub stack_bytes: u32,
    pub stack_alignment: Alignment,
    /// Whether the callee removes the stack arguments.
    pub callee_pops: bool,
    /// How many registers of each class the arguments take.
    pub general_registers: u8,
    pub vector_registers: u8,
    /// Those that [`Self::take_free`] has given.
    given: RegisterSet,
}

impl ArgumentLayout {
    /// The first free one of `choices`, for a convention that does not take its registers in one order.
    #[cold]
    pub fn take_free(&mut self, choices: impl IntoIterator<Item = Register>) -> Option<Register> {
        let register = choices.into_iter().find(|&register| !self.given.contains(register))?;
        self.given = self.given.with(register);
        Some(register)
    }

    /// The next `size` bytes of the stack that have `alignment`.
    pub fn take_stack(&mut self, size: u64, alignment: Alignment) -> Place {
        // Saturating is enough: a frame this large is refused later.
        let clamp = |bytes: u64| bytes.min(i32::MAX as u64) as u32;
        let offset = alignment.round_up(self.stack_bytes.into());
        self.stack_bytes = clamp(offset + size);
        self.stack_alignment = self.stack_alignment.max(alignment);
        Place::Stack(clamp(offset))
    }
}

/// A place for each result.
pub type ResultPlaces = SmallVec<[Place; 4]>;
