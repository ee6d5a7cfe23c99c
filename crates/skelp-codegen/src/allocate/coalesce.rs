//! Unites values that are copied to one another into webs, so that the copies vanish.
//!
//! The copies are tied operands and the arguments of edges. They are taken hottest first, and two webs unite unless
//! they are live at the same position. A copy that remains becomes a pair of hints.
//!
//! ```text
//! loop(i):                 i, j and k are one web if i is not used after the addition.
//!     j = i + 1            Otherwise j and k are, and the edge keeps its copy.
//!     k = j * 3
//!     jump loop(k)
//! ```
//!
//! A web's segments are a few sorted runs, each at least twice as long as the one before. Adding one value to a large
//! web, as a phi with thousands of arguments does again and again, therefore costs a logarithm.

use skelp_ir::Span;
use skelp_ir::index_vec::IndexVec;

use super::commute::Commuter;
use super::graph::{Graph, JUMP_COST};
use super::intervals::Findings;
use super::position::{BEFORE, READ, Segment, at, ending_after, step_at};
use super::ranges::{Affinity, END, RangeId, Ranges, Stage};
use crate::machine::{FrameNeeds, Function};
use crate::{Context, Mechanism};

/// Runs shorter than this are always merged.
const SHORT_RUN: usize = 16;

/// Sorted segments of a web, in `Ranges::segments`.
#[derive(Clone, Copy)]
struct Run {
    segments: Span,
    /// A longer run, or `END`.
    next: u32,
}

#[derive(Default)]
pub struct Coalescer {
    commuter: Commuter,
    /// Priorities and indices of affinities, packed so that the hottest is least.
    queue: Vec<u64>,
    /// For each web that has grown, its shortest run.
    first_runs: IndexVec<RangeId, u32>,
    runs: Vec<Run>,
    gathered: Vec<Span>,
    merged: Vec<Segment>,
    /// Where the segments that this pass added begin.
    first_own: u32,
}

fn find(ranges: &mut Ranges, mut id: RangeId) -> RangeId {
    loop {
        let parent = ranges.all[id].web;
        if parent == id {
            return id;
        }
        let grandparent = ranges.all[parent].web;
        ranges.all[id].web = grandparent;
        id = grandparent;
    }
}

fn overlap(first: &[Segment], second: &[Segment]) -> bool {
    let (short, mut long) = if first.len() <= second.len() { (first, second) } else { (second, first) };
    short.iter().any(|segment| {
        long = ending_after(long, segment.start);
        long.first().is_some_and(|other| other.start < segment.end)
    })
}

impl Coalescer {
    pub fn run(
        &mut self,
        context: &Context,
        function: &mut Function,
        graph: &Graph,
        findings: &mut Findings,
        ranges: &mut Ranges,
    ) {
        if context.allows(Mechanism::Commuting) {
            self.commuter.run(context, function, findings, ranges);
        }
        findings.affinities.extend(findings.ties.iter().map(|tie| {
            let operands = &function.operands[tie.operand as usize..];
            Affinity {
                source: (operands[1].value.into(), at(tie.instruction, BEFORE)),
                destination: (operands[0].value.into(), at(tie.instruction, READ)),
                frequency: tie.frequency,
                is_operand: true,
            }
        }));
        // The members of a web share a slot, where a second return from `setjmp` would find a later member.
        let returns_twice = function.frame.needs.contains(FrameNeeds::RETURNS_TWICE);
        if !findings.affinities.is_empty() && context.allows(Mechanism::Coalescing) && !returns_twice {
            self.order(function, graph, &findings.affinities);
            self.unite_all(context, &findings.affinities, ranges);
        }
        for &copy in &findings.affinities {
            let (source, destination) = (&ranges.all[copy.source.0], &ranges.all[copy.destination.0]);
            if source.web != destination.web && ranges.all[destination.web].stage != Stage::Absent {
                ranges.add_hints(copy);
            }
        }
        for hint in 0..ranges.hints.len() {
            ranges.give_hint(hint, ranges.all[ranges.hints[hint].owner].web);
        }
    }

    fn order(&mut self, function: &Function, graph: &Graph, affinities: &[Affinity]) {
        self.queue.clear();
        self.queue.extend(affinities.iter().zip(0..).map(|(copy, index)| {
            // Of two equally hot copies the one to keep is a tied operand, which the target can often absorb.
            let share = if copy.is_operand {
                0.75
            } else if graph.is_critical(function, graph.block_at(copy.source.1), graph.block_at(copy.destination.1)) {
                1.0 + JUMP_COST
            } else {
                1.0
            };
            u64::from(!(copy.frequency * share).to_bits()) << 32 | index
        }));
        self.queue.sort_unstable();
    }

    fn unite_all(&mut self, context: &Context, affinities: &[Affinity], ranges: &mut Ranges) {
        self.first_runs.clear();
        self.first_runs.resize(ranges.all.len(), END);
        self.runs.clear();
        self.first_own = ranges.segments.len() as u32;
        for position in 0..self.queue.len() {
            let copy = &affinities[self.queue[position] as u32 as usize];
            let (first, second) = (find(ranges, copy.source.0), find(ranges, copy.destination.0));
            let can_join = |id: RangeId| ranges.all[id].stage == Stage::Fresh && !ranges.all[id].has_recipe;
            if first != second && can_join(first) && can_join(second) && self.unite(ranges, first, second) {
                context.applied(Mechanism::Coalescing);
            }
        }
        for position in 0..ranges.absorbed.len() {
            let member = ranges.absorbed[position];
            let web = find(ranges, member);
            ranges.all[member].web = web;
            if self.first_runs[web] != END {
                self.gathered.clear();
                self.gather(ranges, web);
                self.first_runs[web] = END;
                let all = (1..self.gathered.len())
                    .fold(self.gathered[0], |all, run| self.merge(ranges, all, self.gathered[run]));
                ranges.set_segments(web, all);
            }
        }
    }

    /// Unites two webs unless they interfere.
    fn unite(&mut self, ranges: &mut Ranges, first: RangeId, second: RangeId) -> bool {
        // The earlier stands for both, so that webs stay in the order of their starts.
        let is_earlier = ranges.all[first].hull.start <= ranges.all[second].hull.start;
        let (web, other) = if is_earlier { (first, second) } else { (second, first) };
        let is_solid = |id: RangeId| self.first_runs[id] == END && ranges.all[id].segments.is_empty();
        let (end, start) = (ranges.all[web].hull.end, ranges.all[other].hull.start);
        if is_solid(web) && is_solid(other) && end >= start {
            if end > start {
                return false;
            }
        } else if !self.unite_runs(ranges, web, other) {
            return false;
        }
        let absorbed = ranges.all[other];
        let range = &mut ranges.all[web];
        range.hull = range.hull.hull(absorbed.hull);
        range.cost += absorbed.cost;
        range.width = range.width.max(absorbed.width);
        range.is_global |= absorbed.is_global || end != start || step_at(start) == BEFORE;
        // A list of mentions ends with the definition of the range that heads it.
        ranges.mentions[other.index()].previous = std::mem::replace(&mut range.mentions, absorbed.mentions);
        (ranges.all[other].web, ranges.all[other].stage) = (web, Stage::Absent);
        ranges.absorbed.push(other);
        true
    }

    fn unite_runs(&mut self, ranges: &mut Ranges, web: RangeId, other: RangeId) -> bool {
        self.gathered.clear();
        self.gather(ranges, web);
        let own = self.gathered.len();
        self.gather(ranges, other);
        let (own, others) = self.gathered.split_at(own);
        let pool = &ranges.segments;
        if own.iter().any(|own| others.iter().any(|other| overlap(own.of(pool), other.of(pool)))) {
            return false;
        }
        self.gathered.sort_unstable_by_key(|run| (std::cmp::Reverse(run.len()), run.start));
        let mut head = END;
        for position in 0..self.gathered.len() {
            let mut segments = self.gathered[position];
            while let Some(&longer) = self.runs.get(head as usize)
                && longer.segments.len() < SHORT_RUN.max(2 * segments.len())
            {
                (segments, head) = (self.merge(ranges, segments, longer.segments), longer.next);
            }
            self.runs.push(Run { segments, next: head });
            head = self.runs.len() as u32 - 1;
        }
        self.first_runs[web] = head;
        true
    }

    /// Appends the runs of `web` to `gathered`.
    fn gather(&mut self, ranges: &mut Ranges, web: RangeId) {
        let range = &ranges.all[web];
        if let Some(first) = self.runs.get(self.first_runs[web] as usize) {
            let runs = std::iter::successors(Some(first), |run| self.runs.get(run.next as usize));
            self.gathered.extend(runs.map(|run| run.segments));
        } else if range.segments.is_empty() {
            self.gathered.push(Span::append(&mut ranges.segments, [range.hull]));
        } else {
            self.gathered.push(range.segments);
        }
    }

    /// Makes one run of two.
    fn merge(&mut self, ranges: &mut Ranges, first: Span, second: Span) -> Span {
        let spent = if first.start > second.start { [first, second] } else { [second, first] };
        let (mut first, mut second) = (first.of(&ranges.segments), second.of(&ranges.segments));
        self.merged.clear();
        while let (Some(one), Some(other)) = (first.first(), second.first()) {
            if other.start < one.start {
                std::mem::swap(&mut first, &mut second);
            }
            append_joined(&mut self.merged, first[0]);
            first = &first[1..];
        }
        if let [next, rest @ ..] = second {
            append_joined(&mut self.merged, *next);
            self.merged.extend_from_slice(rest);
        }
        // A growing web's newest runs are last in the pool, so their space can be used again.
        for run in spent {
            if run.start >= self.first_own && run.end as usize == ranges.segments.len() {
                ranges.segments.truncate(run.start as usize);
            }
        }
        Span::append(&mut ranges.segments, self.merged.iter().copied())
    }
}

#[inline]
fn append_joined(segments: &mut Vec<Segment>, segment: Segment) {
    match segments.last_mut() {
        Some(last) if last.end == segment.start => last.end = segment.end,
        _ => segments.push(segment),
    }
}
