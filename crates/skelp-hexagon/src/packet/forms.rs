//! The other rows that an instruction takes to share a packet with one that it depends on.

use skelp_codegen::machine::{Anchor, Function, Instruction, Operand, Register, Width};
use skelp_codegen::schedule::{Guard, Sum};
use smallvec::SmallVec;

use crate::registers::{LR, number};
use crate::table::{Details, Field, Marks, Row};

pub fn guarded(function: &mut Function, instruction: &Instruction, guard: Guard) -> Instruction {
    let Some(row) = Row::of(instruction).and_then(|row| row.description().predicated) else { return *instruction };
    let mut operands = SmallVec::<[Operand; 6]>::from_slice(function.operands_of(instruction));
    operands.insert(row.description().position(Field::Guard), guard.predicate.into());
    let marks = if guard.sense { Marks::empty() } else { Marks::NEGATED };
    function.with_operands(instruction.as_row(row).marked(marks), &operands)
}

pub fn with_new_value(function: &Function, store: &Instruction, register: Register) -> Option<Instruction> {
    let description = Row::of(store)?.description();
    let row = description.forwarded.filter(|_| store.width <= Width::Bits32)?;
    // The address is always made of old values.
    let uses = function.operands_of(store).iter().enumerate().filter(|(_, operand)| operand.register == register);
    uses.map(|(position, _)| position).eq([description.position(Field::First)]).then(|| store.as_row(row))
}

pub fn bypassing(function: &mut Function, instruction: &Instruction, sum: Sum) -> Option<Instruction> {
    let (row, source, mut changed) = (Row::of(instruction)?, sum.source?, *instruction);
    let description = row.description();
    let mut operands = SmallVec::<[Operand; 8]>::from_slice(function.operands_of(instruction));
    for (position, operand) in operands.iter_mut().enumerate() {
        let is_half = operand.register.is_pair() && operand.register.halves().contains(&sum.result);
        if operand.role.is_definition() || operand.register != sum.result && !is_half {
            continue;
        }
        let is_at = |field, offset| description.has(field) && position == description.position(field) + offset;
        if is_half || is_at(Field::Tied, 1) || position >= description.named_operands() {
            return None;
        }
        if sum.addend != 0 {
            changed.address.displacement = instruction.address.displacement.wrapping_add(sum.addend);
            let fits = row.holds(Field::Number, changed.address.displacement, instruction.width);
            (is_at(Field::Base, 0)
                && description.has(Field::Number)
                && instruction.address.anchor == Anchor::None
                && fits)
                .then_some(())?;
        }
        *operand = source.into();
    }
    Some(function.with_operands(changed, &operands))
}

pub fn fused(function: &mut Function, [first, jump]: [&Instruction; 2], new: Option<Register>) -> Option<Instruction> {
    let mut operands = SmallVec::<[Operand; 8]>::from_slice(function.operands_of(first));
    let mut marks = jump.marks();
    let row = match (Row::of(first)?, Row::of(jump)?, new) {
        (Row::DeallocateFrame, Row::JumpRegister, None) => {
            let (address, results) = function.operands_of(jump).split_first()?;
            operands.extend_from_slice(results);
            (address.register == LR).then_some(Row::DeallocateReturn)?
        }
        (test, Row::JumpIf, Some(new)) => {
            operands.remove(0);
            marks ^= first.marks() & Marks::NEGATED;
            on_new_value(test, first.immediate, &mut operands, new)?
        }
        (test, Row::JumpIf, None) => {
            let is_short = |operand: &Operand| operand.register.0 & !0x17 == 0;
            let fits = number(operands[0].register) < 2 && operands[1..].iter().all(is_short);
            compound(test, first.immediate).filter(|_| fits && !first.marks().contains(Marks::NEGATED))?
        }
        _ => return None,
    };
    let fused = Instruction { condition: marks.bits(), immediate: first.immediate, ..jump.as_row(row) };
    Some(function.with_operands(fused, &operands))
}

fn compound(test: Row, immediate: i32) -> Option<Row> {
    Some(match (test, immediate) {
        (Row::Equal, _) => Row::EqualJump,
        (Row::Greater, _) => Row::GreaterJump,
        (Row::Above, _) => Row::AboveJump,
        (Row::EqualImmediate, 0..32) => Row::EqualImmediateJump,
        (Row::GreaterImmediate, 0..32) => Row::GreaterImmediateJump,
        (Row::AboveImmediate, 0..32) => Row::AboveImmediateJump,
        (Row::EqualImmediate, -1) => Row::EqualMinusOneJump,
        (Row::GreaterImmediate, -1) => Row::GreaterMinusOneJump,
        (Row::TestBitImmediate, 0) => Row::LowBitJump,
        _ => return None,
    })
}

fn on_new_value(test: Row, immediate: i32, sources: &mut [Operand], new: Register) -> Option<Row> {
    let is_first = sources.first()?.register == new;
    if is_first && sources.get(1).is_some_and(|other| other.register == new) {
        return None;
    }
    Some(match (test, immediate) {
        (Row::Equal, _) => {
            sources.rotate_left(usize::from(!is_first));
            Row::JumpIfNewEqual
        }
        (Row::Greater, _) if is_first => Row::JumpIfNewGreater,
        (Row::Greater, _) => Row::JumpIfGreaterThanNew,
        (Row::Above, _) if is_first => Row::JumpIfNewAbove,
        (Row::Above, _) => Row::JumpIfAboveNew,
        (Row::EqualImmediate, 0..32) => Row::JumpIfNewEqualImmediate,
        (Row::GreaterImmediate, 0..32) => Row::JumpIfNewGreaterImmediate,
        (Row::AboveImmediate, 0..32) => Row::JumpIfNewAboveImmediate,
        (Row::EqualImmediate, -1) => Row::JumpIfNewEqualMinusOne,
        (Row::GreaterImmediate, -1) => Row::JumpIfNewGreaterMinusOne,
        (Row::TestBitImmediate, 0) => Row::JumpIfNewLowBit,
        _ => return None,
    })
}
