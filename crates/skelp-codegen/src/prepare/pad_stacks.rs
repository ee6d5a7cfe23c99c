//! Sets the stack pointer right at landing pads that a `tailcc` function may unwind to.
//!
//! The unwinder gives a pad the stack pointer that the callee's frame implies. A `tailcc` callee may have made a tail
//! call with more or fewer stack arguments, which moves that frame. So each invoke passes its own stack pointer along
//! its unwind edge, and the pad restores it.

use skelp_ir::index_vec::{IndexVec, index_vec};
use skelp_ir::{Block, Convention, Function, Instruction, Op, Type};

use super::edit::{Edit, extend_list};

#[inline]
pub fn restore_stacks_at_pads(function: &mut Function) {
    if !function.pads.is_empty() && function.calls.iter().any(|site| site.convention == Convention::Tail) {
        restore(function);
    }
}

#[cold]
fn restore(function: &mut Function) {
    let invokes: Vec<Block> =
        function.blocks.indices().filter(|&block| function.exit_of(block) == Op::Invoke).collect();
    let unwind_edge = |function: &Function, block: Block| function.blocks[block].edges.start as usize + 1;
    let mut restores: IndexVec<Block, bool> = index_vec![false; function.blocks.len()];
    for &block in &invokes {
        let pad = function.edges[unwind_edge(function, block)].target;
        if function.call_site(function.terminator(block)).convention == Convention::Tail && !restores[pad] {
            restores[pad] = true;
            let saved = function.new_parameter(function.pointer);
            extend_list(&mut function.lists, &mut function.blocks[pad].parameters, [saved]);
            let body = function.reopen_at(pad, 0);
            function.append(Instruction::new(Op::StackRestore, Type::VOID, [saved]));
            function.order.extend_from_within(body.range());
            function.end_block(pad);
        }
    }
    for &block in &invokes {
        let edge = unwind_edge(function, block);
        if restores[function.edges[edge].target] {
            let invoke = function.terminator(block);
            function.reopen(block);
            let saved = function.append(Instruction::new(Op::StackSave, function.pointer, []));
            function.order.push(invoke);
            function.end_block(block);
            extend_list(&mut function.lists, &mut function.edges[edge].arguments, [saved]);
        }
    }
}
