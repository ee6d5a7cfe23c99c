//! Splits a range that spans blocks into the region where one register is worth having, and the rest.
//!
//! For each boundary of each block where the range is live, the value is either in the register or not. Uses pull it
//! in, other occupants of the register push it out, and changing sides costs a reload or a store at that frequency.
//! The best choice is a minimum cut. In an interpreter's loop it looks like this:
//!
//! ```text
//!           dispatch: use                 The value keeps a caller-saved register all round the loop, and
//!         /      |       \                is reloaded after the rare call.
//!   add: use   jump    slow: call, reload
//! ```
//!
//! The cut is found for a few promising registers, and the best is taken at once. Hot regions where every register is
//! occupied become ranges of their own, which are dense enough to evict something.
//!
//! A block's exit and the entries that only it leads to are one node, as are a block's entry and the exits that lead
//! only there. Such a *bundle* of edges never needs code. The other edges link bundles, at the price of an edge block.

use skelp_ir::Span;

use super::Job;
use super::divide::Part;
use super::local_split::{end_for, start_for};
use super::min_cut::{Network, NodeId};
use super::occupancy::{Matrix, Occupancy};
use super::position::{Segment, clipped};
use super::ranges::{END, RangeId, Ranges, Use};
use crate::machine::{Block, Exit, Register, RegisterSet};

/// How many registers are tried in full.
const CANDIDATES: usize = 3;

/// What holding a contested register through a block without uses is taken to cost, as a share of a reload there.
const RENT: f32 = 0.3;

/// A block in which the range is live.
#[derive(Clone, Copy)]
struct Visit {
    block: Block,
    extent: Segment,
    frequency: f32,
    /// `END` if the range is not live there.
    entry: NodeId,
    exit: NodeId,
    /// Among the range's own.
    segments: Span,
    uses: Span,
    /// The registers that are free wherever the range is live in the block.
    free: RegisterSet,
}

/// An edge that belongs to no bundle.
#[derive(Clone, Copy)]
struct Link {
    exit: NodeId,
    entry: NodeId,
    cost: f32,
}

/// Where the value is at a node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Outside,
    /// In the chosen register.
    Chosen,
    /// In a hot region that has no register yet.
    Contested,
}

/// What a split made. The children before `chosen` are to have `register`, and the last is the remainder.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub register: Register,
    pub chosen: u32,
    pub remainder: u32,
}

/// The range being split.
#[derive(Clone, Copy)]
struct Subject<'a> {
    ranges: &'a Ranges,
    id: RangeId,
    segments: &'a [Segment],
    uses: &'a [Use],
    /// What storing it after every definition would cost, which is the most that any store need cost.
    store_limit: f32,
}

#[derive(Default)]
pub struct RegionSplitter {
    visits: Vec<Visit>,
    links: Vec<Link>,
    /// By bundle, and by block; all `END` between splits.
    nodes: Vec<NodeId>,
    visit_of: Vec<u32>,
    /// By node.
    bundles: Vec<u32>,
    sides: Vec<Side>,
    children: Vec<u32>,
    network: Network,
    stack: Vec<NodeId>,
    /// Blocks looked at, for the budget.
    pub work: usize,
}

fn entry_bundle(job: &Job, block: Block) -> u32 {
    match job.graph.predecessors(block) {
        [only] => 2 * only.block.raw() + 1,
        _ => 2 * block.raw(),
    }
}

fn exit_bundle(job: &Job, block: Block) -> u32 {
    match job.function.edges_of(block) {
        [only] if job.function.blocks[block].exit == Exit::Jump => entry_bundle(job, only.target),
        _ => 2 * block.raw() + 1,
    }
}

impl RegionSplitter {
    /// Appends parts that cover the range, unless no region gains anything. It chooses among `registers`.
    pub fn split(
        &mut self,
        job: &Job,
        (ranges, id): (&Ranges, RangeId),
        occupancy: &Occupancy,
        registers: RegisterSet,
        parts: &mut Vec<Part>,
    ) -> Option<Outcome> {
        let subject = Subject::new(job, ranges, id);
        self.survey(job, subject, &occupancy.taken, registers);
        let register = self.choose_register(job, subject, &occupancy.taken, registers);
        if registers == job.bank.offered_to(ranges.all[id].class, ranges.all[id].width) {
            self.find_contested(job, subject, &occupancy.fixed, registers);
        }
        let outcome = self.sides.iter().any(|&side| side != Side::Outside).then(|| {
            let chosen = self.number_regions(Side::Chosen, 0);
            let remainder = self.number_regions(Side::Contested, chosen);
            let outcome = Outcome { register, chosen, remainder };
            self.make_parts(job, subject, occupancy, outcome, parts);
            outcome
        });
        self.bundles.drain(..).for_each(|bundle| self.nodes[bundle as usize] = END);
        self.visits.iter().for_each(|visit| self.visit_of[visit.block.index()] = END);
        outcome
    }

    fn node(&mut self, bundle: u32) -> NodeId {
        let node = &mut self.nodes[bundle as usize];
        if *node == END {
            *node = self.bundles.len() as NodeId;
            self.bundles.push(bundle);
        }
        *node
    }

    /// Lists the blocks and edges where the range is live.
    fn survey(&mut self, job: &Job, subject: Subject, taken: &Matrix, registers: RegisterSet) {
        let function = job.function;
        self.nodes.resize(self.nodes.len().max(2 * function.blocks.len()), END);
        self.visit_of.resize(self.visit_of.len().max(function.blocks.len()), END);
        self.visits.clear();
        let mut next_use = 0;
        for (index, &segment) in subject.segments.iter().enumerate() {
            let (first, last) = (job.graph.block_at(segment.start), job.graph.block_at(segment.end - 1));
            for block in (first.raw()..=last.raw()).map(Block::from_raw) {
                let extent = Segment::of_block(function, block);
                if self.visit_of[block.index()] == END {
                    self.visit_of[block.index()] = self.visits.len() as u32;
                    let entry = if segment.start <= extent.start { self.node(entry_bundle(job, block)) } else { END };
                    let count =
                        subject.uses[next_use..].iter().take_while(|used| used.extent.start < extent.end).count();
                    let (uses, segments) = (Span::new(next_use, next_use + count), Span::new(index, index));
                    next_use += count;
                    let frequency = function.blocks[block].frequency;
                    self.visits.push(Visit {
                        block,
                        extent,
                        frequency,
                        entry,
                        exit: END,
                        segments,
                        uses,
                        free: registers,
                    });
                }
                let exit = if segment.end >= extent.end { self.node(exit_bundle(job, block)) } else { END };
                let visit = &mut self.visits[self.visit_of[block.index()] as usize];
                (visit.exit, visit.segments.end) = (exit, index as u32 + 1);
                visit.free = taken.free_over(segment.intersection(extent), visit.free);
            }
        }
        self.links.clear();
        for visit in self.visits.iter().filter(|visit| visit.exit != END) {
            for edge in function.blocks[visit.block].edges.range() {
                if let Some(&Visit { entry, .. }) =
                    self.visits.get(self.visit_of[function.edges[edge].target.index()] as usize)
                    && entry != END
                    && entry != visit.exit
                {
                    let cost = job.graph.edge_cost(function, visit.block, edge as u32);
                    self.links.push(Link { exit: visit.exit, entry, cost });
                }
            }
        }
        self.sides.clear();
        self.sides.resize(self.bundles.len(), Side::Outside);
        self.work += self.visits.len();
    }

    /// Finds the register whose region gains most, and marks that region.
    fn choose_register(&mut self, job: &Job, subject: Subject, taken: &Matrix, registers: RegisterSet) -> Register {
        let (mut best, mut best_gain) = (Register::NONE, 0.0);
        for register in self.candidates(job, subject, registers) {
            self.start_network(job, subject);
            for visit in &self.visits {
                let conflict =
                    if visit.free.contains(register) { None } else { subject.conflict(visit, taken, register) };
                subject.add_block(&mut self.network, visit, conflict);
            }
            let mut gain = self.network.solve();
            for hint in subject.ranges.hints_of(subject.id) {
                let visit = &self.visits[self.visit_of[job.graph.block_at(hint.position).index()] as usize];
                let is_inside = |node| node != END && self.network.is_inside(node);
                if subject.ranges.register_of(hint.partner) == register
                    && (is_inside(visit.entry) || is_inside(visit.exit))
                {
                    gain += hint.frequency * super::intervals::COPY_COST;
                }
            }
            if gain > best_gain {
                (best, best_gain) = (register, gain);
                for (side, node) in self.sides.iter_mut().zip(0..) {
                    *side = if self.network.is_inside(node) { Side::Chosen } else { Side::Outside };
                }
            }
        }
        best
    }

    /// The registers that are least in the way, by a rough count, without repeating one that fares exactly alike.
    fn candidates(
        &self,
        job: &Job,
        subject: Subject,
        registers: RegisterSet,
    ) -> impl Iterator<Item = Register> + use<> {
        let in_use = self.visits.iter().filter(|visit| !visit.uses.is_empty());
        let hottest = in_use.fold(0.0, |hottest: f32, visit| hottest.max(visit.frequency));
        let mut scores = [0.0f32; 64];
        for visit in self.visits.iter().filter(|visit| visit.free != registers) {
            let worth = if visit.uses.is_empty() { 0.25 * visit.frequency.min(hottest) } else { visit.frequency };
            visit.free.iter().for_each(|register| scores[register.index()] += worth);
        }
        for hint in subject.ranges.hints_of(subject.id) {
            if let Some(score) = scores.get_mut(subject.ranges.register_of(hint.partner).index()) {
                *score += 0.5 * hint.frequency;
            }
        }
        let mut chosen = [Register::NONE; CANDIDATES];
        let mut ceiling = f32::INFINITY;
        for candidate in &mut chosen {
            let rest = job.bank.in_order(subject.ranges.all[subject.id].class, registers);
            let rest = rest.filter(|register| scores[register.index()] < ceiling);
            let Some(best) =
                rest.reduce(|best, next| if scores[next.index()] > scores[best.index()] { next } else { best })
            else {
                break;
            };
            (*candidate, ceiling) = (best, scores[best.index()]);
        }
        chosen.into_iter().take_while(|&register| register != Register::NONE)
    }

    /// Marks, among the nodes that are left, the regions whose uses would pay for taking a register from another range.
    fn find_contested(&mut self, job: &Job, subject: Subject, fixed: &Matrix, registers: RegisterSet) {
        if !self.sides.contains(&Side::Outside) {
            return;
        }
        let probe = probe(job, subject, registers);
        self.start_network(job, subject);
        for visit in &self.visits {
            subject.add_block(&mut self.network, visit, subject.conflict(visit, fixed, probe));
            for node in [visit.entry, visit.exit] {
                if node != END && visit.uses.is_empty() {
                    self.network.pull(node, -0.5 * RENT * visit.frequency);
                }
            }
        }
        for (_, node) in self.sides.iter().zip(0..).filter(|(side, _)| **side == Side::Chosen) {
            self.network.forbid(node);
        }
        self.network.solve();
        // All of the range would fail as the range did.
        if (0..self.sides.len() as NodeId).any(|node| !self.network.is_inside(node)) {
            for (side, _) in self.sides.iter_mut().zip(0..).filter(|&(_, node)| self.network.is_inside(node)) {
                *side = Side::Contested;
            }
        }
    }

    /// Adds what does not depend on the register: the links, and the copies on edges.
    fn start_network(&mut self, job: &Job, subject: Subject) {
        self.network.reset(self.bundles.len());
        self.work += self.visits.len();
        for link in &self.links {
            self.network.link(link.exit, link.entry, link.cost.min(subject.store_limit), link.cost);
        }
        for hint in subject.ranges.hints_of(subject.id).filter(|hint| !hint.is_operand) {
            let visit = &self.visits[self.visit_of[job.graph.block_at(hint.position).index()] as usize];
            let gain = hint.frequency * super::intervals::COPY_COST;
            if hint.position == visit.extent.start {
                self.network.pull(visit.entry, gain);
            } else if hint.position == visit.extent.end - 1 {
                self.network.pull(visit.exit, gain);
            }
        }
    }

    /// Gives each connected region on `side` a number from `next` on, and returns the number after the last.
    fn number_regions(&mut self, side: Side, mut next: u32) -> u32 {
        if side == Side::Chosen {
            self.children.clear();
            self.children.resize(self.sides.len(), END);
            self.network.reset(self.sides.len());
            let blocks = self.visits.iter().map(|visit| (visit.entry, visit.exit));
            for (one, other) in blocks.chain(self.links.iter().map(|link| (link.exit, link.entry))) {
                if one != END && other != END && self.sides[one as usize] == self.sides[other as usize] {
                    self.network.link(one, other, 0.0, 0.0);
                }
            }
        }
        for seed in 0..self.sides.len() {
            if self.sides[seed] == side && self.children[seed] == END {
                self.stack.push(seed as NodeId);
                while let Some(node) = self.stack.pop() {
                    if self.children[node as usize] == END {
                        self.children[node as usize] = next;
                        self.stack.extend(self.network.neighbors(node));
                    }
                }
                next += 1;
            }
        }
        next
    }

    fn make_parts(&self, job: &Job, subject: Subject, occupancy: &Occupancy, outcome: Outcome, parts: &mut Vec<Part>) {
        let probe = probe(
            job,
            subject,
            job.bank.offered_to(subject.ranges.all[subject.id].class, subject.ranges.all[subject.id].width),
        );
        let mut add = |start, end, child| match parts.last_mut() {
            _ if start >= end => {}
            Some(last) if last.child == child => last.extent.end = end,
            _ => parts.push(Part { extent: Segment::new(start, end), child }),
        };
        for visit in &self.visits {
            let (extent, uses) = (visit.extent, visit.uses.of(subject.uses));
            let end = |node: NodeId| {
                let (side, child) = (*self.sides.get(node as usize)?, self.children[node as usize]);
                match side {
                    Side::Outside => None,
                    Side::Chosen if visit.free.contains(outcome.register) => Some((child, None)),
                    Side::Chosen => Some((child, subject.conflict(visit, &occupancy.taken, outcome.register))),
                    Side::Contested => Some((child, subject.conflict(visit, &occupancy.fixed, probe))),
                }
            };
            let (head, tail) = (end(visit.entry), end(visit.exit));
            if let (Some((child, None)), Some((other, None))) = (head, tail)
                && child == other
            {
                add(extent.start, extent.end, child);
                continue;
            }
            let (mut head_end, mut tail_start) = (extent.start, extent.end);
            if let Some((child, conflict)) = head {
                let limit = if visit.exit == END { extent.end } else { extent.last_move() };
                let limit = conflict.map_or(limit, |conflict| conflict.start.min(limit));
                let served = uses.iter().map(end_for).take_while(|&end| end <= limit);
                head_end = served.max().unwrap_or(extent.start + 1);
                add(extent.start, head_end, child);
            }
            if let Some((_, conflict)) = tail {
                let limit = conflict.map_or(head_end, |conflict| conflict.end.max(head_end));
                tail_start = uses.iter().map(start_for).find(|&start| start >= limit).unwrap_or(extent.last_move());
                tail_start = tail_start.min(extent.last_move());
                // A move from one region's register to another's is cheaper than a store and a reload.
                if head.is_some() && limit == head_end {
                    tail_start = head_end;
                }
            }
            add(head_end, tail_start, outcome.remainder);
            if let Some((child, _)) = tail {
                add(tail_start, extent.end, child);
            }
        }
    }
}

/// A register that stands for the least constrained of its class: one that calls preserve, if there is one.
fn probe(job: &Job, subject: Subject, registers: RegisterSet) -> Register {
    job.bank.in_order(subject.ranges.all[subject.id].class, registers).last().unwrap_or(Register::NONE)
}

impl<'a> Subject<'a> {
    fn new(job: &Job, ranges: &'a Ranges, id: RangeId) -> Self {
        let (segments, uses) = (ranges.segments_of(id), ranges.uses_of(id));
        let definitions = uses.iter().filter(|used| used.is_definition);
        let arrivals = ranges.hints_of(id).filter(|hint| !hint.is_operand && hint.position % 4 < 2);
        let frequencies = definitions.map(|used| job.graph.frequency_at(job.function, used.extent.start));
        let store_limit = frequencies.chain(arrivals.map(|hint| hint.frequency)).sum();
        Self { ranges, id, segments, uses, store_limit: if ranges.all[id].has_recipe { 0.0 } else { store_limit } }
    }

    /// From the first to the last position in the block where the range is live and `register` is not free.
    #[inline]
    fn conflict(&self, visit: &Visit, matrix: &Matrix, register: Register) -> Option<Segment> {
        let live = clipped(visit.segments.of(self.segments), visit.extent);
        live.filter_map(|segment| matrix.taken_within(segment, register)).reduce(Segment::hull)
    }

    /// Adds what the block costs, for each choice at its two ends, against having the value in memory at both.
    #[inline]
    fn add_block(&self, network: &mut Network, visit: &Visit, conflict: Option<Segment>) {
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
