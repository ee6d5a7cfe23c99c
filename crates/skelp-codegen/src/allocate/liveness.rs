//! Exact intervals for the values that are used outside their blocks.
//!
//! Live sets for every block would take memory in proportion to blocks times values. Instead the values are taken 64
//! at a time, with one word per block. Liveness spreads from their uses up to their definitions, which visits only the
//! blocks where one of them is live, and a segment begins or ends wherever the words of adjacent blocks differ.
//!
//! Even that is quadratic if thousands of values live through thousands of blocks. Past a budget, the values that are
//! left get one segment each, stretched to the end of every cycle that it enters.

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Result, Span};

use super::graph::Graph;
use super::intervals::undominated_use;
use super::position::{Position, Segment, instruction_at, set_bits};
use super::ranges::{RangeId, Ranges};
use crate::machine::{Block, Function};
use crate::{Context, Mechanism};

const GROUP: usize = u64::BITS as usize;

/// The work allowed, in blocks visited and segments made.
const BUDGET: usize = 60_000;
const BUDGET_PER_INSTRUCTION: usize = 3;

/// Sets of the values in one group.
#[derive(Clone, Copy, Default)]
struct Sets {
    defined: u64,
    live_in: u64,
    live_out: u64,
    /// Whether the predecessors have yet to see `live_in`.
    has_changed: bool,
}

#[derive(Default)]
pub struct Liveness {
    /// All empty between groups.
    sets: IndexVec<Block, Sets>,
    /// Segments of the group's members, the last first.
    found: Vec<(u8, Segment)>,
    /// The stretches that backward edges span, merged and in order.
    cycles: Vec<Segment>,
    work: usize,
}

impl Liveness {
    pub fn run(
        &mut self,
        context: &Context,
        function: &Function,
        graph: &Graph,
        globals: &[RangeId],
        ranges: &mut Ranges,
    ) -> Result<()> {
        if globals.is_empty() {
            return Ok(());
        }
        if !context.apply(Mechanism::ExactLiveness) {
            self.approximate(function, globals, ranges);
            return Ok(());
        }
        self.sets.clear();
        self.sets.resize(function.blocks.len(), Sets::default());
        self.work = 0;
        let budget = BUDGET + BUDGET_PER_INSTRUCTION * function.instructions.len();
        for (number, group) in globals.chunks(GROUP).enumerate() {
            if self.work > budget {
                self.approximate(function, &globals[number * GROUP..], ranges);
                break;
            }
            let (first, last) = self.seed(graph, group, ranges);
            let last = self.spread(graph, first, last)?;
            self.find_segments(function, group, ranges, first..last + 1);
            self.store_segments(group, ranges);
        }
        Ok(())
    }

    /// Marks the blocks that define and use the group, and returns the first and the last.
    fn seed(&mut self, graph: &Graph, group: &[RangeId], ranges: &Ranges) -> (usize, usize) {
        let (mut first, mut last) = (usize::MAX, 0);
        for (member, &id) in group.iter().enumerate() {
            let range = &ranges.all[id];
            let home = graph.block_at(range.hull.start);
            self.sets[home].defined |= 1 << member;
            (first, last) = (first.min(home.index()), last.max(graph.block_at(range.hull.end - 1).index()));
            let mut mention = ranges.mentions[range.mentions as usize];
            while graph.block_at(mention.position) != home {
                let sets = &mut self.sets[graph.block_at(mention.position)];
                sets.live_in |= 1 << member;
                sets.has_changed = true;
                mention = ranges.mentions[mention.previous as usize];
            }
        }
        (first, last)
    }

    /// Spreads liveness to predecessors in backward sweeps, and returns the last block that it reached.
    fn spread(&mut self, graph: &Graph, first: usize, mut last: usize) -> Result<usize> {
        let mut pending = Some((first, last));
        while let Some((mut low, mut current)) = pending.take() {
            while current >= low {
                let block = Block::from_usize(current);
                self.work += 1;
                if std::mem::take(&mut self.sets[block].has_changed) {
                    // Every block where a value is live follows its definition, if that dominates its uses.
                    if current <= first {
                        return Err(undominated_use());
                    }
                    let live = self.sets[block].live_in;
                    for predecessor in graph.predecessors(block) {
                        let (sets, source) = (&mut self.sets[predecessor.block], predecessor.block.index());
                        sets.live_out |= live;
                        last = last.max(source);
                        if live & !sets.defined & !sets.live_in != 0 {
                            sets.live_in |= live & !sets.defined;
                            sets.has_changed = true;
                            low = low.min(source);
                            if source >= current {
                                let (next_low, next_high) = pending.unwrap_or((source, source));
                                pending = Some((next_low.min(source), next_high.max(source)));
                            }
                        }
                    }
                }
                let Some(previous) = current.checked_sub(1) else { break };
                current = previous;
            }
        }
        Ok(last)
    }

    fn find_segments(
        &mut self,
        function: &Function,
        group: &[RangeId],
        ranges: &Ranges,
        blocks: std::ops::Range<usize>,
    ) {
        let mut ends = [0; GROUP];
        let mut cursors = [0; GROUP];
        for (cursor, &id) in cursors.iter_mut().zip(group) {
            *cursor = ranges.all[id].mentions;
        }
        self.found.clear();
        // The values that are live into the next block, whose segments have an end but no start yet.
        let mut open = 0;
        for block in blocks.rev().map(Block::from_usize) {
            let Sets { defined, live_in, live_out, .. } = std::mem::take(&mut self.sets[block]);
            if (open ^ live_out) | (live_in ^ live_out) | defined == 0 {
                continue;
            }
            let extent = Segment::of_block(function, block);
            for member in set_bits(open & !live_out) {
                self.found.push((member as u8, Segment::new(extent.end, ends[member])));
            }
            for member in set_bits(live_out & !open) {
                ends[member] = extent.end;
            }
            for member in set_bits((live_in | defined) & !live_out) {
                ends[member] = last_mention_before(ranges, &mut cursors[member], extent.end) + 1;
            }
            for member in set_bits(defined) {
                self.found.push((member as u8, Segment::new(ranges.all[group[member]].hull.start, ends[member])));
            }
            open = live_in;
        }
        self.work += self.found.len();
    }

    /// Sorts the segments found by value.
    fn store_segments(&mut self, group: &[RangeId], ranges: &mut Ranges) {
        let mut spans = [Span::EMPTY; GROUP];
        for &(member, _) in &self.found {
            spans[usize::from(member)].end += 1;
        }
        let mut end = ranges.segments.len() as u32;
        for span in &mut spans[..group.len()] {
            end += span.end;
            *span = Span { start: end, end };
        }
        ranges.segments.resize(end as usize, Segment::default());
        for &(member, segment) in &self.found {
            let span = &mut spans[usize::from(member)];
            span.start -= 1;
            ranges.segments[span.start as usize] = segment;
        }
        for (&id, span) in group.iter().zip(spans) {
            ranges.set_segments(id, span);
        }
    }

    fn approximate(&mut self, function: &Function, values: &[RangeId], ranges: &mut Ranges) {
        self.cycles.clear();
        for block in function.blocks.indices() {
            let Some(head) = function.edges_of(block).iter().map(|edge| edge.target).min() else { continue };
            if head <= block {
                let mut cycle = Segment::of_block(function, head).hull(Segment::of_block(function, block));
                while let Some(inner) = self.cycles.pop_if(|inner| inner.end > cycle.start) {
                    cycle = cycle.hull(inner);
                }
                self.cycles.push(cycle);
            }
        }
        for &id in values {
            let hull = &mut ranges.all[id].hull;
            let cycle = self.cycles.get(self.cycles.partition_point(|cycle| cycle.end < hull.end));
            if let Some(cycle) = cycle.filter(|cycle| cycle.start < hull.end) {
                hull.end = cycle.end;
            }
        }
    }
}

/// The position of the last mention before `end` in the list at `cursor`, which moves back to it.
fn last_mention_before(ranges: &Ranges, cursor: &mut u32, end: Position) -> Position {
    while ranges.mentions[*cursor as usize].position >= end {
        *cursor = ranges.mentions[*cursor as usize].previous;
    }
    let latest = &ranges.mentions[*cursor as usize];
    // One instruction's mentions are in the order of its operands, not of their steps.
    std::iter::successors(Some(latest), |mention| ranges.mentions.get(mention.previous as usize))
        .take_while(|mention| instruction_at(mention.position) == instruction_at(latest.position))
        .fold(0, |last, mention| last.max(mention.position))
}
