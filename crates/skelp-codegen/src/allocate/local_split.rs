//! Splits a range into runs of uses within blocks, with memory between them.
//!
//! A range that spans blocks gets one run for each block, so that one reload serves all the block's uses. A run that
//! still finds no register is cut at its longest gaps where none is free, or else wherever no one register lasts:
//!
//! ```text
//! uses     d  u u          u u   u
//! free     aaaaaa.......bbbbbbbccccc
//! runs     [----]          [--][-]
//! ```

use super::Job;
use super::divide::Part;
use super::occupancy::Matrix;
use super::position::{Position, READ, Segment, at, covers, ending_after, instruction_at};
use super::ranges::{RangeId, Ranges, Use};
use crate::machine::RegisterSet;

/// The first position of a part that serves `first`. A value that is only copied there can come straight from memory.
#[inline]
pub fn start_for(first: &Use) -> Position {
    first.extent.start.max(at(instruction_at(first.extent.start), READ))
}

/// The first position after `last` at which the value can move to another register.
#[inline]
pub fn end_for(last: &Use) -> Position {
    last.extent.end | 1
}

/// The stretch from the end of one use to the end of the next.
#[derive(Clone, Copy)]
struct Gap {
    /// The index of the use that ends it.
    next: usize,
    length: u32,
    free: RegisterSet,
    /// Whether the value is dead in it, so that a cut costs nothing.
    is_hole: bool,
}

#[derive(Default)]
pub struct LocalSplitter {
    gaps: Vec<Gap>,
    /// A longer gap is taken to have no free register, without a look.
    pub longest_gap: u32,
}

/// Adds a part for `run` if a register would save something.
fn add_run(parts: &mut Vec<Part>, run: &[Use]) {
    let leading_copies = run.iter().take_while(|served| served.is_copy && !served.is_definition).count();
    if let [first, .., last] = &run[leading_copies..]
        && instruction_at(first.extent.start) != instruction_at(last.extent.start)
    {
        let extent = Segment::new(first.extent.start, last.extent.end);
        parts.push(Part { extent, child: parts.len() as u32 });
    }
}

impl LocalSplitter {
    /// Appends parts that are each smaller than the range.
    pub fn split(&mut self, job: &Job, ranges: &Ranges, taken: &Matrix, id: RangeId, parts: &mut Vec<Part>) {
        let (range, uses) = (&ranges.all[id], ranges.uses_of(id));
        let block = |served: &Use| job.graph.block_at(served.extent.start);
        uses.chunk_by(|one, other| block(one) == block(other)).for_each(|run| add_run(parts, run));
        if matches!(parts[..], [only] if only.extent.intersection(range.hull) == range.hull) {
            parts.clear();
            self.find_gaps(ranges, taken, id, job.bank.offered_to(range));
            if !self.cut_at_blocked_gaps(uses, parts) {
                self.cut_between_registers(uses, parts);
            }
        }
    }

    fn find_gaps(&mut self, ranges: &Ranges, taken: &Matrix, id: RangeId, registers: RegisterSet) {
        self.gaps.clear();
        let mut segments = ranges.segments_of(id);
        for ([before, after], next) in ranges.uses_of(id).array_windows().zip(1..) {
            if instruction_at(before.extent.start) != instruction_at(after.extent.start) {
                let extent = Segment::new(before.extent.end.min(after.extent.start), after.extent.end);
                segments = ending_after(segments, extent.start);
                let is_hole = !covers(segments, extent.start);
                let free = if is_hole || extent.length() > self.longest_gap {
                    RegisterSet::EMPTY
                } else {
                    taken.free_over(extent, registers)
                };
                self.gaps.push(Gap { next, length: extent.length(), free, is_hole });
            }
        }
    }

    /// Returns whether there was such a gap.
    fn cut_at_blocked_gaps(&self, uses: &[Use], parts: &mut Vec<Part>) -> bool {
        let rank = |gap: &Gap| if gap.is_hole { u32::MAX } else { gap.length };
        let blocked = self.gaps.iter().filter(|gap| gap.free.is_empty());
        let Some(longest) = blocked.clone().map(rank).max() else { return false };
        let mut start = 0;
        for gap in blocked.filter(|gap| rank(gap) > longest / 2) {
            add_run(parts, &uses[start..gap.next]);
            start = gap.next;
        }
        add_run(parts, &uses[start..]);
        true
    }

    /// Every gap has a free register, so the value can move from one to the next without going through memory.
    fn cut_between_registers(&self, uses: &[Use], parts: &mut Vec<Part>) {
        let (mut start, mut free) = (uses[0].extent.start, RegisterSet(u64::MAX));
        for gap in &self.gaps {
            free = free & gap.free;
            if free.is_empty() {
                let end = end_for(&uses[gap.next - 1]);
                parts.push(Part { extent: Segment::new(start, end), child: parts.len() as u32 });
                (start, free) = (end, gap.free);
            }
        }
        if !parts.is_empty() {
            let extent = Segment::new(start, uses[uses.len() - 1].extent.end);
            parts.push(Part { extent, child: parts.len() as u32 });
        } else {
            // Only the first use can be in the way.
            add_run(parts, &uses[self.gaps[0].next..]);
        }
    }
}
