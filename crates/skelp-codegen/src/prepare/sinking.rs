//! Moves each computation down to the coldest block that comes before all its uses, and drops those that have none.
//!
//! ```text
//! b0: v = load p;  w = add v, 1;  Branch c -> b1, b2        b0: Branch c -> b1, b2
//! b1: call f(w)                                       =>    b1: v = load p;  w = add v, 1;  call f(w)
//! ```
//!
//! One backward walk meets every use of a value before its definition, so an operand follows its users down.

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, Function, Instruction, Op, Value};

use super::edit::refill;
use super::splices::Splices;
use super::uses::{UseTable, Uses};
use crate::control_flow::ControlFlow;
use crate::{Context, Mechanism};

/// How many steps up the dominator tree one search may take.
const FURTHEST: usize = 12;
/// A block must run less often than this share of the runs of an instruction's own.
const COLDER: f32 = 0.99;

#[derive(Default)]
pub struct Sinking {
    pub uses: UseTable,
    /// Whether nothing in the block has an effect, its jump aside.
    is_quiet: IndexVec<Block, bool>,
    sunk: Vec<(Block, Value)>,
}

impl Sinking {
    pub fn run(&mut self, context: &Context, function: &mut Function, flow: &ControlFlow, splices: &mut Splices) {
        refill(&mut self.uses, function.values.len(), Uses::default());
        refill(&mut self.is_quiet, function.blocks.len(), false);
        for &block in flow.order.iter().rev() {
            self.sink_from(context, function, flow, block);
        }
        for (block, value) in self.sunk.drain(..).rev() {
            let top = function.blocks[block].instructions.start as usize;
            splices.insert(function, block, top, |function| function.order.push(value));
        }
        splices.apply(function);
    }

    #[inline]
    fn sink_from(&mut self, context: &Context, function: &mut Function, flow: &ControlFlow, block: Block) {
        for edge in function.edges_of(block) {
            self.note(function, flow, function.arguments(edge), block);
        }
        let instructions = function.blocks[block].instructions.range();
        let terminator = &function[function.order[instructions.end - 1]];
        self.note(function, flow, terminator.operands(&function.lists), block);
        let mut is_quiet = terminator.op != Op::Invoke;
        self.settle_results(function, function.order[instructions.end - 1], block);
        let mut kept = instructions.end - 1;
        for position in (instructions.start..kept).rev() {
            let value = function.order[position];
            let (instruction, uses) = (&function.values[value], self.uses[value]);
            let mut home = block;
            if instruction.has_effect() {
                is_quiet = false;
                self.settle_results(function, value, block);
            } else if uses.count == 0 {
                continue;
            } else if uses.block != block {
                let previous = function.order[position.saturating_sub(1).max(instructions.start)];
                let is_paired = are_twins(&function[previous], instruction)
                    || are_twins(instruction, &function[function.order[kept]]);
                if !is_paired
                    && let Some(target) = self.destination(function, flow, block, value, is_quiet)
                    && context.apply(Mechanism::Sinking)
                {
                    home = target;
                }
            }
            self.uses[value].block = home;
            self.note(function, flow, instruction.operands(&function.lists), home);
            if home == block {
                kept -= 1;
                function.order[kept] = value;
            } else {
                self.sunk.push((home, value));
            }
        }
        function.blocks[block].instructions.start = kept as u32;
        self.is_quiet[block] = is_quiet;
        function.parameters(block).iter().for_each(|&parameter| self.uses[parameter].block = block);
    }

    #[inline]
    fn settle_results(&mut self, function: &Function, value: Value, block: Block) {
        if matches!(function[value].op, Op::Call | Op::Invoke) {
            let results = function.call_site(value).results.of(&function.lists);
            results.iter().for_each(|&result| self.uses[result].block = block);
        }
    }

    #[inline(always)]
    fn note(&mut self, function: &Function, flow: &ControlFlow, operands: &[Value], user: Block) {
        for &operand in operands {
            let uses = &mut self.uses[operand];
            if uses.count == 0 {
                uses.block = user;
            } else if uses.block != user && uses.block != Block::ENTRY {
                let may_move = !function[operand].op.is_floating();
                uses.block = if may_move { common_dominator(flow, uses.block, user) } else { Block::ENTRY };
            }
            uses.count += 1;
        }
    }

    /// `is_quiet` says whether nothing with an effect follows `value` in `home`.
    fn destination(
        &self,
        function: &Function,
        flow: &ControlFlow,
        home: Block,
        value: Value,
        is_quiet: bool,
    ) -> Option<Block> {
        use Op::*;
        let instruction = &function[value];
        let is_last_use = |&&operand: &&Value| self.uses[operand].count == 0 && !function[operand].op.is_constant();
        // A load must not pass a store, and two registers should not be kept over a call in place of one.
        let needs_quiet = match instruction.op {
            Overflows(_) | FrameAddress | ReturnAddress | AddressOfReturnAddress | CallFrameAddress => return None,
            Load | Masked(_) | StackGuard | Relocated => true,
            _ => function.operands(value).iter().filter(is_last_use).count() > 1,
        };
        if needs_quiet && !is_quiet {
            return None;
        }

        let origin = &flow.blocks[home];
        let (mut best, mut least) = (None, origin.frequency * COLDER);
        let mut block = self.uses[value].block;
        for _ in 0..FURTHEST {
            let facts = &flow.blocks[block];
            if facts.position <= origin.position {
                return best.filter(|_| block == home);
            }
            if needs_quiet && !self.is_quiet[block] {
                (best, least) = (None, origin.frequency * COLDER);
            }
            // Frequencies are guesses, so only what costs no more than a reload goes into a loop.
            let enters_loop = flow.loops.get(facts.innermost).is_some_and(|inner| !inner.contains(origin.position));
            if needs_quiet && facts.predecessors.len() != 1 {
                (best, least) = (None, origin.frequency * COLDER);
            } else if facts.frequency < least && (!enters_loop || instruction.op == Offset) {
                (best, least) = (Some(block), facts.frequency * COLDER);
            }
            block = facts.dominator;
        }
        best.filter(|_| !needs_quiet)
    }
}

/// Whether selection computes the two with one machine instruction, for which they must stay together.
#[inline]
fn are_twins(first: &Instruction, second: &Instruction) -> bool {
    let op = match second.op {
        Op::Overflows(checked) => checked.op(),
        Op::Remainder(sign) => Op::Divide(sign),
        Op::Divide(sign) => Op::Remainder(sign),
        Op::MultiplyHigh(_) => Op::Multiply,
        _ => return false,
    };
    first.op == op && first.pair() == second.pair()
}

/// The nearest block that dominates both, or the entry if that is far to seek.
fn common_dominator(flow: &ControlFlow, mut left: Block, mut right: Block) -> Block {
    for _ in 0..FURTHEST {
        let (first, second) = (&flow.blocks[left], &flow.blocks[right]);
        if first.position > second.position {
            left = first.dominator;
        } else {
            right = second.dominator;
        }
        if left == right {
            return left;
        }
    }
    Block::ENTRY
}
