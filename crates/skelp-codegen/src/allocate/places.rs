//! Where each value is at each position, once every range has been assigned.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Alignment, Span};

use super::position::{Position, Segment, covers};
use super::ranges::{END, RangeId, Ranges, Stage};
use crate::machine::{Frame, FrameNeeds, Function, Register, SlotId, SlotKind, Virtual, Width};
use crate::{Context, Mechanism};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    Register(Register),
    Slot(SlotId),
    /// The recipe of this value makes it.
    Recipe(Virtual),
    /// The value is dead.
    Nowhere,
}

/// A segment in which a divided web has a register.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub web: RangeId,
    pub segment: Segment,
    pub register: Register,
}

/// A web that is not in one register throughout.
#[derive(Clone, Copy, Debug)]
pub struct DividedWeb {
    pub web: RangeId,
    /// In `Places::pieces`, in order.
    pub pieces: Span,
    /// Where it is between its pieces.
    pub memory: Place,
}

#[derive(Default)]
pub struct Places {
    /// In the order of their starts.
    pub divided: Vec<DividedWeb>,
    pub pieces: Vec<Piece>,
    /// By web: its index in `divided`. The entries of other webs are stale.
    numbers: IndexVec<RangeId, u32>,
    /// By width: the spill slots, under the positions from which they are free.
    slots: [BinaryHeap<Reverse<(Position, SlotId)>>; Width::Bits512 as usize + 1],
}

pub fn add_spill_slot(frame: &mut Frame, width: Width) -> SlotId {
    let bytes = u64::from(width.bytes());
    frame.add_slot(SlotKind::Spill, bytes, Alignment::at_least(bytes.min(16)))
}

impl Places {
    /// Collects the pieces of the divided webs and gives them slots.
    pub fn settle(&mut self, context: &Context, function: &mut Function, ranges: &Ranges) {
        self.divided.clear();
        self.pieces.clear();
        if !ranges.has_divided {
            return;
        }
        let virtuals = function.virtuals.len();
        for (id, range) in ranges.all.iter_enumerated().skip(virtuals) {
            let (web, register) = (range.web, range.register);
            if register != Register::NONE {
                self.pieces.extend(ranges.segments_of(id).iter().map(|&segment| Piece { web, segment, register }));
            }
        }
        self.pieces.sort_unstable_by_key(|piece| u64::from(piece.web.raw()) << 32 | u64::from(piece.segment.start));
        self.numbers.resize(virtuals, END);
        self.slots.iter_mut().for_each(BinaryHeap::clear);
        for &web in ranges.order.iter().filter(|&&web| ranges.all[web].stage == Stage::Divided) {
            let start = self.pieces.partition_point(|piece| piece.web < web);
            let pieces = Span::new(start, start + self.pieces[start..].partition_point(|piece| piece.web == web));
            let in_registers: u32 = pieces.of(&self.pieces).iter().map(|piece| piece.segment.length()).sum();
            let memory = if ranges.all[web].has_recipe {
                Place::Recipe(web.value())
            } else if in_registers == ranges.segments_of(web).iter().map(|segment| segment.length()).sum() {
                Place::Nowhere
            } else {
                Place::Slot(self.find_slot(context, &mut function.frame, ranges.all[web].hull, ranges.all[web].width))
            };
            self.numbers[web] = self.divided.len() as u32;
            self.divided.push(DividedWeb { web, pieces, memory });
        }
    }

    /// Webs ask in the order of their starts, so the slot that was free first is the one to try.
    fn find_slot(&mut self, context: &Context, frame: &mut Frame, hull: Segment, width: Width) -> SlotId {
        let slots = &mut self.slots[width as usize];
        let slot = match slots.peek() {
            Some(&Reverse((free_from, slot)))
                if free_from <= hull.start
                    && !frame.needs.contains(FrameNeeds::RETURNS_TWICE)
                    && context.apply(Mechanism::SpillSlotSharing) =>
            {
                slots.pop();
                slot
            }
            _ => add_spill_slot(frame, width),
        };
        slots.push(Reverse((hull.end, slot)));
        slot
    }

    /// Where `value` is at `position`, at which it is live or has a recipe.
    #[inline]
    pub fn of(&self, ranges: &Ranges, value: Virtual, position: Position) -> Place {
        let web = ranges.web_of(value);
        match ranges.all.get(web) {
            Some(range) if range.register != Register::NONE && !range.has_recipe => Place::Register(range.register),
            Some(_) => self.search(ranges, web, position),
            None => Place::Recipe(value),
        }
    }

    fn search(&self, ranges: &Ranges, web: RangeId, position: Position) -> Place {
        let range = &ranges.all[web];
        if range.stage == Stage::Divided {
            let divided = &self.divided[self.numbers[web] as usize];
            let pieces = divided.pieces.of(&self.pieces);
            match pieces.get(pieces.partition_point(|piece| piece.segment.end <= position)) {
                Some(piece) if piece.segment.start <= position => Place::Register(piece.register),
                _ => divided.memory,
            }
        } else if range.register != Register::NONE && covers(ranges.segments_of(web), position) {
            Place::Register(range.register)
        } else if range.has_recipe {
            Place::Recipe(web.value())
        } else {
            Place::Nowhere
        }
    }
}
