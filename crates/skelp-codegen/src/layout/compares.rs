//! Removes a comparison that only repeats the one that its block's only predecessor branched on.
//!
//! ```text
//! cmp a, b; je equal        cmp a, b; je equal
//! cmp a, b; jl less         jl less
//! ```

use skelp_ir::index_vec::IndexVec;

use crate::machine::{Block, BlockFlags, Exit, Function, Traits};
use crate::{Context, Mechanism};

/// `references` counts the edges to each block.
pub fn remove_repeats(context: &Context, function: &mut Function, references: &IndexVec<Block, u32>) {
    // Going backwards, a block in a chain still has its own comparison when its successors look for it.
    for &block in function.layout.iter().rev() {
        let data = function.blocks[block];
        let (Exit::Branch, [.., compare, branch]) = (data.exit, data.instructions.of(&function.instructions)) else {
            continue;
        };
        let only_sets_flags = |function: &Function| {
            compare.traits - Traits::FLAGS_USED - Traits::COMMUTES == Traits::WRITES_FLAGS
                && !function.operands_of(compare).iter().any(|operand| operand.role.is_definition())
                && !branch.traits.contains(Traits::WRITES_FLAGS)
        };
        for edge in data.edges.of(&function.edges) {
            let next = &function.blocks[edge.target];
            let first = &function.instructions[next.instructions.start as usize];
            if first.opcode == compare.opcode
                && references[edge.target] == 1
                && !next.flags.intersects(BlockFlags::PROLOGUE | BlockFlags::INHERITS_FLAGS)
                && function.are_alike(compare, first)
                && only_sets_flags(function)
                && context.apply(Mechanism::RepeatedCompares)
            {
                let next = &mut function.blocks[edge.target];
                next.instructions.start += 1;
                next.flags |= BlockFlags::INHERITS_FLAGS;
            }
        }
    }
}
