//! Tidies the counters of innermost loops. A *counter* is a parameter of the header that grows by a fixed step each trip.
//!
//! - Addresses that take a multiplication or a sum to compute get a counter or a base of their own: see [`addresses`].
//! - A counter that serves only to end the loop runs up to zero, so that its step sets the flags and no limit is kept.
//! - Pointers that keep pace with that counter are computed from it: see [`followers`].
//! - The old and the new value of a counter are kept from being alive together: see [`steps`].
//! - Where the hardware can run a loop, its trips are counted beforehand: see [`trips`].

mod addresses;
mod followers;
mod steps;
mod trips;

use skelp_ir::{Block, Build, Flags, Function, Instruction, Op, Type, Value, arithmetic};
use smallvec::SmallVec;

use self::addresses::Addresses;
use super::edit::{Edit, extend_list};
use super::splices::Splices;
use super::uses::UseTable;
use crate::control_flow::{ControlFlow, LoopId, Predecessor};
use crate::{Context, Mechanism};

/// A loop with more counters than this has no registers to gain.
const MOST_COUNTERS: usize = 8;

#[derive(Clone, Copy)]
struct Counter {
    parameter: Value,
    /// Among the header's parameters.
    position: usize,
    /// The instruction that takes the step.
    next: Value,
}

#[derive(Default)]
pub struct Induction {
    addresses: Addresses,
    /// The last block of each loop whose trips were counted.
    pub counted: Vec<Block>,
}

impl Induction {
    pub fn run(
        &mut self,
        context: &Context,
        function: &mut Function,
        flow: &ControlFlow,
        uses: &mut UseTable,
        splices: &mut Splices,
    ) {
        let counts_trips = context.target.emitting().packing().is_some_and(|it| it.resources().loop_counter.is_some())
            && context.allows(Mechanism::HardwareLoops);
        for id in flow.loops.indices() {
            let Some([entry, back]) = simple_edges(function, flow, id) else { continue };
            let blocks = flow.loops[id].blocks.of(&flow.order);
            let counters = SmallVec::new();
            let mut cycle = Cycle { context, function, flow, uses, splices, id, blocks, entry, back, counters };
            cycle.find_counters();
            if cycle.counters.is_empty() {
                continue;
            }
            if counts_trips && cycle.count_trips().is_some() {
                self.counted.push(back.block);
            }
            let reduces = !context.favors_size() && context.allows(Mechanism::StrengthReduction);
            let has_new_steps = reduces && self.addresses.reduce(&mut cycle);
            cycle.finish_trip(has_new_steps);
        }
        splices.apply(function);
    }
}

/// The edge into an innermost loop and the one that closes it, if there is just one of each.
fn simple_edges(function: &Function, flow: &ControlFlow, id: LoopId) -> Option<[Predecessor; 2]> {
    let cycle = &flow.loops[id];
    let (&header, body) = cycle.blocks.of(&flow.order).split_first()?;
    let &[entry, back] = flow.predecessors_of(header) else { return None };
    let is_inside = |block: Block| flow.blocks[block].innermost == id;
    let is_simple = body.iter().all(|&block| is_inside(block) && is_inside(flow.blocks[block].dominator))
        && is_inside(back.block)
        && flow.blocks[entry.block].innermost == cycle.parent
        && [entry, back].iter().all(|edge| matches!(function.exit_of(edge.block), Op::Jump | Op::Branch));
    is_simple.then_some([entry, back])
}

/// One loop, while it is being changed.
struct Cycle<'a> {
    context: &'a Context<'a>,
    function: &'a mut Function,
    flow: &'a ControlFlow,
    uses: &'a mut UseTable,
    splices: &'a mut Splices,
    id: LoopId,
    /// The header is first.
    blocks: &'a [Block],
    entry: Predecessor,
    back: Predecessor,
    counters: SmallVec<[Counter; MOST_COUNTERS]>,
}

impl Cycle<'_> {
    /// The block of `value`, if the loop computes it.
    #[inline]
    fn home(&self, value: Value) -> Option<Block> {
        let block = self.uses.get(value).filter(|_| !self.function[value].op.is_constant())?.block;
        self.flow.blocks.get(block).filter(|facts| facts.innermost == self.id).map(|_| block)
    }

    /// Whether `value` was there before this pass, and is the same on every trip.
    #[inline]
    fn is_invariant(&self, value: Value) -> bool {
        self.function[value].op.is_constant() || value < self.uses.len_idx() && self.home(value).is_none()
    }

    /// The uses of its old and new values, other than the step and the edge that passes that on.
    fn uses_of(&self, counter: Counter) -> u32 {
        self.uses[counter.parameter].count + self.uses[counter.next].count - 2
    }

    /// How much `counter` grows each trip, if that is a constant.
    fn distance(&self, counter: Counter) -> Option<i64> {
        let step = &self.function[counter.next];
        match step.op {
            Op::Offset => Some(step.immediate() as i64),
            Op::Add => self.function.as_signed_constant(step.operand(1)),
            _ => None,
        }
    }

    /// Stops passing `counter` on from one trip to the next.
    fn abandon(&mut self, counter: Counter) {
        let argument = self.argument(self.back, counter);
        self.function.lists[argument] = self.function.undefined(self.function.type_of(counter.next));
    }

    /// Where in `Function::lists` the argument is that `edge` passes to `counter`.
    fn argument(&self, edge: Predecessor, counter: Counter) -> usize {
        self.function.edges[edge.edge as usize].arguments.start as usize + counter.position
    }

    /// Puts what `write` appends last in `block`.
    fn append<T>(&mut self, block: Block, write: impl FnOnce(&mut Function) -> T) -> T {
        let end = self.function.blocks[block].instructions.end as usize - 1;
        self.splices.insert(self.function, block, end, write)
    }

    /// Adds a parameter to the header that grows from `start` by `step`, and returns its old and new values.
    fn new_counter(&mut self, start: Value, step: Value) -> (Value, Value) {
        let parameter = self.function.new_parameter(self.function.pointer);
        let next = self.append(self.back.block, |function| function.binary(Op::Add, parameter, step));
        let Function { lists, blocks, edges, .. } = self.function;
        extend_list(lists, &mut blocks[self.blocks[0]].parameters, [parameter]);
        extend_list(lists, &mut edges[self.entry.edge as usize].arguments, [start]);
        extend_list(lists, &mut edges[self.back.edge as usize].arguments, [next]);
        (parameter, next)
    }

    fn find_counters(&mut self) {
        let function = &*self.function;
        let arguments = function.arguments(&function.edges[self.back.edge as usize]);
        for (position, (&parameter, &next)) in function.parameters(self.blocks[0]).iter().zip(arguments).enumerate() {
            let step = &function[next];
            let counts = match step.op {
                Op::Offset => true,
                Op::Add | Op::Subtract | Op::Index => step.ty.is_integer() && self.is_invariant(step.operand(1)),
                _ => false,
            };
            if counts
                && step.operand(0) == parameter
                && step.ty != Type::I1
                && self.home(next).is_some()
                && self.counters.len() < MOST_COUNTERS
            {
                self.counters.push(Counter { parameter, position, next });
            }
        }
    }

    /// Ends the trip with the steps, and then the test.
    fn finish_trip(&mut self, has_new_steps: bool) {
        let test = self.find_test();
        if let Some((test, index)) = test {
            let last = self.counters.len() - 1;
            self.counters.swap(index, last);
            self.simplify_test(test, self.counters[last]);
        }
        // New addresses are not yet in the blocks, where they could be counted.
        let leads = test.is_some() && !has_new_steps && self.remove_followers();
        let mut has_moved = has_new_steps;
        for index in 0..self.counters.len() {
            let counter = self.counters[index];
            let test = test.map(|test| test.0);
            if self.uses_of(counter) == 0 {
                self.abandon(counter);
            } else {
                has_moved |= self.settle_step(counter, test, has_moved, leads && index + 1 == self.counters.len());
            }
        }
        if let (Some((test, _)), true) = (test, has_moved) {
            self.move_to_end(test);
        }
    }

    /// The comparison that only the loop's last branch uses, and the number of the counter on its left.
    fn find_test(&mut self) -> Option<(Value, usize)> {
        let branch = self.function[self.function.terminator(self.back.block)];
        let test = (branch.op == Op::Branch).then(|| branch.operand(0))?;
        let Op::Compare(condition) = self.function[test].op else { return None };
        if self.uses[test].count != 1 || self.home(test) != Some(self.back.block) {
            return None;
        }
        let (left, right) = self.function[test].pair();
        let counter =
            |value| self.counters.iter().position(|counter| [counter.parameter, counter.next].contains(&value));
        let index = counter(left).or_else(|| {
            let index = counter(right)?;
            self.function.replace(test, Instruction::new(Op::Compare(condition.swapped()), Type::I1, [right, left]));
            Some(index)
        })?;
        Some((test, index))
    }

    /// Makes a test for equality use the new value, and makes that zero at the end if nothing else needs the counter.
    fn simplify_test(&mut self, test: Value, counter: Counter) {
        let Counter { parameter, next, .. } = counter;
        let (tested, mut limit) = self.function[test].pair();
        if !matches!(self.function[test].op, Op::Compare(condition) if condition.is_equality())
            || !self.is_invariant(limit)
        {
            return;
        }
        let ty = self.function.type_of(next);
        let is_idle = self.uses_of(counter) == 1;
        let is_zero = |function: &Function, value| function.as_constant(value) == Some(0);
        if tested == parameter && (is_idle || self.function.as_constant(limit).is_some()) && self.precedes(next, test) {
            if !self.context.apply(Mechanism::LoopTests) {
                return;
            }
            limit = self.append(self.entry.block, |function| stepped(function, next, limit));
            self.function.operands_mut(test).copy_from_slice(&[next, limit]);
            self.function[next].flags = Flags::empty();
            self.uses[parameter].count -= 1;
            self.uses[next].count += 1;
        }
        if is_idle && !is_zero(self.function, limit) && self.context.apply(Mechanism::LoopTests) {
            let argument = self.argument(self.entry, counter);
            let start = self.function.lists[argument];
            self.function.lists[argument] =
                self.append(self.entry.block, |function| fold(function, Op::Subtract, start, limit));
            self.function.operands_mut(test)[1] = self.function.constant(ty, 0);
            self.function.debug.note_bias([parameter, next], limit);
            self.function[next].flags = Flags::empty();
        }
    }

    /// Whether `step` is computed before `test`, which is in the last block of the trip.
    fn precedes(&self, step: Value, test: Value) -> bool {
        let instructions = self.function.instructions(self.back.block);
        instructions.iter().rev().find(|&&value| value == step || value == test) == Some(&test)
    }
}

/// What the instruction `step` makes of `value` in place of its counter.
fn stepped(function: &mut Function, step: Value, value: Value) -> Value {
    let mut instruction = function[step].with_flags(Flags::empty());
    match instruction.op {
        Op::Offset => {
            let bytes = function.constant(instruction.ty, instruction.immediate());
            fold(function, Op::Add, value, bytes)
        }
        Op::Index => {
            instruction.operands_mut(&mut [])[0] = value;
            function.append(instruction)
        }
        op => fold(function, op, value, instruction.operand(1)),
    }
}

/// `left op right`, worked out now if it can be.
fn fold(function: &mut Function, op: Op, left: Value, right: Value) -> Value {
    let ty = function.type_of(left);
    match (op, function.as_constant(left), function.as_constant(right)) {
        (_, Some(left), Some(right)) if let Some(bits) = arithmetic::binary(op, ty, left, right) => {
            function.constant(ty, bits)
        }
        (Op::Add | Op::Subtract | Op::ShiftRight(_), _, Some(0))
        | (Op::Multiply, _, Some(1))
        | (Op::Multiply, Some(0), _) => left,
        (Op::Add, Some(0), _) | (Op::Multiply, Some(1), _) => right,
        _ if op.is_commutative() && function[left].op == Op::Constant => function.binary(op, right, left),
        _ => function.binary(op, left, right),
    }
}
