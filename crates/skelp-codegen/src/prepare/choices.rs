//! Chooses between a select and a branch.
//!
//! A select cannot be mispredicted, so it takes the place of a branch that only picks a value. But it waits for both its
//! arms, so one with a costly arm becomes a branch, and sinking then moves that arm's work behind the branch.

use skelp_ir::{Block, Edge, Flags, Function, Instruction, Math, Op, Span, Type, Value};

use super::census::Census;
use super::edit::{Edit, is_same};
use crate::{Context, Mechanism};

const MOST_SELECTS: usize = 2;

/// Turns the branch that ends `block`, both of whose edges lead to one block, into a jump, and says whether it did.
pub fn branch_to_select(context: &Context, function: &mut Function, block: Block) -> bool {
    let &[first, second] = function.edges_of(block) else { return false };
    let pairs = first.arguments.range().zip(second.arguments.range());
    let differ = |function: &Function, left: usize, right: usize| {
        !is_same(function, function.lists[left], function.lists[right])
    };
    let mut choices = pairs.clone().filter(|&(left, right)| differ(function, left, right));
    let applies = match choices.clone().count() {
        0 => context.apply(Mechanism::EdgeForwarding),
        // A branch with weights is one that the processor is expected to predict.
        ..=MOST_SELECTS if first.weight == second.weight => {
            choices.all(|(left, _)| function.type_of(function.lists[left]).is_integer())
                && context.apply(Mechanism::BranchToSelect)
        }
        _ => false,
    };
    if applies {
        let condition = function[function.terminator(block)].operand(0);
        function.reopen(block);
        for (left, right) in pairs {
            if differ(function, left, right) {
                function.lists[left] = function.select(condition, function.lists[left], function.lists[right]);
            }
        }
        function.jump(block, first);
    }
    applies
}

pub fn selects_to_branches(context: &Context, function: &mut Function, census: &Census) {
    if !census.has_costly_math || context.favors_size() {
        return;
    }
    // The rest of a block that is split is a new block, whose turn comes later.
    let mut block = Block::ENTRY;
    while block < function.blocks.len_idx() {
        let is_costly = |arm: Value, select: Value| {
            is_costly(&function[arm]) && census.has_one_use(arm) && census.home(arm) == census.home(select)
        };
        let found = function.instructions(block).iter().position(|&value| {
            let select = &function[value];
            select.op == Op::Select
                && function.type_of(select.operand(0)) == Type::I1
                && !select.flags.contains(Flags::UNPREDICTABLE)
                && (is_costly(select.operand(1), value) || is_costly(select.operand(2), value))
        });
        if let Some(position) = found.filter(|_| context.apply(Mechanism::SelectToBranch)) {
            split_at_select(function, block, position);
        }
        block += 1;
    }
}

fn is_costly(instruction: &Instruction) -> bool {
    let is_slow = matches!(instruction.op, Op::FloatDivide | Op::Math(Math::SquareRoot | Math::Remainder | Math::Pow));
    is_slow && !instruction.has_effect()
}

fn split_at_select(function: &mut Function, block: Block, position: usize) {
    let value = function.instructions(block)[position];
    let select = function[value];
    let join = function.split(block, position);
    function.append(Instruction::new(Op::Branch, Type::VOID, [select.operand(0)]));
    function.end_block(block);
    let edges = [select.operand(1), select.operand(2)].map(|arm| {
        let edge = Edge { arguments: function.list(&[arm]), ..Edge::to(join) };
        if is_costly(&function[arm]) { Edge::to(function.stub(edge)) } else { edge }
    });
    function.blocks[block].edges = Span::append(&mut function.edges, edges);
    function.replace(value, Instruction::new(Op::Parameter, select.ty, []));
    function.blocks[join].parameters = function.list(&[value]);
    function.blocks[join].instructions.start += 1;
}
