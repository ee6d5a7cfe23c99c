//! Choices between two values.
//!
//! A `mux` must wait a packet for its predicate, but a guarded instruction can share a packet with the comparison. So
//! where one arm's register can be overwritten, the other arm is done under a guard:
//!
//! ```text
//! select c, (add a, b), x        if (p0) x = add(a,b)
//! ```

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Instruction, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{self as ir, Op, Sign, Type, Value};
use smallvec::{SmallVec, smallvec};

use super::{HexagonRules, Source, by_size};
use crate::table::{Details, Field, Row};

impl HexagonRules<'_> {
    pub(super) fn choose(&mut self, into: Virtual, value: Value) {
        let instruction = self.definition(value);
        let [condition, if_true, if_false] = [0, 1, 2].map(|position| instruction.operand(position));
        if instruction.ty == Type::I1 && self.joins_tests(value) {
            return self.set_if_joined(into, value);
        }
        let owes_zeros = self.owes_zeros(value);
        if !owes_zeros && let Some((changed, kept)) = self.guarded_arms(if_true, if_false) {
            let ((guarded, mut sources), old) = (self.arm(changed), self.source(kept));
            let test = self.test(condition).negated_if(changed != if_true);
            sources.insert(0, self.read(test));
            return self.update(into, old, guarded.marked(test.marks()), &sources);
        }

        let sign = if owes_zeros || instruction.ty == Type::I1 { Sign::Unsigned } else { Sign::Signed };
        let is_small = |number: &i32| i8::try_from(*number).is_ok();
        let mut numbers =
            [if_true, if_false].map(|arm| self.constant(arm, sign).filter(|number| is_small(number) || !self.hoists()));
        if numbers.iter().all(|number| number.is_some_and(|number| !is_small(&number))) {
            numbers[1] = None;
        }
        let mut arms = [(if_true, numbers[0]), (if_false, numbers[1])].map(|(arm, number)| match number {
            Some(number) => Err(number),
            None if owes_zeros => Ok(self.widened(arm, Sign::Unsigned)),
            None => Ok(self.operand(arm)),
        });
        let test = self.test(condition);
        if test.is_negated {
            arms.reverse();
        }
        // Of two immediates, only the first can be extended.
        if let [Err(_), Err(second)] = arms
            && !is_small(&second)
        {
            arms[1] = Ok(self.number_register(second));
        }
        let predicate = self.read(test);
        match arms {
            [Ok(first), Ok(second)] => {
                let row = by_size(instruction.ty, Row::Mux, Row::MuxPair);
                self.define(into, row.plain(), &[predicate, first, second]);
            }
            [Err(first), Ok(second)] => self.define(into, Row::MuxImmediateFirst.with(first), &[predicate, second]),
            [Ok(first), Err(second)] => self.define(into, Row::MuxImmediateSecond.with(second), &[predicate, first]),
            [Err(first), Err(second)] => {
                self.define(into, Row::MuxImmediates.numbered(first).with_second(second), &[predicate])
            }
        }
    }

    /// Does `row` on `base` and `choice` under a guard, if one arm of that is zero and so would change nothing.
    pub(super) fn guard_operation(&mut self, row: Row, into: Virtual, base: Value, choice: &ir::Instruction) -> bool {
        let zero = [1, 2].into_iter().find(|&arm| self.constant(choice.operand(arm), Sign::Signed) == Some(0));
        let Some(zero) = zero.filter(|_| self.can_accumulate_in(base)) else { return false };
        let other = choice.operand(3 - zero);
        let step = self.constant(other, Sign::Signed).filter(|&step| row == Row::AddIf && i8::try_from(step).is_ok());
        if step.is_none() && self.is_rematerializable(other) || !self.context.apply(Mechanism::Guards) {
            return false;
        }
        let (old, other) = (self.register(base), step.is_none().then(|| self.word(other)));
        let test = self.test(choice.operand(0)).negated_if(zero == 1);
        let sources: SmallVec<[_; 3]> = [self.read(test), Source::Whole(old)].into_iter().chain(other).collect();
        let guarded = step.map_or(row.plain(), |step| Row::AddImmediateIf.numbered(step));
        self.update(into, old, guarded.marked(test.marks()), &sources);
        true
    }

    /// The arm to do under a guard, and the arm whose register that overwrites.
    fn guarded_arms(&self, if_true: Value, if_false: Value) -> Option<(Value, Value)> {
        let orders = [(if_true, if_false), (if_false, if_true)];
        let saves_work = orders.into_iter().find(|&(changed, kept)| {
            self.guardable(changed).is_some() && (self.is_spent(kept) || self.definition(changed).operand(0) == kept)
        });
        let found = saves_work.or(orders.into_iter().find(|&(_, kept)| self.is_spent(kept)));
        found.filter(|_| if_true != if_false && self.context.optimizes() && self.context.apply(Mechanism::Guards))
    }

    /// The guarded row for the operation that makes `arm`, if that should be done here.
    fn guardable(&self, arm: Value) -> Option<Instruction> {
        let inner = self.absorbable(arm).filter(|inner| inner.ty.bits() <= 32 && inner.ty != Type::I1)?;
        let row = match inner.op {
            Op::Offset => {
                return i8::try_from(inner.immediate() as i64)
                    .ok()
                    .map(|number| Row::AddImmediateIf.numbered(number.into()));
            }
            Op::Add if let Some(number @ -128..128) = self.constant(inner.operand(1), Sign::Signed) => {
                return Some(Row::AddImmediateIf.numbered(number));
            }
            Op::Add => Row::AddIf,
            Op::Subtract => Row::SubtractIf,
            Op::And => Row::AndIf,
            Op::Or => Row::OrIf,
            Op::Xor => Row::XorIf,
            _ => return None,
        };
        // An operand that could be folded, or put in an immediate, is better left to the operation's own rule.
        let is_plain = |operand| !self.is_rematerializable(operand) || self.hoists();
        (is_plain(inner.operand(0)) && is_plain(inner.operand(1))).then(|| row.plain())
    }

    /// A guarded instruction that gives `arm`, and its sources.
    fn arm(&mut self, arm: Value) -> (Instruction, SmallVec<[Source; 3]>) {
        let inner = self.definition(arm);
        let sign = if inner.ty == Type::I1 { Sign::Unsigned } else { Sign::Signed };
        match self.guardable(arm).filter(|_| !self.is_rematerializable(arm)) {
            Some(guarded) if guarded.opcode == Row::AddImmediateIf.opcode() => {
                (guarded, smallvec![self.word(inner.operand(0))])
            }
            Some(guarded) => (guarded, smallvec![self.word(inner.operand(0)), self.word(inner.operand(1))]),
            None if inner.ty.bits() == 64 => (Row::TransferPairIf.at(Width::Bits64), smallvec![self.operand(arm)]),
            None => match self.constant(arm, sign) {
                Some(number) if self.takes(Row::SetIf, Field::Number, number) => {
                    (Row::SetIf.numbered(number), smallvec![])
                }
                _ => (Row::AddImmediateIf.plain(), smallvec![self.word(arm)]),
            },
        }
    }
}
