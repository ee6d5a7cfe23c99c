//! Makes each instruction's operands the very registers that it reads and writes.
//!
//! ```text
//! r0 = memw(slot2)                           r0 = memw(r29+#8)      the base of a slot is added
//! r1 = add(upper half of r3:2, r0)           r1 = add(r3,r0)        a half takes the place of its pair
//! r2 = lower half of r3:2                                           and its transfer may then do nothing
//! r1 = tied r1, if (p0) #5                   if (p0) r1 = #5        the old value becomes the last operand
//! ```

use skelp_codegen::Context;
use skelp_codegen::machine::{Function, Instruction, Opcode, Operand, Role, Virtual};

use crate::table::{Details, Field, Row};

pub fn finish(_: &Context, function: &mut Function) {
    for block in function.blocks.indices() {
        for index in function.blocks[block].instructions.range() {
            let mut instruction = function.instructions[index];
            let Some(row) = Row::of(&instruction) else { continue };
            if instruction.address.modifier != 0 {
                take_halves(function, &mut instruction);
            }
            if let Some(slot) = instruction.address.slot() {
                let first_operand = function.operands.len() as u32;
                function.operands.extend_from_within(instruction.operands().range());
                function.operands.push(function.frame.slots[slot].base.into());
                (instruction.first_operand, instruction.operand_count) = (first_operand, instruction.operand_count + 1);
                instruction.address.has_base = true;
            }
            match instruction.operands().of_mut(&mut function.operands) {
                [to, from] if row == Row::Transfer && to.register == from.register => {
                    instruction = Instruction::new(Opcode::NOTHING, instruction.width);
                }
                [result @ Operand { role: Role::TiedDefinition, .. }, rest @ ..]
                    if !row.description().has(Field::Tied) =>
                {
                    (result.role, rest[0].role) = (Role::Definition, Role::Use);
                    rest.rotate_left(1);
                }
                _ => {}
            }
            function.instructions[index] = instruction;
        }
    }
    function.retain_instructions(|instruction| {
        instruction.opcode != Opcode::NOTHING || instruction.operand_count != 0 || !instruction.traits.is_empty()
    });
}

fn take_halves(function: &mut Function, instruction: &mut Instruction) {
    for (position, operand) in instruction.operands().of_mut(&mut function.operands).iter_mut().enumerate() {
        if let Some(half) = instruction.half_at(position) {
            (operand.value, operand.register) = (Virtual::NONE, operand.register.halves()[half]);
        }
    }
    (instruction.address.modifier, instruction.form) = (0, instruction.form & 3);
}
