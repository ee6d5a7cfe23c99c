//! Where the values are that a function's stack maps report.

use skelp_ir::Span;

use super::{Address, Register, SlotId, Virtual};

/// The place of a value during its safepoint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Berth {
    /// The safepoint cannot be reached.
    #[default]
    None,
    /// A spill slot that only safepoints use.
    Slot(SlotId),
    /// A register that the callee preserves. The call has a fixed use and a fixed definition of it.
    Register(Register),
    /// Whichever register this operand of a stack map gets.
    Operand(u8),
    /// The record is of this address in the frame, or of what is there.
    Local(Address),
}

/// One of the IR's records.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recorded {
    pub berth: Berth,
    /// Whether the collector may change it.
    pub moves: bool,
    /// What a slot or register must hold when the call begins.
    pub before: Virtual,
    /// The name of what a slot holds afterwards. No instruction defines it.
    pub after: Virtual,
}

#[derive(Clone, Copy, Debug)]
pub struct Safepoint {
    /// In `Safepoints::recorded`.
    pub recorded: Span,
    /// If so, it is at the first call after its `Opcode::SAFEPOINT`.
    pub is_call: bool,
    pub patch_bytes: u16,
}

/// The first two lists are numbered as in the IR.
#[derive(Clone, Debug, Default)]
pub struct Safepoints {
    pub list: Vec<Safepoint>,
    pub recorded: Vec<Recorded>,
    /// Each value that is reloaded after a safepoint, with the `Recorded::after` that it stands for.
    pub reloaded: Vec<(Virtual, Virtual)>,
}

impl Safepoints {
    #[inline]
    pub fn clear(&mut self) {
        self.list.clear();
        self.recorded.clear();
        self.reloaded.clear();
    }
}
