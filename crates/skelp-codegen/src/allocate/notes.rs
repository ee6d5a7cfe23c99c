//! Tells [`crate::whereabouts`] the two things about values that the allocated code does not show.

use super::graph::Graph;
use super::insert::Fold;
use super::places::{Place, Places};
use super::position::Segment;
use super::ranges::Ranges;
use crate::machine::Function;
use crate::whereabouts;

/// Before the code is rewritten: where the parameters are in blocks where paths meet.
pub fn note_parameters(function: &mut Function, graph: &Graph, ranges: &Ranges, places: &Places) {
    for block in function.blocks.indices().filter(|&block| graph.predecessors(block).len() > 1) {
        let start = Segment::of_block(function, block).start;
        for &parameter in function.blocks[block].parameters.of(&function.parameters) {
            let place = match places.of(ranges, parameter, start) {
                Place::Register(register) => whereabouts::Place::Register(register),
                Place::Slot(slot) => whereabouts::Place::Slot(slot),
                Place::Recipe(_) | Place::Nowhere => continue,
            };
            function.notes.parameters.push((block, parameter, place));
        }
    }
}

/// After it: the definitions for which memory stands. Each instruction's operands move, to a place that identifies it.
pub fn note_folds(function: &mut Function, folds: &[Fold]) {
    for &(index, operand) in folds.iter().filter(|(_, operand)| operand.role.is_definition()) {
        let instruction = &mut function.instructions[index as usize];
        let operands = instruction.operands().range();
        instruction.first_operand = function.operands.len() as u32 + 1;
        function.notes.stored.push((instruction.first_operand, operand.value));
        function.operands.push(operand);
        function.operands.extend_from_within(operands);
        function.operands.push(operand);
    }
}
