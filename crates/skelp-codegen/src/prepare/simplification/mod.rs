//! Tidies a function whose locals have just been promoted, and which has therefore met no optimiser.
//!
//! One walk in dominance order drops parameters that always get one value, applies the [`rules`], and reuses values
//! that were computed or loaded shortly before. What is then unused is removed.

mod available;
mod dead_code;
mod rules;

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, Function, Op, Replacements, Value};

use self::available::{Available, Epoch};
use self::dead_code::DeadCode;
use super::edit::{is_same, refill};
use crate::control_flow::ControlFlow;
use crate::{Context, Mechanism};

#[derive(Default)]
pub struct Simplification {
    replacements: Replacements,
    available: Available,
    /// The state of memory at the end of each block that has been visited.
    epochs: IndexVec<Block, Option<Epoch>>,
    dead_code: DeadCode,
}

impl Simplification {
    /// `flow` has the order, predecessors and dominators.
    pub fn run(&mut self, context: &Context, function: &mut Function, flow: &ControlFlow) {
        self.replacements.clear();
        self.available.reset();
        refill(&mut self.epochs, function.blocks.len(), None);
        for &block in &flow.order {
            self.replace_trivial_parameters(function, flow, block);
            let mut incoming = flow.predecessors_of(block).iter().map(|predecessor| self.epochs[predecessor.block]);
            let inherited = incoming.next().flatten().filter(|&first| incoming.all(|other| other == Some(first)));
            self.available.enter(block, inherited);
            self.simplify_block(context, function, flow, block);
            self.epochs[block] = Some(self.available.epoch());
        }
        function.debug.note_replacements(function.values.len(), |value| self.replacements.resolve(value));
        self.dead_code.remove(function, flow);
    }

    fn replace_trivial_parameters(&mut self, function: &Function, flow: &ControlFlow, block: Block) {
        for (position, &parameter) in function.parameters(block).iter().enumerate() {
            let edges =
                flow.predecessors_of(block).iter().map(|predecessor| &function.edges[predecessor.edge as usize]);
            let arguments = edges.map(|edge| self.replacements.resolve(function.arguments(edge)[position]));
            let mut others = arguments.filter(|&argument| argument != parameter);
            if let Some(first) = others.next()
                && !matches!(function[first].op, Op::Exception(_))
                && others.all(|other| is_same(function, first, other))
            {
                self.replacements.insert(function, parameter, first);
            }
        }
    }

    fn simplify_block(&mut self, context: &Context, function: &mut Function, flow: &ControlFlow, block: Block) {
        let (folds, reuses) = (context.allows(Mechanism::Folding), context.allows(Mechanism::Reuse));
        for position in function.blocks[block].instructions.range() {
            let value = function.order[position];
            self.resolve(function.operands_mut(value));
            if folds && let Some(simpler) = rules::simplify(function, value) {
                self.replacements.insert(function, value, simpler);
                context.applied(Mechanism::Folding);
            } else if reuses && let Some(earlier) = self.available.find_or_note(function, flow, value) {
                self.replacements.insert(function, value, earlier);
                context.applied(Mechanism::Reuse);
            }
        }
        for edge in function.blocks[block].edges.of(&function.edges) {
            self.resolve(edge.arguments.of_mut(&mut function.lists));
        }
    }

    #[inline]
    fn resolve(&mut self, values: &mut [Value]) {
        values.iter_mut().for_each(|value| *value = self.replacements.resolve(*value));
    }
}
