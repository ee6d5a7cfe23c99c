//! Integers of several words.
//!
//! There is no carry flag in the IR, so a carry is an `Overflows` test that is extended and added. A selector that
//! knows the pattern turns it back into an addition with carry:
//!
//! ```text
//! add i128 a, b      becomes      low = add a0, b0
//!                                 high = add (add a1, b1), (extend (overflows a0, b0))
//! ```

use skelp_ir::{Build, Checked, Condition, Flags, Instruction, Op, Sign, Type, Value};
use smallvec::smallvec;

use crate::legalize::lowering::{List, Lowering};

/// A product of more words than this is a loop, since its straight code would be quadratic.
const STRAIGHT_PRODUCT_WORDS: usize = 8;

impl Lowering<'_> {
    /// Does `instruction` word by word, if it is of a kind that can be done so.
    pub(super) fn in_words(&mut self, instruction: Instruction) -> Option<Value> {
        use Op::*;
        let (op, ty, operands) = (instruction.op, instruction.ty, self.operands(&instruction));
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let (left, right) = (self.parts(first), self.parts(last));
        let words: List = match op {
            And | Or | Xor => left.iter().zip(right).map(|(&left, right)| self.binary(op, left, right)).collect(),
            Add => self.add_words(Checked::UnsignedAdd, &left, &right),
            Subtract => self.add_words(Checked::UnsignedSubtract, &left, &right),
            Multiply => self.multiply_words(&left, &right),
            ShiftLeft | ShiftRight(_) => self.shift_words(op, left, right[0]),
            SwapBytes | ReverseBits => left.iter().rev().map(|&word| self.operate(op, [word])).collect(),
            Compare(condition) => return Some(self.compare_words(condition, &left, &right)),
            CountOnes | CountLeadingZeros | CountTrailingZeros => {
                let count = self.count_bits(instruction, left);
                return Some(self.resize(count, Sign::Unsigned, ty));
            }
            _ => return None,
        };
        Some(self.joined(ty, &words))
    }

    /// The wrapped result, and the carry or borrow as a word.
    fn with_carry(&mut self, checked: Checked, left: Value, right: Value) -> (Value, Value) {
        let result = self.binary(checked.op(), left, right);
        let carries = self.test(Op::Overflows(checked), left, right);
        (result, self.resize(carries, Sign::Unsigned, self.types.word))
    }

    fn add_words(&mut self, checked: Checked, left: &[Value], right: &[Value]) -> List {
        // The top words come first, so that nothing stands between the last carry and its use.
        let (op, last) = (checked.op(), left.len() - 1);
        let top = self.binary(op, left[last], right[last]);
        let (mut words, mut carry) = (List::new(), self.constant(self.types.word, 0));
        for (&left, &right) in left[..last].iter().zip(right) {
            let (partial, first) = self.with_carry(checked, left, right);
            let (word, second) = self.with_carry(checked, partial, carry);
            words.push(word);
            carry = self.binary(Op::Add, first, second);
        }
        words.push(self.binary(op, top, carry));
        words
    }

    fn multiply_words(&mut self, left: &[Value], right: &[Value]) -> List {
        let (count, zero) = (left.len(), self.constant(self.types.word, 0));
        if let (&[left_low, left_high], &[right_low, right_high]) = (left, right)
            && self.is_sign_fill(left_high, left_low)
            && self.is_sign_fill(right_high, right_low)
        {
            return [Op::Multiply, Op::MultiplyHigh(Sign::Signed)].map(|op| self.binary(op, left_low, right_low))[..]
                .into();
        }
        let mut sum: List = smallvec![zero; count];
        let significant =
            count - right.iter().rev().take_while(|&&word| self.function.as_constant(word) == Some(0)).count();
        if significant <= STRAIGHT_PRODUCT_WORDS {
            for (position, &factor) in right[..significant].iter().enumerate() {
                self.add_multiple(&mut sum[position..], left, factor);
            }
            return sum;
        }
        // Horner's rule, on the words of the right factor from the top.
        sum.extend_from_slice(&right[..significant]);
        let mut state = self.repeat_times(significant as u32, &sum, |this, state| {
            let (sum, factors) = state[..count + significant].split_at(count);
            let raised =
                |words: &[Value]| std::iter::once(zero).chain(words[..words.len() - 1].iter().copied()).collect();
            let (mut next, rest): (List, List) = (raised(sum), raised(factors));
            this.add_multiple(&mut next, left, factors[significant - 1]);
            next.extend(rest);
            next
        });
        state.truncate(count);
        state
    }

    /// Whether `high` only repeats the sign of `low`, and is not known to be zero.
    fn is_sign_fill(&self, high: Value, low: Value) -> bool {
        let row = &self.function[high];
        match (row.op, self.function.as_signed_constant(low)) {
            (Op::Constant, Some(low)) => row.ty.signed(row.immediate()) == low >> 63,
            (Op::ShiftRight(Sign::Signed), _) => {
                row.operand(0) == low && self.function.as_constant(row.operand(1)) == Some(u64::from(row.ty.bits() - 1))
            }
            _ => false,
        }
    }

    /// Adds `words` times `factor` to `sum`, as far as that reaches.
    fn add_multiple(&mut self, sum: &mut [Value], words: &[Value], factor: Value) {
        let (last, mut carry) = (sum.len() - 1, self.constant(self.types.word, 0));
        for (total, &word) in sum[..last].iter_mut().zip(words) {
            let mut low = self.binary(Op::Multiply, word, factor);
            let mut high = self.binary(Op::MultiplyHigh(Sign::Unsigned), word, factor);
            for addend in [carry, *total] {
                let overflow;
                (low, overflow) = self.with_carry(Checked::UnsignedAdd, low, addend);
                high = self.binary(Op::Add, high, overflow);
            }
            (*total, carry) = (low, high);
        }
        let low = self.binary(Op::Multiply, words[last], factor);
        let low = self.binary(Op::Add, low, carry);
        sum[last] = self.binary(Op::Add, sum[last], low);
    }

    /// Shifts within the words, and then by whole words: one round of choices for each bit of their number.
    fn shift_words(&mut self, op: Op, mut words: List, amount: Value) -> List {
        let (word, count, is_left) = (self.types.word, words.len(), op == Op::ShiftLeft);
        let fill =
            if op == Op::ShiftRight(Sign::Signed) { self.sign_fill(words[count - 1]) } else { self.constant(word, 0) };
        // From here on, bits move towards the first word.
        if is_left {
            words.reverse();
        }
        let known = self.function.as_constant(amount);
        words.drain(..known.map_or(0, |amount| (amount / u64::from(word.bits())).min(count as u64 - 1) as usize));
        let within = self.binary_with(Op::And, amount, i64::from(word.bits() - 1));
        if self.function.as_constant(within) != Some(0) {
            let by = if known.is_some() { within } else { amount };
            for position in 0..words.len() {
                words[position] = match words.get(position + 1) {
                    None => self.binary(op, words[position], within),
                    Some(&next) if is_left => self.operate(Op::FunnelShiftLeft, [words[position], next, by]),
                    Some(&next) => self.operate(Op::FunnelShiftRight, [next, words[position], by]),
                };
            }
        }
        words.resize(count, fill);
        for step in (0..).map(|round| 1 << round).take_while(|&step| known.is_none() && step < count) {
            let bit = self.binary_with(Op::And, amount, step as i64 * i64::from(word.bits()));
            let moves = self.compare_with(Condition::NotEqual, bit, 0);
            for position in 0..count {
                words[position] =
                    self.select(moves, words.get(position + step).copied().unwrap_or(fill), words[position]);
            }
        }
        if is_left {
            words.reverse();
        }
        words
    }

    fn compare_words(&mut self, condition: Condition, left: &[Value], right: &[Value]) -> Value {
        use Condition::*;
        if condition.is_equality() {
            let mut difference = self.constant(self.types.word, 0);
            for (&left, &right) in left.iter().zip(right) {
                let word = self.binary(Op::Xor, left, right);
                difference = self.binary(Op::Or, difference, word);
            }
            return self.compare_with(condition, difference, 0);
        }
        let (unsigned, neutral) = match condition {
            Below | Less => (Below, 0),
            AboveOrEqual | GreaterOrEqual => (AboveOrEqual, 0),
            Above | Greater => (Above, -1),
            _ => (BelowOrEqual, -1),
        };
        // Low words that cannot decide, as in a test of the sign, are skipped.
        let last = left.len() - 1;
        let first =
            right[..last].iter().take_while(|&&word| self.function.as_signed_constant(word) == Some(neutral)).count();
        let mut result = Value::NONE;
        for position in first..=last {
            let own =
                self.compare(if position == last { condition } else { unsigned }, left[position], right[position]);
            result = if position == first {
                own
            } else {
                let is_tied = self.compare(Equal, left[position], right[position]);
                self.select(is_tied, result, own)
            };
        }
        result
    }

    /// A count of ones or of zeros, as one word.
    fn count_bits(&mut self, instruction: Instruction, mut words: List) -> Value {
        let (op, word): (Op, Type) = (instruction.op, self.types.word);
        // The word that is looked at first comes last, and overrules the others unless it is zero.
        if op == Op::CountTrailingZeros {
            words.reverse();
        }
        let mut count = self.reissue(instruction, word, &[words[0]]);
        for &next in &words[1..] {
            count = if op == Op::CountOnes {
                let own = self.operate(op, [next]);
                self.binary(Op::Add, count, own)
            } else {
                let own = self.emit(Instruction::new(op, word, [next]).with_flags(Flags::NON_ZERO));
                let further = self.binary_with(Op::Add, count, i64::from(word.bits()));
                let is_zero = self.compare_with(Condition::Equal, next, 0);
                self.select(is_zero, further, own)
            };
        }
        count
    }
}
