//! Removes pointers that only keep pace with another counter, and reaches their memory from that one.
//!
//! ```text
//! loop(i, p):  load p;  i += 1;  p += 4    =>    loop(i):  load (first p - first i * 4) + i * 4;  i += 1
//! ```

use skelp_ir::{Instruction, Op, Value};

use super::{Counter, Cycle, fold};
use crate::Mechanism;
use crate::prepare::edit::Edit;

impl Cycle<'_> {
    /// Removes the followers of the last counter, and says whether there were any.
    pub(super) fn remove_followers(&mut self) -> bool {
        let count = self.counters.len();
        let leader = self.counters[count - 1];
        let is_wide = self.function.type_of(leader.parameter) == self.function.pointer;
        let Some(pace) = self.distance(leader).filter(|_| is_wide && self.uses_of(leader) != 0) else { return false };
        for index in (0..count - 1).rev() {
            let counter = self.counters[index];
            let scales = |&scale: &i64| pace.checked_mul(scale) == self.distance(counter);
            if self.function[counter.next].op == Op::Offset
                && let Some(scale) = [1, 2, 4, 8].into_iter().find(scales)
                && self.only_addresses(counter)
                && self.context.apply(Mechanism::CounterSharing)
            {
                self.follow(counter, leader, scale);
                self.counters.remove(index);
            }
        }
        self.counters.len() != count
    }

    /// Whether nothing but loads and stores in the loop use `counter`, at constant offsets.
    fn only_addresses(&self, counter: Counter) -> bool {
        let function = &*self.function;
        let is_counter = |value: Value| value == counter.parameter || value == counter.next;
        let is_near = |value: Value| {
            is_counter(value) || function[value].op == Op::Offset && is_counter(function[value].operand(0))
        };
        let mut unexplained = i64::from(self.uses_of(counter));
        for &value in self.blocks.iter().flat_map(|&block| function.instructions(block)) {
            match (function[value].op, function.operands(value)) {
                (Op::Load, &[address]) | (Op::Store, &[_, address]) if is_near(address) => unexplained -= 1,
                (Op::Offset, &[base]) if is_counter(base) && value != counter.next => {
                    unexplained += i64::from(self.uses[value].count) - 1;
                }
                _ => {}
            }
        }
        unexplained == 0
    }

    fn follow(&mut self, counter: Counter, leader: Counter, scale: i64) {
        let (header, pointer) = (self.blocks[0], self.function.pointer);
        let [start, leader_start] =
            [counter, leader].map(|counter| self.function.lists[self.argument(self.entry, counter)]);
        let base = self.append(self.entry.block, |function| {
            let scale = function.constant(pointer, scale as u64);
            let scaled = fold(function, Op::Multiply, leader_start, scale);
            fold(function, Op::Subtract, start, scaled)
        });
        // The parameter's row becomes the sum, and so keeps its users. An unused parameter keeps its place.
        let sum = Instruction::new(Op::Index, pointer, [base, leader.parameter]).with_index(scale as u32);
        self.function.replace(counter.parameter, sum);
        let top = self.function.blocks[header].instructions.start as usize;
        self.splices.insert(self.function, header, top, |function| function.order.push(counter.parameter));
        let place = self.function.blocks[header].parameters.start as usize + counter.position;
        self.function.lists[place] = self.function.new_parameter(pointer);
        self.abandon(counter);
        self.uses[leader.parameter].count += 1;
    }
}
