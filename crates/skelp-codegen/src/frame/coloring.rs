//! Decides which slots need space of their own: not those that are unused, nor locals that can share another's.
//!
//! [`Lifetimes`] gives each marked local an interval, and a sweep over the intervals hands each local the space, among
//! those that have fallen free, that fits it best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use skelp_ir::Span;
use skelp_ir::index_vec::IndexVec;

use super::lifetimes::{EventKind, Lifetimes};
use super::{contents, is_protected};
use crate::machine::{Berth, Frame, FrameNeeds, Function, Instruction, Opcode, Piece, SlotId};
use crate::{Context, Mechanism};

/// How many of the spaces that fell free last are considered for a local.
const CHOICES: usize = 32;

#[derive(Default)]
pub struct SlotColoring {
    /// Empty when not optimising. An owner's count includes its sharers'.
    uses: IndexVec<SlotId, f32>,
    /// Each local that shares, with the owner of its space.
    sharers: Vec<(SlotId, SlotId)>,
    shares: IndexVec<SlotId, bool>,
    lifetimes: Lifetimes,
    intervals: Vec<(Span, SlotId)>,
    /// Owners, by the end of their present tenant's interval.
    occupied: BinaryHeap<Reverse<(u32, SlotId)>>,
    free: Vec<SlotId>,
}

impl SlotColoring {
    /// Also removes the lifetime markers.
    pub fn run(&mut self, context: &Context, function: &mut Function) {
        self.uses.clear();
        self.sharers.clear();
        self.shares.clear();
        let needs = function.frame.needs;
        if context.optimizes() && !function.frame.slots.is_empty() {
            let colors = needs & (FrameNeeds::LIFETIMES | FrameNeeds::RETURNS_TWICE) == FrameNeeds::LIFETIMES
                && context.allows(Mechanism::SlotColoring);
            self.survey(context, function, colors);
            if colors {
                self.intervals.clear();
                self.lifetimes.find_intervals(function, &mut self.intervals);
                self.share(context, &mut function.frame);
            }
        }
        if needs.contains(FrameNeeds::LIFETIMES) {
            function.retain_instructions(|instruction| !is_marker(instruction));
        }
    }

    pub(super) fn owns_space(&self, slot: SlotId) -> bool {
        self.uses.get(slot) != Some(&0.0)
    }

    /// Whether `slot` is in the frame, with space of its own or shared.
    pub fn has_space(&self, slot: SlotId) -> bool {
        self.owns_space(slot) || self.shares.get(slot) == Some(&true)
    }

    pub(super) fn uses(&self, slot: SlotId) -> f32 {
        self.uses[slot]
    }

    pub(super) fn sharers(&self) -> impl Iterator<Item = (SlotId, SlotId)> {
        self.sharers.iter().copied()
    }

    fn survey(&mut self, context: &Context, function: &Function, notes_events: bool) {
        self.uses.resize(function.frame.slots.len(), 0.0);
        self.lifetimes.clear();
        for (block, data) in function.blocks.iter_enumerated() {
            // A short offset saves bytes wherever it is, and some time where the code is hot.
            let weight = 1.0 + data.frequency.min(32.0) / 8.0;
            for instruction in data.instructions.of(&function.instructions) {
                let Some(slot) = instruction.address.slot() else { continue };
                if !is_marker(instruction) {
                    self.uses[slot] += weight;
                }
                let kind = match instruction.opcode {
                    _ if !notes_events => continue,
                    Opcode::LIFETIME_START => EventKind::Start,
                    Opcode::LIFETIME_END => EventKind::End,
                    Opcode::SPILL | Opcode::RELOAD => continue,
                    _ if context.target.framing().only_takes_address(instruction) => continue,
                    _ => EventKind::Access,
                };
                self.lifetimes.note(slot, block, kind);
            }
            self.lifetimes.end_block();
        }
        for recorded in &function.safepoints.recorded {
            if let Berth::Local(address) = recorded.berth {
                self.uses[SlotId::from_raw(address.id)] += 1.0;
            }
        }
        for piece in function.templates.iter().flat_map(|template| &template.pieces) {
            if let Piece::Memory { address, .. } = piece
                && let Some(slot) = address.slot()
            {
                self.uses[slot] += 1.0;
            }
        }
    }

    fn share(&mut self, context: &Context, frame: &mut Frame) {
        self.intervals.retain(|&(_, slot)| self.uses[slot] != 0.0);
        self.intervals.sort_unstable_by_key(|&(interval, slot)| (interval.start, slot));
        self.occupied.clear();
        self.free.clear();
        let is_protected = is_protected(frame);
        for &(interval, id) in &self.intervals {
            while let Some(&Reverse((_, owner))) = self.occupied.peek().filter(|first| first.0.0 <= interval.start) {
                self.occupied.pop();
                self.free.push(owner);
            }
            let slot = frame.slots[id];
            let choices = self.free.iter().enumerate().rev().take(CHOICES);
            let best = choices
                .filter(|&(_, &owner)| !is_protected || contents(&frame.slots[owner]) == contents(&slot))
                .min_by_key(|&(_, &owner)| frame.slots[owner].size.abs_diff(slot.size));
            let owner = best.map(|(index, _)| index).map_or(id, |index| self.free.swap_remove(index));
            if owner != id {
                context.applied(Mechanism::SlotColoring);
                let space = &mut frame.slots[owner];
                (space.size, space.alignment) = (space.size.max(slot.size), space.alignment.max(slot.alignment));
                self.uses[owner] += std::mem::take(&mut self.uses[id]);
                self.sharers.push((id, owner));
                self.shares.resize(frame.slots.len(), false);
                self.shares[id] = true;
            }
            self.occupied.push(Reverse((interval.end, owner)));
        }
    }
}

#[inline]
fn is_marker(instruction: &Instruction) -> bool {
    matches!(instruction.opcode, Opcode::LIFETIME_START | Opcode::LIFETIME_END)
}
