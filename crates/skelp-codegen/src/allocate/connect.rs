//! Finds the moves, reloads and stores that join the pieces of each divided web.
//!
//! A move or a reload goes wherever a value enters a register. Stores have more freedom. A value that has been stored
//! stays in its slot until the web's next definition, so it is enough that every path from a definition to a place
//! where the value leaves its register passes one store:
//!
//! ```text
//! loop 1:  x = x + 1          A store after the addition or before the call would run on every trip.
//! between: store x            This one runs once.
//! loop 2:  call; reload x
//! ```
//!
//! The cheapest such set is a minimum cut, with the points where the slot is out of date inside.

use skelp_ir::index_vec::IndexVec;

use super::Job;
use super::graph::SIZE_COST;
use super::min_cut::{Network, NodeId};
use super::moves::Move;
use super::places::{DividedWeb, Place, Places};
use super::position::{Position, Segment, covers};
use super::ranges::{END, RangeId, Ranges, Stage};
use crate::Mechanism;
use crate::machine::{Argument, Block, Register};

const PROHIBITIVE: f32 = 1e30;

/// A move and where it goes.
#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    /// Within blocks, the position that it leads to. On edges, twice the edge's index, and one more if it follows the
    /// edge's other moves.
    pub key: u32,
    pub copy: Move,
}

/// The moves that splitting made necessary, in the order of their keys.
#[derive(Default)]
pub struct Transfers {
    pub in_blocks: Vec<Transfer>,
    pub on_edges: Vec<Transfer>,
    /// By edge: whether it has any. It may be empty if none has.
    pub busy_edges: Vec<bool>,
}

/// The web's register at one end of a block.
#[derive(Clone, Copy)]
struct Boundary {
    /// The web that this was last set for.
    web: RangeId,
    register: Register,
    /// `END` if the slot is certainly up to date.
    node: NodeId,
}

/// A store that is needed if the slot is out of date before it and must not be after it.
#[derive(Clone, Copy)]
struct Candidate {
    /// `END` just after a definition.
    before: NodeId,
    /// `END` where the value leaves its register.
    after: NodeId,
    key: u32,
    is_on_edge: bool,
    register: Register,
}

/// Part of a block in which one value of the web stays in registers, starting with its definition or with the block.
#[derive(Clone, Copy)]
struct Stretch {
    /// The node of the block's entry, or `END` for a definition.
    before: NodeId,
    /// Where it can first be stored, and from which register.
    position: Position,
    register: Register,
}

#[derive(Default)]
pub struct Connector {
    entries: IndexVec<Block, Boundary>,
    exits: IndexVec<Block, Boundary>,
    entered: Vec<Block>,
    exited: Vec<Block>,
    /// Divided webs, each with an edge that gives one of its parameters a value from outside the web.
    arrivals: Vec<(RangeId, u32)>,
    candidates: Vec<Candidate>,
    network: Network,
}

/// The work on one web.
struct Joining<'a> {
    job: Job<'a>,
    ranges: &'a Ranges,
    divided: DividedWeb,
    scratch: &'a mut Connector,
    transfers: &'a mut Transfers,
}

impl Connector {
    pub fn run(&mut self, job: Job, ranges: &Ranges, places: &Places, transfers: &mut Transfers) {
        transfers.in_blocks.clear();
        transfers.on_edges.clear();
        transfers.busy_edges.clear();
        if places.pieces.is_empty() {
            return;
        }
        let unset = Boundary { web: RangeId::NONE, register: Register::NONE, node: END };
        for boundaries in [&mut self.entries, &mut self.exits] {
            boundaries.clear();
            boundaries.resize(job.function.blocks.len(), unset);
        }
        self.find_arrivals(job, ranges);
        for &divided in places.divided.iter().filter(|divided| !divided.pieces.is_empty()) {
            self.entered.clear();
            self.exited.clear();
            self.candidates.clear();
            self.network.reset(0);
            let mut joining = Joining { job, ranges, divided, scratch: self, transfers };
            joining.within_blocks(places);
            joining.entering_blocks();
            joining.leaving_blocks();
            joining.place_stores();
        }
        transfers.in_blocks.sort_by_key(|transfer| transfer.key);
        transfers.on_edges.sort_by_key(|transfer| transfer.key);
        transfers.busy_edges.resize(job.function.edges.len(), false);
        transfers.on_edges.iter().for_each(|transfer| transfers.busy_edges[transfer.key as usize / 2] = true);
    }

    fn find_arrivals(&mut self, job: Job, ranges: &Ranges) {
        self.arrivals.clear();
        for block in job.function.blocks.indices() {
            for (position, &parameter) in job.function.parameters_of(block).iter().enumerate() {
                let web = ranges.web_of(parameter);
                if ranges.all[web].stage == Stage::Divided {
                    for predecessor in job.graph.predecessors(block) {
                        let argument =
                            job.function.arguments_of(&job.function.edges[predecessor.edge as usize])[position];
                        if !matches!(argument, Argument::Value(value) if ranges.web_of(value) == web) {
                            self.arrivals.push((web, predecessor.edge));
                        }
                    }
                }
            }
        }
        self.arrivals.sort_unstable();
    }
}

impl Joining<'_> {
    fn transfer(&self, key: u32, from: Place, to: Place) -> Transfer {
        let range = &self.ranges.all[self.divided.web];
        Transfer { key, copy: Move { from, to, class: range.class, width: range.width } }
    }

    fn has_slot(&self) -> bool {
        matches!(self.divided.memory, Place::Slot(_))
    }

    fn is_live(&self, position: Position) -> bool {
        covers(self.ranges.segments_of(self.divided.web), position)
    }

    /// Whether the edge passes the web a value from outside it. The rewriter makes that move.
    fn arrives_by(&self, edge: u32) -> bool {
        self.scratch.arrivals.binary_search(&(self.divided.web, edge)).is_ok()
    }

    fn within_blocks(&mut self, places: &Places) {
        let (web, pieces) = (self.divided.web, self.divided.pieces.of(&places.pieces));
        let uses = self.ranges.uses_of(web).iter().filter(|used| used.is_definition);
        let mut definitions = uses.map(|used| used.extent.start).peekable();
        let mut stretch = None;
        for (index, piece) in pieces.iter().enumerate() {
            let (Segment { mut start, end }, register) = (piece.segment, piece.register);
            while definitions.next_if(|&definition| definition < start).is_some() {}
            loop {
                let block = self.job.graph.block_at(start);
                let extent = Segment::of_block(self.job.function, block);
                if start == extent.start {
                    let node = self.scratch.network.add_node();
                    self.scratch.entries[block] = Boundary { web, register, node };
                    self.scratch.entered.push(block);
                    stretch = Some(Stretch { before: node, position: start + 1, register });
                } else if definitions.peek() != Some(&start) {
                    let previous = index
                        .checked_sub(1)
                        .map(|index| pieces[index])
                        .filter(|previous| previous.segment.end == start);
                    let from = previous.map_or(self.divided.memory, |previous| Place::Register(previous.register));
                    self.transfers.in_blocks.push(self.transfer(start, from, Place::Register(register)));
                }
                while let Some(definition) = definitions.next_if(|&definition| definition < end.min(extent.end)) {
                    stretch = Some(Stretch { before: END, position: (definition + 1) | 1, register });
                }
                if end >= extent.end {
                    let node = stretch.take().map_or(END, |stretch| self.end_stretch(stretch, true));
                    self.scratch.exits[block] = Boundary { web, register, node };
                    self.scratch.exited.push(block);
                } else if pieces.get(index + 1).is_none_or(|next| next.segment.start != end)
                    && let Some(stretch) = stretch.take()
                    && definitions.peek() != Some(&end)
                    && self.is_live(end)
                {
                    self.end_stretch(stretch, false);
                }
                if end <= extent.end {
                    break;
                }
                start = extent.end;
            }
        }
    }

    /// Ends a stretch with its block, and returns the node there, or else where the value goes to memory.
    fn end_stretch(&mut self, Stretch { before, position, register }: Stretch, is_live_out: bool) -> NodeId {
        let after = if is_live_out { self.scratch.network.add_node() } else { END };
        let cost = self.job.graph.frequency_at(self.job.function, position);
        self.add_candidate(Candidate { before, after, key: position, is_on_edge: false, register }, cost);
        after
    }

    fn add_candidate(&mut self, candidate: Candidate, cost: f32) {
        if !self.has_slot() {
            return;
        }
        // Without the choice, a value is stored where it leaves its register.
        let is_allowed = candidate.after == END || self.job.context.allows(Mechanism::StorePlacement);
        let cost = if is_allowed { cost + SIZE_COST } else { PROHIBITIVE };
        match (candidate.before, candidate.after) {
            (END, END) => {}
            (END, after) => self.scratch.network.pull(after, cost),
            (before, END) => self.scratch.network.pull(before, -cost),
            (before, after) => self.scratch.network.link(before, after, cost, 0.0),
        }
        self.scratch.candidates.push(candidate);
    }

    /// The edges into blocks that start with the web in a register.
    fn entering_blocks(&mut self) {
        let Job { function, graph, .. } = self.job;
        for index in 0..self.scratch.entered.len() {
            let block = self.scratch.entered[index];
            let Boundary { web, register, node } = self.scratch.entries[block];
            let has_parameters = !function.blocks[block].parameters.is_empty();
            for predecessor in graph.predecessors(block) {
                let (exit, key) = (self.scratch.exits[predecessor.block], 2 * predecessor.edge);
                let cost = graph.edge_cost(function, predecessor.block, predecessor.edge);
                let store = |before| Candidate { before, after: node, key: key + 1, is_on_edge: true, register };
                if has_parameters && self.arrives_by(predecessor.edge) {
                    // Even an undefined argument is stored, because `freeze` may need the slot to agree with the register.
                    self.add_candidate(store(END), cost);
                } else if exit.web == web {
                    if exit.register != register {
                        let (from, to) = (Place::Register(exit.register), Place::Register(register));
                        self.transfers.on_edges.push(self.transfer(key, from, to));
                    }
                    if exit.node != END {
                        self.add_candidate(store(exit.node), cost);
                    }
                } else if self.is_live(Segment::of_block(function, predecessor.block).end - 1) {
                    self.transfers.on_edges.push(self.transfer(key, self.divided.memory, Place::Register(register)));
                }
            }
        }
    }

    /// The edges from blocks that end with the web in a register to blocks that start with it in memory.
    fn leaving_blocks(&mut self) {
        let Job { function, graph, .. } = self.job;
        for index in 0..self.scratch.exited.len() {
            let block = self.scratch.exited[index];
            let Boundary { web, register, node } = self.scratch.exits[block];
            for edge in function.blocks[block].edges.range().map(|edge| edge as u32) {
                let target = function.edges[edge as usize].target;
                if node != END
                    && self.scratch.entries[target].web != web
                    && self.is_live(Segment::of_block(function, target).start)
                    && !self.arrives_by(edge)
                {
                    let store = Candidate { before: node, after: END, key: 2 * edge, is_on_edge: true, register };
                    self.add_candidate(store, graph.edge_cost(function, block, edge));
                }
            }
        }
    }

    fn place_stores(&mut self) {
        if self.scratch.candidates.is_empty() {
            return;
        }
        self.scratch.network.solve(self.ranges.all[self.divided.web].cost);
        let network = &self.scratch.network;
        for &Candidate { before, after, key, is_on_edge, register } in &self.scratch.candidates {
            if (before == END || network.is_inside(before)) && (after == END || !network.is_inside(after)) {
                if after != END {
                    self.job.context.applied(Mechanism::StorePlacement);
                }
                let store = self.transfer(key, Place::Register(register), self.divided.memory);
                if is_on_edge { &mut self.transfers.on_edges } else { &mut self.transfers.in_blocks }.push(store);
            }
        }
    }
}
