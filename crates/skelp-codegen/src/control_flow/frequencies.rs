//! How often each block runs, from the probabilities of the edges.
//!
//! One walk in order pours a unit of *mass* into each loop's header and follows it through a single trip. If a quarter
//! of it leaves the loop, then the loop makes four trips, and whatever entered it comes out of its exits in the same
//! proportions. A second walk multiplies each block's mass by the frequency of its loop's header.

use skelp_ir::Function;
use skelp_ir::index_vec::IndexVec;

use super::{ControlFlow, LoopId};

const MOST_TRIPS: f32 = 4096.0;

/// Bounds that leave room for the sums and products of later passes.
const LEAST_FREQUENCY: f32 = 1e-12;
const MOST_FREQUENCY: f32 = 1e15;

/// An edge that leaves more loops than this at once is forgotten, which keeps the walk linear.
const MOST_LOOPS_LEFT: u32 = 16;

/// Mass on its way out of a loop.
#[derive(Clone, Copy)]
struct Exit {
    target: u32,
    mass: f32,
    loops_left: u32,
}

#[derive(Clone, Copy, Default)]
struct Trips {
    first_exit: usize,
    /// The mass that enters in one trip of the loop outside.
    entering: f32,
    /// The header's runs in one trip of the loop outside, and later in one call of the function.
    runs: f32,
}

#[derive(Default)]
pub struct Frequencies {
    /// By position.
    mass: Vec<f32>,
    trips: IndexVec<LoopId, Trips>,
    /// Those of the loops that the walk is in, outermost first.
    exits: Vec<Exit>,
}

impl Frequencies {
    pub fn run(&mut self, function: &Function, flow: &mut ControlFlow) {
        self.mass.clear();
        self.mass.resize(flow.order.len(), 0.0);
        self.mass[0] = 1.0;
        self.trips.clear();
        self.trips.resize(flow.loops.len(), Trips::default());
        for (position, &block) in flow.order.iter().enumerate() {
            let mut current = flow.blocks[block].innermost;
            let mut mass = self.mass[position].max(LEAST_FREQUENCY);
            if flow.loops.get(current).is_some_and(|inner| inner.blocks.start as usize == position) {
                self.trips[current] = Trips { first_exit: self.exits.len(), entering: mass, runs: 0.0 };
                mass = 1.0;
            }
            self.mass[position] = mass;
            for edge in function.blocks[block].edges.range() {
                let target = flow.blocks[function.edges[edge].target].position;
                let exit = Exit { target, mass: mass * flow.probabilities[edge], loops_left: 0 };
                if !self.deliver(flow, current, position, exit) {
                    self.exits.push(exit);
                }
            }
            while flow.loops.get(current).is_some_and(|inner| inner.blocks.end as usize == position + 1) {
                self.close(flow, current, position);
                current = flow.loops[current].parent;
            }
        }

        for (id, inner) in flow.loops.iter_enumerated() {
            let outside = self.trips.get(inner.parent).map_or(1.0, |parent| parent.runs);
            self.trips[id].runs = (self.trips[id].runs * outside).clamp(LEAST_FREQUENCY, MOST_FREQUENCY);
        }
        for (&block, mass) in flow.order.iter().zip(&self.mass) {
            let facts = &mut flow.blocks[block];
            let header = self.trips.get(facts.innermost).map_or(1.0, |trips| trips.runs);
            facts.frequency = (mass * header).clamp(LEAST_FREQUENCY, MOST_FREQUENCY);
        }
    }

    /// Hands mass from `position` to its target, and returns false if that lies outside the loop `within`.
    #[inline(always)]
    fn deliver(&mut self, flow: &ControlFlow, within: LoopId, position: usize, exit: Exit) -> bool {
        if flow.loops.get(within).is_some_and(|inner| !inner.contains(exit.target)) {
            return false;
        }
        if exit.target as usize > position {
            // An edge into the side of a loop counts as one to its header.
            let mut target = exit.target;
            let mut entered = flow.blocks[flow.order[target as usize]].innermost;
            let mut steps = 0..MOST_LOOPS_LEFT;
            while entered != within
                && let Some(inner) = flow.loops.get(entered)
                && steps.next().is_some()
            {
                (target, entered) = (inner.blocks.start, inner.parent);
            }
            self.mass[target as usize] += exit.mass;
        }
        true
    }

    fn close(&mut self, flow: &ControlFlow, id: LoopId, position: usize) {
        let Trips { first_exit, entering, .. } = self.trips[id];
        let leaving = self.exits[first_exit..].iter().map(|exit| exit.mass).sum::<f32>().max(f32::MIN_POSITIVE);
        self.trips[id].runs = entering * leaving.recip().clamp(1.0, MOST_TRIPS);
        let mut kept = first_exit;
        for index in first_exit..self.exits.len() {
            let Exit { target, mass, loops_left } = self.exits[index];
            let exit = Exit { target, mass: mass / leaving * entering, loops_left: loops_left + 1 };
            if !self.deliver(flow, flow.loops[id].parent, position, exit) && loops_left < MOST_LOOPS_LEFT {
                self.exits[kept] = exit;
                kept += 1;
            }
        }
        self.exits.truncate(kept);
    }
}
