//! Simplifies what rules emit, so that a general rule gives good code for the special cases: the zero words of an
//! extended operand, for one, drop out of a wide multiplication.

use skelp_ir::{Checked, Condition, Instruction, Op, Sign, Type, Value, arithmetic};

use super::lowering::Lowering;

impl Lowering<'_> {
    pub fn fold(&mut self, instruction: &Instruction) -> Option<Value> {
        let ty = instruction.ty;
        if instruction.op == Op::Select {
            let (if_true, if_false) = (instruction.operand(1), instruction.operand(2));
            let [known, left, right] =
                [instruction.operand(0), if_true, if_false].map(|value| self.function.as_constant(value));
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
        match (op, source.op) {
            (_, Op::Constant) => {
                arithmetic::unary(op, ty, source.ty, source.immediate()).map(|bits| self.function.constant(ty, bits))
            }
            (Op::Truncate, Op::Extend(_)) | (Op::Bitcast, Op::Bitcast) => {
                Some(source.operand(0)).filter(|&inner| self.type_of(inner) == ty)
            }
            _ => None,
        }
    }

    fn fold_binary(&mut self, op: Op, ty: Type, left: Value, right: Value) -> Option<Value> {
        use Op::*;
        let source = self.type_of(left);
        let constants = (self.function.as_constant(left), self.function.as_constant(right));
        if let (Some(left), Some(right)) = constants
            && let Some(bits) = arithmetic::binary(op, source, left, right)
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
                    return Some(self.resolve(inner.operand(0)));
                }
                let bits = self.uniform(left)? ^ flipped;
                Some(self.pattern(ty, u128::from(bits)))
            }
            _ => None,
        }
    }
}
