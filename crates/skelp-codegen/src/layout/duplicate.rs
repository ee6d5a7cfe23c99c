//! Tail duplication: a jump to a small block becomes a copy of that block.
//!
//! A copy of a computed goto gives each handler of an interpreter its own jump, which the processor predicts apart from
//! the others. A copy of a return or of a loop's test saves a taken jump.

use skelp_ir::Span;

use super::epilogue_length;
use crate::machine::{Block, BlockData, BlockFlags, Exit, Function, Traits};
use crate::{Context, Mechanism};

/// The most instructions that are copied, the terminator and the epilogue among them.
const LONGEST_DISPATCH: usize = 24;
const LONGEST_RETURN: usize = 3;
const LONGEST_TEST: usize = 3;

/// The runs per call of the function from which a jump is worth some bytes to remove.
const WARM: f32 = 0.125;
const HOT: f32 = 4.0;

pub fn duplicate_tails(context: &Context, function: &mut Function) {
    for position in 0..function.layout.len() {
        let block = function.layout[position];
        if function.blocks[block].exit != Exit::Jump {
            continue;
        }
        let target = function.edges_of(block)[0].target;
        let next = function.layout.get(position + 1).copied().unwrap_or(Block::NONE);
        if target != next && pays(context, function, block, target, next) && context.apply(Mechanism::TailDuplication) {
            append_copy(function, block, target);
        }
    }
}

fn pays(context: &Context, function: &Function, block: Block, target: Block, next: Block) -> bool {
    let (frequency, data) = (function.blocks[block].frequency, &function.blocks[target]);
    let longest = match data.exit {
        Exit::Return if data.instructions.len() + epilogue_length(function, target) == 1 => 1,
        _ if context.favors_size() => 0,
        Exit::Indirect => LONGEST_DISPATCH,
        Exit::Return if frequency >= WARM => LONGEST_RETURN.saturating_sub(epilogue_length(function, target)),
        Exit::Branch => {
            let falls_through = function.edges_of(target).iter().any(|edge| edge.target == next);
            if frequency >= if falls_through { WARM } else { HOT } { LONGEST_TEST } else { 0 }
        }
        _ => 0,
    };
    data.instructions.len() <= longest
        && !data.flags.contains(BlockFlags::PROLOGUE)
        && !function.instructions_of(target).iter().any(|instruction| instruction.traits.contains(Traits::UNIQUE))
}

/// Replaces the jump that ends `block` by a copy of `target`.
fn append_copy(function: &mut Function, block: Block, target: Block) {
    let (head, tail) = (function.blocks[block], function.blocks[target]);
    if function.notes.are_kept {
        function.notes.copies.push((block, target, function.instructions_of(target)[0].location));
    }
    let start = function.instructions.len();
    function.instructions.extend_from_within(head.instructions.start as usize..head.instructions.end as usize - 1);
    function.instructions.extend_from_within(tail.instructions.range());

    let first_edge = function.edges.len();
    if tail.exit != Exit::Indirect {
        let share = (head.frequency / tail.frequency).min(1.0);
        for index in tail.edges.range() {
            let mut copy = function.edges[index];
            copy.frequency *= share;
            function.edges[index].frequency -= copy.frequency;
            function.edges.push(copy);
        }
    }
    function.blocks[target].frequency = (tail.frequency - head.frequency).max(f32::MIN_POSITIVE);
    let (instructions, edges) =
        (Span::new(start, function.instructions.len()), Span::new(first_edge, function.edges.len()));
    function.blocks[block] = BlockData { instructions, edges, exit: tail.exit, ..head };
}
