//! How likely each edge is, from its weight or else from the look of the code.
//!
//! Three signs are used, strongest first. A block is *cool* if every path from it meets a cold call or a dead end.
//! A loop is seldom left. And some comparisons, such as a test for null or for a negative result, seldom hold.

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, CallFlags, Condition, Flags, FloatCondition, Function, Op, Value};

use super::ControlFlow;

/// The weight of an edge to a block of each kind, beside 1 for an ordinary block.
const COLD_CALL: f32 = 1.0 / 16.0;
const UNWINDING: f32 = 1.0 / 1_000_000.0;
const DEAD_END: f32 = 1.0 / 1_000_000.0;
const LOOP_EXIT: f32 = 1.0 / 31.0;

/// The probability of a comparison that seldom holds, and of meeting a NaN.
const SELDOM: f32 = 0.375;
const NOT_A_NUMBER: f32 = 1.0 / 1_000_000.0;

#[derive(Default)]
pub struct Probabilities {
    warmth: IndexVec<Block, f32>,
}

impl Probabilities {
    pub fn run(&mut self, function: &Function, flow: &mut ControlFlow) {
        self.warmth.clear();
        self.warmth.resize(function.blocks.len(), 1.0);
        let has_cold_calls = function.calls.iter().any(|call| call.flags.contains(CallFlags::COLD));
        for position in (0..flow.order.len()).rev() {
            let block = flow.order[position];
            let edges = function.edges_of(block);
            let mut warmth = match edges {
                [] if function[function.terminator(block)].op == Op::Return => 1.0,
                [] => DEAD_END,
                [edge] => self.warmth[edge.target],
                _ => {
                    self.weigh_edges(function, flow, block);
                    edges.iter().map(|edge| self.warmth[edge.target]).fold(0.0, f32::max)
                }
            };
            if function.blocks[block].pad != skelp_ir::PadId::NONE {
                warmth = UNWINDING;
            } else if has_cold_calls && makes_cold_call(function, block) {
                warmth = warmth.min(COLD_CALL);
            }
            self.warmth[block] = warmth;
        }
    }

    fn weigh_edges(&self, function: &Function, flow: &mut ControlFlow, block: Block) {
        let edges = function.edges_of(block);
        let shares = function.blocks[block].edges.of_mut(&mut flow.probabilities);
        let terminator = function.terminator(block);
        let op = function[terminator].op;
        let has_weights = edges.iter().any(|edge| edge.weight != 0);
        if op == Op::Invoke {
            return shares.copy_from_slice(&[1.0 - UNWINDING, UNWINDING]);
        }
        let innermost = flow.loops.get(flow.blocks[block].innermost);
        for (share, edge) in shares.iter_mut().zip(edges) {
            let warmth = self.warmth[edge.target];
            if has_weights && !function[terminator].flags.contains(Flags::ESTIMATED) {
                *share = (edge.weight as f32).max(COLD_CALL) * if warmth < COLD_CALL { warmth } else { 1.0 };
            } else {
                let leaves = innermost.is_some_and(|inner| !inner.contains(flow.blocks[edge.target].position));
                *share = edge.weight.max(1) as f32 * warmth * if leaves { LOOP_EXIT } else { 1.0 };
            }
        }
        if op == Op::Branch && !has_weights && shares[0] == shares[1] {
            let holds = probability_of(function, function[terminator].operand(0));
            return shares.copy_from_slice(&[holds, 1.0 - holds]);
        }
        let scale = shares.iter().sum::<f32>().recip();
        shares.iter_mut().for_each(|share| *share *= scale);
    }
}

fn makes_cold_call(function: &Function, block: Block) -> bool {
    function.instructions(block).iter().any(|&value| {
        matches!(function[value].op, Op::Call | Op::Invoke) && function.call_site(value).flags.contains(CallFlags::COLD)
    })
}

/// How likely `condition` is to hold.
fn probability_of(function: &Function, condition: Value) -> f32 {
    let instruction = &function[condition];
    match instruction.op {
        Op::Compare(test) => {
            let (left, right) = instruction.pair();
            match (seldom_holds(function, test, left, right), seldom_holds(function, test.inverse(), left, right)) {
                (true, _) => SELDOM,
                (_, true) => 1.0 - SELDOM,
                _ => 0.5,
            }
        }
        Op::FloatCompare(FloatCondition::UNORDERED) => NOT_A_NUMBER,
        Op::FloatCompare(test) if test.complement() == FloatCondition::UNORDERED => 1.0 - NOT_A_NUMBER,
        Op::FloatCompare(test) if test - FloatCondition::UNORDERED == FloatCondition::EQUAL => SELDOM,
        Op::FloatCompare(test) if test.union(FloatCondition::UNORDERED).complement() == FloatCondition::EQUAL => {
            1.0 - SELDOM
        }
        Op::Overflows(_) => SELDOM,
        _ => 0.5,
    }
}

/// Whether this asks if two addresses are one, or if a number is zero or negative, as results that report failure are.
fn seldom_holds(function: &Function, test: Condition, left: Value, right: Value) -> bool {
    let is_one_bit = |value: Value| {
        function[value].op == Op::And
            && function.as_constant(function[value].operand(1)).is_some_and(u64::is_power_of_two)
    };
    match (test, function.as_signed_constant(right)) {
        (Condition::Equal, None) => function.type_of(left) == function.pointer,
        (Condition::Equal, Some(0 | -1)) => !is_one_bit(left),
        (Condition::Less, Some(0 | 1)) | (Condition::LessOrEqual, Some(0 | -1)) => true,
        _ => false,
    }
}
