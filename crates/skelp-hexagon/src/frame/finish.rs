//! Makes each instruction's operands the very registers that it reads and writes.
//!
//! ```text
//! r0 = memw(slot2)                           r0 = memw(r29+#8)      the base of a slot is added
//! r1 = add(upper half of r3:2, r0)           r1 = add(r3,r0)        a half takes the place of its pair
//! r1 = tied r1, if (p0) #5                   if (p0) r1 = #5        the old value becomes the last operand
//! ```
//!
//! Only now can it be seen that a transfer does nothing or need not be waited for, or that an access can advance its
//! own base.

use skelp_codegen::machine::{Anchor, Copies, Function, Instruction, Opcode, Operand, Register, Role, Traits, Virtual};
use skelp_codegen::{Context, Mechanism};
use skelp_ir::FunctionFlags;
use smallvec::SmallVec;

use crate::registers::{FP, OLD_RESULT, SP};
use crate::table::{Details, Field, Row};

/// How many instructions are searched for the access that goes with an addition.
const WINDOW: usize = 12;

pub fn finish(context: &Context, function: &mut Function) {
    let mut copies = Copies::default();
    let propagates = context.optimizes() && context.allows(Mechanism::CopyPropagation);
    let is_strict = context.attributes.flags.contains(FunctionFlags::STRICT_FLOAT);
    for block in function.blocks.indices() {
        let instructions = function.blocks[block].instructions.range();
        let mut has_steps = false;
        copies.clear();
        for index in instructions.clone() {
            let mut instruction = function.instructions[index];
            if is_strict && Row::of(&instruction).is_some_and(|row| row.description().is_float) {
                // It sets exception flags that the program may read, so the scheduler must run it just where it is.
                instruction.traits |= Traits::EFFECT;
            }
            if instruction.address.modifier != 0 {
                take_halves(function, &mut instruction);
            }
            if propagates {
                propagate(context, function, &mut instruction, &mut copies);
            }
            name_registers(function, &mut instruction);
            has_steps |= step_of(function, &instruction).is_some();
            function.instructions[index] = instruction;
        }
        if has_steps && context.optimizes() {
            instructions.clone().for_each(|index| _ = advance(context, function, index, instructions.clone()));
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

fn name_registers(function: &mut Function, instruction: &mut Instruction) {
    let Some(row) = Row::of(instruction) else { return };
    if let Some(slot) = instruction.address.slot() {
        let first_operand = function.operands.len() as u32;
        function.operands.extend_from_within(instruction.operands().range());
        function.operands.push(function.frame.slots[slot].base.into());
        (instruction.first_operand, instruction.operand_count) = (first_operand, instruction.operand_count + 1);
        instruction.address.has_base = true;
    }
    match instruction.operands().of_mut(&mut function.operands) {
        [to, from] if row == Row::Transfer && to.register == from.register => *instruction = Instruction::nothing(),
        [result @ Operand { role: Role::TiedDefinition, .. }, rest @ ..] => {
            for old in rest.iter_mut().filter(|operand| operand.register == OLD_RESULT) {
                old.register = result.register;
            }
            if !row.description().has(Field::Tied) {
                (result.role, rest[0].role) = (Role::Definition, Role::Use);
                rest.rotate_left(1);
            }
        }
        _ => {}
    }
}

/// Reads the original of a copy, which was ready a packet sooner, and drops a copy of what is there already.
#[inline]
fn propagate(context: &Context, function: &mut Function, instruction: &mut Instruction, copies: &mut Copies) {
    let is_copy = instruction.opcode == Opcode::COPY || instruction.opcode == Row::Transfer.opcode();
    if copies.is_empty() && !is_copy {
        return;
    }
    let (mut written, operands) =
        (function.clobbers_of(instruction), instruction.operands().of_mut(&mut function.operands));
    for operand in operands.iter_mut().filter(|operand| operand.register != Register::NONE) {
        match operand.role {
            Role::Use if copies.original(operand.register) != operand.register => {
                context.applied(Mechanism::CopyPropagation);
                operand.register = copies.original(operand.register);
            }
            role if role.is_definition() => written = written.with(operand.register),
            _ => {}
        }
    }
    match *operands {
        // The frame's registers would keep a block from running without the frame.
        [to, from] if is_copy && [to, from].iter().all(|operand| ![SP, FP].contains(&operand.register)) => {
            if copies.original(to.register) == from.register {
                *instruction = Instruction::nothing();
                return;
            }
            copies.overwrite(written.overlapping());
            copies.note(to.register, from.register);
        }
        _ => copies.overwrite(written.overlapping()),
    }
}

/// The register that `instruction` adds a number to in place, and the number.
#[inline]
fn step_of(function: &Function, instruction: &Instruction) -> Option<(Register, i32)> {
    let is_sum = instruction.opcode == Row::AddImmediate.opcode() && instruction.address.anchor == Anchor::None;
    match function.operands_of(instruction) {
        [to, from] if is_sum && to.register == from.register => Some((to.register, instruction.address.displacement)),
        _ => None,
    }
}

/// Has the addition at `index` done by the access next to it, if that is at the address from before.
fn advance(context: &Context, function: &mut Function, index: usize, block: std::ops::Range<usize>) -> Option<()> {
    let (base, step) = step_of(function, &function.instructions[index])?;
    let taken = [base, Register::pair(Register(base.0 & !1))];
    let mentions = |&position: &usize| {
        let instruction = &function.instructions[position];
        instruction.traits.contains(Traits::CALL)
            || function.operands_of(instruction).iter().any(|operand| taken.contains(&operand.register))
    };
    let before = (block.start..index).rev().take(WINDOW).find(mentions).zip(Some(0));
    let after = (index + 1..block.end).take(WINDOW).find(mentions).zip(Some(step.wrapping_neg()));
    let (position, row) = before.into_iter().chain(after).find_map(|(position, offset)| {
        let access = &function.instructions[position];
        let row = match Row::of(access)? {
            Row::Load => Row::LoadAdvancing,
            Row::Store => Row::StoreAdvancing,
            _ => return None,
        };
        let fits = (access.address.anchor, access.address.displacement) == (Anchor::None, offset)
            && !taken.contains(&function.operands_of(access)[0].register)
            && row.holds(Field::Second, step, access.width);
        fits.then_some((position, row))
    })?;
    context.apply(Mechanism::IndexedAccesses).then_some(())?;

    let (access, sum) = (function.instructions[position], function.operands_of(&function.instructions[index]));
    let mut operands: SmallVec<[_; 3]> = SmallVec::from_slice(&[
        Operand { role: Role::TiedDefinition, ..sum[0] },
        Operand { role: Role::TiedUse, ..sum[1] },
    ]);
    operands.insert(if row == Row::LoadAdvancing { 0 } else { 2 }, function.operands_of(&access)[0]);
    let advancing = access.as_row(row).with_address(Default::default()).with_second(step);
    function.instructions[position] = function.with_operands(advancing, &operands);
    function.instructions[index] = Instruction::nothing();
    Some(())
}
