//! Chooses between a select and a branch.
//!
//! A select cannot be mispredicted, so it takes the place of a branch that only picks a value. But it waits for both its
//! arms, so one with a costly arm becomes a branch, and sinking then moves that arm's work behind the branch.

use skelp_ir::{Block, Build, Edge, Flags, Function, Instruction, Math, Op, Span, Type, Value};
use smallvec::SmallVec;

use super::census::Census;
use super::edit::{Edit, is_same};
use crate::{Context, Mechanism};

/// The most selects that replace one branch.
const MOST_SELECTS: usize = 2;
/// How many instructions are searched for selects that can share a branch.
const GROUP_WINDOW: usize = 12;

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

/// Branches on the condition of the select at `position`, for it and for the selects on that condition soon after.
fn split_at_select(function: &mut Function, block: Block, position: usize) {
    let instructions = function.instructions(block);
    let condition = function[instructions[position]].operand(0);
    let (mut selects, mut end) = (SmallVec::<[Value; 4]>::new(), position);
    for (index, &value) in instructions.iter().enumerate().skip(position).take(GROUP_WINDOW) {
        if function[value].has_effect() || function.operands(value).iter().any(|operand| selects.contains(operand)) {
            break;
        }
        if function[value].op == Op::Select && function[value].operand(0) == condition {
            selects.push(value);
            end = index + 1;
        }
    }

    let join = function.split(block, end);
    let head = function.order.split_off(function.order.len() - (end - position));
    function.order.extend(head.into_iter().filter(|value| !selects.contains(value)));
    function.append(Instruction::new(Op::Branch, Type::VOID, [condition]));
    function.end_block(block);
    let edges = [1, 2].map(|side| {
        let arms: SmallVec<[Value; 4]> = selects.iter().map(|&select| function[select].operand(side)).collect();
        let edge = Edge { arguments: function.list(&arms), ..Edge::to(join) };
        if arms.iter().any(|&arm| is_costly(&function[arm])) { Edge::to(function.stub(edge)) } else { edge }
    });
    function.blocks[block].edges = Span::append(&mut function.edges, edges);
    function.blocks[join].parameters = function.list(&selects);
    for select in selects {
        function.replace(select, Instruction::new(Op::Parameter, function.type_of(select), []));
    }
}
