//! Decides which blocks are emitted and in what order, so that the common path falls through.

mod compares;
mod duplicate;
mod forward;
mod merge;
mod place;
mod shrink_wrap;

use skelp_ir::Span;
use skelp_ir::index_vec::IndexVec;

use self::forward::Forwarding;
use self::merge::Merging;
use self::place::Placement;
use self::shrink_wrap::ShrinkWrapping;
use crate::machine::{Block, Exit, Function, Opcode};
use crate::{Context, Mechanism};

#[derive(Default)]
pub struct Layout {
    forwarding: Forwarding,
    shrink_wrapping: ShrinkWrapping,
    merging: Merging,
    placement: Placement,
    /// How many edges lead to each block.
    references: IndexVec<Block, u32>,
    is_placed: IndexVec<Block, bool>,
}

impl Layout {
    /// `first_edge_block` is the first that allocation added.
    pub fn run(&mut self, context: &Context, function: &mut Function, first_edge_block: Block) {
        if !context.optimizes() || function.blocks.len() < 2 {
            return self.keep_order(function, first_edge_block);
        }
        self.forwarding.run(context, function);
        self.shrink_wrapping.run(context, function);

        // Merging may empty a block that was all tail.
        if self.merging.run(context, function) {
            self.forwarding.run(context, function);
        }

        if context.allows(Mechanism::Placement) {
            self.placement.run(context, function);
        } else {
            self.keep_order(function, first_edge_block);
        }

        // Only now is it known which jumps are real.
        duplicate::duplicate_tails(context, function);
        self.drop_orphans(function);
        compares::remove_repeats(context, function, &self.references);
        self.placement.align(context, function);
    }

    fn drop_orphans(&mut self, function: &mut Function) {
        self.references.clear();
        self.references.resize(function.blocks.len(), 0);
        self.references[Function::ENTRY] = 1;
        for &block in &function.layout {
            function.edges_of(block).iter().for_each(|edge| self.references[edge.target] += 1);
        }
        // The original of a computed goto holds the labels for all its copies.
        function.layout.retain(|&block| self.references[block] != 0 || function.blocks[block].exit == Exit::Indirect);
    }

    /// Keeps the blocks in the order of their numbers, but for edge blocks, which follow their source.
    fn keep_order(&mut self, function: &mut Function, first_edge_block: Block) {
        if first_edge_block == function.blocks.next_idx() {
            return function.layout.extend(function.blocks.indices());
        }
        self.is_placed.clear();
        self.is_placed.resize(function.blocks.len(), false);
        for block in function.blocks.indices() {
            if self.is_placed[block] {
                continue;
            }
            self.is_placed[block] = true;
            function.layout.push(block);
            let first = function.layout.len();
            for edge in function.blocks[block].edges.of(&function.edges) {
                if edge.target >= first_edge_block && !std::mem::replace(&mut self.is_placed[edge.target], true) {
                    function.layout.push(edge.target);
                }
            }
            // One that leads to the next block goes last, and falls into it.
            let leads_on =
                |&added: &Block| function.edges_of(added).first().is_some_and(|edge| edge.target == block + 1);
            if let Some(position) = function.layout[first..].iter().position(leads_on) {
                let last = function.layout.len() - 1;
                function.layout.swap(first + position, last);
            }
        }
    }
}

/// How many of `instructions` are machine code.
fn code_length(function: &Function, instructions: Span) -> usize {
    instructions.of(&function.instructions).iter().filter(|instruction| instruction.opcode != Opcode::UNWIND).count()
}

/// The instructions that emission adds to `block` if it returns.
fn epilogue_length(function: &Function, block: Block) -> usize {
    if function.blocks[block].flags.ends_with_frame() { code_length(function, function.frame.epilogue) } else { 0 }
}
