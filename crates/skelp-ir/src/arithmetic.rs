//! Arithmetic on scalar integer constants of up to 64 bits, which are held zero-extended.
//!
//! Each function gives `None` for an operation that it does not know.

use crate::{Checked, Condition, Op, Sign, Type};

/// The result, of type `ty`, of `op` on `bits` of type `from`.
#[inline]
pub fn unary(op: Op, ty: Type, from: Type, bits: u64) -> Option<u64> {
    match op {
        Op::Truncate | Op::Extend(Sign::Unsigned) | Op::Freeze | Op::Bitcast => Some(bits & ty.mask()),
        Op::Extend(Sign::Signed) => Some(from.signed(bits) as u64 & ty.mask()),
        _ => None,
    }
}

/// The result of `op` on operands of type `ty`, unless that is undefined.
#[inline]
pub fn binary(op: Op, ty: Type, left: u64, right: u64) -> Option<u64> {
    let amount = (right < u64::from(ty.bits())).then_some(right);
    let bits = match op {
        Op::Compare(condition) => return Some(u64::from(holds(condition, ty, left, right))),
        Op::Overflows(Checked::UnsignedSubtract) => return Some(u64::from(left < right)),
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

#[inline]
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
