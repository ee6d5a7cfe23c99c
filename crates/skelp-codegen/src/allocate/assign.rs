//! Gives each range a register, or divides it until its parts have one or are in memory.
//!
//! Every level treats a range alike: it gets a hinted register, or any free one, or one taken from lighter ranges,
//! or it is split. The levels differ in the order of the ranges and in how hard they try to split well.
//!
//! - *Linear scan* takes the ranges in the order in which they start, and splits only into runs within blocks.
//! - *Priority* order takes the longest first, since short ones fit in the gaps, and puts off splitting until every
//!   other range has a register, so that a split sees what it has to avoid.

use std::collections::BinaryHeap;

use skelp_ir::{Error, Result, Span};
use smallvec::SmallVec;

use super::Job;
use super::divide::Divider;
use super::intervals::COPY_COST;
use super::local_split::LocalSplitter;
use super::occupancy::{Footprint, Occupancy, Word};
use super::position::{READ, STEPS, instruction_at, step_at};
use super::ranges::{END, RangeId, Ranges, Stage};
use super::region_split::RegionSplitter;
use crate::machine::{Block, Operand, Register, RegisterSet, Role, Virtual};
use crate::{Level, Mechanism};

/// The work allowed, in words tested and blocks surveyed. Past it, long ranges go to memory without a contest.
const BUDGET: usize = 400_000;
const BUDGET_PER_INSTRUCTION: usize = 40;
pub const LONG_RANGE: u32 = 256 * STEPS;

/// What the first use of a callee-saved register is charged: less than its save and restore, which later ranges share.
const SAVING_COST: f32 = 1.5;

/// What the size of the spills round each rare call counts for, as a share of the definition's frequency.
const CALL_SIZE_COST: f32 = 0.07;

/// Keys of the queue have these above the length.
const URGENT: u64 = 2 << 62;
const READY: u64 = 1 << 62;

/// Registers and what each would save, the best first.
pub type Preferences = SmallVec<[(Register, f32); 4]>;

#[derive(Default)]
pub struct Assigner {
    queue: BinaryHeap<u64>,
    /// The positions of the range in hand, and of another.
    pub(super) footprint: Footprint,
    pub(super) other: Footprint,
    pub(super) victims: Vec<(RangeId, Register)>,
    /// The local ranges that have no hints.
    unhinted: Vec<RangeId>,
    /// The busy ranges that went to memory, each with the ranges that it was divided into.
    pub(super) spilled: Vec<(RangeId, Span)>,
    pub(super) divider: Divider,
    pub(super) local_splitter: LocalSplitter,
    pub(super) region_splitter: RegionSplitter,
}

/// One function's assignment.
pub struct Assignment<'a> {
    pub(super) job: Job<'a>,
    pub(super) ranges: &'a mut Ranges,
    pub(super) occupancy: &'a mut Occupancy,
    pub(super) scratch: &'a mut Assigner,
    pub(super) work: usize,
    pub(super) budget: usize,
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
        self.spilled.clear();
        self.region_splitter.reset();
        self.divider.reset();
        occupancy.start_assigning();
        let budget = BUDGET + BUDGET_PER_INSTRUCTION * job.function.instructions.len();
        Assignment { job, ranges, occupancy, scratch: self, work: 0, budget }
    }
}

impl Assignment<'_> {
    pub fn linear_scan(mut self) -> Result<()> {
        for position in 0..self.ranges.order.len() {
            let id = self.ranges.order[position];
            if self.is_waiting(id) {
                self.place_next(id)?;
            }
        }
        Ok(())
    }

    pub fn by_priority(mut self) -> Result<()> {
        if self.job.function.blocks.len() > 1 {
            for position in 0..self.ranges.order.len() {
                let id = self.ranges.order[position];
                if self.ranges.all[id].is_global {
                    self.enqueue(id);
                }
            }
            self.drain(READY)?;
        }
        // Within a block, going by start packs ranges best. Those that want a certain register choose first.
        self.scratch.unhinted.clear();
        for position in 0..self.ranges.order.len() {
            let id = self.ranges.order[position];
            match self.is_waiting(id) {
                true if self.ranges.all[id].hints == END => self.scratch.unhinted.push(id),
                true => self.place_next(id)?,
                false => {}
            }
        }
        for position in 0..self.scratch.unhinted.len() {
            self.place_next(self.scratch.unhinted[position])?;
        }
        self.drain(0)?;
        if self.job.context.allows(Mechanism::SlotPromotion) {
            self.promote_slots();
        }
        if self.job.context.allows(Mechanism::Recoloring) {
            self.recolor();
        }
        Ok(())
    }

    #[inline]
    fn is_waiting(&self, id: RangeId) -> bool {
        self.ranges.all[id].stage == Stage::Fresh && self.ranges.all[id].register == Register::NONE
    }

    /// Places a range, and whatever that displaces.
    #[inline]
    fn place_next(&mut self, id: RangeId) -> Result<()> {
        let range = &self.ranges.all[id];
        // Most ranges are a few instructions long and find a register at once.
        if let Some(word) = Word::holding(range.hull).filter(|_| range.segments.is_empty()) {
            let usable = self.job.bank.offered_to(range) - self.unsaved();
            let is_free = |&register: &Register| self.occupancy.taken.is_word_free(word, register);
            let register = match self.ranges.hints.get(range.hints as usize) {
                None => self.job.bank.in_order(range.class, usable).find(is_free),
                Some(hint) => Some(self.ranges.register_of(hint.partner))
                    .filter(|&wanted| hint.next == END && wanted != Register::NONE && usable.contains(wanted))
                    .filter(is_free),
            };
            if let Some(register) = register {
                self.ranges.all[id].register = register;
                self.occupancy.take_word(word, register, id);
                return Ok(());
            }
        }
        self.place(id)?;
        self.drain(READY)
    }

    /// Places the queued ranges whose keys are at least `least`.
    fn drain(&mut self, least: u64) -> Result<()> {
        while let Some(&key) = self.scratch.queue.peek().filter(|&&key| key >= least) {
            self.scratch.queue.pop();
            self.place(RangeId::from_raw(!(key as u32)))?;
        }
        Ok(())
    }

    pub(super) fn enqueue(&mut self, id: RangeId) {
        let tier = match self.ranges.all[id].stage {
            Stage::Absent | Stage::Divided => return,
            Stage::Temporary => URGENT,
            Stage::Fresh | Stage::Remainder => READY,
            Stage::Deferred => 0,
        };
        // The ranges that have most to gain from a register are split first, and so get the best regions.
        let rank = if tier == 0 { self.ranges.all[id].cost.to_bits() >> 2 } else { self.ranges.length_of(id) };
        self.scratch.queue.push(tier | u64::from(rank) << 32 | u64::from(!id.raw()));
    }

    fn place(&mut self, id: RangeId) -> Result<()> {
        let range = &self.ranges.all[id];
        if self.work > self.budget && range.hull.length() > LONG_RANGE {
            self.split(id, false);
            return Ok(());
        }
        let registers = self.job.bank.offered_to(range);
        self.pick_up(id);
        match self.free_register(id, registers) {
            Some(register) if self.job.bank.callee_saved.contains(register) && self.avoid_saving(id, register) => {}
            Some(register) => self.take(id, register),
            None => self.contest(id, registers)?,
        }
        Ok(())
    }

    /// Makes `id` the range in hand.
    #[inline]
    pub(super) fn pick_up(&mut self, id: RangeId) {
        self.scratch.footprint.set(self.ranges.segments_of(id));
        self.work += self.scratch.footprint.word_count();
    }

    /// Takes its register from a range.
    pub(super) fn release(&mut self, id: RangeId) {
        let register = std::mem::replace(&mut self.ranges.all[id].register, Register::NONE);
        self.scratch.other.set(self.ranges.segments_of(id));
        self.occupancy.release(&self.scratch.other, register, id);
    }

    /// Splits the range in hand round its calls, if they are so rare that that costs less than the callee-saved
    /// `register` would in copies and in being saved. Returns whether it did.
    fn avoid_saving(&mut self, id: RangeId, register: Register) -> bool {
        let Job { context, function, graph, bank } = self.job;
        let range = &self.ranges.all[id];
        // A push and a pop are shorter than a store and a load.
        if context.favors_size()
            || !range.is_global
            || range.depth != 0
            || context.level != Level::Full
            || !context.allows(Mechanism::ColdCalls)
        {
            return false;
        }
        let (volatile, defined) =
            (bank.offered_to(range) - bank.callee_saved, graph.frequency_at(function, range.hull.start));
        let Some(probe) = bank.in_order(range.class, volatile).last() else { return false };
        let mut price = if self.unsaved().contains(register) { SAVING_COST * defined.min(1.0) } else { 0.0 };
        if range.hints != END {
            let preferences = self.preferences(id, volatile.with(register));
            let kept = preferences.iter().find(|found| found.0 == register).map_or(0.0, |found| found.1);
            price += COPY_COST * (preferences.first().map_or(0.0, |best| best.1) - kept);
        }
        let (mut last, mut calls, mut size) = (Block::NONE, 0.0, 0.0);
        let is_cheaper = price > 0.0
            && self.occupancy.fixed.conflicts(&self.scratch.footprint, probe).all(|position| {
                let block = graph.block_at(position);
                if std::mem::replace(&mut last, block) != block {
                    (calls, size) = (calls + function.blocks[block].frequency, size + CALL_SIZE_COST * defined);
                }
                size + calls + if range.has_recipe { 0.0 } else { defined.min(calls) } < price
            });
        let is_split = is_cheaper && last != Block::NONE && self.split_by_regions(id, volatile);
        if is_split {
            context.applied(Mechanism::ColdCalls);
        }
        is_split
    }

    #[inline]
    pub(super) fn take(&mut self, id: RangeId, register: Register) {
        self.ranges.all[id].register = register;
        self.occupancy.take(&self.scratch.footprint, register, id);
    }

    /// The callee-saved registers that would cost a save and a restore.
    #[inline]
    pub(super) fn unsaved(&self) -> RegisterSet {
        self.job.bank.callee_saved - self.occupancy.written
    }

    #[inline]
    pub(super) fn free_register(&self, id: RangeId, registers: RegisterSet) -> Option<Register> {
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

    pub(super) fn preferences(&self, id: RangeId, registers: RegisterSet) -> Preferences {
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
    pub(super) fn fits(&self, id: RangeId, register: Register) -> bool {
        match self.occupancy.taken.first_conflict(&self.scratch.footprint, register) {
            None => true,
            Some(position) => step_at(position) == READ && self.only_meets_itself(id, register),
        }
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
}
