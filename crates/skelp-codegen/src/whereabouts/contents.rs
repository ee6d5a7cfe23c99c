//! What each place holds, and what an instruction does to that.

use skelp_ir::{Location, Span};

use super::{Name, Place, Stay, Whereabouts};
use crate::emit::Step;
use crate::machine::{Function, Instruction, Opcode, Register, Traits, Virtual};

pub(super) const REGISTERS: usize = 64;

#[derive(Default)]
pub(super) struct Contents {
    pub names: Vec<Name>,
    /// While stays are recorded, the offset from which each place has held its name. Empty otherwise.
    since: Vec<u32>,
    stays: Vec<Stay>,
    is_in_epilogue: bool,
}

impl Whereabouts {
    /// The number of `place`, which is out of range if it is not tracked.
    #[inline]
    fn number_of(&self, place: Place) -> usize {
        match place {
            Place::Register(Register::NONE) => usize::MAX,
            Place::Register(register) => register.index(),
            Place::Slot(slot) => self.slot_numbers[slot] as usize,
        }
    }

    fn place_numbered(&self, number: usize) -> Place {
        number
            .checked_sub(REGISTERS)
            .map_or(Place::Register(Register(number as u8)), |slot| Place::Slot(self.slots[slot]))
    }
}

impl Contents {
    pub fn reset(&mut self, width: usize) {
        self.names.clear();
        self.names.resize(width, Name::NONE);
        self.since.clear();
    }

    pub fn start_recording(&mut self, width: usize, buffer: Vec<Stay>) {
        self.reset(width);
        self.since.resize(width, 0);
        self.stays = buffer;
        self.stays.clear();
    }

    pub fn end_recording(&mut self, all: &Whereabouts, end: u32) -> Vec<Stay> {
        (0..self.names.len()).for_each(|number| self.set(all, number, Name::NONE, end));
        std::mem::take(&mut self.stays)
    }

    /// Starts a block at `offset`.
    #[inline]
    pub fn enter(&mut self, all: &Whereabouts, names: &[Name], offset: u32) {
        const GROUP: usize = 8;
        self.is_in_epilogue = false;
        if self.since.is_empty() {
            return self.names.copy_from_slice(names);
        }
        for (group, names) in (0..).step_by(GROUP).zip(names.chunks(GROUP)) {
            if self.names[group..].iter().zip(names).fold(false, |differs, (old, new)| differs | (old != new)) {
                (group..).zip(names).for_each(|(number, &name)| self.set(all, number, name, offset));
            }
        }
    }

    #[inline]
    fn set(&mut self, all: &Whereabouts, number: usize, name: Name, offset: u32) {
        let Some(held) = self.names.get_mut(number).filter(|held| **held != name) else { return };
        let old = std::mem::replace(held, name);
        if let Some(since) = self.since.get_mut(number) {
            let start = std::mem::replace(since, offset);
            if old != Name::NONE && start < offset {
                self.stays.push(Stay {
                    name: old,
                    range: Span { start, end: offset },
                    place: all.place_numbered(number),
                });
            }
        }
    }

    /// Notes that `place`, which has not changed, holds `value`. Any name that it had was true too.
    #[inline]
    pub fn learn(&mut self, all: &Whereabouts, function: &Function, (place, value): (Place, Virtual), offset: u32) {
        let name = all.name_of(value);
        // A narrow copy shares the name of its source, but need not have all its bits.
        if name != Name::NONE && all.bits[name] <= function.virtuals[value].width.bits() {
            self.set(all, all.number_of(place), name, offset);
        }
    }

    /// What a move out of `place` gives.
    #[inline]
    fn moved(&self, all: &Whereabouts, place: Option<Place>, instruction: &Instruction) -> Name {
        let name = place.and_then(|place| self.names.get(all.number_of(place)).copied());
        name.filter(|&name| all.bits.get(name).is_some_and(|&bits| bits <= instruction.width.bits()))
            .unwrap_or_default()
    }

    /// Applies `step`, which ends at `end`.
    #[inline]
    pub fn run(&mut self, all: &Whereabouts, function: &Function, step: &Step, end: u32) {
        let instruction = &step.instruction;
        let (operands, slot) = (function.operands_of(instruction), instruction.address.slot().map(Place::Slot));
        // Code that several blocks share has no location, and has the operands of only one of them.
        let is_named = instruction.location != Location::default();
        for operand in operands.iter().filter(|operand| is_named && !operand.role.is_definition()) {
            self.learn(all, function, (Place::Register(operand.register), operand.value), step.offset);
        }

        let source = || {
            operands
                .get(usize::from(instruction.opcode == Opcode::COPY))
                .map(|operand| Place::Register(operand.register))
        };
        let moved = match instruction.opcode {
            Opcode::COPY | Opcode::SPILL => self.moved(all, source(), instruction),
            Opcode::RELOAD => self.moved(all, slot, instruction),
            _ => Name::NONE,
        };
        if let Some(slot) = slot {
            if instruction.opcode == Opcode::SPILL {
                self.set(all, all.number_of(slot), moved, end);
            } else if instruction.traits & (Traits::EFFECT | Traits::CALL) == Traits::EFFECT {
                let stored = &function.notes.stored;
                let found = stored.binary_search_by_key(&instruction.first_operand, |&(operand, _)| operand).ok();
                let name = found.filter(|_| is_named).map_or(Name::NONE, |index| all.name_of(stored[index].1));
                self.set(all, all.number_of(slot), name, end);
            }
        }
        if instruction.clobbers != 0 {
            let lost_at = end - u32::from(instruction.traits.contains(Traits::CALL) && end > step.offset);
            function
                .clobbers_of(instruction)
                .iter()
                .for_each(|register| self.set(all, register.index(), Name::NONE, lost_at));
        }
        for operand in operands.iter().filter(|operand| operand.role.is_definition()) {
            let name = Some(all.name_of(operand.value)).filter(|&name| is_named && name != Name::NONE);
            self.set(all, all.number_of(Place::Register(operand.register)), name.unwrap_or(moved), end);
            if function.has_pairs {
                operand.register.overlaps().iter().for_each(|other| self.set(all, other.index(), Name::NONE, end));
            }
        }
        if step.is_in_epilogue && !std::mem::replace(&mut self.is_in_epilogue, true) {
            (REGISTERS..self.names.len()).for_each(|number| self.set(all, number, Name::NONE, end));
        }
    }
}
