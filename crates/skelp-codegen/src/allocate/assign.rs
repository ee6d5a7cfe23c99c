//! Gives each range a register, or divides it until its parts have one or are in memory.
//!
//! Every level treats a range alike: it gets a hinted register, or any free one, or one taken from lighter ranges,
//! or it is split. The levels differ in the order of the ranges and in how hard they try to split well.
//!
//! - *Linear scan* takes the ranges in the order in which they start, and splits only into runs within blocks.
//! - *Priority* order takes the longest first, since short ones fit in the gaps, and puts off splitting until every
//!   other range has a register, so that a split sees what it has to avoid.

use std::collections::BinaryHeap;

use skelp_ir::{Error, Result};
use smallvec::SmallVec;

use super::Job;
use super::divide::{Divider, list_uses};
use super::local_split::LocalSplitter;
use super::occupancy::{Footprint, Occupancy};
use super::position::{READ, STEPS, instruction_at, step_at};
use super::ranges::{END, Partner, RangeId, Ranges, Stage};
use super::region_split::RegionSplitter;
use crate::machine::{Operand, Register, RegisterSet, Role, Virtual};
use crate::{Level, Mechanism};

/// The work allowed, in words tested and blocks surveyed. Past it, long ranges go to memory without a contest.
const BUDGET: usize = 400_000;
const BUDGET_PER_INSTRUCTION: usize = 40;
const LONG_RANGE: u32 = 256 * STEPS;

/// How often a range's ancestors may have been split, for it to be split by regions, or at all.
const REGION_DEPTH: u8 = 3;
const DEPTH: u8 = 24;

/// Added to every length, so that the weights of short ranges depend mostly on their uses.
const LENGTH_BIAS: f32 = 25.0;

/// The weights above those of ordinary ranges. Spilling a range between adjacent instructions would free nothing, and
/// a temporary that is both read and written has fewer registers to choose from than one that is only one of those.
const HEAVIEST: f32 = 1e28;
const ADJACENT: f32 = 1e29;
const TEMPORARY: f32 = 1e30;

/// Keys of the queue have these above the length.
const URGENT: u64 = 2 << 62;
const READY: u64 = 1 << 62;

/// Registers and what each would save, the best first.
pub type Preferences = SmallVec<[(Register, f32); 4]>;

#[derive(Default)]
pub struct Assigner {
    queue: BinaryHeap<u64>,
    /// The positions of the range in hand, and of another.
    footprint: Footprint,
    other: Footprint,
    victims: Vec<RangeId>,
    divider: Divider,
    local_splitter: LocalSplitter,
    region_splitter: RegionSplitter,
}

/// One function's assignment.
pub struct Assignment<'a> {
    job: Job<'a>,
    ranges: &'a mut Ranges,
    occupancy: &'a mut Occupancy,
    scratch: &'a mut Assigner,
    work: usize,
    budget: usize,
}

#[cold]
pub fn too_many_operands() -> Error {
    Error::unsupported("an instruction or inline assembly with more operands than there are registers")
}

impl Assigner {
    pub fn start<'a>(
        &'a mut self,
        job: Job<'a>,
        ranges: &'a mut Ranges,
        occupancy: &'a mut Occupancy,
    ) -> Assignment<'a> {
        self.queue.clear();
        self.divider.reset();
        occupancy.start_assigning();
        let budget = BUDGET + BUDGET_PER_INSTRUCTION * job.function.instructions.len();
        Assignment { job, ranges, occupancy, scratch: self, work: 0, budget }
    }
}

impl Assignment<'_> {
    pub fn linear_scan(mut self) -> Result<()> {
        self.place_in_order(|_, _| true)
    }

    pub fn by_priority(mut self) -> Result<()> {
        for position in 0..self.ranges.order.len() {
            let id = self.ranges.order[position];
            if self.ranges.all[id].is_global {
                self.enqueue(id);
            }
        }
        self.drain(READY)?;
        // Within a block, going by start packs ranges best. Those that want a certain register choose first.
        let is_hinted = |ranges: &Ranges, id: RangeId| ranges.all[id].hints != END;
        self.place_in_order(is_hinted)?;
        self.place_in_order(|ranges, id| !is_hinted(ranges, id))?;
        self.drain(0)?;
        if self.job.context.allows(Mechanism::Recoloring) {
            self.recolor();
        }
        Ok(())
    }

    #[inline]
    fn place_in_order(&mut self, is_wanted: impl Fn(&Ranges, RangeId) -> bool) -> Result<()> {
        for position in 0..self.ranges.order.len() {
            let id = self.ranges.order[position];
            let range = &self.ranges.all[id];
            if range.stage == Stage::Fresh && range.register == Register::NONE && is_wanted(self.ranges, id) {
                self.place(id)?;
                if !self.scratch.queue.is_empty() {
                    self.drain(READY)?;
                }
            }
        }
        Ok(())
    }

    /// Places the queued ranges whose keys are at least `least`.
    fn drain(&mut self, least: u64) -> Result<()> {
        while let Some(&key) = self.scratch.queue.peek().filter(|&&key| key >= least) {
            self.scratch.queue.pop();
            self.place(RangeId::from_raw(!(key as u32)))?;
        }
        Ok(())
    }

    fn enqueue(&mut self, id: RangeId) {
        let tier = match self.ranges.all[id].stage {
            Stage::Absent | Stage::Divided => return,
            Stage::Temporary => URGENT,
            Stage::Fresh | Stage::Remainder => READY,
            Stage::Deferred => 0,
        };
        self.scratch.queue.push(tier | u64::from(self.ranges.length_of(id)) << 32 | u64::from(!id.raw()));
    }

    #[inline]
    fn place(&mut self, id: RangeId) -> Result<()> {
        let range = &self.ranges.all[id];
        if self.work > self.budget && range.hull.length() > LONG_RANGE {
            self.split(id, false);
            return Ok(());
        }
        let registers = self.job.bank.offered_to(range.class, range.width);
        self.scratch.footprint.set(self.ranges.segments_of(id));
        self.work += self.scratch.footprint.word_count();
        match self.free_register(id, registers) {
            Some(register) => self.take(id, register),
            None => self.contest(id, registers)?,
        }
        Ok(())
    }

    #[inline]
    fn take(&mut self, id: RangeId, register: Register) {
        self.ranges.all[id].register = register;
        self.occupancy.take(&self.scratch.footprint, register, id);
    }

    /// The callee-saved registers that would cost a save and a restore.
    #[inline]
    fn unsaved(&self) -> RegisterSet {
        self.job.bank.callee_saved - self.occupancy.written
    }

    #[inline]
    fn free_register(&self, id: RangeId, registers: RegisterSet) -> Option<Register> {
        let range = &self.ranges.all[id];
        if range.hints != END
            && let Some(register) = self.free_preference(id, registers)
        {
            return Some(register);
        }
        let is_free = |&register: &Register| self.occupancy.taken.is_free(&self.scratch.footprint, register);
        let among = |registers| self.job.bank.in_order(range.class, registers).find(is_free);
        among(registers - self.unsaved()).or_else(|| among(registers & self.unsaved()))
    }

    #[inline]
    fn free_preference(&self, id: RangeId, registers: RegisterSet) -> Option<Register> {
        let first = &self.ranges.hints[self.ranges.all[id].hints as usize];
        if first.next == END {
            let register = self.ranges.register_of(first.partner);
            return (register != Register::NONE && registers.contains(register) && self.fits(id, register))
                .then_some(register);
        }
        self.preferences(id, registers)
            .into_iter()
            .map(|(register, _)| register)
            .find(|&register| self.fits(id, register))
    }

    fn preferences(&self, id: RangeId, registers: RegisterSet) -> Preferences {
        let mut preferences = Preferences::new();
        for hint in self.ranges.hints_of(id) {
            let register = self.ranges.register_of(hint.partner);
            match preferences.iter_mut().find(|(known, _)| *known == register) {
                Some((_, saving)) => *saving += hint.frequency,
                None if register != Register::NONE && registers.contains(register) => {
                    preferences.push((register, hint.frequency));
                }
                None => {}
            }
        }
        preferences.sort_by(|one, other| other.1.total_cmp(&one.1));
        preferences
    }

    /// Whether `register` is free for the range in hand, except where an instruction wants that very value in it.
    #[inline]
    fn fits(&self, id: RangeId, register: Register) -> bool {
        self.occupancy.taken.is_free(&self.scratch.footprint, register) || self.only_meets_itself(id, register)
    }

    fn only_meets_itself(&self, id: RangeId, register: Register) -> bool {
        let (function, web) = (self.job.function, self.ranges.all[id].web);
        self.occupancy.taken.conflicts(&self.scratch.footprint, register).all(|position| {
            let operands = function.operands_of(&function.instructions[instruction_at(position) as usize]).iter();
            let is_own =
                |operand: &&Operand| operand.value != Virtual::NONE && self.ranges.web_of(operand.value) == web;
            let mut own = operands.filter(is_own);
            step_at(position) == READ
                && own.clone().any(|operand| (operand.role, operand.register) == (Role::FixedUse, register))
                && !own.any(|operand| matches!(operand.role, Role::EarlyDefinition | Role::TiedDefinition))
        })
    }

    /// Deals with a range for which no register is free.
    #[inline(never)]
    fn contest(&mut self, id: RangeId, registers: RegisterSet) -> Result<()> {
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
            if self.occupancy.fixed.is_free(footprint, register)
                && self.occupancy.all_owners(footprint, register, is_lighter)
            {
                (best, limit) = (Some(register), heaviest);
            }
        }
        let register = best?;
        self.occupancy.all_owners(footprint, register, |owner| {
            if std::mem::replace(&mut self.ranges.all[owner].register, Register::NONE) != Register::NONE {
                self.scratch.victims.push(owner);
            }
            true
        });
        while let Some(victim) = self.scratch.victims.pop() {
            self.job.context.applied(Mechanism::Eviction);
            self.scratch.other.set(self.ranges.segments_of(victim));
            self.occupancy.release(&self.scratch.other, register, victim);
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

    fn split(&mut self, id: RangeId, tries_regions: bool) {
        let range = self.ranges.all[id];
        if !(tries_regions && self.split_by_regions(id, self.job.bank.offered_to(range.class, range.width))) {
            list_uses(&self.job, self.ranges, id);
            let Assigner { divider, local_splitter, .. } = self.scratch;
            divider.parts.clear();
            if range.depth < DEPTH && self.job.context.allows(Mechanism::LocalSplitting) {
                local_splitter.split(&self.job, self.ranges, &self.occupancy.taken, id, &mut divider.parts);
            }
            if !divider.parts.is_empty() {
                self.job.context.applied(Mechanism::LocalSplitting);
            }
            let first = self.ranges.all.len();
            divider.divide(&self.job, self.ranges, id);
            (first..self.ranges.all.len()).for_each(|child| self.enqueue(RangeId::from_usize(child)));
        }
    }

    /// Returns whether some region was worth one of `registers`.
    fn split_by_regions(&mut self, id: RangeId, registers: RegisterSet) -> bool {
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

    /// Moves ranges to registers that have become better for their copies since they were placed.
    fn recolor(&mut self) {
        for index in 0..self.ranges.hints.len() {
            let hint = self.ranges.hints[index];
            let (id, wanted) = (hint.owner, self.ranges.register_of(hint.partner));
            let range = &self.ranges.all[id];
            let (current, registers) = (range.register, self.job.bank.offered_to(range.class, range.width));
            let is_settled = matches!(hint.partner, Partner::Register(_)) && !self.occupancy.tracks_owners();
            if is_settled
                || wanted == current
                || wanted == Register::NONE
                || current == Register::NONE
                || self.work > self.budget
            {
                continue;
            }
            self.scratch.footprint.set(self.ranges.segments_of(id));
            self.work += self.scratch.footprint.word_count();
            if !registers.contains(wanted) || !self.fits(id, wanted) {
                continue;
            }
            let preferences = self.preferences(id, registers);
            let saving =
                |register| preferences.iter().find(|(known, _)| *known == register).map_or(0.0, |found| found.1);
            self.work += self.ranges.hints_of(id).count();
            if saving(wanted) > saving(current) {
                self.job.context.applied(Mechanism::Recoloring);
                self.occupancy.release(&self.scratch.footprint, current, id);
                self.take(id, wanted);
            }
        }
    }
}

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
            (cost / (ranges.length_of(id) as f32 + LENGTH_BIAS)).clamp(f32::MIN_POSITIVE, HEAVIEST)
        };
    }
    ranges.all[id].weight
}
