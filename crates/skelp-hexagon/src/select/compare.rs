//! Comparisons into predicates. There are only "equal" and "greater", so the other conditions swap or negate those.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Instruction, Operand, Register, Role, Virtual, Width};
use skelp_ir::{Condition, FloatCondition, Op, Sign, Type, Value};

use super::Source::Physical;
use super::{HexagonRules, Source, by_sign};
use crate::registers::p;
use crate::table::{Details, Field, Marks, Row};

/// A predicate that has been written, and must be read once. The last to be written is the first to be read.
#[derive(Clone, Copy)]
pub(super) struct Test {
    predicate: Register,
    /// Whether the condition holds where the predicate is false.
    pub is_negated: bool,
}

impl Test {
    pub fn marks(self) -> Marks {
        if self.is_negated { Marks::NEGATED } else { Marks::empty() }
    }

    pub fn negated_if(self, negates: bool) -> Self {
        Self { is_negated: self.is_negated != negates, ..self }
    }
}

/// How many levels of `and` and `or` are done on predicates.
const JOINED_DEPTH: u32 = 2;

/// The comparison of `float`s, whether its operands are swapped, and whether its answer is negated.
pub fn float_test(condition: FloatCondition) -> Option<(Row, bool, bool)> {
    const EQUAL: FloatCondition = FloatCondition::EQUAL;
    let tests = [
        (EQUAL, Row::FloatEqual, false),
        (FloatCondition::GREATER, Row::FloatGreater, false),
        (FloatCondition::GREATER | EQUAL, Row::FloatAtLeast, false),
        (FloatCondition::LESS, Row::FloatGreater, true),
        (FloatCondition::LESS | EQUAL, Row::FloatAtLeast, true),
        (FloatCondition::UNORDERED, Row::FloatUnordered, false),
    ];
    let (tested, row, swaps) = tests.into_iter().find(|test| [condition, !condition].contains(&test.0))?;
    Some((row, swaps, tested != condition))
}

impl HexagonRules<'_> {
    pub(super) fn write(&mut self, instruction: Instruction, sources: &[Source]) -> Test {
        let predicate = p(self.predicates);
        self.predicates += 1;
        self.put(instruction, &[Operand::physical(Role::Definition, predicate)], sources);
        Test { predicate, is_negated: false }
    }

    pub(super) fn read(&mut self, test: Test) -> Source {
        self.predicates -= 1;
        Physical(test.predicate)
    }

    /// Whether the `i1` value is better worked out in a predicate here than taken from a register.
    pub(super) fn is_test(&self, value: Value) -> bool {
        let value = self.unwrapped(value).0;
        self.is_comparison(value) || self.exclusive(value).is_some() && self.joins_tests(value)
    }

    fn is_comparison(&self, value: Value) -> bool {
        // From afar, it is worth repeating if that keeps only one register alive.
        self.repeats_test(value, |test| {
            self.has_one_use(value) && !self.is_outside_this_loop(value)
                || self.definition(test.operand(1)).op == Op::Constant
        })
    }

    /// The operation and operands of an `and`, `or` or `xor` of `i1`s, which may be written as a choice.
    fn junction(&self, value: Value) -> Option<(Op, Value, Value)> {
        let instruction = self.definition(value);
        let arm = |position| self.function.as_constant(instruction.operand(position));
        match instruction.op {
            Op::And | Op::Or | Op::Xor => Some((instruction.op, instruction.operand(0), instruction.operand(1))),
            Op::Select if arm(2) == Some(0) => Some((Op::And, instruction.operand(0), instruction.operand(1))),
            Op::Select if arm(1) == Some(1) => Some((Op::Or, instruction.operand(0), instruction.operand(2))),
            _ => None,
        }
    }

    /// Whether the `i1` value is a junction with a comparison in it.
    pub(super) fn joins_tests(&self, value: Value) -> bool {
        let is_near = |operand| {
            let operand = self.unwrapped(operand).0;
            self.is_comparison(operand) || self.exclusive(operand).and(self.junction(operand)).is_some()
        };
        self.context.optimizes()
            && self.context.allows(Mechanism::ComparisonChains)
            && self.junction(value).is_some_and(|(_, left, right)| {
                (is_near(left) || is_near(right)) && [left, right].iter().all(|&side| !self.is_rematerializable(side))
            })
    }

    pub(super) fn test(&mut self, condition: Value) -> Test {
        self.test_within(condition, JOINED_DEPTH)
    }

    fn test_within(&mut self, condition: Value, depth: u32) -> Test {
        let (value, negates) = self.unwrapped(condition);
        let instruction = self.definition(value);
        let test = if self.is_comparison(value) {
            self.compare(value)
        } else if depth > 0 && self.is_test(value) {
            self.join(value, depth - 1)
        } else {
            let is_low_bit = instruction.op == Op::Truncate && self.absorbable(value).is_some();
            let source = self.word(if is_low_bit { instruction.operand(0) } else { value });
            self.write(Row::TestBitImmediate.with(0), &[source])
        };
        test.negated_if(negates)
    }

    fn join(&mut self, value: Value, depth: u32) -> Test {
        let (op, left, right) = self.junction(value).unwrap_or((Op::And, value, value));
        self.context.applied(Mechanism::ComparisonChains);
        let (left, right) = (self.test_within(left, depth), self.test_within(right, depth));
        let (second, first) = (self.read(right), self.read(left));
        let [same, mixed, dual] = match op {
            Op::And => [Row::PredicateAnd, Row::PredicateAndNot, Row::PredicateOr],
            Op::Or => [Row::PredicateOr, Row::PredicateOrNot, Row::PredicateAnd],
            _ => {
                return self
                    .write(Row::PredicateXor.plain(), &[first, second])
                    .negated_if(left.is_negated != right.is_negated);
            }
        };
        match (left.is_negated, right.is_negated) {
            (false, false) => self.write(same.plain(), &[first, second]),
            (false, true) => self.write(mixed.plain(), &[first, second]),
            (true, false) => self.write(mixed.plain(), &[second, first]),
            (true, true) => self.write(dual.plain(), &[first, second]).negated_if(true),
        }
    }

    fn compare(&mut self, value: Value) -> Test {
        let instruction = self.definition(value);
        let ((left, right), ty) = (instruction.pair(), self.type_of(instruction.operand(0)));
        match instruction.op {
            Op::Compare(condition) if self.definition(left).op == Op::Constant => {
                self.compare_integers(condition.swapped(), right, left)
            }
            Op::Compare(condition) => self.compare_integers(condition, left, right),
            op => {
                let condition = if let Op::FloatCompare(condition) = op { float_test(condition) } else { None };
                let (row, swaps, negates) = condition.unwrap_or((Row::FloatEqual, false, false));
                let distance = if ty == Type::F64 { Row::DoubleEqual as usize - Row::FloatEqual as usize } else { 0 };
                let sources = if swaps { [right, left] } else { [left, right] }.map(|operand| self.operand(operand));
                self.write(row.plus(distance).plain(), &sources).negated_if(negates)
            }
        }
    }

    fn compare_integers(&mut self, condition: Condition, left: Value, right: Value) -> Test {
        use Condition::*;
        let (ty, sign, known) = (self.type_of(left), condition.sign(), self.function.as_signed_constant(right));
        if let (Equal | NotEqual, Some(0)) = (condition, known)
            && let Some(test) = self.test_bits_clear(left)
        {
            return test.negated_if(condition == NotEqual);
        }
        if let (Type::I64, Less, Some(0)) | (Type::I64, Greater, Some(-1)) = (ty, condition, known) {
            let upper = self.half(left, 1);
            return self.write(Row::GreaterImmediate.with(-1), &[upper]).negated_if(condition == Less);
        }
        // Each size has rows for equal, greater and above, and a word or less has those with an immediate next.
        // Words are compared in any slot, and a jump can do it in the packet of the load that it waits for.
        let widens = [left, right].iter().all(|&value| self.extends_freely(value, sign))
            || self.definition(right).op != Op::Constant
                && [left, right].iter().any(|&value| self.foldable_load(value).is_some());
        let first = match ty {
            Type::I64 => Row::EqualPair,
            Type::I8 if !widens => Row::EqualByte,
            Type::I16 if !widens => Row::EqualHalf,
            _ => Row::Equal,
        };
        let row = if condition.is_equality() { first } else { by_sign(sign, first.plus(1)) };
        let source =
            |this: &mut Self, value| if first == Row::Equal { this.widened(value, sign) } else { this.operand(value) };
        let swaps = matches!(condition, Less | Below | GreaterOrEqual | AboveOrEqual);
        let negates = matches!(condition, NotEqual | LessOrEqual | BelowOrEqual | GreaterOrEqual | AboveOrEqual);

        // `x < c` is the opposite of `x > c - 1`.
        let least = if sign == Sign::Signed { i32::MIN >> (32 - ty.bits().min(32)) } else { 0 };
        let number = self.constant(right, if row == Row::EqualHalf { Sign::Signed } else { sign });
        let bound = number.filter(|&number| !swaps || number != least).map(|number| number.wrapping_sub(swaps.into()));
        let fits =
            |bound| row.plus(3).holds(Field::Second, bound, Width::Bits8) || first == Row::Equal && !self.hoists();
        if let Some(bound) = bound.filter(|&bound| fits(bound)) {
            let source = source(self, left);
            return self.write(row.plus(3).with(bound), &[source]).negated_if(negates != swaps);
        }
        let sources = if swaps { [right, left] } else { [left, right] }.map(|operand| source(self, operand));
        self.write(row.plain(), &sources).negated_if(negates)
    }

    fn extends_freely(&self, value: Value, sign: Sign) -> bool {
        self.definition(value).op == Op::Constant
            || self.extends_for_free(value, sign)
            || self.foldable_load(value).is_some()
    }

    /// Whether `value` is zero, if it is a masked word that nothing else needs.
    fn test_bits_clear(&mut self, value: Value) -> Option<Test> {
        let and = self
            .absorbable(value)
            .filter(|and| and.op == Op::And && matches!(and.ty, Type::I8 | Type::I16 | Type::I32))?;
        let (value, mask) = self.commuted(and.pair());
        let single_bit = |mask| {
            self.absorbable(mask)
                .filter(|shift| shift.op == Op::ShiftLeft && self.constant(shift.operand(0), Sign::Unsigned) == Some(1))
        };
        let (instruction, value, other) = match self.constant(mask, Sign::Unsigned) {
            Some(bits) if bits.count_ones() == 1 => {
                (Row::TestBitImmediate.with(bits.trailing_zeros() as i32), value, None)
            }
            Some(bits @ 0..64) => (Row::BitsClearImmediate.with(bits), value, None),
            None if and.ty != Type::I32 => return None,
            None if let Some(shift) = single_bit(mask) => (Row::TestBit.plain(), value, Some(shift.operand(1))),
            None if let Some(shift) = single_bit(value) => (Row::TestBit.plain(), mask, Some(shift.operand(1))),
            _ => (Row::BitsClear.plain(), value, Some(mask)),
        };
        self.absorbed();
        let source = self.word(value);
        let sources = [source, other.map_or(source, |other| self.word(other))];
        let is_bit = matches!(Row::of(&instruction), Some(Row::TestBit | Row::TestBitImmediate));
        Some(self.write(instruction, &sources[..1 + usize::from(other.is_some())]).negated_if(is_bit))
    }

    /// Defines `into` as `truth` if `condition` holds, and else as zero.
    pub(super) fn set_if(&mut self, into: Virtual, condition: Value, truth: i32) {
        let test = self.test(condition);
        self.set_by(into, test, truth);
    }

    pub(super) fn set_if_compares(&mut self, into: Virtual, comparison: Value) {
        let test = self.compare(comparison);
        self.set_by(into, test, 1);
    }

    pub(super) fn set_if_joined(&mut self, into: Virtual, junction: Value) {
        let test = self.join(junction, JOINED_DEPTH - 1);
        self.set_by(into, test, 1);
    }

    pub(super) fn set_by(&mut self, into: Virtual, test: Test, truth: i32) {
        let (predicate, last) = (self.read(test), *self.last());
        // A test for equality can write 0 or 1 itself.
        let direct = match Row::of(&last) {
            Some(Row::Equal) => Some(Row::SetIfEqual),
            Some(Row::EqualImmediate) => Some(Row::SetIfEqualImmediate),
            _ => None,
        };
        if let Some(row) = direct.filter(|_| truth == 1) {
            *self.last() = last.as_row(row).marked(test.marks());
            return self.machine.operands[last.first_operand as usize] = Operand::defined(into);
        }
        let [first, second] = if test.is_negated { [0, truth] } else { [truth, 0] };
        self.define(into, Row::MuxImmediates.numbered(first).with_second(second), &[predicate]);
    }
}
