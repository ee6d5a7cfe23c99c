//! Guesses which way a branch goes from what it tests and what each arm does.
//!
//! Each hint multiplies the odds of an edge. They are the usual ones for C-like code: results seldom report failure, and
//! the arm that calls something, or that leaves the function, tends to be the exception. The figures are rounded from
//! edge profiles of C and C++ programs.

use skelp_ir::{Block, CallFlags, Condition, Edge, FloatCondition, Function, Op, Value};

use super::ControlFlow;

// The odds that a test holds.
const NULL_RESULT: f32 = 0.15;
const NEGATIVE: f32 = 0.45;
const SAME_ADDRESS: f32 = 0.55;
const SAME_NUMBER: f32 = 0.8;
const NOT_A_NUMBER: f32 = 0.001;
const OVERFLOW: f32 = 0.1;

// The odds of an arm.
const CALLS: f32 = 0.45;
/// Of a call with variable arguments, which usually formats a message.
const REPORTS: f32 = 0.12;
const RETURNS: f32 = 0.6;
/// Of returning null or a negative number.
const FAILS: f32 = 0.15;
const SHARED_EXIT: f32 = 0.7;
const ENTERS_LOOP: f32 = 1.3;

/// A block with more ways in than this is taken for a shared exit.
const FEW_PREDECESSORS: usize = 3;
/// Hints are never trusted beyond these odds.
const LEAST_ODDS: f32 = 0.04;

/// How likely the `Branch` that ends `block` is to take its first edge.
pub fn probability_of_first(function: &Function, flow: &ControlFlow, block: Block) -> f32 {
    let edges = function.edges_of(block);
    let arms = odds_of_arm(function, flow, &edges[0]) / odds_of_arm(function, flow, &edges[1]);
    let odds = odds_of_test(function, function[function.terminator(block)].operand(0)) * arms;
    let odds = odds.clamp(LEAST_ODDS, LEAST_ODDS.recip());
    odds / (1.0 + odds)
}

fn odds_of_test(function: &Function, condition: Value) -> f32 {
    let instruction = &function[condition];
    match instruction.op {
        Op::Compare(test @ (Condition::NotEqual | Condition::Greater | Condition::GreaterOrEqual)) => {
            odds_of_comparison(function, test.inverse(), instruction.pair()).recip()
        }
        Op::Compare(test) => odds_of_comparison(function, test, instruction.pair()),
        Op::FloatCompare(FloatCondition::UNORDERED) => NOT_A_NUMBER,
        Op::FloatCompare(test) if test.complement() == FloatCondition::UNORDERED => NOT_A_NUMBER.recip(),
        Op::FloatCompare(test) if test - FloatCondition::UNORDERED == FloatCondition::EQUAL => SAME_ADDRESS,
        Op::FloatCompare(test) if test.union(FloatCondition::UNORDERED).complement() == FloatCondition::EQUAL => {
            SAME_ADDRESS.recip()
        }
        Op::Overflows(_) => OVERFLOW,
        _ => 1.0,
    }
}

#[inline]
fn odds_of_comparison(function: &Function, test: Condition, (left, right): (Value, Value)) -> f32 {
    let (op, is_address) = (function[left].op, function.type_of(left) == function.pointer);
    match (test, function.as_signed_constant(right)) {
        // Most flags are clear.
        (Condition::Equal, Some(0)) if op == Op::And => SAME_NUMBER.recip(),
        (Condition::Equal, Some(0)) if is_address && op == Op::Result => NULL_RESULT,
        (Condition::Equal, None | Some(0)) if is_address => SAME_ADDRESS,
        (Condition::Equal, Some(0)) => 1.0,
        (Condition::Equal, Some(-1)) | (Condition::Less, Some(0 | 1)) | (Condition::LessOrEqual, Some(0 | -1)) => {
            NEGATIVE
        }
        (Condition::Equal, _) => SAME_NUMBER,
        _ => 1.0,
    }
}

#[inline]
fn odds_of_arm(function: &Function, flow: &ControlFlow, edge: &Edge) -> f32 {
    let facts = &flow.blocks[edge.target];
    let is_header = flow.loops.get(facts.innermost).is_some_and(|inner| inner.blocks.start == facts.position);
    match facts.predecessors.len() {
        _ if is_header => ENTERS_LOOP,
        1 => {
            let mut instructions = function.instructions(edge.target).iter();
            let call = instructions.find(|&&value| matches!(function[value].op, Op::Call | Op::Invoke));
            let is_variadic = |&call: &Value| function.call_site(call).flags.contains(CallFlags::VARIADIC);
            let last = if let [onward] = function.edges_of(edge.target) { onward } else { edge };
            call.map_or(1.0, |call| if is_variadic(call) { REPORTS } else { CALLS }) * odds_of_return(function, last)
        }
        ..=FEW_PREDECESSORS => odds_of_return(function, edge),
        _ => SHARED_EXIT * odds_of_return(function, edge),
    }
}

#[inline]
fn odds_of_return(function: &Function, edge: &Edge) -> f32 {
    if !function.blocks[edge.target].edges.is_empty() {
        return 1.0;
    }
    let &[mut result] = function.operands(function.terminator(edge.target)) else { return RETURNS };
    if function.parameters(edge.target).first() == Some(&result) {
        result = function.arguments(edge)[0];
    }
    let ty = function.type_of(result);
    match function.as_signed_constant(result) {
        Some(0) if ty == function.pointer => FAILS,
        Some(..0) if ty.is_integer() && ty.bits() > 1 => FAILS,
        _ => RETURNS,
    }
}
