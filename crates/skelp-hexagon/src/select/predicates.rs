//! Gives each predicate its register, and drops a comparison whose answer one still holds.
//!
//! Selection uses the predicates as a stack, and so nearly always `p0`. Taking the one that has been idle longest
//! instead leaves neighbouring choices free to share packets. No predicate lives from one block to the next.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Exit, Function, Instruction, Operand, Traits, Virtual};
use skelp_codegen::select::Selection;

use crate::registers::{is_predicate, number, p};

#[derive(Clone, Copy, Default)]
struct Predicate {
    /// The comparison whose answer it holds.
    contents: Option<Instruction>,
    /// How many instructions have yet to read it.
    readers: u8,
    last_use: usize,
}

pub fn assign(selection: &mut Selection) {
    let (context, function) = (selection.context, &mut *selection.machine);
    for block in function.blocks.indices() {
        let (mut predicates, mut renamed) = ([Predicate::default(); 4], [0; 4]);
        let instructions = function.blocks[block].instructions.range();
        let writes =
            |&index: &usize| function.operands_of(&function.instructions[index]).first().is_some_and(names_predicate);
        let for_jump = (function.blocks[block].exit == Exit::Branch)
            .then(|| instructions.clone().rev().skip(1).find(writes))
            .flatten();
        for index in instructions {
            let instruction = function.instructions[index];
            if instruction.traits.contains(Traits::CALL) {
                predicates = Default::default();
            }
            let mut reads_predicate = false;
            for position in instruction.operands().range().rev() {
                let operand = function.operands[position];
                if !names_predicate(&operand) {
                    continue;
                }
                let name = usize::from(number(operand.register));
                if operand.role.is_definition() {
                    let is_held = |predicate: &Predicate| {
                        predicate.contents.is_some_and(|old| repeats(function, &old, &instruction))
                    };
                    let held = predicates.iter().position(is_held).filter(|_| context.apply(Mechanism::FlagReuse));
                    // A comparison and its jump can be one word only with `p0` or `p1`.
                    let is_for_jump = Some(index) == for_jump;
                    let cost = |&which: &usize| {
                        (predicates[which].readers, is_for_jump && which >= 2, predicates[which].last_use, !which)
                    };
                    renamed[name] = held.or((0..4).min_by_key(cost)).unwrap_or(0);
                    predicates[renamed[name]].readers += 1;
                    predicates[renamed[name]].contents =
                        (!reads_predicate && instruction.traits.is_empty()).then_some(instruction);
                    if held.is_some() {
                        function.instructions[index] = Instruction::nothing();
                    }
                } else {
                    predicates[renamed[name]].readers -= 1;
                    reads_predicate = true;
                }
                predicates[renamed[name]].last_use = index + 1;
                function.operands[position].register = p(renamed[name] as u8);
            }
        }
    }
}

fn names_predicate(operand: &Operand) -> bool {
    operand.value == Virtual::NONE && is_predicate(operand.register)
}

/// Whether two comparisons have the same answer. Their sources are still in SSA form.
fn repeats(function: &Function, old: &Instruction, new: &Instruction) -> bool {
    *old == Instruction { first_operand: old.first_operand, location: old.location, ..*new }
        && function.operands_of(old)[1..] == function.operands_of(new)[1..]
}
