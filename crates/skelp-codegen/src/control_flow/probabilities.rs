//! How likely each edge is, from its weight or else from the look of the code.
//!
//! Three signs are used, strongest first. A block is *cool* if every path from it meets a cold call or a dead end.
//! A loop is seldom left. Where those say nothing, there are the weaker [`hints`].

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, CallFlags, Flags, Function, Op, PadId};

use super::{ControlFlow, hints};

/// The weight of an edge to a block of each kind, beside 1 for an ordinary block.
const COLD_CALL: f32 = 1.0 / 16.0;
const UNWINDING: f32 = 1.0 / 1_000_000.0;
const DEAD_END: f32 = 1.0 / 1_000_000.0;
const LOOP_EXIT: f32 = 1.0 / 31.0;

#[derive(Default)]
pub struct Probabilities {
    warmth: IndexVec<Block, f32>,
}

impl Probabilities {
    /// Returns how many branches were weighed by hints.
    pub fn run(&mut self, function: &Function, flow: &mut ControlFlow, takes_hints: bool) -> usize {
        let mut hinted = 0;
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
                    if !self.weigh_edges(function, flow, block) && takes_hints {
                        let first = hints::probability_of_first(function, flow, block);
                        function.blocks[block]
                            .edges
                            .of_mut(&mut flow.probabilities)
                            .copy_from_slice(&[first, 1.0 - first]);
                        hinted += usize::from(first != 0.5);
                    }
                    edges.iter().map(|edge| self.warmth[edge.target]).fold(0.0, f32::max)
                }
            };
            if function.blocks[block].pad != PadId::NONE {
                warmth = UNWINDING;
            } else if has_cold_calls && makes_cold_call(function, block) {
                warmth = warmth.min(COLD_CALL);
            }
            self.warmth[block] = warmth;
        }
        hinted
    }

    /// Returns false for a branch that this leaves even for want of any sign.
    fn weigh_edges(&self, function: &Function, flow: &mut ControlFlow, block: Block) -> bool {
        let edges = function.edges_of(block);
        let shares = function.blocks[block].edges.of_mut(&mut flow.probabilities);
        let terminator = function.terminator(block);
        let op = function[terminator].op;
        let has_weights = edges.iter().any(|edge| edge.weight != 0);
        if op == Op::Invoke {
            shares.copy_from_slice(&[1.0 - UNWINDING, UNWINDING]);
            return true;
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
        let scale = shares.iter().sum::<f32>().recip();
        shares.iter_mut().for_each(|share| *share *= scale);
        op != Op::Branch || has_weights || shares[0] != shares[1]
    }
}

fn makes_cold_call(function: &Function, block: Block) -> bool {
    function.instructions(block).iter().any(|&value| {
        matches!(function[value].op, Op::Call | Op::Invoke) && function.call_site(value).flags.contains(CallFlags::COLD)
    })
}
