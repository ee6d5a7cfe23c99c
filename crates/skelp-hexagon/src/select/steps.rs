//! Moves a step such as `q = add(p,#8)` below the nearby uses of `p`, so that the two can share a register. The
//! scheduler loses nothing by it, since a packet reads `p` before it writes `q`.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Traits, Virtual};
use skelp_codegen::select::Selection;

use crate::table::Row;

/// How many instructions a step may pass.
const WINDOW: usize = 12;

pub fn delay(selection: &mut Selection) {
    let (context, function) = (selection.context, &mut *selection.machine);
    for block in function.blocks.indices() {
        let body = function.blocks[block].instructions.range();
        for index in body.clone().rev().skip(1) {
            let step = &function.instructions[index];
            let (true, &[new, old]) = (step.opcode == Row::AddImmediate.opcode(), function.operands_of(step)) else {
                continue;
            };
            let reads = |position: usize, value: Virtual| {
                function.operands_of(&function.instructions[position]).iter().any(|operand| operand.value == value)
            };
            let can_pass = |&position: &usize| {
                !reads(position, new.value) && !function.instructions[position].traits.contains(Traits::CALL)
            };
            let passable = (index + 1..body.end - 1)
                .take(if old.value == Virtual::NONE { 0 } else { WINDOW })
                .take_while(can_pass);
            if let Some(last) = passable.filter(|&position| reads(position, old.value)).last()
                && context.apply(Mechanism::CounterSteps)
            {
                function.instructions[index..=last].rotate_left(1);
            }
        }
    }
}
