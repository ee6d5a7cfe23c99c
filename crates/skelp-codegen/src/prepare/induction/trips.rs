//! Counts the trips of a loop before it starts, for a target whose hardware can then run it.
//!
//! The loop gets a counter that starts at that number, which is never zero, and ends it on reaching zero:
//!
//! ```text
//! loop(i = a):  i += 4;  until i == b    =>    loop(i = a, n = (b - a) >> 2):  i += 4;  n -= 1;  until n == 0
//! ```
//!
//! That is right only if the counter meets its limit exactly, and the number fits: a counter that steps by one and
//! starts at its limit goes all the way round.

use skelp_ir::{Block, Condition, Flags, Function, Instruction, Op, Sign, Type, Value};

use super::{Counter, Cycle, fold};
use crate::prepare::edit::{Edit, is_same};

/// How many dominators are searched for a test that guards the loop, and how deep an expression is.
const MOST_GUARDS: usize = 8;
const DEEPEST: u32 = 4;

const NO_WRAP: Flags = Flags::NO_SIGNED_WRAP.union(Flags::NO_UNSIGNED_WRAP);

impl Cycle<'_> {
    /// Gives the loop such a counter if it can.
    pub(super) fn count_trips(&mut self) -> Option<()> {
        let (test, index) = self.find_test().filter(|_| self.runs_straight())?;
        let (counter, function) = (self.counters[index], &*self.function);
        let (tested, limit) = function[test].pair();
        let goes_on_if_true = self.back.edge == function.blocks[self.back.block].edges.start;
        let condition = if goes_on_if_true { Condition::NotEqual } else { Condition::Equal };
        let step = self.distance(counter).filter(|step| step.unsigned_abs().is_power_of_two())?;
        let (start, shift) = (function.lists[self.argument(self.entry, counter)], step.trailing_zeros());
        let (ty, tests_new) = (function.pointer, tested == counter.next);
        let is_simple = function[test].op == Op::Compare(condition) && function.type_of(tested) == ty;
        let never_wraps = tests_new && function[tested].flags.intersects(NO_WRAP);
        let meets_limit = never_wraps || [start, limit].iter().all(|&value| self.low_zeros(value, DEEPEST) >= shift);
        let is_short = never_wraps
            || tests_new && self.is_guarded(start, limit)
            || self.counters.iter().any(|&other| self.bounds(other, 1 << shift));
        // With a longer step, even the trips of a whole round can be counted.
        if !(is_simple && self.is_invariant(limit) && meets_limit && (is_short || shift != 0)) {
            return None;
        }

        let trips = self.append(self.entry.block, |function| {
            let with = |function: &mut Function, op, value, number: u64| {
                let number = function.constant(ty, number);
                fold(function, op, value, number)
            };
            let [from, to] = if step > 0 { [start, limit] } else { [limit, start] };
            let skips_first = tests_new && !is_short;
            let mut trips = fold(function, Op::Subtract, to, from);
            trips = with(function, Op::Subtract, trips, u64::from(skips_first) << shift);
            trips = with(function, Op::ShiftRight(Sign::Unsigned), trips, shift.into());
            with(function, Op::Add, trips, u64::from(skips_first || !tests_new))
        });
        let step = self.function.constant(ty, u64::MAX >> (64 - ty.bits()));
        let (_, left) = self.new_counter(trips, step);
        let zero = self.function.constant(ty, 0);
        self.function.replace(test, Instruction::new(Op::Compare(condition), Type::I1, [left, zero]));
        self.move_to_end(test);
        self.uses[tested].count -= 1;
        Some(())
    }

    /// Whether the loop calls nothing, and is left only at the end of a trip.
    fn runs_straight(&self) -> bool {
        let function = &*self.function;
        self.blocks.iter().all(|&block| {
            let stays = function.edges_of(block).iter().all(|edge| self.flow.blocks[edge.target].innermost == self.id);
            (stays || block == self.back.block)
                && !function
                    .instructions(block)
                    .iter()
                    .any(|&value| matches!(function[value].op, Op::Call | Op::Invoke))
        })
    }

    /// How many of the low bits of `value` are sure to be zero.
    fn low_zeros(&self, value: Value, depth: u32) -> u32 {
        let instruction = &self.function[value];
        let of =
            |position| depth.checked_sub(1).map_or(0, |depth| self.low_zeros(instruction.operand(position), depth));
        match instruction.op {
            Op::Constant => instruction.immediate().trailing_zeros(),
            Op::And => of(0).max(of(1)),
            Op::Add | Op::Subtract | Op::Or => of(0).min(of(1)),
            Op::ShiftLeft => self.function.as_constant(instruction.operand(1)).map_or(0, |amount| amount as u32),
            _ => 0,
        }
    }

    /// Whether the two are known to differ when the loop is entered.
    fn is_guarded(&self, start: Value, limit: Value) -> bool {
        let function = &*self.function;
        if let (Some(start), Some(limit)) = (function.as_constant(start), function.as_constant(limit)) {
            return start != limit;
        }
        let dominators = std::iter::successors(Some(self.entry.block), |&block| {
            Some(self.flow.blocks[block].dominator).filter(|&dominator| dominator != Block::NONE)
        });
        let only_ways = dominators.take(MOST_GUARDS).filter_map(|block| match self.flow.predecessors_of(block) {
            &[only] => Some(only),
            _ => None,
        });
        [self.entry].into_iter().chain(only_ways).any(|way| {
            let branch = &function[function.terminator(way.block)];
            let test = (branch.op == Op::Branch).then(|| &function[branch.operand(0)]);
            let Some((Op::Compare(condition), test)) = test.map(|test| (test.op, test)) else { return false };
            let known =
                if way.edge == function.blocks[way.block].edges.start { condition } else { condition.inverse() };
            let are = |(one, other)| is_same(function, one, start) && is_same(function, other, limit);
            let (left, right) = test.pair();
            use Condition::*;
            matches!(known, NotEqual | Above | Below | Greater | Less) && (are((left, right)) || are((right, left)))
        })
    }

    /// Whether `other` would overflow, with undefined behaviour, before a counter that moves by `stride` went round.
    fn bounds(&self, other: Counter, stride: u64) -> bool {
        let function = &*self.function;
        let addresses = |&value: &Value| match (function[value].op, function.operands(value)) {
            (Op::Load, &[address]) | (Op::Store, &[_, address]) => self.grows_from(address, other.parameter, DEEPEST),
            _ => false,
        };
        function[other.next].flags.contains(NO_WRAP)
            && self.distance(other).is_some_and(|distance| distance > 0 && distance.unsigned_abs() >= stride)
            && [self.blocks[0], self.back.block].iter().any(|&block| function.instructions(block).iter().any(addresses))
    }

    /// Whether `value` is poison if `source` is.
    fn grows_from(&self, value: Value, source: Value, depth: u32) -> bool {
        let spreads =
            matches!(self.function[value].op, Op::Index | Op::Offset | Op::Add | Op::Or | Op::Multiply | Op::ShiftLeft);
        value == source
            || spreads
                && depth > 0
                && self.function.operands(value).iter().any(|&operand| self.grows_from(operand, source, depth - 1))
    }
}
