//! Integer operations in terms of simpler ones of the same type, scalar or vector.

use skelp_ir::{Build, Checked, Condition, Flags, Instruction, Op, Sign, Type, Value};

use crate::legalize::lowering::Lowering;

impl Lowering<'_> {
    /// Bit counts and reversals are expanded only for lanes of 8, 16, 32 or 64 bits.
    pub fn expand_integer(&mut self, instruction: Instruction) -> Option<Value> {
        use Op::*;
        let (ty, operands) = (instruction.ty, self.operands(&instruction));
        let (left, right) = (operands[0], operands[operands.len() - 1]);
        let bits = self.type_of(left).lane_bits();
        Some(match instruction.op {
            Minimum(sign) => {
                let is_less = self.compare(less(sign), left, right);
                self.select(is_less, left, right)
            }
            Maximum(sign) => {
                let is_greater = self.compare(less(sign).swapped(), left, right);
                self.select(is_greater, left, right)
            }
            Absolute => {
                let negative = self.sign_fill(left);
                self.negate_where(negative, left)
            }
            ThreeWayCompare(sign) => {
                let narrow = if ty.is_vector() { ty } else { Type::I8 };
                let [above, below] = [less(sign).swapped(), less(sign)].map(|condition| {
                    let holds = self.compare(condition, left, right);
                    self.resize(holds, Sign::Unsigned, narrow)
                });
                let order = self.binary(Subtract, above, below);
                self.resize(order, Sign::Signed, ty)
            }
            MultiplyHigh(_) if ty.is_vector() && bits == 64 => return None,
            MultiplyHigh(Sign::Signed) if bits >= self.types.word.bits() => {
                // Read as unsigned, a negative factor adds the other factor to the upper half.
                let mut high = self.binary(MultiplyHigh(Sign::Unsigned), left, right);
                for (factor, other) in [(left, right), (right, left)] {
                    let negative = self.sign_fill(factor);
                    let excess = self.binary(And, negative, other);
                    high = self.binary(Subtract, high, excess);
                }
                high
            }
            MultiplyHigh(_) if ty == self.types.word => self.high_product_by_halves(left, right),
            MultiplyHigh(sign) => {
                let wide = ty.with_lane(Type::integer(2 * bits));
                let [left, right] = [left, right].map(|factor| self.resize(factor, sign, wide));
                let product = self.binary(Multiply, left, right);
                let high = self.shift_right(Sign::Unsigned, product, bits);
                self.resize(high, sign, ty)
            }
            Overflows(checked) => {
                let result = self.wrapped_result(checked.op(), left, right);
                self.overflows(checked, left, right, result)
            }
            AddSaturating(Sign::Unsigned) => self.saturate(Checked::UnsignedAdd, left, right),
            AddSaturating(Sign::Signed) => self.saturate(Checked::SignedAdd, left, right),
            SubtractSaturating(Sign::Unsigned) => self.saturate(Checked::UnsignedSubtract, left, right),
            SubtractSaturating(Sign::Signed) => self.saturate(Checked::SignedSubtract, left, right),
            ShiftLeftSaturating(sign) => {
                let shifted = self.binary(ShiftLeft, left, right);
                let restored = self.binary(ShiftRight(sign), shifted, right);
                let mut limit = self.extremes(ty, sign).1;
                if sign == Sign::Signed {
                    let negative = self.sign_fill(left);
                    limit = self.binary(Xor, negative, limit);
                }
                let fits = self.compare(Condition::Equal, restored, left);
                self.select(fits, shifted, limit)
            }
            FunnelShiftLeft | FunnelShiftRight => self.funnel_shift(instruction),
            CountOnes => self.count_ones(left),
            CountLeadingZeros => {
                let smeared = (0..bits.ilog2()).fold(left, |value, round| {
                    let lower = self.shift_right(Sign::Unsigned, value, 1 << round);
                    self.binary(Or, value, lower)
                });
                let zeros = self.not(smeared);
                self.operate(CountOnes, [zeros])
            }
            CountTrailingZeros => {
                let (below, clear) = (self.binary_with(Add, left, -1), self.not(left));
                let zeros = self.binary(And, clear, below);
                self.operate(CountOnes, [zeros])
            }
            SwapBytes => (3..bits.ilog2()).fold(left, |value, round| self.swap_fields(value, 1 << round)),
            ReverseBits => {
                let swapped = if bits == 8 { left } else { self.operate(SwapBytes, [left]) };
                [4, 2, 1].into_iter().fold(swapped, |value, width| self.swap_fields(value, width))
            }
            _ => return None,
        })
    }

    /// Each partial product of two halves, plus a half carried from below, fits in the type.
    fn high_product_by_halves(&mut self, left: Value, right: Value) -> Value {
        let half = self.type_of(left).bits() / 2;
        let [(left_low, left_high), (right_low, right_high)] = [left, right].map(|factor| self.halves(factor, half));
        let mut add_product = |addend: Option<Value>, left, right| {
            let product = self.binary(Op::Multiply, left, right);
            let sum = addend.map_or(product, |addend| self.binary(Op::Add, addend, product));
            (sum, self.halves(sum, half))
        };
        let (_, (_, carry)) = add_product(None, left_low, right_low);
        let (_, (middle, first_carry)) = add_product(Some(carry), left_high, right_low);
        let (_, (_, second_carry)) = add_product(Some(middle), left_low, right_high);
        let (high, _) = add_product(Some(first_carry), left_high, right_high);
        self.binary(Op::Add, high, second_carry)
    }

    fn halves(&mut self, value: Value, half: u32) -> (Value, Value) {
        (self.binary_with(Op::And, value, (1 << half) - 1), self.shift_right(Sign::Unsigned, value, half))
    }

    /// The result of `op`, taken from the instruction before if that computes it.
    fn wrapped_result(&mut self, op: Op, left: Value, right: Value) -> Value {
        match self.function.values.get(self.previous) {
            Some(row) if row.op == op && row.pair() == (left, right) && !row.flags.contains(Flags::SUMMED) => {
                self.resolve(self.previous)
            }
            _ => self.binary(op, left, right),
        }
    }

    fn overflows(&mut self, checked: Checked, left: Value, right: Value, result: Value) -> Value {
        match checked {
            Checked::UnsignedAdd => self.compare(Condition::Below, result, left),
            Checked::UnsignedSubtract => self.compare(Condition::Below, left, right),
            Checked::SignedAdd | Checked::SignedSubtract => {
                let changed = self.binary(Op::Xor, left, result);
                let opposed = self.binary(Op::Xor, if checked == Checked::SignedAdd { result } else { left }, right);
                let both = self.binary(Op::And, changed, opposed);
                self.compare_with(Condition::Less, both, 0)
            }
            Checked::UnsignedMultiply => {
                let high = self.binary(Op::MultiplyHigh(Sign::Unsigned), left, right);
                self.compare_with(Condition::NotEqual, high, 0)
            }
            Checked::SignedMultiply => {
                let (high, expected) =
                    (self.binary(Op::MultiplyHigh(Sign::Signed), left, right), self.sign_fill(result));
                self.compare(Condition::NotEqual, high, expected)
            }
        }
    }

    fn saturate(&mut self, checked: Checked, left: Value, right: Value) -> Value {
        // The limit comes first, so that nothing stands between the overflow and the choice.
        let ty = self.type_of(left);
        let (least, greatest) = self.extremes(ty, checked.sign());
        let limit = match checked {
            Checked::UnsignedAdd => greatest,
            Checked::UnsignedSubtract => least,
            _ => {
                let negative = self.sign_fill(left);
                self.binary(Op::Xor, negative, greatest)
            }
        };
        let result = self.binary(checked.op(), left, right);
        let test = Instruction::new(Op::Overflows(checked), ty.with_lane(Type::I1), [left, right]);
        let overflows = self.attempt(test).unwrap_or_else(|| self.overflows(checked, left, right, result));
        self.select(overflows, limit, result)
    }

    pub fn funnel_shift(&mut self, instruction: Instruction) -> Value {
        let [high, low, amount] = [0, 1, 2].map(|position| instruction.operand(position));
        let (bits, is_left) = (instruction.ty.lane_bits(), instruction.op == Op::FunnelShiftLeft);
        let down = Op::ShiftRight(Sign::Unsigned);
        // The half that an amount of zero keeps, and the other, each with its shift.
        let ((kept, forth), (other, back)) =
            if is_left { ((high, Op::ShiftLeft), (low, down)) } else { ((low, down), (high, Op::ShiftLeft)) };
        let (kept, other) = match self.uniform(amount).map(|amount| (amount % u64::from(bits)) as i64) {
            _ if bits == 1 => return kept,
            Some(0) => return kept,
            Some(amount) => {
                (self.binary_with(forth, kept, amount), self.binary_with(back, other, i64::from(bits) - amount))
            }
            None => {
                let (amount, rest) = if bits.is_power_of_two() {
                    let amount = self.binary_with(Op::And, amount, i64::from(bits - 1));
                    (amount, self.binary_with(Op::Xor, amount, i64::from(bits - 1)))
                } else {
                    let amount = self.binary_with(Op::Remainder(Sign::Unsigned), amount, i64::from(bits));
                    let most = self.constant(instruction.ty, i64::from(bits - 1));
                    (amount, self.binary(Op::Subtract, most, amount))
                };
                // Two steps, since one might be by the whole width.
                let other = self.binary_with(back, other, 1);
                (self.binary(forth, kept, amount), self.binary(back, other, rest))
            }
        };
        self.binary(Op::Or, kept, other)
    }

    /// The lower of each pair of fields of `width` bits, and the upper moved down to it.
    fn field_pairs(&mut self, value: Value, width: u32) -> (Value, Value) {
        let upper = self.shift_right(Sign::Unsigned, value, width);
        (self.binary_with(Op::And, value, lower_fields(width)), self.binary_with(Op::And, upper, lower_fields(width)))
    }

    fn swap_fields(&mut self, value: Value, width: u32) -> Value {
        let (lower, upper) = self.field_pairs(value, width);
        let raised = self.shift_left(lower, width);
        self.binary(Op::Or, raised, upper)
    }

    /// Does a comparison of a count of ones without counting, if it asks whether there is one, or more than one.
    pub fn test_for_power_of_two(&mut self, comparison: Instruction) -> Option<Value> {
        let Op::Compare(condition) = comparison.op else { return None };
        let count = Some(self.function[comparison.operand(0)]).filter(|count| count.op == Op::CountOnes)?;
        let (op, test) = match (condition, self.function.as_constant(comparison.operand(1))?) {
            (Condition::Below, 2) => (Op::And, Condition::Equal),
            (Condition::Above, 1) => (Op::And, Condition::NotEqual),
            (Condition::Equal, 1) => (Op::Xor, Condition::Above),
            (Condition::NotEqual, 1) => (Op::Xor, Condition::BelowOrEqual),
            _ => return None,
        };
        let value = self.resolve(count.operand(0));
        let less = self.binary_with(Op::Add, value, -1);
        let combined = self.binary(op, value, less);
        Some(if op == Op::And { self.compare_with(test, combined, 0) } else { self.compare(test, combined, less) })
    }

    /// Sums the bits in fields of two, four and eight, and then sums the bytes.
    fn count_ones(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let upper = self.shift_right(Sign::Unsigned, value, 1);
        let upper = self.binary_with(Op::And, upper, lower_fields(1));
        let pairs = self.binary(Op::Subtract, value, upper);
        let (lower, upper) = self.field_pairs(pairs, 2);
        let nibbles = self.binary(Op::Add, lower, upper);
        let upper = self.shift_right(Sign::Unsigned, nibbles, 4);
        let bytes = self.binary(Op::Add, nibbles, upper);
        let bytes = self.binary_with(Op::And, bytes, lower_fields(4));
        if ty.is_vector()
            && let Some(total) = self.sum_bytes_of_lanes(bytes)
        {
            return total;
        }
        let total = if ty.is_vector() {
            (3..ty.lane_bits().ilog2()).fold(bytes, |sum, round| {
                let raised = self.shift_left(sum, 1 << round);
                self.binary(Op::Add, sum, raised)
            })
        } else {
            self.binary_with(Op::Multiply, bytes, (u64::MAX / 0xff) as i64)
        };
        self.shift_right(Sign::Unsigned, total, ty.lane_bits() - 8)
    }
}

/// Every other field of `width` bits, such as `0x3333...` for 2.
fn lower_fields(width: u32) -> i64 {
    (u64::MAX / ((1 << width) + 1)) as i64
}

fn less(sign: Sign) -> Condition {
    if sign == Sign::Signed { Condition::Less } else { Condition::Below }
}
