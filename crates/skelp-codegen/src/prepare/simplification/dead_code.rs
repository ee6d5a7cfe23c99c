//! Removes the instructions and parameters that no effect depends on, even where they feed each other round a loop.

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, Function, Op, Span, Value};

use crate::control_flow::ControlFlow;
use crate::prepare::edit::refill;

#[derive(Default)]
pub struct DeadCode {
    live: IndexVec<Value, bool>,
    /// The block and position of each parameter.
    owners: IndexVec<Value, (Block, u32)>,
    pending: Vec<Value>,
}

impl DeadCode {
    /// `flow` has the order and predecessors, and no unreachable block has edges.
    pub fn remove(&mut self, function: &mut Function, flow: &ControlFlow) {
        self.mark(function, flow);
        for &block in &flow.order {
            let instructions = &mut function.blocks[block].instructions;
            retain(&mut function.order, instructions, |order, position| self.live[order[position]]);
            let parameters = function.blocks[block].parameters;
            if block == Block::ENTRY || parameters.of(&function.lists).iter().all(|&parameter| self.live[parameter]) {
                continue;
            }
            for predecessor in flow.predecessors_of(block) {
                let arguments = &mut function.edges[predecessor.edge as usize].arguments;
                let first = arguments.start as usize;
                retain(&mut function.lists, arguments, |lists, position| {
                    self.live[parameters.of(lists)[position - first]]
                });
            }
            retain(&mut function.lists, &mut function.blocks[block].parameters, |lists, position| {
                self.live[lists[position]]
            });
        }
    }

    fn mark(&mut self, function: &Function, flow: &ControlFlow) {
        refill(&mut self.live, function.values.len(), false);
        self.owners.resize(function.values.len(), (Block::NONE, 0));
        for &block in &flow.order {
            for (position, &parameter) in function.parameters(block).iter().enumerate() {
                self.owners[parameter] = (block, position as u32);
            }
            for &value in function.instructions(block).iter().filter(|&&value| function[value].has_effect()) {
                self.keep(value);
            }
        }
        while let Some(value) = self.pending.pop() {
            if function[value].op == Op::Parameter {
                let (block, position) = self.owners[value];
                for predecessor in flow.predecessors_of(block) {
                    self.keep(function.arguments(&function.edges[predecessor.edge as usize])[position as usize]);
                }
            }
            function.operands(value).iter().for_each(|&operand| self.keep(operand));
        }
    }

    #[inline]
    fn keep(&mut self, value: Value) {
        if !std::mem::replace(&mut self.live[value], true) {
            self.pending.push(value);
        }
    }
}

/// Shrinks `span` to the items of `pool` at the positions that `keeps` picks.
#[inline]
fn retain(pool: &mut [Value], span: &mut Span, keeps: impl Fn(&[Value], usize) -> bool) {
    let mut end = span.start as usize;
    for position in span.range() {
        let is_kept = keeps(pool, position);
        pool[end] = pool[position];
        end += usize::from(is_kept);
    }
    span.end = end as u32;
}
