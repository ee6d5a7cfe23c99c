//! Puts `vzeroupper` where control leaves the function while the upper halves of the vector registers may be in use.
//!
//! Until they are cleared, code without VEX encodings, which a caller or callee may be, runs several times slower.

use skelp_codegen::machine::{Block, Function, Instruction, Traits, Width};
use skelp_codegen::{Context, Mechanism};
use skelp_ir::Span;

use crate::registers::{VECTOR, xmm};
use crate::table::Row;
use crate::{Features, X86};

pub(super) fn clear_before_leaving(x86: &X86, context: &Context, function: &mut Function) {
    let preserves_upper_halves = function.frame.callee_saved.contains(xmm(2));
    if preserves_upper_halves || !x86.features.contains(Features::AVX) || !context.allows(Mechanism::UpperHalves) {
        return;
    }
    let mut starts_dirty = vec![false; function.blocks.len()];
    let mut pending: Vec<_> = function.blocks.indices().collect();
    while let Some(block) = pending.pop() {
        if walk(function, block, starts_dirty[block.index()], |_| {}) {
            let targets = function.edges_of(block).iter().map(|edge| edge.target);
            pending.extend(targets.filter(|target| !std::mem::replace(&mut starts_dirty[target.index()], true)));
        }
    }

    let clear = x86.draft(Row::Vzeroupper, Width::Bits128).finish(function);
    let mut places = Vec::new();
    for block in function.blocks.indices() {
        walk(function, block, starts_dirty[block.index()], |position| places.push(position));
        if places.is_empty() {
            continue;
        }
        let (start, Span { start: first, end }) = (function.instructions.len(), function.blocks[block].instructions);
        let mut copied = first as usize;
        for position in places.drain(..).map(|position| first as usize + position) {
            function.instructions.extend_from_within(copied..position);
            function.instructions.push(clear);
            context.applied(Mechanism::UpperHalves);
            copied = position;
        }
        function.instructions.extend_from_within(copied..end as usize);
        function.blocks[block].instructions = Span::new(start, function.instructions.len());
    }
}

/// Reports each position in `block` that wants a clearing before it, and says whether the block ends dirty.
fn walk(function: &Function, block: Block, mut is_dirty: bool, mut clear_before: impl FnMut(usize)) -> bool {
    let instructions = function.instructions_of(block);
    let returns = function.blocks[block].exit.leaves_function();
    for (position, instruction) in instructions.iter().enumerate() {
        let is_call = instruction.traits.contains(Traits::CALL) && function.clobbers_of(instruction) & VECTOR == VECTOR;
        let leaves = is_call || returns && position + 1 == instructions.len();
        if leaves && !has_wide_operand(function, instruction, false) {
            if is_dirty {
                clear_before(position);
            }
            is_dirty = false;
        }
        is_dirty |= instruction.width > Width::Bits128 || has_wide_operand(function, instruction, true);
    }
    is_dirty
}

fn has_wide_operand(function: &Function, instruction: &Instruction, is_definition: bool) -> bool {
    let operands =
        function.operands_of(instruction).iter().filter(|operand| operand.role.is_definition() == is_definition);
    operands.filter_map(|operand| function.virtuals.get(operand.value)).any(|value| value.width > Width::Bits128)
}
