//! Simplifies what rules emit, so that a general rule gives good code for the special cases: the zero words of an
//! extended operand, for one, drop out of a wide multiplication.

use skelp_ir::{Checked, Condition, Instruction, Op, Sign, Type, Value};

use super::lowering::Lowering;

impl Lowering<'_> {
    pub fn fold(&mut self, instruction: &Instruction) -> Option<Value> {
        let ty = instruction.ty;
        if instruction.op == Op::Select {
            let (if_true, if_false) = (instruction.operand(1), instruction.operand(2));
            let [known, left, right] =
                [instruction.operand(0), if_true, if_false].map(|v| self.function.as_constant(v));
            let is_same = if_true == if_false || left.is_some() && left == right;
            return known.map(|known| if known != 0 { if_true } else { if_false }).or(is_same.then_some(if_true));
        }
        if ty.is_vector() {
            return self.fold_vector(instruction);
        }
        match *instruction.operands(&self.function.lists) {
            _ if ty.bits() > 64 => None,
            [value] => self.fold_unary(instruction.op, ty, value),
            [left, right] if ty.is_integer() => self.fold_binary(instruction.op, ty, left, right),
            [high, low, amount] if matches!(instruction.op, Op::FunnelShiftLeft | Op::FunnelShiftRight) => {
                let has_zero_half = [high, low].iter().any(|&half| self.function.as_constant(half) == Some(0));
                (has_zero_half && self.function.as_constant(amount).is_some()).then(|| self.funnel_shift(*instruction))
            }
            _ => None,
        }
    }

    fn fold_unary(&mut self, op: Op, ty: Type, value: Value) -> Option<Value> {
        let source = self.function[value];
        let bits = match (op, source.op) {
            (Op::Truncate | Op::Extend(Sign::Unsigned) | Op::Bitcast, Op::Constant) => source.immediate(),
            (Op::Extend(Sign::Signed), Op::Constant) => source.ty.signed(source.immediate()) as u64,
            (Op::Truncate, Op::Extend(_)) | (Op::Bitcast, Op::Bitcast) => {
                return Some(source.operand(0)).filter(|&inner| self.type_of(inner) == ty);
            }
            _ => return None,
        };
        Some(self.function.constant(ty, bits))
    }

    fn fold_binary(&mut self, op: Op, ty: Type, left: Value, right: Value) -> Option<Value> {
        use Op::*;
        let source = self.type_of(left);
        let constants = (self.function.as_constant(left), self.function.as_constant(right));
        if let (Some(left), Some(right)) = constants
            && let Some(bits) = evaluate(op, source, left, right)
        {
            return Some(self.function.constant(ty, bits));
        }
        let commutes = op.is_commutative() || op == Overflows(Checked::UnsignedAdd);
        let (value, number) = match constants {
            (_, Some(number)) => (left, number),
            (Some(number), None) if commutes => (right, number),
            (Some(0), None) if matches!(op, ShiftLeft | ShiftRight(_)) => return Some(left),
            _ => return None,
        };
        match (op, number) {
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight(_), 0) | (Multiply, 1) => Some(value),
            (And, _) if number == ty.mask() => Some(value),
            (And | Multiply | MultiplyHigh(_) | Overflows(_), 0) | (MultiplyHigh(Sign::Unsigned), 1) => {
                Some(self.function.constant(ty, 0))
            }
            (Compare(Condition::Below), 0) => Some(self.function.constant(ty, 0)),
            _ => None,
        }
    }

    fn fold_vector(&mut self, instruction: &Instruction) -> Option<Value> {
        let ty = instruction.ty;
        match (instruction.op, instruction.operands(&self.function.lists)) {
            (Op::Splat, &[scalar]) => {
                let bits = self.function.as_constant(scalar)?;
                Some(self.pattern(ty, u128::from(bits)))
            }
            (Op::Bitcast, &[value]) if self.types.contains(ty) => {
                let source = self.function[value];
                match source.op {
                    Op::Undefined => Some(self.function.undefined(ty)),
                    Op::Bitcast if self.type_of(source.operand(0)) == ty => Some(source.operand(0)),
                    Op::Words if source.ty.is_vector() && source.ty.lanes() == ty.lanes() => {
                        Some(self.function.add(Instruction::new(Op::Words, ty, []).with_span(source.span())))
                    }
                    _ => None,
                }
            }
            (Op::Xor, &[left, right]) if ty.lane_bits() <= 64 => {
                let (inner, flipped) = (self.function[left], self.uniform(right)?);
                if inner.op == Op::Xor && self.types.contains(ty) && self.uniform(inner.operand(1)) == Some(flipped) {
                    return Some(self.tables.resolve(inner.operand(0)));
                }
                let bits = self.uniform(left)? ^ flipped;
                Some(self.pattern(ty, u128::from(bits)))
            }
            _ => None,
        }
    }
}

/// The result of `op` on constants of `ty`, perhaps with bits above it.
fn evaluate(op: Op, ty: Type, left: u64, right: u64) -> Option<u64> {
    let amount = right.min(63);
    Some(match op {
        Op::Add => left.wrapping_add(right),
        Op::Subtract => left.wrapping_sub(right),
        Op::Multiply => left.wrapping_mul(right),
        Op::And => left & right,
        Op::Or => left | right,
        Op::Xor => left ^ right,
        Op::ShiftLeft => left << amount,
        Op::ShiftRight(Sign::Unsigned) => left >> amount,
        Op::ShiftRight(Sign::Signed) => (ty.signed(left) >> amount) as u64,
        Op::Remainder(Sign::Unsigned) => left.checked_rem(right)?,
        Op::Compare(Condition::Equal) => u64::from(left == right),
        Op::Compare(Condition::NotEqual) => u64::from(left != right),
        Op::Overflows(Checked::UnsignedSubtract) => u64::from(left < right),
        _ => return None,
    })
}
