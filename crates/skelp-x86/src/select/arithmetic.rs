//! Addition, subtraction and the operations built from them.

use skelp_codegen::machine::{Anchor, Traits, Virtual, Width};
use skelp_codegen::select::{AddressParts, Operands};
use skelp_ir::{Checked, Op, Sign, Value};

use super::{X86Rules, width_of, working_width};
use crate::table::{Condition, Row, Source};

impl X86Rules<'_> {
    /// `Add`, `Offset` and `Index`.
    pub(super) fn add(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, mut width) = (self.result(value), working_width(instruction.ty));
        if instruction.op == Op::Add && self.context.optimizes() {
            let (left, right) = instruction.pair();
            if self.add_carry(into, Op::Add, left, right) || self.add_carry(into, Op::Add, right, left) {
                return;
            }
        }
        if self.add_by_address(value, into) {
            return;
        }
        let base = instruction.operand(0);
        match instruction.op {
            Op::Offset => {
                let base = self.register(base);
                self.add_constant(width, into, base, instruction.immediate() as i64);
            }
            Op::Index if instruction.index() != 1 => {
                let (row, index) = match self.negated(instruction.operand(1)) {
                    Some(negated) => (Row::Sub, self.register(negated)),
                    None => (Row::Add, self.register(instruction.operand(1))),
                };
                let scaled = self.scaled(index, instruction.index());
                match (row, self.folded_load(base)) {
                    (Row::Add, Some(base)) => self.binary(row, width, into, scaled, base),
                    (_, memory) => {
                        let base = match memory {
                            Some(memory) => self.compute_unary(Row::Mov, width, memory),
                            None => self.register(base),
                        };
                        self.binary(row, width, into, base, scaled);
                    }
                }
            }
            Op::Index if let Some(negated) = self.negated(instruction.operand(1)) => {
                let (base, negated) = (self.source(base), self.operand(negated));
                self.binary(Row::Sub, width, into, base, negated);
            }
            _ => {
                width = self.needed_width(value);
                let (left, right) = self.commuted_to_fold(instruction.pair());
                match (self.register(left), self.operand(right)) {
                    (left, Source::Immediate(constant)) => self.add_constant(width, into, left, constant.into()),
                    (left, right) => self.binary(Row::Add, width, into, left, right),
                }
            }
        }
    }

    /// What `value` is the negative of, if it is computed for the current instruction alone.
    fn negated(&self, value: Value) -> Option<Value> {
        let negation = self.exclusive(value).filter(|negation| negation.op == Op::Subtract)?;
        (self.function.as_constant(negation.operand(0)) == Some(0)).then(|| negation.operand(1))
    }

    /// Computes a sum with `lea`, if that does the work of more than one addition.
    pub(super) fn add_by_address(&mut self, value: Value, into: Virtual) -> bool {
        let instruction = self.definition(value);
        let parts = AddressParts::of_sum(self, value).filter(|parts| {
            let has_index = parts.index != Value::NONE;
            let folds_more = instruction.op == Op::Offset && parts.base != instruction.operand(0);
            let scales = parts.scale != 1 && (parts.scale <= 8 || !parts.scale.is_power_of_two());
            let is_plain = instruction.op == Op::Index && (parts.base, parts.index) == instruction.pair() && !scales;
            !is_plain
                && (parts.anchor != Anchor::None
                    || folds_more
                    || has_index && (parts.scale != 1 || parts.displacement != 0))
        });
        let Some(parts) = parts else { return false };
        let memory = self.memory_of(parts);
        self.unary(Row::Lea, working_width(instruction.ty), into, memory);
        true
    }

    pub(super) fn add_constant(&mut self, width: Width, into: Virtual, left: Virtual, constant: i64) {
        match i32::try_from(constant) {
            Ok(1) => self.unary(Row::Inc, width, into, left),
            Ok(-1) => self.unary(Row::Dec, width, into, left),
            // Its negation fits in one byte.
            Ok(128) => self.binary(Row::Sub, width, into, left, -128),
            Ok(constant) => self.binary(Row::Add, width, into, left, constant),
            Err(_) => {
                let constant = self.integer_register(constant, width);
                self.binary(Row::Add, width, into, left, constant);
            }
        }
    }

    pub(super) fn subtract(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, width, (left, right)) = (self.result(value), working_width(instruction.ty), instruction.pair());
        if self.function.as_constant(left) == Some(0) {
            let right = self.source(right);
            return self.unary(Row::Neg, width, into, right);
        }
        if self.context.optimizes() && self.add_carry(into, Op::Subtract, left, right) {
            return;
        }
        let (width, left, right) = (self.needed_width(value), self.source(left), self.operand(right));
        self.binary(Row::Sub, width, into, left, right);
    }

    /// `into = left op addend` by `adc` or `sbb`, if `addend` is an extended test of the carry flag.
    fn add_carry(&mut self, into: Virtual, op: Op, left: Value, addend: Value) -> bool {
        let extension = self.exclusive(addend).filter(|extension| extension.op == Op::Extend(Sign::Unsigned));
        let Some(test) = extension.map(|extension| extension.operand(0)) else { return false };
        let Some(carries) = self.carry_sense(test) else { return false };
        let inner = self.exclusive(left).filter(|inner| inner.op == op && carries && self.is_in_this_block(left));
        let (left, right) = match inner {
            Some(inner) => (self.register(inner.operand(0)), self.operand(inner.operand(1))),
            // Adding the opposite of the carry is subtracting -1 and the carry.
            None => (self.register(left), Source::Immediate(if carries { 0 } else { -1 })),
        };
        self.condition(test);
        let row = if (op == Op::Add) == carries { Row::Adc } else { Row::Sbb };
        self.binary(row, working_width(self.type_of(addend)), into, left, right);
        true
    }

    /// Does the operation that the `Overflows` instruction `value` tests, and returns the test.
    pub(super) fn checked(&mut self, value: Value, checked: Checked) -> Condition {
        let instruction = self.definition(value);
        let (width, (left, right)) = (width_of(self.type_of(instruction.operand(0))), instruction.pair());
        if checked.op() == Op::Multiply {
            self.checked_multiply(value, checked.sign());
        } else {
            let (left, right) = (self.register(left), self.register_or_immediate(right));
            match (checked.op(), self.adopt_twin(value, checked.op())) {
                (Op::Add, into) => {
                    let into = into.unwrap_or_else(|| self.general(width));
                    self.binary(Row::Add, width, into, left, right);
                }
                (_, Some(into)) => self.binary(Row::Sub, width, into, left, right),
                (_, None) => self.put(self.draft(Row::Cmp, width).from(left).from(right)),
            }
        }
        self.mark(Traits::FLAGS_USED);
        if matches!(checked, Checked::UnsignedAdd | Checked::UnsignedSubtract) {
            Condition::Below
        } else {
            Condition::Overflow
        }
    }

    /// `Minimum` and `Maximum`.
    pub(super) fn extremum(&mut self, value: Value, sign: Sign) {
        let instruction = self.definition(value);
        let (into, (left, right)) = (self.result(value), self.commuted_to_fold(instruction.pair()));
        let mut below = if sign == Sign::Signed { Condition::Less } else { Condition::Below };
        if instruction.op == Op::Maximum(sign) {
            below = below.inverted();
        }
        let (left, width) = (self.register(left), width_of(instruction.ty));
        let (condition, otherwise, then) = match self.immediate(right) {
            Some(bound) => {
                let otherwise = self.source(right);
                (self.compare_sources(width, left.into(), bound.into(), below), otherwise, left)
            }
            None => {
                let right = self.register(right);
                (self.compare_sources(width, right.into(), left.into(), below), left, right)
            }
        };
        self.put(
            self.draft(Row::Cmov, working_width(instruction.ty)).when(condition).to(into).from(otherwise).from(then),
        );
    }

    pub(super) fn absolute(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, operand) = (self.result(value), self.register(instruction.operand(0)));
        let negated = self.compute_unary(Row::Neg, width_of(instruction.ty), operand);
        self.mark(Traits::FLAGS_USED);
        let choice = self.draft(Row::Cmov, working_width(instruction.ty)).when(Condition::Sign);
        self.put(choice.to(into).from(negated).from(operand));
    }
}
