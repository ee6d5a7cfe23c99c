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
//! The cut is found for the most promising register, which the region takes at once. Hot regions where every register is
//! occupied become ranges of their own, which are dense enough to evict something.
//!
//! A block's exit and the entries that only it leads to are one node, as are a block's entry and the exits that lead
//! only there. Such a *bundle* of edges never needs code. The other edges link bundles, at the price of an edge block.

use skelp_ir::Span;
use skelp_ir::index_vec::IndexVec;

use super::Job;
use super::divide::Part;
use super::graph::SIZE_COST;
use super::intervals::COPY_COST;
use super::local_split::{end_for, start_for};
use super::min_cut::{Network, NodeId};
use super::occupancy::{Matrix, Occupancy};
use super::position::Segment;
use super::ranges::{END, RangeId, Ranges};
use super::region_costs::{Subject, Visit};
use crate::control_flow::LoopId;
use crate::machine::{Block, Exit, Register, RegisterSet};

/// What it counts for a register to be free in a block without uses, against one with uses.
const PASSING_WORTH: f32 = 0.25;

/// Those blocks are sampled, each time that they add up to this share of the hottest use.
const SAMPLING_STEP: f32 = 0.05;

/// What holding a contested register through a block without uses is taken to cost, as a share of a reload there.
const RENT: f32 = 0.3;

/// A block of the function.
#[derive(Clone, Copy)]
struct Site {
    extent: Segment,
    frequency: f32,
    /// Bundles.
    entry: u32,
    exit: u32,
    crossings: Span,
    /// `END` between splits, and if the range is not live in it.
    visit: u32,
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

#[derive(Default)]
pub struct RegionSplitter {
    visits: Vec<Visit>,
    links: Vec<Link>,
    /// Empty until the function's first split.
    sites: IndexVec<Block, Site>,
    /// The edges that belong to no bundle: their targets, and what an instruction on them costs.
    crossings: Vec<(Block, f32)>,
    /// By bundle; all `END` between splits.
    nodes: Vec<NodeId>,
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
    pub fn reset(&mut self) {
        self.sites.clear();
    }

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
        self.survey(job, subject);
        let register = self.choose_register(job, subject, &occupancy.taken, registers);
        self.start_network(job, subject);
        for visit in &self.visits {
            subject.add_block(&mut self.network, visit, subject.conflict(visit, &occupancy.taken, register));
        }
        self.network.solve(subject.ranges.all[subject.id].cost);
        self.sides.clear();
        let is_inside = (0..self.bundles.len() as NodeId).map(|node| self.network.is_inside(node));
        self.sides.extend(is_inside.map(|is_inside| if is_inside { Side::Chosen } else { Side::Outside }));
        if registers == job.bank.offered_to(&ranges.all[id]) {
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
        self.visits.iter().for_each(|visit| self.sites[visit.block].visit = END);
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

    /// Works out what does not depend on the range.
    fn map(&mut self, job: &Job) {
        let function = job.function;
        self.crossings.clear();
        for (block, data) in function.blocks.iter_enumerated() {
            let (entry, exit) = (entry_bundle(job, block), exit_bundle(job, block));
            let crossings = (data.edges.start..data.edges.end).filter_map(|edge| {
                let target = function.edges[edge as usize].target;
                (entry_bundle(job, target) != exit)
                    .then(|| (target, job.graph.edge_cost(function, block, edge) + SIZE_COST))
            });
            let crossings = Span::append(&mut self.crossings, crossings);
            let (extent, frequency) = (Segment::of_block(function, block), data.frequency + SIZE_COST);
            self.sites.push(Site { extent, frequency, entry, exit, crossings, visit: END });
        }
        self.nodes.resize(self.nodes.len().max(2 * function.blocks.len()), END);
    }

    /// Lists the blocks and edges where the range is live.
    fn survey(&mut self, job: &Job, subject: Subject) {
        if self.sites.is_empty() {
            self.map(job);
        }
        self.visits.clear();
        let mut next_use = 0;
        for (index, &segment) in subject.segments.iter().enumerate() {
            let (first, last) = (job.graph.block_at(segment.start), job.graph.block_at(segment.end - 1));
            for block in (first.raw()..last.raw() + 1).map(Block::from_raw_unchecked) {
                let Site { extent, frequency, entry, exit, visit, .. } = self.sites[block];
                let entry = if segment.start <= extent.start { self.node(entry) } else { END };
                let exit = if segment.end >= extent.end { self.node(exit) } else { END };
                if let Some(visit) = self.visits.get_mut(visit as usize) {
                    (visit.exit, visit.segments.end) = (exit, index as u32 + 1);
                    continue;
                }
                let first_use = next_use;
                while subject.uses.get(next_use).is_some_and(|used| used.extent.start < extent.end) {
                    next_use += 1;
                }
                let (uses, segments) = (Span::new(first_use, next_use), Span::new(index, index + 1));
                self.sites[block].visit = self.visits.len() as u32;
                self.visits.push(Visit { block, extent, frequency, entry, exit, segments, uses });
            }
        }
        self.links.clear();
        for visit in self.visits.iter().filter(|visit| visit.exit != END) {
            for &(target, cost) in self.sites[visit.block].crossings.of(&self.crossings) {
                if let Some(&Visit { entry, .. }) = self.visits.get(self.sites[target].visit as usize)
                    && entry != END
                {
                    self.links.push(Link { exit: visit.exit, entry, cost });
                }
            }
        }
        self.work += self.visits.len();
    }

    /// The register that is least in the way, by a rough count.
    fn choose_register(&self, job: &Job, subject: Subject, taken: &Matrix, registers: RegisterSet) -> Register {
        let in_use = self.visits.iter().filter(|visit| !visit.uses.is_empty());
        let hottest = in_use.fold(0.0, |hottest: f32, visit| hottest.max(visit.frequency));
        let mut scores = [0.0f32; 64];
        let (mut passed, step) = (0.0, SAMPLING_STEP * hottest);
        for visit in &self.visits {
            let worth = if visit.uses.is_empty() {
                passed += PASSING_WORTH * if visit.frequency < hottest { visit.frequency } else { hottest };
                if passed < step {
                    continue;
                }
                std::mem::take(&mut passed)
            } else {
                visit.frequency
            };
            let live = visit.segments.of(subject.segments).iter().map(|segment| segment.intersection(visit.extent));
            let free = live.fold(registers, |free, segment| taken.free_over(segment, free));
            if free != registers {
                free.iter().for_each(|register| scores[register.index()] += worth);
            }
        }
        for hint in subject.ranges.hints_of(subject.id) {
            if let Some(score) = scores.get_mut(subject.ranges.register_of(hint.partner).index()) {
                *score += 0.5 * hint.frequency;
            }
        }
        let better =
            |best: Register, next: Register| if scores[next.index()] > scores[best.index()] { next } else { best };
        job.bank.in_order(subject.ranges.all[subject.id].class, registers).reduce(better).unwrap_or(Register::NONE)
    }

    /// Marks, among the nodes that are left, the regions whose uses in loops would pay for taking a register from another range.
    fn find_contested(&mut self, job: &Job, subject: Subject, fixed: &Matrix, registers: RegisterSet) {
        let is_missed = |visit: &Visit| {
            !visit.uses.is_empty()
                && self.sides.get(visit.entry as usize) == Some(&Side::Outside)
                && job.function.blocks[visit.block].innermost != LoopId::NONE
        };
        if !self.visits.iter().any(is_missed) {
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
        self.network.solve(subject.ranges.all[subject.id].cost);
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
            let visit = &self.visits[self.sites[job.graph.block_at(hint.position)].visit as usize];
            let gain = hint.frequency * COPY_COST;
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
        let probe = probe(job, subject, job.bank.offered_to(&subject.ranges.all[subject.id]));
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
                // Nothing can move between a terminator and the end of its block.
                let ends_with_use = uses.last().is_some_and(|last| end_for(last) > extent.last_move());
                if ends_with_use && tail.is_none() && conflict.is_none() {
                    head_end = extent.end;
                }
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
