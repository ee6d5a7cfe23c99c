//! Turns branches and switches on constants into jumps.
//!
//! This runs at every level, because programs rely on it: behind `__builtin_constant_p` or `__builtin_object_size`
//! they call functions that do not exist.

use skelp_ir::{Function, Op};

use super::edit::Edit;
use super::evaluate::{edge_taken, evaluate};
use crate::{Context, Counter};

pub fn fold_constant_branches(context: &Context, function: &mut Function) {
    for block in function.blocks.indices() {
        if function.blocks[block].edges.len() < 2 {
            continue;
        }
        let terminator = function.terminator(block);
        if matches!(function[terminator].op, Op::Branch | Op::Switch)
            && let Some(bits) = evaluate(function, function[terminator].operand(0), |_| None)
        {
            function.keep_only_edge(block, edge_taken(function, terminator, bits));
            context.count(Counter::ConstantBranches, 1);
        }
    }
}
