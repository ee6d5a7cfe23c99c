//! Second thoughts, once every range has its place: registers may have fallen free since a range was placed.

use super::assign::Assignment;
use super::ranges::{END, Partner, RangeId, Stage};
use crate::Mechanism;
use crate::machine::{Register, RegisterSet};

impl Assignment<'_> {
    /// Gives a register to each range that went to memory although one has ended up free for it. That undoes its
    /// spills, reloads and folded accesses, since none has been written yet.
    pub(super) fn promote_slots(&mut self) {
        let mut spilled = std::mem::take(&mut self.scratch.spilled);
        spilled.sort_unstable_by_key(|&(id, _)| (!self.ranges.all[id].cost.to_bits(), id));
        for &(id, children) in &spilled {
            let children = children.range().map(RangeId::from_usize);
            if self.work > self.budget || children.clone().any(|child| self.ranges.all[child].stage == Stage::Divided) {
                continue;
            }
            let usable = self.job.bank.offered_to(&self.ranges.all[id]) - self.unsaved();
            let placed = children.filter(|&child| self.ranges.all[child].register != Register::NONE);
            let placed: smallvec::SmallVec<[_; 8]> =
                placed.map(|child| (child, self.ranges.all[child].register)).collect();
            placed.iter().for_each(|&(child, _)| self.release(child));
            let taken = &self.occupancy.taken;
            let narrow =
                |free, &segment| Some(taken.free_over(segment, free)).filter(|free: &RegisterSet| !free.is_empty());
            if let Some(free) = self.ranges.segments_of(id).iter().try_fold(usable, narrow) {
                self.job.context.applied(Mechanism::SlotPromotion);
                self.pick_up(id);
                self.ranges.all[id].stage = Stage::Fresh;
                self.take(id, self.free_register(id, free).or(free.first()).unwrap_or(Register::NONE));
            } else {
                for &(child, register) in &placed {
                    self.pick_up(child);
                    self.take(child, register);
                }
            }
        }
        self.scratch.spilled = spilled;
    }

    /// Moves ranges to registers that have become better for their copies since they were placed.
    pub(super) fn recolor(&mut self) {
        for index in 0..self.ranges.hints.len() {
            let hint = self.ranges.hints[index];
            let range = &self.ranges.all[hint.owner];
            // Each range is considered once, at the head of its list.
            if range.hints != index as u32 || range.register == Register::NONE || self.work > self.budget {
                continue;
            }
            // Only eviction frees a register, so without that a fixed register is as unavailable as it was.
            let is_settled = matches!(hint.partner, Partner::Register(_)) && !self.occupancy.tracks_owners();
            if hint.next != END || !is_settled && self.ranges.register_of(hint.partner) != range.register {
                self.recolor_range(hint.owner);
            }
        }
    }

    fn recolor_range(&mut self, id: RangeId) {
        let current = self.ranges.all[id].register;
        let preferences = self.preferences(id, self.job.bank.offered_to(&self.ranges.all[id]));
        let kept = preferences.iter().find(|&&(register, _)| register == current).map_or(0.0, |found| found.1);
        if preferences.first().is_none_or(|&(_, saving)| saving <= kept) {
            return;
        }
        self.pick_up(id);
        let mut better = preferences.iter().take_while(|&&(_, saving)| saving > kept);
        if let Some(&(wanted, _)) = better.find(|&&(register, _)| self.fits(id, register)) {
            self.job.context.applied(Mechanism::Recoloring);
            self.release(id);
            self.take(id, wanted);
        }
    }
}
