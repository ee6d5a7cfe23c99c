//! The shape of a function's control flow: block order, predecessors, dominators, loops and frequencies.

mod frequencies;
mod hints;
mod loops;
mod probabilities;

pub use skelp_ir::graph::{Dominators, Graph, Search};
use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, Function, Span, index_type};

use self::frequencies::Frequencies;
pub use self::loops::Loops;
use self::probabilities::Probabilities;
use crate::{Context, Mechanism};

index_type! {
    pub struct LoopId = "loop{}"
}

/// A loop, which is a run of `ControlFlow::order` that starts with its header. Outer loops have lower numbers.
///
/// A cycle with several entries is a loop too. Its header is one of those entries, and does not dominate the others.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    /// Positions in the order. They are also the numbers of the loop's machine blocks.
    pub blocks: Span,
    pub parent: LoopId,
    /// 1 for an outermost loop.
    pub depth: u32,
}

impl Loop {
    #[inline]
    pub fn contains(&self, position: u32) -> bool {
        (self.blocks.start..self.blocks.end).contains(&position)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BlockFacts {
    /// In the order; `u32::MAX` if the block is unreachable.
    pub position: u32,
    /// The immediate dominator; `NONE` for the entry, and when not optimising.
    pub dominator: Block,
    /// The innermost loop, or `NONE`.
    pub innermost: LoopId,
    /// Runs per call of the function; positive and finite.
    pub frequency: f32,
    /// In `ControlFlow::predecessors`.
    pub predecessors: Span,
}

impl BlockFacts {
    const UNREACHED: Self = Self {
        position: u32::MAX,
        dominator: Block::NONE,
        innermost: LoopId::NONE,
        frequency: 1.0,
        predecessors: Span::EMPTY,
    };

    #[inline]
    pub fn is_reachable(&self) -> bool {
        self.position != u32::MAX
    }
}

/// An edge, seen from its target.
#[derive(Clone, Copy, Debug)]
pub struct Predecessor {
    pub block: Block,
    /// An index into `Function::edges`.
    pub edge: u32,
}

/// The results of the analysis. When not optimising, only `order` and `position` are filled in: there are no loops or
/// predecessors, and every frequency is 1.
#[derive(Clone, Debug, Default)]
pub struct ControlFlow {
    /// The reachable blocks, each after one of its predecessors and so after its dominators. When optimising, only an
    /// edge that closes a cycle leads backwards.
    pub order: Vec<Block>,
    pub blocks: IndexVec<Block, BlockFacts>,
    pub loops: IndexVec<LoopId, Loop>,
    /// Only edges from reachable blocks.
    pub predecessors: Vec<Predecessor>,
    /// For each of `Function::edges`, its share of its block's runs.
    pub probabilities: Vec<f32>,
}

impl ControlFlow {
    #[inline]
    pub fn predecessors_of(&self, block: Block) -> &[Predecessor] {
        self.blocks[block].predecessors.of(&self.predecessors)
    }

    fn reset(&mut self, function: &Function) {
        self.order.clear();
        self.blocks.clear();
        self.blocks.resize(function.blocks.len(), BlockFacts::UNREACHED);
        self.loops.clear();
        self.predecessors.clear();
        self.probabilities.clear();
        self.probabilities.resize(function.edges.len(), 1.0);
    }

    #[inline]
    fn append(&mut self, block: Block) {
        self.blocks[block].position = self.order.len() as u32;
        self.order.push(block);
    }

    /// Orders the blocks as the source does, and returns false if one would then come before all its predecessors.
    fn try_source_order(&mut self, function: &Function) -> bool {
        const WANTED: u32 = 0;
        self.blocks[Block::ENTRY].position = WANTED;
        for block in function.blocks.indices() {
            if !self.blocks[block].is_reachable() {
                continue;
            }
            self.append(block);
            for edge in function.edges_of(block) {
                if edge.target > block {
                    self.blocks[edge.target].position = WANTED;
                } else if !self.blocks[edge.target].is_reachable() {
                    return false;
                }
            }
        }
        true
    }

    fn list_predecessors(&mut self, function: &Function) {
        for &block in &self.order {
            for edge in function.edges_of(block) {
                self.blocks[edge.target].predecessors.end += 1;
            }
        }
        let mut total = 0;
        for facts in &mut self.blocks {
            let count = facts.predecessors.end;
            facts.predecessors = Span { start: total, end: total };
            total += count;
        }
        self.predecessors.resize(total as usize, Predecessor { block: Block::NONE, edge: 0 });
        for &block in &self.order {
            for edge in function.blocks[block].edges.range() {
                let list = &mut self.blocks[function.edges[edge].target].predecessors;
                self.predecessors[list.end as usize] = Predecessor { block, edge: edge as u32 };
                list.end += 1;
            }
        }
    }
}

/// The pass that fills in a [`ControlFlow`].
#[derive(Default)]
pub struct ControlFlowAnalysis {
    search: Search,
    dominators: Dominators,
    loops: Loops,
    probabilities: Probabilities,
    frequencies: Frequencies,
}

impl ControlFlowAnalysis {
    pub fn run(&mut self, context: &Context, function: &Function, flow: &mut ControlFlow) {
        if context.optimizes() {
            let hinted = self.analyze(function, flow, context.allows(Mechanism::BranchHints));
            (0..hinted).for_each(|_| context.applied(Mechanism::BranchHints));
        } else {
            self.find_order(function, flow)
        }
    }

    /// Fills in everything, and returns how many branches were weighed by hints.
    fn analyze(&mut self, function: &Function, flow: &mut ControlFlow, takes_hints: bool) -> usize {
        let mut hinted = 0;
        self.find_dominators(function, flow);
        if flow.order.len() > 1 {
            self.loops.run(&self.search, &mut flow.loops, |node, position, innermost| {
                flow.order[position as usize] = Block::from_raw(node);
                let facts = &mut flow.blocks[node as usize];
                (facts.position, facts.innermost) = (position, innermost);
            });
            hinted = self.probabilities.run(function, flow, takes_hints);
            self.frequencies.run(function, flow);
        }
        hinted
    }

    /// Fills in only the order and the positions, keeping to the source's order if it can.
    pub fn find_order(&mut self, function: &Function, flow: &mut ControlFlow) {
        flow.reset(function);
        if !flow.try_source_order(function) {
            self.find_reverse_postorder(function, flow);
        }
    }

    /// Fills in only the order, the positions, the predecessors and the dominators. The order is a reverse post-order,
    /// in which a loop need not be contiguous.
    pub fn find_dominators(&mut self, function: &Function, flow: &mut ControlFlow) {
        if function.blocks.len() == 1 {
            return self.find_order(function, flow);
        }
        self.find_reverse_postorder(function, flow);
        flow.list_predecessors(function);
        self.dominators.run(&self.search);
        for (node, dominator) in self.dominators.pairs(&self.search) {
            flow.blocks[Block::from_raw(node)].dominator = Block::from_raw(dominator);
        }
    }

    fn find_reverse_postorder(&mut self, function: &Function, flow: &mut ControlFlow) {
        flow.reset(function);
        self.search.run(function, Block::ENTRY.raw());
        for node in self.search.reverse_postorder() {
            flow.append(Block::from_raw(node));
        }
    }
}

#[cfg(test)]
mod tests;
