//! Works out which way a branch goes, where constants decide it.

use skelp_ir::arithmetic::{binary, unary};
use skelp_ir::{Function, Instruction, Op, Type, Value};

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
        if !ty.is_small_integer() {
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

/// Which of its edges the `Branch` or `Switch` `terminator` takes when its operand is `bits`.
pub fn edge_taken(function: &Function, terminator: Value, bits: u64) -> usize {
    match function[terminator].op {
        Op::Branch => usize::from(bits == 0),
        _ => function.cases_of(terminator).iter().find(|case| case.value == bits).map_or(0, |case| case.edge as usize),
    }
}
