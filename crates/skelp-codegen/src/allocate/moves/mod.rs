//! Puts moves that happen at once into an order in which they can happen one by one.
//!
//! A move can go when nothing still has to read its destination. When none can, what is left is cycles, and one place
//! in a cycle is set aside in a free register or a spare slot:
//!
//! ```text
//! a <- b, b <- a, c <- a        becomes        c <- a; t <- b; b <- a; a <- t
//! ```
//!
//! Where registers form pairs, a source that is only partly overwritten would upset that count. Such a move is done
//! first if its own destination is free, and otherwise its source is set aside.
//!
//! A move from memory or a recipe to memory goes through a free register, or through one that is saved for the while.

use super::places::Place;
use super::ranges::END;
use crate::machine::{Class, Register, RegisterSet, SlotId, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Place,
    /// A register or a slot.
    pub to: Place,
    pub class: Class,
    /// What there is to move. A slot is always read and written whole.
    pub width: Width,
}

impl Move {
    #[inline]
    fn has_register(&self) -> bool {
        matches!(self.from, Place::Register(_)) || matches!(self.to, Place::Register(_))
    }
}

/// What a spare slot is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spare {
    Cycle,
    Borrowed(Class),
    Overlapped(Register),
}

/// What the resolver needs of its surroundings.
pub trait Mover {
    /// Adds a move that has a register at one end.
    fn emit(&mut self, copy: Move);

    /// Adds a move to memory from memory or a recipe, if one instruction can do it.
    fn emit_directly(&mut self, copy: Move) -> bool;

    /// A register that holds nothing and is not among `busy`.
    fn free_register(&mut self, class: Class, busy: RegisterSet) -> Option<Register>;

    /// Whether registers may overlap.
    fn has_pairs(&self) -> bool {
        false
    }

    /// A register to save and use, and how much of it to save.
    fn victim(&mut self, class: Class) -> (Register, Width);

    fn spare_slot(&mut self, purpose: Spare, width: Width) -> SlotId;
}

/// What remains to be done to one place.
#[derive(Clone, Copy)]
struct Pending {
    readers: u32,
    /// The move that writes it, or `END`.
    writer: u32,
}

const IDLE: Pending = Pending { readers: 0, writer: END };

#[derive(Default)]
pub struct Resolver {
    /// The moves of the next resolution. Two with one destination must carry the same value.
    pub moves: Vec<Move>,
    /// By register and then by slot; all idle between resolutions.
    places: Vec<Pending>,
    ready: Vec<u32>,
    /// The registers that the moves mention.
    busy: RegisterSet,
    /// The move that saved a register, which has yet to be undone.
    borrowed: Option<Move>,
}

#[inline]
fn number(place: Place) -> Option<usize> {
    match place {
        Place::Register(register) => Some(register.index()),
        Place::Slot(slot) => Some(64 + slot.index()),
        Place::Recipe(_) | Place::Nowhere => None,
    }
}

/// The registers among the sources and among the destinations of `moves`.
pub fn registers_of(moves: &[Move]) -> (RegisterSet, RegisterSet) {
    let with = |set: RegisterSet, place| if let Place::Register(register) = place { set.with(register) } else { set };
    let none = (RegisterSet::EMPTY, RegisterSet::EMPTY);
    moves.iter().fold(none, |(read, written), copy| (with(read, copy.from), with(written, copy.to)))
}

impl Resolver {
    /// Adds a move unless there is nothing to do.
    #[inline]
    pub fn add(&mut self, copy: Move) {
        if copy.from != copy.to && number(copy.to).is_some() && copy.from != Place::Nowhere {
            self.moves.push(copy);
        }
    }

    /// Emits the moves and forgets them.
    #[inline]
    pub fn resolve(&mut self, mover: &mut impl Mover) {
        match self.moves[..] {
            [] => {}
            [only] if only.has_register() => {
                self.moves.clear();
                mover.emit(only);
            }
            _ => self.resolve_some(mover),
        }
    }

    fn resolve_some(&mut self, mover: &mut impl Mover) {
        let (read, written) = registers_of(&self.moves);
        self.busy = read | written;
        if mover.has_pairs() && !(self.busy & RegisterSet::PAIRS).is_empty() {
            self.remove_overlaps(mover);
        } else if written.len() == self.moves.len() && (read & written).is_empty() {
            self.moves.drain(..).for_each(|copy| mover.emit(copy));
            return;
        }
        self.count_readers();
        for index in (0..self.moves.len()).rev() {
            if self.pending(self.moves[index].to).readers == 0 {
                self.ready.push(index as u32);
            }
        }
        self.emit_ready(mover);
        for index in 0..self.moves.len() {
            if self.pending(self.moves[index].to).writer != END {
                self.break_cycle(index, mover);
            }
        }
        self.give_back(mover);
        self.moves.clear();
    }

    /// Leaves no source that shares only some of its bits with a destination.
    #[inline(never)]
    fn remove_overlaps(&mut self, mover: &mut impl Mover) {
        loop {
            let (read, written) = registers_of(&self.moves);
            let at_risk = |copy: &Move| match copy.from {
                Place::Register(from) => (!(from.overlaps() & written).is_empty()).then_some(from),
                _ => None,
            };
            let can_go = |copy: &Move| match copy.to {
                Place::Register(to) => (to.overlaps().with(to) & read).is_empty(),
                slot => self.moves.iter().all(|other| other.from != slot),
            };
            if let Some(position) = self.moves.iter().position(|copy| at_risk(copy).is_some() && can_go(copy)) {
                mover.emit(self.moves.remove(position));
                continue;
            }
            let Some((copy, from)) = self.moves.iter().find_map(|copy| Some((*copy, at_risk(copy)?))) else { return };
            let free = mover.free_register(copy.class, self.busy);
            self.busy = free.into_iter().fold(self.busy, RegisterSet::with);
            let slot = || Place::Slot(mover.spare_slot(Spare::Overlapped(from), copy.width));
            let aside = free.map_or_else(slot, Place::Register);
            mover.emit(Move { to: aside, ..copy });
            self.moves.iter_mut().filter(|other| other.from == copy.from).for_each(|other| other.from = aside);
        }
    }

    #[inline]
    fn pending(&mut self, place: Place) -> &mut Pending {
        // Recipes share an entry that is never written.
        let index = number(place).map_or(0, |number| number + 1);
        if index >= self.places.len() {
            self.places.resize(index + 1, IDLE);
        }
        &mut self.places[index]
    }

    /// Also drops moves that repeat another.
    fn count_readers(&mut self) {
        let mut kept = 0;
        for index in 0..self.moves.len() {
            let copy = self.moves[index];
            let writer = self.pending(copy.to).writer;
            if let Some(earlier) = self.moves.get_mut(writer as usize) {
                earlier.width = earlier.width.max(copy.width);
            } else {
                self.pending(copy.to).writer = kept;
                self.pending(copy.from).readers += 1;
                self.moves[kept as usize] = copy;
                kept += 1;
            }
        }
        self.moves.truncate(kept as usize);
    }

    fn emit_ready(&mut self, mover: &mut impl Mover) {
        while let Some(index) = self.ready.pop() {
            let copy = self.moves[index as usize];
            self.emit(copy, mover);
            self.pending(copy.to).writer = END;
            self.release(copy.from);
        }
    }

    /// Notes that a move has read `place`.
    fn release(&mut self, place: Place) {
        let source = self.pending(place);
        source.readers -= 1;
        if let Pending { readers: 0, writer } = *source
            && writer != END
        {
            self.ready.push(writer);
        }
    }

    fn break_cycle(&mut self, index: usize, mover: &mut impl Mover) {
        let (copy, busy) = (self.moves[index], self.busy);
        let aside = match mover.free_register(copy.class, busy) {
            Some(register) if self.borrowed.is_none_or(|save| save.from != Place::Register(register)) => {
                self.busy = busy.with(register);
                Place::Register(register)
            }
            _ => Place::Slot(mover.spare_slot(Spare::Cycle, copy.width)),
        };
        self.emit(Move { to: aside, ..copy }, mover);
        self.pending(copy.to).writer = END;
        self.release(copy.from);
        self.emit_ready(mover);
        self.emit(Move { from: aside, ..copy }, mover);
        self.busy = busy;
    }

    fn emit(&mut self, copy: Move, mover: &mut impl Mover) {
        if copy.has_register() {
            if self.borrowed.is_some_and(|save| save.from == copy.from || save.from == copy.to) {
                self.give_back(mover);
            }
            mover.emit(copy);
        } else if !mover.emit_directly(copy) {
            let scratch = self.scratch(copy.class, mover);
            mover.emit(Move { to: scratch, ..copy });
            mover.emit(Move { from: scratch, ..copy });
            if mover.has_pairs() {
                self.give_back(mover);
            }
        }
    }

    fn scratch(&mut self, class: Class, mover: &mut impl Mover) -> Place {
        if let Some(save) = self.borrowed.filter(|save| save.class == class) {
            return save.from;
        }
        if let Some(register) = mover.free_register(class, self.busy) {
            return Place::Register(register);
        }
        self.give_back(mover);
        let (register, width) = mover.victim(class);
        let to = Place::Slot(mover.spare_slot(Spare::Borrowed(class), width));
        let save = Move { from: Place::Register(register), to, class, width };
        mover.emit(save);
        self.borrowed = Some(save);
        save.from
    }

    fn give_back(&mut self, mover: &mut impl Mover) {
        if let Some(save) = self.borrowed.take() {
            mover.emit(Move { from: save.to, to: save.from, ..save });
        }
    }
}

#[cfg(test)]
mod tests;
