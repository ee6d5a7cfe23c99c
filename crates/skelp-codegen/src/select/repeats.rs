//! Removes the instructions that selection repeated for neighbouring uses: constants, addresses and extensions.
//!
//! It pays where those take several instructions or there are many registers, so a target asks for it. A value is shared
//! for a short way, along a chain of blocks that dominate each other, and not across a call.

use skelp_ir::index_vec::IndexVec;

use super::Selection;
use crate::Mechanism;
use crate::control_flow::LoopId;
use crate::machine::{Argument, Block, Function, Instruction, Opcode, Role, Traits, Virtual, Width};

/// How many values are on offer at once.
const REMEMBERED: usize = 8;

#[derive(Clone, Copy)]
struct Life {
    /// The value that takes its place, which may be itself.
    stand_in: Virtual,
    /// The innermost loop of its definition.
    home: LoopId,
    /// The position of its last use.
    end: u32,
}

/// Where each value ends, for a target that goes on to join instructions.
#[derive(Default)]
pub struct Lifetimes(IndexVec<Virtual, Life>);

impl Lifetimes {
    /// The position of the last use of `value`, if no loop of `block` comes round to it again.
    pub fn final_use(&self, function: &Function, value: Virtual, block: Block) -> Option<usize> {
        let life = self.0.get(value)?;
        (life.home == function.blocks[block].innermost).then_some(life.end as usize)
    }
}

impl Selection<'_> {
    /// Shares the results of the instructions that `is_candidate` picks, which define only their first operand.
    pub fn remove_repeats(&mut self, is_candidate: impl Fn(&Instruction) -> bool) -> Lifetimes {
        let (function, mut lives) = (&mut *self.machine, std::mem::take(self.lifetimes).0);
        lives.clear();
        lives.extend(function.virtuals.indices().map(|stand_in| Life { stand_in, home: LoopId::NONE, end: 0 }));
        let (mut offered, mut count) = ([0; REMEMBERED], 0);
        for block in function.blocks.indices() {
            let data = function.blocks[block];
            if block == Function::ENTRY
                || data.dominator != block - 1
                || function.blocks[block - 1].innermost != data.innermost
            {
                count = 0;
            }
            data.parameters
                .of(&function.parameters)
                .iter()
                .for_each(|&parameter| lives[parameter].home = data.innermost);
            for position in data.instructions.range() {
                let instruction = function.instructions[position];
                for operand in instruction.operands().of_mut(&mut function.operands) {
                    match lives.get_mut(operand.value) {
                        Some(life) if operand.role.is_definition() => life.home = data.innermost,
                        Some(life) => {
                            operand.value = life.stand_in;
                            lives[operand.value].end = position as u32;
                        }
                        None => {}
                    }
                }
                if instruction.traits.contains(Traits::CALL) {
                    count = 0;
                } else if !instruction.traits.contains(Traits::EFFECT) && is_candidate(&instruction) {
                    let same =
                        |&&earlier: &&usize| computes_same(function, &function.instructions[earlier], &instruction);
                    match offered[..count.min(REMEMBERED)].iter().find(same) {
                        Some(&earlier) if self.context.apply(Mechanism::RepeatedValues) => {
                            let [kept, dropped] =
                                [earlier, position].map(|at| function.operands_of(&function.instructions[at])[0].value);
                            function.virtuals[kept].width =
                                function.virtuals[kept].width.max(function.virtuals[dropped].width);
                            lives[dropped].stand_in = kept;
                            function.instructions[position] = Instruction::new(Opcode::NOTHING, Width::default());
                        }
                        _ => (offered[count % REMEMBERED], count) = (position, count + 1),
                    }
                }
            }
            for edge in data.edges.of(&function.edges) {
                for argument in edge.arguments.of_mut(&mut function.arguments) {
                    if let Argument::Value(value) = argument {
                        *value = lives[*value].stand_in;
                        lives[*value].end = data.instructions.end;
                    }
                }
            }
        }
        Lifetimes(lives)
    }

    /// Keeps the memory for the next function.
    pub fn recycle(&mut self, lifetimes: Lifetimes) {
        *self.lifetimes = lifetimes;
    }
}

#[inline]
fn computes_same(function: &Function, earlier: &Instruction, later: &Instruction) -> bool {
    if *earlier != (Instruction { first_operand: earlier.first_operand, location: earlier.location, ..*later }) {
        return false;
    }
    let [earlier, later] = [earlier, later].map(|instruction| function.operands_of(instruction));
    // A register that allocation leaves alone, such as the stack pointer, may have changed.
    earlier[1..] == later[1..]
        && later[0].role == Role::Definition
        && later.iter().all(|operand| operand.value != Virtual::NONE)
}
