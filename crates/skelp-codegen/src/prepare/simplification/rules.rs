//! Local identities on scalar integers: those that a front end's own output calls for.

use std::cmp::Ordering;

use skelp_ir::{Condition, Flags, Function, Instruction, Op, Sign, Type, Value, arithmetic};

use crate::prepare::edit::Edit;

/// How many rules may apply to one instruction.
const MOST_STEPS: usize = 8;

/// What an instruction comes to.
enum Outcome {
    Value(Value),
    Constant(u64),
    /// Another instruction in its place.
    Instruction(Instruction),
}

/// Returns a value that equals the instruction `value`, or else leaves it in the simplest form found.
#[inline]
pub fn simplify(function: &mut Function, value: Value) -> Option<Value> {
    for _ in 0..MOST_STEPS {
        let instruction = function[value];
        if !instruction.ty.is_small_integer() || instruction.has_effect() {
            return None;
        }
        let outcome = match *instruction.operands(&function.lists) {
            [operand] => unary(function, &instruction, operand),
            [left, right] => binary(function, &instruction, left, right),
            [condition, if_true, if_false] if instruction.op == Op::Select => {
                function.as_constant(condition).map(|holds| Outcome::Value(if holds != 0 { if_true } else { if_false }))
            }
            _ => None,
        };
        match outcome? {
            Outcome::Value(simpler) => return Some(simpler),
            Outcome::Constant(bits) => return Some(function.constant(instruction.ty, bits)),
            Outcome::Instruction(simpler) => function.replace(value, simpler),
        }
    }
    None
}

fn make<const N: usize>(op: Op, ty: Type, operands: [Value; N]) -> Option<Outcome> {
    Some(Outcome::Instruction(Instruction::new(op, ty, operands)))
}

fn offset(ty: Type, base: Value, bytes: u64) -> Option<Outcome> {
    let bytes = ty.signed(bytes) as u64;
    Some(Outcome::Instruction(Instruction::new(Op::Offset, ty, [base]).with_immediate(bytes)))
}

#[inline]
fn unary(function: &Function, instruction: &Instruction, operand: Value) -> Option<Outcome> {
    let (op, ty, inner) = (instruction.op, instruction.ty, &function[operand]);
    match (op, inner.op) {
        (Op::Offset, _) if instruction.immediate() == 0 => Some(Outcome::Value(operand)),
        (Op::Offset, Op::Offset) => {
            offset(ty, inner.operand(0), inner.immediate().wrapping_add(instruction.immediate()))
        }
        (_, Op::Constant) => arithmetic::unary(op, ty, inner.ty, inner.immediate()).map(Outcome::Constant),
        (Op::Extend(_) | Op::Truncate, Op::Undefined) => Some(Outcome::Constant(0)),
        (Op::Bitcast, Op::Bitcast) if function.type_of(inner.operand(0)) == ty => {
            Some(Outcome::Value(inner.operand(0)))
        }
        (Op::Extend(outer), Op::Extend(sign)) if outer == sign || sign == Sign::Unsigned => {
            make(inner.op, ty, [inner.operand(0)])
        }
        (Op::Truncate, Op::Extend(_) | Op::Truncate) => match function.type_of(inner.operand(0)).bits().cmp(&ty.bits())
        {
            Ordering::Equal => Some(Outcome::Value(inner.operand(0))),
            Ordering::Less => make(inner.op, ty, [inner.operand(0)]),
            Ordering::Greater => make(op, ty, [inner.operand(0)]),
        },
        (Op::Truncate, Op::Or) => {
            let (low, _, _) = halves(function, inner).filter(|&(_, _, amount)| amount >= u64::from(ty.bits()))?;
            make(op, ty, [low])
        }
        _ => None,
    }
}

#[inline]
fn binary(function: &mut Function, instruction: &Instruction, left: Value, right: Value) -> Option<Outcome> {
    let (op, ty) = (instruction.op, instruction.ty);
    let constant = match (function.as_constant(left), function.as_constant(right)) {
        (None, None) if let Op::Compare(condition) = op => return compare_extended(function, condition, left, right),
        (Some(first), Some(second)) if op != Op::Index => {
            return arithmetic::binary(op, function.type_of(left), first, second).map(Outcome::Constant);
        }
        (_, Some(constant)) => constant,
        (Some(_), None) if let Op::Compare(condition) = op => {
            return make(Op::Compare(condition.swapped()), ty, [right, left]);
        }
        (Some(_), None) if op.is_commutative() => {
            return Some(Outcome::Instruction(Instruction::new(op, ty, [right, left]).with_flags(instruction.flags)));
        }
        _ => return None,
    };
    let inner = function[left];
    match (op, constant) {
        (Op::Add | Op::Subtract | Op::Or | Op::Xor | Op::ShiftLeft | Op::ShiftRight(_), 0)
        | (Op::Multiply | Op::Divide(_), 1) => Some(Outcome::Value(left)),
        (Op::And, _) if constant == ty.mask() => Some(Outcome::Value(left)),
        (Op::And | Op::Multiply, 0) => Some(Outcome::Constant(0)),
        (Op::Index, _) => offset(ty, left, constant.wrapping_mul(instruction.index().into())),
        (Op::Subtract, _) => make(Op::Add, ty, [left, function.constant(ty, constant.wrapping_neg())]),
        (Op::Multiply, _) if constant.is_power_of_two() => {
            make(Op::ShiftLeft, ty, [left, function.constant(ty, constant.ilog2().into())])
        }
        (Op::Add | Op::Multiply | Op::And | Op::Or | Op::Xor, _)
            if inner.op == op
                && let Some(earlier) = function.as_constant(inner.operand(1)) =>
        {
            make(op, ty, [inner.operand(0), function.constant(ty, arithmetic::binary(op, ty, earlier, constant)?)])
        }
        (Op::Xor, 1) => match inner.op {
            Op::Compare(condition) => make(Op::Compare(condition.inverse()), ty, inner.pair().into()),
            Op::FloatCompare(condition) if !inner.flags.contains(Flags::PINNED) => {
                make(Op::FloatCompare(condition.complement()), ty, inner.pair().into())
            }
            _ => None,
        },
        (Op::ShiftRight(Sign::Unsigned), _) if inner.op == Op::Or => {
            let (low, high, amount) = halves(function, &inner)?;
            let fits = |value: Value, bits: u64| {
                let row = &function[value];
                row.op == Op::Extend(Sign::Unsigned) && u64::from(function.type_of(row.operand(0)).bits()) <= bits
            };
            let is_apart =
                amount == constant && fits(low, amount) && fits(high, u64::from(ty.bits()).saturating_sub(amount));
            is_apart.then_some(Outcome::Value(high))
        }
        (Op::Compare(condition), _) => compare_with_constant(function, condition, left, constant),
        _ => None,
    }
}

/// The parts of `low | high << amount`, as promotion joins two fields.
fn halves(function: &Function, or: &Instruction) -> Option<(Value, Value, u64)> {
    let shift = Some(&function[or.operand(1)]).filter(|shift| shift.op == Op::ShiftLeft)?;
    Some((or.operand(0), shift.operand(0), function.as_constant(shift.operand(1))?))
}

/// The condition on two narrow values that gives `condition` on their extensions.
fn narrowed(condition: Condition, sign: Sign) -> Condition {
    match (sign, condition) {
        (Sign::Unsigned, Condition::Greater) => Condition::Above,
        (Sign::Unsigned, Condition::GreaterOrEqual) => Condition::AboveOrEqual,
        (Sign::Unsigned, Condition::Less) => Condition::Below,
        (Sign::Unsigned, Condition::LessOrEqual) => Condition::BelowOrEqual,
        _ => condition,
    }
}

fn compare_extended(function: &Function, condition: Condition, left: Value, right: Value) -> Option<Outcome> {
    let (left, right) = (&function[left], &function[right]);
    let Op::Extend(sign) = left.op else { return None };
    let narrow = function.type_of(left.operand(0));
    if right.op != left.op || function.type_of(right.operand(0)) != narrow || !narrow.bits().is_multiple_of(8) {
        return None;
    }
    make(Op::Compare(narrowed(condition, sign)), Type::I1, [left.operand(0), right.operand(0)])
}

fn compare_with_constant(function: &mut Function, condition: Condition, left: Value, constant: u64) -> Option<Outcome> {
    let inner = function[left];
    if inner.ty == Type::I1 && condition.is_equality() {
        let negates = (condition == Condition::Equal) == (constant == 0);
        return make(Op::Xor, Type::I1, [left, function.constant(Type::I1, negates.into())]);
    }
    let Op::Extend(sign) = inner.op else { return None };
    let narrow = function.type_of(inner.operand(0));
    let fits = arithmetic::unary(inner.op, inner.ty, narrow, constant & narrow.mask()) == Some(constant);
    if !fits || !(narrow.bits().is_multiple_of(8) || condition.is_equality()) {
        return None;
    }
    make(Op::Compare(narrowed(condition, sign)), Type::I1, [inner.operand(0), function.constant(narrow, constant)])
}
