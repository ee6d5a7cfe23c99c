//! The shape of a function's control flow: block order, predecessors, dominators, loops and frequencies.

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, Span, index_type};

index_type! {
    pub struct LoopId = "loop{}"
}

/// A loop, which is a run of `ControlFlow::order` that starts with its header. Outer loops have lower numbers.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    /// Positions in the order. They are also the numbers of the loop's machine blocks.
    pub blocks: Span,
    pub parent: LoopId,
    /// 1 for an outermost loop.
    pub depth: u32,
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
    /// The reachable blocks, each after its dominators. Only an edge that closes a cycle leads backwards.
    pub order: Vec<Block>,
    pub blocks: IndexVec<Block, BlockFacts>,
    pub loops: IndexVec<LoopId, Loop>,
    /// Only edges from reachable blocks.
    pub predecessors: Vec<Predecessor>,
    /// For each of `Function::edges`, its share of its block's runs.
    pub probabilities: Vec<f32>,
}
