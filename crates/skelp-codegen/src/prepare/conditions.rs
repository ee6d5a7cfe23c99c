//! Turns a branch on the `and` or `or` of two conditions into two branches, which need no truth value in a register.
//!
//! ```text
//! Branch (a & b) -> yes, no    =>    Branch a -> next, no;    next: Branch b -> yes, no
//! ```
//!
//! Sinking later moves the work that only `b` needs into the new block.

use skelp_ir::{Block, Condition, Edge, Flags, Function, Instruction, Op, Type, Value};

use super::census::Census;
use super::edit::{Edit, is_same};
use crate::{Context, Mechanism};

/// An edge with more arguments than this is shared through a block, rather than repeated.
const MOST_REPEATED_ARGUMENTS: usize = 3;

pub fn split_conditions(context: &Context, function: &mut Function, census: &Census) {
    // Conditions may share their parts, or in dead code be their own, so the steps are counted.
    let mut steps = 0..function.order.len();
    let mut block = Block::ENTRY;
    while block < function.blocks.len_idx() {
        while split(context, function, census, block) && steps.next().is_some() {}
        pass_known_values(context, function, census, block);
        block += 1;
        if steps.is_empty() {
            break;
        }
    }
}

/// Simplifies the condition of the branch that ends `block` by one step, and returns whether it could.
#[inline]
fn split(context: &Context, function: &mut Function, census: &Census, block: Block) -> bool {
    let &[if_true, if_false] = function.edges_of(block) else { return false };
    let terminator = function.terminator(block);
    let branch = function[terminator];
    if branch.op != Op::Branch {
        return false;
    }
    let condition = branch.operand(0);
    let edges = function.blocks[block].edges;
    if function[condition].op == Op::Xor && function.as_constant(function[condition].operand(1)) == Some(1) {
        function.operands_mut(terminator)[0] = function[condition].operand(0);
        edges.of_mut(&mut function.edges).reverse();
        return true;
    }
    let Some((settling, first, second)) = logic(function, condition) else { return false };
    let is_test = |value: Value| {
        matches!(function[value].op, Op::Compare(_) | Op::FloatCompare(_)) || logic(function, value).is_some()
    };
    if !census.has_one_use(condition)
        || (branch.flags | function[condition].flags).contains(Flags::UNPREDICTABLE)
        || !(is_test(first) || is_test(second))
        || !context.apply(Mechanism::ShortCircuits)
    {
        return false;
    }

    function.location = branch.location;
    let mut ways = [if_true, if_false];
    if ways[settling].arguments.len() > MOST_REPEATED_ARGUMENTS {
        ways[settling] = Edge { weight: ways[settling].weight, ..Edge::to(function.stub(ways[settling])) };
    }
    // Each condition is taken to settle the matter equally often.
    ways[settling].weight = ways[settling].weight.div_ceil(2);
    let next = function.new_block();
    function.begin_block(next);
    function.terminate(next, Instruction::new(Op::Branch, Type::VOID, [second]).with_flags(branch.flags), ways);
    ways[1 - settling] =
        Edge { weight: if_true.weight.saturating_add(if_false.weight) - ways[settling].weight, ..Edge::to(next) };
    ways[settling] = function.duplicate(ways[settling]);
    edges.of_mut(&mut function.edges).copy_from_slice(&ways);
    function.operands_mut(terminator)[0] = first;
    true
}

/// Where a branch has found a value equal to a constant, passes the value in place of the constant. It is likely to be
/// in the right register already, and the edge then needs no code.
#[inline]
fn pass_known_values(context: &Context, function: &mut Function, census: &Census, block: Block) {
    let [first, second] = function.edges_of(block) else { return };
    if first.arguments.is_empty() && second.arguments.is_empty() || function.exit_of(block) != Op::Branch {
        return;
    }
    let test = &function[function[function.terminator(block)].operand(0)];
    let edge = match test.op {
        Op::Compare(Condition::Equal) => first,
        Op::Compare(Condition::NotEqual) => second,
        _ => return,
    };
    let (value, constant) = test.pair();
    let is_returned = function[value].op == Op::Result && function.exit_of(edge.target) == Op::Return;
    let is_carried = function[value].op == Op::Parameter && census.home(value) != Block::ENTRY;
    if function[constant].op == Op::Constant
        && (is_returned || is_carried)
        && let Some(position) =
            edge.arguments.range().find(|&position| is_same(function, function.lists[position], constant))
        && context.apply(Mechanism::KnownArguments)
    {
        function.lists[position] = value;
    }
}

/// For an `and` or `or`: the edge that its first operand may choose alone, and both operands.
#[inline]
fn logic(function: &Function, condition: Value) -> Option<(usize, Value, Value)> {
    let instruction = &function[condition];
    let operand = |position| instruction.operand(position);
    match instruction.op {
        Op::Or => Some((0, operand(0), operand(1))),
        Op::And => Some((1, operand(0), operand(1))),
        Op::Select if function.as_constant(operand(1)) == Some(1) => Some((0, operand(0), operand(2))),
        Op::Select if function.as_constant(operand(2)) == Some(0) => Some((1, operand(0), operand(1))),
        _ => None,
    }
}
