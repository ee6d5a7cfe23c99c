//! The forward walk that comes before selection: use counts and memory epochs.
//!
//! An epoch is a stretch of one block in which nothing has an effect, so a load may be done anywhere later in its
//! epoch. Epochs grow along the block order, so they also tell which block or loop a value is in.

use skelp_ir::{Op, Span, Value};

use super::Selection;
use super::constants::block_before_loop;
use crate::control_flow::LoopId;
use crate::machine::Virtual;

#[derive(Clone, Copy)]
pub(super) struct Facts {
    /// `NONE` until a use asks for it.
    pub register: Virtual,
    pub uses: u32,
    /// Zero for a constant, and for a value that the walk has not reached.
    pub epoch: u32,
}

#[derive(Clone, Copy)]
pub(super) struct BlockNotes {
    pub first_epoch: u32,
    /// The first epoch of the innermost loop, or zero.
    pub loop_epoch: u32,
    /// The invoke whose results arrive in this block, or `NONE`.
    pub invoke: Value,
    /// The registers that they arrive in, as arguments for the edge from it.
    pub arrivals: Span,
    /// The position of the block that makes this one's constants, if that is before a loop.
    pub before_loop: Option<u32>,
    /// The newest of the constants hoisted to this block, as an index into `Selection::hoisted`.
    pub hoisted: Option<u32>,
}

impl Selection<'_> {
    pub(super) fn gather_facts(&mut self) {
        let (function, flow) = (self.function, self.flow);
        self.facts.clear();
        self.facts.resize(function.values.len(), Facts { register: Virtual::NONE, uses: 0, epoch: 0 });
        self.notes.clear();
        let blank = BlockNotes {
            first_epoch: 0,
            loop_epoch: 0,
            invoke: Value::NONE,
            arrivals: Span::EMPTY,
            before_loop: None,
            hoisted: None,
        };
        self.notes.resize(flow.order.len(), blank);

        let facts = self.facts.as_raw_slice_mut();
        let mut epoch = 0;
        for (position, &block) in flow.order.iter().enumerate() {
            epoch += 1;
            self.notes[position].first_epoch = epoch;
            let innermost = flow.blocks[block].innermost;
            if innermost != LoopId::NONE {
                self.notes[position].loop_epoch = self.notes[flow.loops[innermost].blocks.start as usize].first_epoch;
                self.notes[position].before_loop = block_before_loop(flow, self.notes, position);
            }
            for &parameter in function.parameters(block) {
                facts[parameter.index()].epoch = epoch;
            }
            for &value in function.instructions(block) {
                let instruction = &function[value];
                for &operand in instruction.operands(&function.lists) {
                    facts[operand.index()].uses += 1;
                }
                facts[value.index()].epoch = epoch;
                epoch += u32::from(instruction.has_effect());
                if matches!(instruction.op, Op::Call | Op::Invoke) {
                    let results = function.call_site(value).results.of(&function.lists);
                    results.iter().for_each(|result| facts[result.index()].epoch = epoch);
                    if instruction.op == Op::Invoke && !results.is_empty() {
                        self.notes[flow.blocks[function.edges_of(block)[0].target].position as usize].invoke = value;
                    }
                }
            }
            for edge in function.edges_of(block) {
                for &argument in function.arguments(edge) {
                    facts[argument.index()].uses += 1;
                }
            }
        }
    }
}
