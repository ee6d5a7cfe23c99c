//! Comparisons that the target lacks, in terms of those that it has.

use skelp_ir::{Build, Condition, FloatCondition, Op, Sign, Value};

use crate::legalize::lowering::Lowering;

impl Lowering<'_> {
    /// The comparison by way of its mirror image, a minimum or maximum, or its opposite.
    pub(super) fn rephrase_comparison(&mut self, condition: Condition, left: Value, right: Value) -> Option<Value> {
        use Condition::*;
        let ty = self.type_of(left);
        let has = |this: &mut Self, condition: Condition| this.has_on(Op::Compare(condition), ty, 2);
        if has(self, condition.swapped()) && !has(self, condition) {
            return Some(self.compare(condition.swapped(), right, left));
        }
        let extremum = match condition {
            BelowOrEqual => Some(Op::Minimum(Sign::Unsigned)),
            AboveOrEqual => Some(Op::Maximum(Sign::Unsigned)),
            _ => None,
        };
        if let Some(extremum) = extremum.filter(|&extremum| self.has_on(extremum, ty, 2) && has(self, Equal)) {
            let extreme = self.binary(extremum, left, right);
            return Some(self.compare(Equal, extreme, left));
        }
        (has(self, condition.inverse()) || has(self, condition.inverse().swapped())).then(|| {
            let opposite = self.compare(condition.inverse(), left, right);
            self.not(opposite)
        })
    }

    /// The comparison by way of its mirror image, its opposite, or two simpler ones.
    pub(super) fn rephrase_float_comparison(
        &mut self,
        condition: FloatCondition,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        let ty = self.type_of(left);
        let has = |this: &mut Self, condition| this.has_on(Op::FloatCompare(condition), ty, 2);
        let unequal = FloatCondition::LESS | FloatCondition::GREATER;
        if !self.is_in_registers(ty) {
            None
        } else if has(self, condition.swapped()) {
            Some(self.compare_floats(condition.swapped(), right, left))
        } else if has(self, !condition) || has(self, !condition.swapped()) {
            let opposite = self.compare_floats(!condition, left, right);
            Some(self.not(opposite))
        } else {
            ([unequal, !unequal].contains(&condition) && has(self, FloatCondition::EQUAL))
                .then(|| self.compare_in_two(condition, left, right))
        }
    }
}
