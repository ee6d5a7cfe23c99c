//! The views of control flow that the machine IR does not store.

use skelp_ir::Span;
use skelp_ir::index_vec::IndexVec;

use super::position::{Position, instruction_at};
use crate::machine::{Block, Exit, Function};

/// What a jump costs, in moves. An edge block adds one.
pub const JUMP_COST: f32 = 1.0;

/// What an instruction costs for its size, so that one is preferred to several that together run as often.
pub const SIZE_COST: f32 = 0.01;

/// An edge, seen from its target.
#[derive(Clone, Copy, Debug, Default)]
pub struct Predecessor {
    pub block: Block,
    /// An index into `Function::edges`.
    pub edge: u32,
}

#[derive(Default)]
pub struct Graph {
    spans: IndexVec<Block, Span>,
    predecessors: Vec<Predecessor>,
    /// By instruction.
    blocks: Vec<Block>,
}

impl Graph {
    pub fn build(&mut self, function: &Function) {
        self.spans.clear();
        self.spans.resize(function.blocks.len(), Span::EMPTY);
        self.blocks.clear();
        for (block, data) in function.blocks.iter_enumerated() {
            self.blocks.resize(data.instructions.end as usize, block);
            for edge in data.edges.of(&function.edges) {
                self.spans[edge.target].end += 1;
            }
        }
        let mut total = 0;
        for span in &mut self.spans {
            (*span, total) = (Span { start: total, end: total }, total + span.end);
        }
        self.predecessors.resize(total as usize, Predecessor::default());
        for (block, data) in function.blocks.iter_enumerated() {
            for edge in data.edges.range() {
                let span = &mut self.spans[function.edges[edge].target];
                self.predecessors[span.end as usize] = Predecessor { block, edge: edge as u32 };
                span.end += 1;
            }
        }
    }

    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Predecessor] {
        self.spans[block].of(&self.predecessors)
    }

    #[inline]
    pub fn block_at(&self, position: Position) -> Block {
        self.blocks[instruction_at(position) as usize]
    }

    #[inline]
    pub fn frequency_at(&self, function: &Function, position: Position) -> f32 {
        function.blocks[self.block_at(position)].frequency
    }

    /// Whether code for an edge from `source` to `target` can go in neither.
    #[inline]
    pub fn is_critical(&self, function: &Function, source: Block, target: Block) -> bool {
        function.blocks[source].exit != Exit::Jump && self.spans[target].len() > 1
    }

    /// What one instruction on an edge that leaves `source` costs.
    #[inline]
    pub fn edge_cost(&self, function: &Function, source: Block, edge: u32) -> f32 {
        let edge = &function.edges[edge as usize];
        edge.frequency * if self.is_critical(function, source, edge.target) { 1.0 + JUMP_COST } else { 1.0 }
    }
}
