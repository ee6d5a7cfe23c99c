//! What becomes of a range for which no register is free.
//!
//! It takes a register from lighter ranges, which go back into the queue, or else it is split and its parts are queued.
//! A range's *weight* is what it would cost in memory for its length, so a short busy range beats a long idle one:
//!
//! ```text
//! a  x--------------x    in the only register
//! b       x-x-x          evicts a, which loses the next contest and is split round b
//! ```

use skelp_ir::{Result, Span};

use super::assign::{Assigner, Assignment, LONG_RANGE, too_many_operands};
use super::divide::list_uses;
use super::position::instruction_at;
use super::ranges::{RangeId, Ranges, Stage};
use crate::machine::{Register, RegisterSet};
use crate::{Level, Mechanism};

/// How often a range's ancestors may have been split, for it to be split by regions, or at all.
const REGION_DEPTH: u8 = 2;
const DEPTH: u8 = 24;

/// Added to every length, so that the weights of short ranges depend mostly on their uses.
const LENGTH_BIAS: f32 = 25.0;

/// The weights above those of ordinary ranges. Spilling a range between adjacent instructions would free nothing, and
/// a temporary that is both read and written has fewer registers to choose from than one that is only one of those.
const HEAVIEST: f32 = 1e28;
const ADJACENT: f32 = 1e29;
const TEMPORARY: f32 = 1e30;

/// The cost from which a spilled range is given a second chance.
const BUSY: f32 = 0.5;

impl Assignment<'_> {
    /// Deals with a range for which no register is free.
    #[inline(never)]
    pub(super) fn contest(&mut self, id: RangeId, registers: RegisterSet) -> Result<()> {
        let range = self.ranges.all[id];
        if range.stage == Stage::Temporary {
            let all = self.job.bank.allocatable(range.class);
            let register =
                self.evict(id, registers).or_else(|| self.free_register(id, all)).or_else(|| self.evict(id, all));
            self.take(id, register.ok_or_else(too_many_operands)?);
        } else if range.stage != Stage::Deferred
            && self.job.context.allows(Mechanism::Eviction)
            && let Some(register) = self.evict(id, registers)
        {
            self.job.context.applied(Mechanism::Eviction);
            self.take(id, register);
        } else if range.stage == Stage::Fresh && self.job.context.level == Level::Full {
            self.ranges.all[id].stage = Stage::Deferred;
            self.enqueue(id);
        } else {
            self.split(id, range.stage == Stage::Deferred);
        }
        Ok(())
    }

    /// Frees the register whose heaviest occupant is lightest, if that is lighter than the range in hand.
    fn evict(&mut self, id: RangeId, registers: RegisterSet) -> Option<Register> {
        if !self.occupancy.tracks_owners() {
            self.track_owners();
        }
        let (mut best, mut limit) = (None, weight(self.ranges, id));
        let footprint = &self.scratch.footprint;
        let preferred = self.preferences(id, registers).into_iter().map(|(register, _)| register);
        for register in preferred.chain(self.job.bank.in_order(self.ranges.all[id].class, registers)) {
            let mut heaviest: f32 = 0.0;
            let is_lighter = |owner| {
                self.work += 1;
                heaviest = heaviest.max(weight(self.ranges, owner));
                heaviest < limit
            };
            if self.occupancy.all_owners(footprint, register, is_lighter) {
                (best, limit) = (Some(register), heaviest);
            }
        }
        let register = best?;
        self.occupancy.all_owners(footprint, register, |owner| {
            let held = std::mem::replace(&mut self.ranges.all[owner].register, Register::NONE);
            if held != Register::NONE {
                self.scratch.victims.push((owner, held));
            }
            true
        });
        while let Some((victim, held)) = self.scratch.victims.pop() {
            self.scratch.other.set(self.ranges.segments_of(victim));
            self.occupancy.release(&self.scratch.other, held, victim);
            self.enqueue(victim);
        }
        Some(register)
    }

    #[cold]
    fn track_owners(&mut self) {
        self.occupancy.track_owners();
        for (id, range) in self.ranges.all.iter_enumerated().filter(|(_, range)| range.register != Register::NONE) {
            self.scratch.other.set(self.ranges.segments_of(id));
            self.occupancy.take(&self.scratch.other, range.register, id);
        }
    }

    pub(super) fn split(&mut self, id: RangeId, tries_regions: bool) {
        let range = self.ranges.all[id];
        if !(tries_regions && self.split_by_regions(id, self.job.bank.offered_to(&range))) {
            list_uses(&self.job, self.ranges, id);
            let Assigner { divider, local_splitter, .. } = self.scratch;
            divider.parts.clear();
            if range.depth < DEPTH && self.job.context.allows(Mechanism::LocalSplitting) {
                local_splitter.longest_gap = if self.work > self.budget { LONG_RANGE } else { u32::MAX };
                local_splitter.split(&self.job, self.ranges, &self.occupancy.taken, id, &mut divider.parts);
            }
            if !divider.parts.is_empty() {
                self.job.context.applied(Mechanism::LocalSplitting);
            }
            let first = self.ranges.all.len();
            divider.divide(&self.job, self.ranges, id);
            if self.ranges.all[id].cost >= BUSY && range.is_global {
                self.scratch.spilled.push((id, Span::new(first, self.ranges.all.len())));
            }
            (first..self.ranges.all.len()).for_each(|child| self.enqueue(RangeId::from_usize(child)));
        }
    }

    /// Returns whether some region was worth one of `registers`.
    pub(super) fn split_by_regions(&mut self, id: RangeId, registers: RegisterSet) -> bool {
        let range = &self.ranges.all[id];
        if !range.is_global || range.depth >= REGION_DEPTH || !self.job.context.allows(Mechanism::RegionSplitting) {
            return false;
        }
        list_uses(&self.job, self.ranges, id);
        let Assigner { divider, region_splitter, .. } = self.scratch;
        divider.parts.clear();
        let outcome =
            region_splitter.split(&self.job, (self.ranges, id), self.occupancy, registers, &mut divider.parts);
        self.work += std::mem::take(&mut region_splitter.work);
        let Some(outcome) = outcome else { return false };
        self.job.context.applied(Mechanism::RegionSplitting);
        let first = self.ranges.all.len();
        divider.divide(&self.job, self.ranges, id);
        for (child, number) in (first..self.ranges.all.len()).map(RangeId::from_usize).zip(0..) {
            let range = &mut self.ranges.all[child];
            if number < outcome.chosen && range.stage == Stage::Fresh {
                self.scratch.footprint.set(self.ranges.segments_of(child));
                self.take(child, outcome.register);
                continue;
            }
            if number == outcome.remainder && range.stage == Stage::Fresh {
                // Moving to another register and back is no cheaper than memory, unless there are uses on the way.
                let is_used = range.uses.of(&self.ranges.uses).iter().any(|used| !used.is_definition && !used.is_copy);
                range.stage = Stage::Remainder;
                if !is_used {
                    self.split(child, false);
                    continue;
                }
            }
            self.enqueue(child);
        }
        true
    }
}

/// What it costs to keep the range in memory, over the square root of its length.
#[inline]
fn weight(ranges: &mut Ranges, id: RangeId) -> f32 {
    if ranges.all[id].weight == 0.0 {
        let range = &ranges.all[id];
        ranges.all[id].weight = if range.stage == Stage::Temporary {
            TEMPORARY * range.hull.length() as f32
        } else if instruction_at(range.hull.end - 1) - instruction_at(range.hull.start) <= 1 && !range.is_global {
            ADJACENT
        } else {
            let cost = if range.has_recipe { 0.5 * range.cost } else { range.cost };
            (cost / (ranges.length_of(id) as f32 + LENGTH_BIAS).sqrt()).clamp(f32::MIN_POSITIVE, HEAVIEST)
        };
    }
    ranges.all[id].weight
}
