//! Conditions and branches.
//!
//! The `and` or `or` of comparisons is a chain, in which each runs only if those before left it to decide:
//!
//! ```text
//! a < b && c == 7        cmp a, b;  ccmp c, #7, #0, lt;  ...eq
//! ```

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Instruction, Traits, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{self as ir, Flags, FloatCondition, Op, Sign, Type, Value};
use smallvec::SmallVec;

use super::field::Field;
use super::second::Second;
use super::{AArch64Rules, ZERO, width_of, working_width};
use crate::table::{Condition, Details, Row, immediate};

/// How many comparisons are chained to the first.
const CHAIN_LENGTH: usize = 3;

/// An integer comparison, with any constant on the right.
#[derive(Clone, Copy)]
struct Comparison {
    left: Value,
    right: Value,
    condition: ir::Condition,
}

/// A conditional comparison whose registers are ready.
struct Link {
    instruction: Instruction,
    registers: SmallVec<[Virtual; 2]>,
    /// What it tests, and whether that is joined to the earlier tests by `and`.
    condition: Condition,
    is_and: bool,
}

impl AArch64Rules<'_> {
    fn is_retested(&self, value: Value) -> bool {
        self.repeats_test(value, |test| {
            !self.is_outside_this_loop(value) || matches!(self.second(test.operand(1)), Second::Immediate(_))
        })
    }

    /// Whether `condition` would work `value` out, rather than read its register.
    pub(super) fn is_tested_afresh(&self, value: Value) -> bool {
        let (value, _) = self.unwrapped(value);
        self.is_retested(value) || self.last_link(value).is_some()
    }

    /// If `value` joins two conditions of which one can end a chain: the other, that one, and whether by `and`.
    fn last_link(&self, value: Value) -> Option<(Value, Value, bool)> {
        let instruction = self.definition(value);
        let is = |position, truth| self.function.as_constant(instruction.operand(position)) == Some(truth);
        let (first, second, is_and) = match instruction.op {
            Op::And | Op::Or => (instruction.operand(0), instruction.operand(1), instruction.op == Op::And),
            Op::Select if is(2, 0) => (instruction.operand(0), instruction.operand(1), true),
            Op::Select if is(1, 1) => (instruction.operand(0), instruction.operand(2), false),
            _ => return None,
        };
        if !self.context.optimizes()
            || !self.is_in_this_block(value)
            || !self.context.allows(Mechanism::ComparisonChains)
        {
            return None;
        }
        let can_link = |value| {
            let (value, _) = self.unwrapped(value);
            matches!(self.definition(value).op, Op::Compare(_) | Op::FloatCompare(_)) && self.is_retested(value)
        };
        // The first comparison has the wider choice of operands.
        let suits = |value| can_link(value) && !self.prefers_to_lead(self.unwrapped(value).0);
        if suits(second) || can_link(second) && !suits(first) {
            Some((first, second, is_and))
        } else {
            can_link(first).then_some((second, first, is_and))
        }
    }

    fn prefers_to_lead(&self, test: Value) -> bool {
        let instruction = self.definition(test);
        let is_large = |constant: i64| constant.unsigned_abs() >= 32;
        self.function.as_signed_constant(instruction.operand(1)).is_some_and(is_large)
            || self.absorbable(instruction.operand(0)).is_some_and(|operand| operand.op == Op::And)
    }

    /// Sets the flags so that the result holds exactly if the `i1` value is true.
    pub(super) fn condition(&mut self, value: Value) -> Condition {
        let (mut value, mut inverted) = self.unwrapped(value);
        let mut links = SmallVec::<[(Link, bool); CHAIN_LENGTH]>::new();
        while links.len() < CHAIN_LENGTH
            && (links.is_empty() || self.has_one_use(value))
            && let Some((earlier, last, is_and)) = self.last_link(value)
        {
            self.context.applied(Mechanism::ComparisonChains);
            links.push((self.link(last, is_and), inverted));
            (value, inverted) = self.unwrapped(earlier);
        }
        let mut condition = match self.definition(value) {
            _ if self.is_retested(value) => self.test_afresh(value),
            cast if cast.op == Op::Truncate && !self.is_wanted(value) => self.test_mask(cast.operand(0), 1),
            _ => self.test_mask(value, 1),
        };
        condition = if inverted { condition.inverted() } else { condition };
        for (link, inverted) in links.into_iter().rev() {
            let (runs_if, otherwise) = if link.is_and {
                (condition, link.condition.inverted())
            } else {
                (condition.inverted(), link.condition)
            };
            let instruction = link.instruction.when(runs_if);
            self.put_test(instruction.with(instruction.immediate | i32::from(otherwise.witness())), &link.registers);
            condition = if inverted { link.condition.inverted() } else { link.condition };
        }
        condition
    }

    fn link(&mut self, test: Value, is_and: bool) -> Link {
        let (test, inverted) = self.unwrapped(test);
        let definition = self.definition(test);
        let mut registers = SmallVec::new();
        let (instruction, condition) = if let Op::FloatCompare(condition) = definition.op {
            registers.extend([0, 1].map(|position| self.register(definition.operand(position))));
            let width = width_of(self.type_of(definition.operand(0)));
            (Row::Fccmp.at(width), flag_test_of_floats(condition).unwrap_or(Condition::Equal))
        } else {
            let Comparison { left, right, condition } = self.comparison(definition);
            let (width, sign) = (working_width(self.type_of(left)), condition.sign());
            registers.push(self.extended(left, sign, width));
            let instruction = match self.extended_constant(right, sign) {
                Some(constant @ 0..32) => Row::CcmpImmediate.at(width).with_pair(constant as u32, 0),
                Some(constant @ -31..0) => Row::CcmnImmediate.at(width).with_pair(-constant as u32, 0),
                _ => {
                    registers.push(self.extended(right, sign, width));
                    Row::Ccmp.at(width)
                }
            };
            (instruction, flag_test(condition))
        };
        Link { instruction, registers, condition: if inverted { condition.inverted() } else { condition }, is_and }
    }

    fn comparison(&self, compare: &ir::Instruction) -> Comparison {
        let (left, right) = compare.pair();
        let condition = if let Op::Compare(condition) = compare.op { condition } else { ir::Condition::Equal };
        match self.definition(left).op == Op::Constant {
            true => Comparison { left: right, right: left, condition: condition.swapped() },
            false => Comparison { left, right, condition },
        }
    }

    /// What a register of the working width would hold for the constant `value`, read as signed.
    fn extended_constant(&self, value: Value, sign: Sign) -> Option<i64> {
        let (bits, ty) = (self.function.as_constant(value)?, self.type_of(value));
        Some(if sign == Sign::Unsigned && ty.bits() < 32 { bits as i64 } else { ty.signed(bits) })
    }

    fn test_afresh(&mut self, value: Value) -> Condition {
        let instruction = self.definition(value);
        match instruction.op {
            Op::FloatCompare(condition) => self.compare_floats(instruction, condition),
            Op::Overflows(checked) => self.checked(value, checked),
            _ => self.compare(self.comparison(instruction)),
        }
    }

    /// The value and the mask whose common bits `comparison` looks for, and whether it holds when there are some.
    fn as_bit_test(&self, Comparison { left, right, condition }: Comparison) -> Option<(Value, u64, bool)> {
        use ir::Condition::*;
        let (ty, constant) = (self.type_of(left), self.function.as_signed_constant(right)?);
        let (mask, when_set) = match (condition, constant) {
            (Equal | NotEqual, 0) => (ty.mask(), condition == NotEqual),
            (Less, 0) | (LessOrEqual, -1) => (1 << (ty.bits() - 1), true),
            (GreaterOrEqual, 0) | (Greater, -1) => (1 << (ty.bits() - 1), false),
            _ => return None,
        };
        let and = self.repeatable(left).filter(|and| and.op == Op::And);
        Some(match and.and_then(|and| Some((and.operand(0), self.function.as_constant(and.operand(1))?))) {
            Some((bits, kept)) if kept & mask != 0 => (bits, kept & mask, when_set),
            _ => (left, mask, when_set),
        })
    }

    fn compare(&mut self, comparison: Comparison) -> Condition {
        let Comparison { mut left, mut right, mut condition } = comparison;
        let (ty, sign) = (self.type_of(left), condition.sign());
        if let Some((bits, mask, when_set)) = self.as_bit_test(comparison) {
            let is_set = self.test_mask(bits, mask);
            return if when_set { is_set } else { is_set.inverted() };
        }
        let width = working_width(ty);
        if let Some(constant) = self.extended_constant(right, sign) {
            // The low word of a register needs no mask to be compared.
            let is_masked = |and: &&ir::Instruction| {
                and.op == Op::And && self.function.as_constant(and.operand(1)) == Some(0xffff_ffff)
            };
            if let (0..0x1000, Sign::Unsigned, Some(and)) = (constant, sign, self.repeatable(left).filter(is_masked)) {
                let word = self.register(and.operand(0));
                self.put_comparison(Row::Subs, Width::Bits32, ZERO, word, Second::Immediate(constant));
                return flag_test(condition);
            }
            let (constant, condition) = nearest_immediate(constant, condition);
            let left = self.extended(left, sign, width);
            if immediate::is_arithmetic(constant.unsigned_abs()) {
                self.put_comparison(Row::Subs, width, ZERO, left, Second::Immediate(constant));
            } else {
                let right = self.integer_register(constant, width);
                self.put_test(Row::Subs.at(width), &[ZERO, left, right]);
            }
            return flag_test(condition);
        }
        let second = |value| match ty {
            Type::I32 | Type::I64 => Some(self.second(value)).filter(|second| !second.is_plain()),
            Type::I1 => None,
            _ => (!self.extends_for_free(value, sign)).then_some(Second::Extended(value, sign, 0)),
        };
        if second(right).is_none() && second(left).is_some() {
            (left, right, condition) = (right, left, condition.swapped());
        }
        let (second, left) = (second(right), self.extended(left, sign, width));
        match second {
            Some(second) => self.put_comparison(Row::Subs, width, ZERO, left, second),
            None => {
                let right = self.extended(right, sign, width);
                self.put_test(Row::Subs.at(width), &[ZERO, left, right]);
            }
        }
        flag_test(condition)
    }

    /// Gives the condition that `value` has some of the bits of `mask`.
    fn test_mask(&mut self, value: Value, mask: u64) -> Condition {
        let ty = self.type_of(value);
        let width = if mask >> 32 == 0 { Width::Bits32 } else { Width::Bits64 };
        if mask == ty.mask() && ty.bits() >= 32 {
            match self.absorbable(value).filter(|and| and.op == Op::And) {
                Some(and) => self.put_logic(Row::Ands, ty, ZERO, and.pair()),
                None => {
                    let register = self.register(value);
                    self.put(Row::SubsImmediate.at(width), &[ZERO, register]);
                }
            }
        } else if mask == 0xffff_ffff {
            let register = self.register(value);
            self.put(Row::SubsImmediate.at(width), &[ZERO, register]);
        } else if immediate::logical(mask, width).is_some() {
            let register = self.register(value);
            self.put(Row::AndsImmediate.at(width).with_wide(mask as i64), &[ZERO, register]);
        } else {
            let (register, mask) = (self.register(value), self.integer_register(mask as i64, width));
            self.put(Row::Ands.at(width), &[ZERO, register, mask]);
        }
        self.last().traits |= Traits::FLAGS_USED;
        Condition::NotEqual
    }

    fn compare_floats(&mut self, compare: &ir::Instruction, condition: FloatCondition) -> Condition {
        let (mut left, mut right, mut condition) = (compare.operand(0), compare.operand(1), condition);
        if self.function.as_constant(left) == Some(0) {
            (left, right, condition) = (right, left, condition.swapped());
        }
        let (width, left) = (width_of(self.type_of(left)), self.register(left));
        let signals = compare.flags.contains(Flags::PINNED | Flags::SIGNALLING);
        if self.function.as_constant(right) == Some(0) && !signals {
            self.put_test(Row::FcmpZero.at(width), &[left]);
        } else {
            let right = self.register(right);
            self.put_test(if signals { Row::Fcmpe } else { Row::Fcmp }.at(width), &[left, right]);
        }
        self.pin_if(compare);
        flag_test_of_floats(condition).unwrap_or(Condition::Equal)
    }

    /// Tests for zero and tests of one bit need no flags.
    pub(super) fn branch_on(&mut self, condition: Value) {
        let (value, inverted) = self.unwrapped(condition);
        let instruction = self.definition(value);
        let bit_test = match instruction.op {
            Op::Compare(_) if self.is_retested(value) => self.as_bit_test(self.comparison(instruction)),
            _ if self.is_tested_afresh(value) => None,
            Op::Truncate if !self.is_wanted(value) => Some((instruction.operand(0), 1, true)),
            _ => Some((value, 1, true)),
        };
        if let Some((bits, mask, when_set)) = bit_test.filter(|_| self.context.allows(Mechanism::FusedBranches)) {
            let ty = self.type_of(bits);
            let [on_bit, on_whole] = if when_set == inverted { [Row::Tbz, Row::Cbz] } else { [Row::Tbnz, Row::Cbnz] };
            if mask.is_power_of_two() {
                let (bits, bit) = self.origin_of_bit(bits, mask.trailing_zeros());
                let (width, register) = (if bit < 32 { Width::Bits32 } else { Width::Bits64 }, self.register(bits));
                self.context.applied(Mechanism::FusedBranches);
                return self.put(on_bit.at(width).with(bit as i32), &[register]);
            }
            let is_masked = self.absorbable(bits).is_some_and(|and| and.op == Op::And) && ty.bits() >= 32;
            if mask == ty.mask()
                && !is_masked
                && (ty.bits() >= 32 || self.has_free_zeros(bits) || self.foldable_load(bits).is_some())
            {
                let register = self.extended(bits, Sign::Unsigned, Width::Bits32);
                self.context.applied(Mechanism::FusedBranches);
                return self.put(on_whole.at(working_width(ty)), &[register]);
            }
        }
        let condition = self.condition(condition);
        self.put(Row::BranchIf.at(Width::Bits64).when(condition), &[]);
    }

    /// Where bit `bit` of `value` comes from.
    fn origin_of_bit(&self, value: Value, bit: u32) -> (Value, u32) {
        let shift = self.absorbable(value).filter(|shift| matches!(shift.op, Op::ShiftRight(_)));
        let moved = shift.and_then(|shift| {
            Some((shift.operand(0), self.function.as_constant(shift.operand(1))?.min(64) as u32 + bit))
        });
        moved.filter(|&(_, bit)| bit < self.type_of(value).bits()).unwrap_or((value, bit))
    }

    /// A test whose answer is wanted in a register.
    pub(super) fn set(&mut self, value: Value) {
        let (into, instruction) = (self.result(value), self.definition(value));
        let bit_test = matches!(instruction.op, Op::Compare(_)).then(|| self.as_bit_test(self.comparison(instruction)));
        if let Some((source, mask, true)) = bit_test.flatten().filter(|test| test.1.is_power_of_two()) {
            return self.extract(into, Field { source, from: mask.trailing_zeros(), length: 1, to: 0 });
        }
        let condition = self.test_afresh(value);
        self.set_if(into, condition);
    }

    pub(super) fn set_if(&mut self, into: Virtual, condition: Condition) {
        self.put(Row::Csinc.at(Width::Bits32).when(condition.inverted()), &[into, ZERO, ZERO]);
    }
}

/// The same test with a constant that is an immediate, if moving it by one makes it so.
fn nearest_immediate(constant: i64, condition: ir::Condition) -> (i64, ir::Condition) {
    use ir::Condition::*;
    let (moved, other) = match condition {
        Above => (constant.wrapping_add(1), AboveOrEqual),
        Greater => (constant.wrapping_add(1), GreaterOrEqual),
        Below => (constant.wrapping_sub(1), BelowOrEqual),
        Less => (constant.wrapping_sub(1), LessOrEqual),
        _ => (constant, condition),
    };
    // A constant next to an immediate, and not one itself, is far from where the numbers wrap.
    let fits = |constant: i64| immediate::is_arithmetic(constant.unsigned_abs());
    if !fits(constant) && fits(moved) { (moved, other) } else { (constant, condition) }
}

fn flag_test(condition: ir::Condition) -> Condition {
    use Condition::*;
    const IN_THE_ORDER_OF_THE_IR: [Condition; 10] =
        [Equal, NotEqual, Above, AboveOrEqual, Below, BelowOrEqual, Greater, GreaterOrEqual, Less, LessOrEqual];
    IN_THE_ORDER_OF_THE_IR[condition as usize]
}

/// The test after `fcmp`, unless it would take two, or none.
pub fn flag_test_of_floats(condition: FloatCondition) -> Option<Condition> {
    use Condition::*;
    let ordered = [
        None,
        Some(Equal),
        Some(Greater),
        Some(GreaterOrEqual),
        Some(Negative),
        Some(BelowOrEqual),
        None,
        Some(NoOverflow),
    ];
    match condition.contains(FloatCondition::UNORDERED) {
        false => ordered[usize::from(condition.bits())],
        true => ordered[usize::from((!condition).bits())].map(Condition::inverted),
    }
}
