//! Tells the accesses of a region apart, by stack slot, symbol, base register and offset, and by origin.

use skelp_ir::{GlobalId, GlobalKind, Origin};

use super::region::Node;
use super::{Nature, Task};
use crate::machine::{Anchor, Function, Opcode, Register, SlotKind, Traits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Base {
    Unknown,
    /// The frame, as this register addresses it.
    Frame(Register),
    Variable(GlobalId),
    /// What a register holds between two writes, which are counted.
    Pointer(Register, u8),
    ReadOnly,
}

#[derive(Clone, Copy, Debug)]
pub struct Access {
    origin: Origin,
    base: Base,
    /// From the base. With no bytes, it may be anywhere in that.
    offset: i32,
    bytes: u8,
    writes: bool,
    /// Whether no pointer of the program's leads there.
    is_private: bool,
    /// Whether it is volatile or atomic, and so keeps its order with all others that are.
    is_ordered: bool,
    /// Whether it keeps its order with every access, as a change of the stack pointer does.
    is_fence: bool,
}

impl Access {
    /// `version` counts the writes so far to a register.
    pub fn of(task: Task, function: &Function, node: &Node, version: impl Fn(Register) -> u8) -> Option<Self> {
        let (effects, instruction, address) = (&node.effects, &node.instruction, &node.instruction.address);
        let moves_stack = effects.writes.contains(task.resources.stack_pointer);
        if !effects.acts && !moves_stack && !effects.is(Nature::LOADS) || instruction.traits.contains(Traits::CALL) {
            return None;
        }
        // A far spill has a base of its own, and so may be any slot.
        let is_spill = matches!(instruction.opcode, Opcode::SPILL | Opcode::RELOAD);
        let mut access = Self {
            origin: match (address.slot().map(|slot| function.frame.slots[slot].kind), address.anchor) {
                (Some(SlotKind::Local(_)), _) => Origin::LOCALS,
                (_, Anchor::Global) if address.register_count() == 0 => Origin::OUTSIDE,
                (_, Anchor::None) => Origin(address.id as u8),
                _ => Origin::UNKNOWN,
            },
            base: Base::Unknown,
            offset: address.displacement,
            bytes: if address.scale == 0 { effects.demand.bytes } else { 0 },
            writes: effects.is(Nature::STORES),
            is_private: false,
            is_ordered: instruction.traits.contains(Traits::UNIQUE) || effects.acts && !effects.is(Nature::STORES),
            is_fence: moves_stack || is_spill && address.slot().is_none(),
        };
        match (address.slot(), address.anchor) {
            (Some(id), _) => {
                let slot = &function.frame.slots[id];
                (access.base, access.offset) = (Base::Frame(slot.base), access.offset.wrapping_add(slot.offset));
                access.is_private = slot.kind == SlotKind::Spill;
            }
            (_, Anchor::Constant | Anchor::Table) => access.base = Base::ReadOnly,
            (_, Anchor::Global) if !address.has_base => {
                // Another name for a variable is an alias here, or is only declared.
                let global = GlobalId::from_raw(address.id);
                let data = &task.context.module.globals[global];
                if matches!(data.kind, GlobalKind::Variable { .. }) && data.is_defined() && data.linkage.is_local() {
                    access.base = Base::Variable(global);
                }
            }
            (_, Anchor::None) if effects.demand.base != Register::NONE => {
                access.base = Base::Pointer(effects.demand.base, version(effects.demand.base));
            }
            _ => {}
        }
        Some(access)
    }

    /// Whether the two must happen in the order of the program.
    #[inline]
    pub fn conflicts(&self, other: &Self) -> bool {
        if self.is_fence || other.is_fence || self.is_ordered && other.is_ordered {
            return true;
        }
        (self.writes || other.writes)
            && !self.origin.excludes(other.origin)
            && match (self.base, other.base) {
                (Base::ReadOnly, _) | (_, Base::ReadOnly) => false,
                (one, another) if one == another && one != Base::Unknown => self.overlaps(other),
                (Base::Frame(_) | Base::Variable(_), Base::Frame(_) | Base::Variable(_)) => false,
                _ => !self.is_private && !other.is_private,
            }
    }

    fn overlaps(&self, other: &Self) -> bool {
        let starts_in = |one: &Self, another: &Self| {
            another.bytes == 0 || (one.offset.wrapping_sub(another.offset) as u32) < another.bytes.into()
        };
        starts_in(self, other) || starts_in(other, self)
    }
}
