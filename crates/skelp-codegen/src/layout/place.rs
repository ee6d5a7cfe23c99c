//! Orders the blocks.
//!
//! After each block comes its likeliest successor, unless other paths to that successor are still to be placed and carry
//! a fair share of its runs: a join waits for its arms. When no successor will do, the first block not yet placed in
//! reverse post-order starts a new chain. That keeps the source's shape, and so keeps most jumps short.
//!
//! A loop is finished before anything outside it is placed, and is then rotated to whichever starting point takes the
//! fewest jumps. Blocks that hardly ever run are passed over, and come last in the function.
//!
//! ```text
//! head: test; branch done            jump head
//! body: work; jump head        body: work
//! done:                        head: test; branch body
//!                              done:
//! ```

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Alignment, FunctionFlags};

use crate::control_flow::{Loop, LoopId, Loops, Search};
use crate::machine::{Block, Edge, Exit, Function};
use crate::{Context, Mechanism};

/// A join goes next only if the edges that it still waits for are below this share of the edge at hand.
const WAITING_SHARE: f64 = 0.25;

/// A block is cold if it runs less often than this, per call of the function and per entry into its loop.
const COLD_IN_FUNCTION: f32 = 1.0 / 1000.0;
const COLD_IN_LOOP: f32 = 1.0 / 16.0;

/// The cost of an unconditional jump, beside 1 for a conditional one that is taken.
const JUMP_COST: f32 = 1.5;

/// How often, on average, a block may be passed in search of a rotation; it is once for each loop round it.
const ROTATION_BUDGET: usize = 6;
/// How many places to cut a loop are tried, from its end.
const MOST_CUTS: usize = 12;

const LOOP_ALIGNMENT: Alignment = Alignment::at_least(16);

#[derive(Clone, Copy)]
struct Node {
    /// In `Placement::order`.
    position: u32,
    innermost: LoopId,
    /// The runs that it gets by forward edges: all of them, and those from blocks not yet placed.
    entering: f32,
    waiting: f64,
    is_placed: bool,
}

/// The function, or a loop, that is being placed.
#[derive(Clone, Copy)]
struct Region {
    id: LoopId,
    /// Positions: the next to try as the start of a chain, and the region's bounds.
    cursor: u32,
    start: u32,
    end: u32,
    /// Where it begins in the layout.
    first: usize,
    cold_below: f32,
}

#[derive(Default)]
pub struct Placement {
    search: Search,
    finder: Loops,
    loops: IndexVec<LoopId, Loop>,
    order: Vec<Block>,
    nodes: IndexVec<Block, Node>,
    open: Vec<Region>,
    rotation_budget: usize,
    /// For alignment: the runs that each block gets from itself and from later blocks.
    from_behind: IndexVec<Block, f32>,
}

impl Placement {
    pub fn run(&mut self, context: &Context, function: &mut Function) {
        context.applied(Mechanism::Placement);
        self.analyze(function);
        self.rotation_budget = ROTATION_BUDGET * self.order.len();
        for cold_below in [COLD_IN_FUNCTION, 0.0] {
            if function.layout.len() < self.order.len() {
                let end = self.order.len() as u32;
                self.open.push(Region { id: LoopId::NONE, cursor: 0, start: 0, end, first: 0, cold_below });
                self.place_open_regions(context, function);
            }
        }
    }

    /// The blocks have changed since selection, so their order and loops are found afresh.
    fn analyze(&mut self, function: &Function) {
        self.search.run(function, Function::ENTRY.raw());
        let unreached = Node { position: 0, innermost: LoopId::NONE, entering: 0.0, waiting: 0.0, is_placed: false };
        self.nodes.clear();
        self.nodes.resize(function.blocks.len(), unreached);
        self.order.clear();
        self.order.resize(self.search.reached_count(), Block::NONE);
        self.finder.run(&self.search, &mut self.loops, |node, position, innermost| {
            self.order[position as usize] = Block::from_raw(node);
            self.nodes[node as usize] = Node { position, innermost, ..unreached };
        });
        self.nodes[Function::ENTRY].entering = 1.0;
        for (position, &block) in self.order.iter().enumerate() {
            for edge in function.edges_of(block) {
                let target = &mut self.nodes[edge.target];
                if target.position as usize > position {
                    target.entering += edge.frequency;
                    target.waiting += f64::from(edge.frequency);
                }
            }
        }
    }

    fn place_open_regions(&mut self, context: &Context, function: &mut Function) {
        while let Some(&region) = self.open.last() {
            let successor = function.layout.last().and_then(|&last| self.best_successor(function, last, region));
            if let Some(block) = successor.or_else(|| self.next_start()) {
                self.place(function, block);
            } else {
                self.open.pop();
                if region.id != LoopId::NONE {
                    self.rotate(context, function, region);
                }
            }
        }
    }

    fn place(&mut self, function: &mut Function, block: Block) {
        let node = self.nodes[block];
        if let Some(inner) = self.loops.get(node.innermost).filter(|inner| inner.blocks.start == node.position) {
            let (start, end, first) = (inner.blocks.start, inner.blocks.end, function.layout.len());
            let cold_below = node.entering * COLD_IN_LOOP;
            self.open.push(Region { id: node.innermost, cursor: start, start, end, first, cold_below });
        }
        self.nodes[block].is_placed = true;
        function.layout.push(block);
        for edge in function.edges_of(block) {
            self.nodes[edge.target].waiting -= f64::from(edge.frequency);
        }
    }

    fn best_successor(&self, function: &Function, block: Block, region: Region) -> Option<Block> {
        let may_follow = |edge: &&Edge| {
            let node = &self.nodes[edge.target];
            !node.is_placed
                && (region.start..region.end).contains(&node.position)
                && node.waiting <= f64::from(edge.frequency) * WAITING_SHARE
                && !self.is_side_entry(node)
        };
        let mut choices = falling_edges(function, block).iter().filter(may_follow);
        let first = choices.next()?;
        let rank = |edge: &Edge| (edge.frequency, std::cmp::Reverse(self.nodes[edge.target].position));
        Some(choices.next().filter(|second| rank(second) > rank(first)).unwrap_or(first).target)
    }

    /// Whether `node` is in a loop that has not been begun.
    fn is_side_entry(&self, node: &Node) -> bool {
        let Some(mut inner) = self.loops.get(node.innermost) else { return false };
        if inner.blocks.start == node.position {
            let Some(outer) = self.loops.get(inner.parent) else { return false };
            inner = outer;
        }
        !self.nodes[self.order[inner.blocks.start as usize]].is_placed
    }

    /// The first block of the innermost open region that is neither placed nor cold.
    fn next_start(&mut self) -> Option<Block> {
        let region = self.open.last_mut()?;
        let takes_all = region.id == LoopId::NONE && region.cold_below == 0.0;
        while region.cursor < region.end {
            let block = self.order[region.cursor as usize];
            let node = &self.nodes[block];
            if !node.is_placed && node.entering >= region.cold_below {
                return Some(block);
            }
            // An inner loop is finished or cold, and is skipped whole.
            let inner = self.loops.get(node.innermost).filter(|_| node.innermost != region.id && !takes_all);
            region.cursor = inner.map_or(region.cursor + 1, |inner| inner.blocks.end);
        }
        None
    }

    /// Starts the loop that was just placed at the block that makes it cheapest.
    fn rotate(&mut self, context: &Context, function: &mut Function, region: Region) {
        let blocks = &function.layout[region.first..];
        let Some(left) = self.rotation_budget.checked_sub(blocks.len()).filter(|_| blocks.len() > 1) else { return };
        self.rotation_budget = left;
        let (before, header, last) = (function.layout[region.first - 1], blocks[0], blocks[blocks.len() - 1]);
        let cost = |block, next| cost(function, block, next);
        // What follows the loop is not yet chosen, so the bottom block may count on falling into its exit.
        let is_inside = |edge: &Edge| self.nodes[edge.target].is_placed;
        let cost_at_bottom = |block| {
            let exits = falling_edges(function, block).iter().filter(|edge| !is_inside(edge));
            exits.map(|edge| cost(block, edge.target)).fold(cost(block, Block::NONE), f32::min)
        };
        // A rotation costs the bytes of a jump into the loop, so it must gain more than a trifle.
        let margin = function.blocks[header].frequency * if context.favors_size() { 1.0 } else { 0.1 };

        // The blocks up to `latch` are turned as a ring. The rest are side paths, which go after it or before it.
        let mut best = (-margin, 0, 0, false);
        let mut consider = |latch: usize| {
            let (ring, sides) = blocks.split_at(latch + 1);
            let present = cost(before, header) + cost_at_bottom(last);
            let seam = sides.first().map_or(0.0, |&side| cost(ring[latch], side));
            let closed = cost(ring[latch], header) - seam - present;
            // The cut after the header makes a test at the top the bottom.
            for cut in (0..ring.len().min(2)).chain(ring.len().saturating_sub(MOST_CUTS).max(2)..ring.len()) {
                let top = ring[cut];
                let bottom = ring[cut.checked_sub(1).unwrap_or(latch)];
                // A ring is worth cutting only where nothing falls through, or where the bottom can fall out of the loop.
                let ways = falling_edges(function, bottom);
                if cut != 0 && ways.iter().any(|edge| edge.target == top) && ways.iter().all(is_inside) {
                    continue;
                }
                let totals = match sides.first() {
                    None => [cost(before, top) + cost_at_bottom(bottom), f32::INFINITY],
                    Some(&side) => [
                        cost(before, top) + cost(bottom, side) + cost_at_bottom(last),
                        cost(before, side) + cost(last, top) + cost_at_bottom(bottom),
                    ],
                };
                for (total, sides_lead) in totals.into_iter().zip([false, true]) {
                    let change = closed - cost(bottom, top) + total;
                    if change < best.0 {
                        best = (change, ring.len(), cut, sides_lead);
                    }
                }
            }
        };
        consider(blocks.len() - 1);
        let closing = |block| falling_edges(function, block).iter().find(|edge| edge.target == header);
        let latches = blocks.iter().enumerate().filter_map(|(index, &block)| Some((index, closing(block)?.frequency)));
        let hottest = latches.max_by(|left, right| left.1.total_cmp(&right.1));
        if let Some((latch, _)) = hottest.filter(|&(latch, _)| latch + 1 != blocks.len()) {
            consider(latch);
        }

        let (_, ring, cut, sides_lead) = best;
        if ring != 0 && context.apply(Mechanism::LoopRotation) {
            let blocks = &mut function.layout[region.first..];
            blocks[..ring].rotate_left(cut);
            blocks.rotate_left(if sides_lead { ring } else { 0 });
        }
    }

    /// Aligns the blocks that are mostly reached by jumping backwards, and often.
    pub fn align(&mut self, context: &Context, function: &mut Function) {
        const MARKED: f32 = 0.0;
        let is_cold = context.attributes.flags.contains(FunctionFlags::COLD);
        // Where it does not pay to align a function, it does not pay to align a loop. Nor where padding is a packet.
        let target = context.target.emitting();
        let pays = || target.function_alignment(context.favors_size()) >= LOOP_ALIGNMENT && target.packing().is_none();
        if is_cold || self.loops.is_empty() || !pays() || !context.allows(Mechanism::Placement) {
            return;
        }
        self.from_behind.clear();
        self.from_behind.resize(function.blocks.len(), f32::NAN);
        for &block in &function.layout {
            self.from_behind[block] = MARKED;
            // A forward edge adds to a NaN, which is replaced when its target is met.
            function.edges_of(block).iter().for_each(|edge| self.from_behind[edge.target] += edge.frequency);
        }
        for &block in &function.layout {
            let data = &mut function.blocks[block];
            let from_behind = self.from_behind[block];
            if from_behind >= 2.0 && from_behind >= data.frequency * 0.75 && context.apply(Mechanism::LoopAlignment) {
                data.alignment = LOOP_ALIGNMENT;
            }
        }
    }
}

/// The edges that need no jump if their target comes next.
#[inline(always)]
fn falling_edges(function: &Function, block: Block) -> &[Edge] {
    match function.blocks[block].exit {
        Exit::Jump | Exit::Branch => function.edges_of(block),
        Exit::Invoke(_) => &function.edges_of(block)[..1],
        _ => &[],
    }
}

/// The cost of the jumps that end `block` if `next` follows it.
fn cost(function: &Function, block: Block, next: Block) -> f32 {
    match falling_edges(function, block) {
        [only] if only.target != next => only.frequency * JUMP_COST,
        [falling, taken] | [taken, falling] if falling.target == next => taken.frequency,
        [first, second] => first.frequency.max(second.frequency) + first.frequency.min(second.frequency) * JUMP_COST,
        _ => 0.0,
    }
}
