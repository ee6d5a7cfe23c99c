//! Where each virtual register is last used, for a target that joins instructions after selection.

use skelp_ir::index_vec::IndexVec;

use crate::control_flow::LoopId;
use crate::machine::{Argument, Block, Function, Virtual};

#[derive(Clone, Copy)]
struct Life {
    /// The innermost loop of its definition.
    home: LoopId,
    /// The position of its last use, which for an edge argument is the end of the block.
    end: u32,
}

/// Empty until the first question about a function.
#[derive(Default)]
pub struct Lifetimes(IndexVec<Virtual, Life>);

impl Lifetimes {
    pub(super) fn reset(&mut self) {
        self.0.clear();
    }

    /// The position of the last use of `value`, if no loop of `block` comes round to it again.
    pub fn final_use(&mut self, function: &Function, value: Virtual, block: Block) -> Option<usize> {
        if self.0.is_empty() {
            self.measure(function);
        }
        let life = self.0.get(value)?;
        (life.home == function.blocks[block].innermost).then_some(life.end as usize)
    }

    fn measure(&mut self, function: &Function) {
        let lives = &mut self.0;
        lives.resize(function.virtuals.len(), Life { home: LoopId::NONE, end: 0 });
        for (block, data) in function.blocks.iter_enumerated() {
            function.parameters_of(block).iter().for_each(|&parameter| lives[parameter].home = data.innermost);
            for (instruction, position) in function.instructions_of(block).iter().zip(data.instructions.start..) {
                for operand in function.operands_of(instruction) {
                    match lives.get_mut(operand.value) {
                        Some(life) if operand.role.is_definition() => life.home = data.innermost,
                        Some(life) => life.end = position,
                        None => {}
                    }
                }
            }
            for argument in function.edges_of(block).iter().flat_map(|edge| function.arguments_of(edge)) {
                if let Argument::Value(value) = *argument {
                    lives[value].end = data.instructions.end;
                }
            }
        }
    }
}
