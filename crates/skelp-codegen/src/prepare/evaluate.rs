//! Arithmetic on scalar integer constants of up to 64 bits, which are held zero-extended.

use skelp_ir::{Condition, Function, Instruction, Op, Sign, Type, Value};

/// How many instructions one evaluation may look at.
const FUEL: u32 = 24;

/// The bits of `value`, if a short computation makes them from constants and from the values that `known` knows.
#[inline]
pub fn evaluate(function: &Function, value: Value, known: impl Fn(Value) -> Option<u64>) -> Option<u64> {
    Evaluation { function, known, fuel: FUEL }.of(value)
}

struct Evaluation<'a, F> {
    function: &'a Function,
    known: F,
    fuel: u32,
}

impl<F: Fn(Value) -> Option<u64>> Evaluation<'_, F> {
    #[inline]
    fn of(&mut self, value: Value) -> Option<u64> {
        let instruction = &self.function[value];
        match instruction.op {
            Op::Constant => Some(instruction.immediate()),
            Op::Parameter => (self.known)(value),
            Op::Load | Op::Result => None,
            _ => self.of_operation(instruction),
        }
    }

    fn of_operation(&mut self, instruction: &Instruction) -> Option<u64> {
        self.fuel = self.fuel.checked_sub(1)?;
        let (op, ty) = (instruction.op, instruction.ty);
        if !is_word(ty) {
            return None;
        }
        match *instruction.operands(&self.function.lists) {
            [only] => unary(op, ty, self.function.type_of(only), self.of(only)?),
            // One operand may settle these.
            [left, right] if ty == Type::I1 && matches!(op, Op::And | Op::Or) => {
                let (settled, operands) = (Some(u64::from(op == Op::Or)), [self.of(left), self.of(right)]);
                if operands.contains(&settled) { settled } else { operands[0].and(operands[1]) }
            }
            [left, right] => binary(op, self.function.type_of(left), self.of(left)?, self.of(right)?),
            [condition, if_true, if_false] if op == Op::Select => match self.of(condition) {
                Some(holds) => self.of(if holds != 0 { if_true } else { if_false }),
                None => self.of(if_true).filter(|&bits| self.of(if_false) == Some(bits)),
            },
            _ => None,
        }
    }
}

/// Whether constants of this type are integers that fit in a `u64`.
#[inline]
pub fn is_word(ty: Type) -> bool {
    ty.is_integer() && ty.bits() <= 64
}

/// The result, of type `ty`, of `op` on `bits` of type `from`.
pub fn unary(op: Op, ty: Type, from: Type, bits: u64) -> Option<u64> {
    match op {
        Op::Truncate | Op::Extend(Sign::Unsigned) | Op::Freeze | Op::Bitcast => Some(bits & ty.mask()),
        Op::Extend(Sign::Signed) => Some(from.signed(bits) as u64 & ty.mask()),
        _ => None,
    }
}

/// The result of `op` on operands of type `ty`, unless that is undefined.
pub fn binary(op: Op, ty: Type, left: u64, right: u64) -> Option<u64> {
    let amount = (right < u64::from(ty.bits())).then_some(right);
    let bits = match op {
        Op::Compare(condition) => return Some(u64::from(holds(condition, ty, left, right))),
        Op::Add => left.wrapping_add(right),
        Op::Subtract => left.wrapping_sub(right),
        Op::Multiply => left.wrapping_mul(right),
        Op::Divide(Sign::Unsigned) => left.checked_div(right)?,
        Op::Remainder(Sign::Unsigned) => left.checked_rem(right)?,
        Op::Divide(Sign::Signed) => ty.signed(left).checked_div(ty.signed(right))? as u64,
        Op::Remainder(Sign::Signed) => ty.signed(left).checked_rem(ty.signed(right))? as u64,
        Op::And => left & right,
        Op::Or => left | right,
        Op::Xor => left ^ right,
        Op::ShiftLeft => left << amount?,
        Op::ShiftRight(Sign::Unsigned) => left >> amount?,
        Op::ShiftRight(Sign::Signed) => (ty.signed(left) >> amount?) as u64,
        _ => return None,
    };
    Some(bits & ty.mask())
}

fn holds(condition: Condition, ty: Type, left: u64, right: u64) -> bool {
    let order = match condition.sign() {
        Sign::Unsigned => left.cmp(&right),
        Sign::Signed => ty.signed(left).cmp(&ty.signed(right)),
    };
    match condition {
        Condition::Equal => order.is_eq(),
        Condition::NotEqual => order.is_ne(),
        Condition::Above | Condition::Greater => order.is_gt(),
        Condition::AboveOrEqual | Condition::GreaterOrEqual => order.is_ge(),
        Condition::Below | Condition::Less => order.is_lt(),
        Condition::BelowOrEqual | Condition::LessOrEqual => order.is_le(),
    }
}

/// Which of its edges the `Branch` or `Switch` `terminator` takes when its operand is `bits`.
pub fn edge_taken(function: &Function, terminator: Value, bits: u64) -> usize {
    match function[terminator].op {
        Op::Branch => usize::from(bits == 0),
        _ => function.cases_of(terminator).iter().find(|case| case.value == bits).map_or(0, |case| case.edge as usize),
    }
}
