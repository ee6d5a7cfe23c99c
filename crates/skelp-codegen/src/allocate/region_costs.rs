//! What each block costs a range that [`super::region_split`] is splitting, as pulls and links in the network.
//!
//! A block has a node at each end where the range is live. If the register is free throughout, the two are linked by the
//! price of a store one way and a reload the other. If something else has it for a while, each end stands alone, and
//! gains what the uses on its side of that conflict save.

use skelp_ir::Span;

use super::Job;
use super::local_split::{end_for, start_for};
use super::min_cut::{Network, NodeId};
use super::occupancy::Matrix;
use super::position::{Position, Segment, WRITE, step_at};
use super::ranges::{END, RangeId, Ranges, Use};
use crate::machine::{Block, Register};

/// The range being split.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub ranges: &'a Ranges,
    pub id: RangeId,
    pub segments: &'a [Segment],
    pub uses: &'a [Use],
    /// What storing it after every definition would cost, which is the most that any store need cost.
    pub store_limit: f32,
}

/// A block in which the range is live.
#[derive(Clone, Copy)]
pub struct Visit {
    pub block: Block,
    pub extent: Segment,
    pub frequency: f32,
    /// `END` if the range is not live there.
    pub entry: NodeId,
    pub exit: NodeId,
    /// Among the range's own.
    pub segments: Span,
    pub uses: Span,
}

impl<'a> Subject<'a> {
    pub fn new(job: &Job, ranges: &'a Ranges, id: RangeId) -> Self {
        let (segments, uses) = (ranges.segments_of(id), ranges.uses_of(id));
        let definitions = uses.iter().filter(|used| used.is_definition);
        let arrivals = ranges.hints_of(id).filter(|hint| !hint.is_operand && step_at(hint.position) < WRITE);
        let frequencies = definitions.map(|used| job.graph.frequency_at(job.function, used.extent.start));
        let store_limit = frequencies.chain(arrivals.map(|hint| hint.frequency)).sum();
        Self { ranges, id, segments, uses, store_limit: if ranges.all[id].has_recipe { 0.0 } else { store_limit } }
    }

    /// From the first to the last position in the block where the range is live and `register` is not free.
    #[inline]
    pub fn conflict(&self, visit: &Visit, matrix: &Matrix, register: Register) -> Option<Segment> {
        let mut conflict = Segment::new(Position::MAX, 0);
        for segment in visit.segments.of(self.segments) {
            conflict = matrix
                .taken_within(segment.intersection(visit.extent), register)
                .map_or(conflict, |taken| taken.hull(conflict));
        }
        (!conflict.is_empty()).then_some(conflict)
    }

    /// Adds what the block costs, for each choice at its two ends, against having the value in memory at both.
    #[inline(always)]
    pub fn add_block(&self, network: &mut Network, visit: &Visit, conflict: Option<Segment>) {
        let &Visit { frequency, entry, exit, .. } = visit;
        if visit.uses.is_empty() && conflict.is_none() && entry != END && exit != END {
            network.link(
                entry,
                exit,
                if frequency < self.store_limit { frequency } else { self.store_limit },
                frequency,
            );
        } else {
            self.add_busy_block(network, visit, conflict);
        }
    }

    fn add_busy_block(&self, network: &mut Network, visit: &Visit, conflict: Option<Segment>) {
        let &Visit { extent, frequency, entry, exit, .. } = visit;
        let uses = visit.uses.of(self.uses);
        let (load, store) = (frequency, frequency.min(self.store_limit));
        let defines = |uses: &[Use]| uses.iter().any(|used| used.is_definition);
        // What these uses save by finding the value in the register, and by leaving it there.
        let on_arrival = |uses: &[Use]| {
            let reads = uses.iter().take_while(|used| !used.is_definition);
            let is_updated = defines(uses) && uses.first().is_some_and(|first| !first.is_definition);
            if is_updated { load } else { reads.map(|used| used.cost).sum::<f32>().min(load) }
        };
        let on_leaving = if self.ranges.all[self.id].has_recipe { -load } else { frequency };
        let Some(conflict) = conflict else {
            let saved = if uses.is_empty() { 0.0 } else { on_arrival(uses) };
            if entry != END {
                network.pull(entry, saved);
            }
            match (entry, exit) {
                (_, END) => {}
                _ if defines(uses) => network.pull(exit, on_leaving),
                (END, _) => {}
                _ => network.link(entry, exit, store, load - saved),
            }
            return;
        };
        if entry != END && conflict.start == extent.start {
            network.forbid(entry);
        } else if entry != END {
            let early = &uses[..uses.iter().take_while(|used| end_for(used) <= conflict.start).count()];
            network.pull(entry, on_arrival(early) - if defines(early) { 0.0 } else { store });
        }
        if exit != END && conflict.end > extent.last_move() {
            network.forbid(exit);
        } else if exit != END {
            let late = &uses[uses.iter().take_while(|used| start_for(used) < conflict.end).count()..];
            network.pull(exit, if defines(late) { on_leaving } else { on_arrival(late) - load });
        }
    }
}
