//! Hardware loops, whose count, test and jump take no room in any packet.
//!
//! Preparation gives a loop that it can count a counter of its own, which starts above zero and runs down. Up to here
//! that is ordinary code, so it stays right if allocation spills the counter. If it is still plain, the hardware takes
//! over:
//!
//! ```text
//!                                                       loop0(top,r2)
//! top:  ...                                       top:  ...
//!       r2 = add(r2,#-1)                   =>           :endloop0
//!       p0 = cmp.eq(r2,#0); if (!p0) jump top
//! ```

use skelp_ir::Span;
use skelp_ir::index_vec::IndexVec;

use super::effects::units;
use super::liveness::{Liveness, parts_of};
use super::{Sum, Task};
use crate::Mechanism;
use crate::machine::{
    Address, Block, BlockFlags, Exit, Function, Instruction, Opcode, Operand, Register, RegisterSet, Role, Traits,
    Width,
};

/// Keeps the last block of a counted loop whole until the loop is converted.
pub fn mark_counted(function: &mut Function, latch: Block) {
    function.blocks[latch].flags |= BlockFlags::COUNTED;
    function.instructions[function.blocks[latch].instructions.end as usize - 1].traits |= Traits::UNIQUE;
}

#[derive(Default)]
pub struct HardwareLoops {
    /// For each block, the last block of the loop that it was found in.
    owners: IndexVec<Block, Block>,
    members: Vec<Block>,
    /// The target and source of each edge, in order.
    edges: Vec<(Block, Block)>,
}

/// The end of a trip.
struct Count {
    register: Register,
    /// In `Function::instructions`.
    step: usize,
    test: usize,
    /// Which of the block's edges goes round again.
    back: usize,
}

impl HardwareLoops {
    pub fn run(&mut self, task: Task, function: &mut Function, liveness: &mut Liveness) {
        let is_counted = |function: &Function, block: Block| function.blocks[block].flags.contains(BlockFlags::COUNTED);
        let Some(counter) = task.resources.loop_counter else { return };
        if !function.layout.iter().any(|&block| is_counted(function, block)) {
            return;
        }
        self.owners.clear();
        self.owners.resize(function.blocks.len(), Block::NONE);
        self.edges.clear();
        for &block in &function.layout {
            self.edges.extend(function.edges_of(block).iter().map(|edge| (edge.target, block)));
        }
        self.edges.sort_unstable();
        for position in 0..function.layout.len() {
            let latch = function.layout[position];
            if is_counted(function, latch)
                && let Some(count) = find_count(task, function, liveness, latch)
                && self.find_members(task, function, liveness, latch, &count)
                && self.entries(latch).all(|entry| self.can_start(function, liveness, entry, counter))
            {
                task.context.applied(Mechanism::HardwareLoops);
                self.entries(latch).for_each(|entry| start(task, function, [entry, latch], count.register, counter));
                end(function, latch, &count, counter);
                self.members.iter().for_each(|&block| liveness.replace(block, units(count.register), units(counter)));
            }
        }
    }

    /// Lists the blocks that carry the count round to `latch`, and says whether they leave it and the hardware alone.
    fn find_members(
        &mut self,
        task: Task,
        function: &Function,
        liveness: &Liveness,
        latch: Block,
        count: &Count,
    ) -> bool {
        let taken = units(count.register) | task.resources.loop_counter.map_or(RegisterSet::EMPTY, units);
        self.members.clear();
        self.members.push(function.edges_of(latch)[count.back].target);
        let mut next = 0;
        while let Some(&block) = self.members.get(next) {
            if self.owners[block] != Block::NONE {
                self.members.swap_remove(next);
                if self.owners[block] == latch { continue } else { return false }
            }
            (self.owners[block], next) = (latch, next + 1);
            let [prologue, ..] = parts_of(function, block);
            let touches = |index: usize| {
                let effects = task.effects(function, &function.instructions[index]);
                !((effects.inputs() | effects.outputs()) & taken).is_empty()
            };
            let mut others =
                function.blocks[block].instructions.range().filter(|&index| index != count.step && index != count.test);
            if !prologue.is_empty()
                || !matches!(function.blocks[block].exit, Exit::Jump | Exit::Branch | Exit::Table(_))
                || others.any(touches)
            {
                return false;
            }
            let targets = function.edges_of(block).iter().map(|edge| edge.target);
            self.members.extend(targets.filter(|&target| liveness.before(target).contains(count.register)));
        }
        self.owners[latch] == latch
    }

    /// The blocks outside the loop that lead into it.
    fn entries(&self, latch: Block) -> impl Iterator<Item = Block> {
        let edges_to = |&block: &Block| {
            let edges = self.edges[self.edges.partition_point(|edge| edge.0 < block)..].iter();
            edges.take_while(move |edge| edge.0 == block).map(|edge| edge.1)
        };
        self.members.iter().flat_map(edges_to).filter(move |&source| self.owners[source] != latch)
    }

    /// Whether the hardware can be set at the end of `block`, whichever way that goes on.
    fn can_start(&self, function: &Function, liveness: &Liveness, block: Block, counter: Register) -> bool {
        let (data, instructions) = (&function.blocks[block], function.instructions_of(block));
        matches!(data.exit, Exit::Jump | Exit::Branch)
            && !data.flags.contains(BlockFlags::COUNTED)
            && !liveness.after(function, block).contains(counter)
            && !instructions.iter().any(|instruction| instruction.opcode == Opcode::LOOP_START)
    }
}

fn find_count(task: Task, function: &Function, liveness: &Liveness, latch: Block) -> Option<Count> {
    let (span, edges) = (function.blocks[latch].instructions, function.edges_of(latch));
    let effects = |index: usize| task.effects(function, &function.instructions[index]);
    let last_writer =
        |register, end: usize| (span.start as usize..end).rfind(|&index| effects(index).outputs().contains(register));
    let branch = span.end as usize - 1;
    let predicate = effects(branch).demand.guard.filter(|_| function.blocks[latch].exit == Exit::Branch)?.predicate;
    let test = last_writer(predicate, branch)?;
    let register = effects(test).reads.first().filter(|_| effects(test).reads.len() == 1)?;
    let step = last_writer(register, test)?;
    let back = edges.iter().position(|edge| liveness.before(edge.target).contains(register))?;
    let decrement = Sum { result: register, source: Some(register), addend: -1 };
    let is_plain = task.packing.as_sum(function, &function.instructions[step]) == Some(decrement)
        && !liveness.before(edges[1 - back].target).contains(register)
        && !liveness.after(function, latch).contains(predicate)
        && !(test + 1..branch).any(|index| effects(index).inputs().contains(predicate));
    is_plain.then_some(Count { register, step, test, back })
}

/// Sets the hardware, at the end of `entry`, to the count in `register`.
fn start(task: Task, function: &mut Function, [entry, latch]: [Block; 2], register: Register, counter: Register) {
    let span = function.blocks[entry].instructions;
    let writes = |instruction: &&Instruction| task.effects(function, instruction).outputs().contains(register);
    let sum = function.instructions_of(entry).iter().rfind(writes).and_then(|last| task.packing.as_sum(function, last));
    let constant =
        sum.filter(|sum| sum.source.is_none() && (1..=task.resources.most_constant_trips).contains(&sum.addend));

    let terminator = function.instructions[span.end as usize - 1];
    let mut setting =
        Instruction { location: terminator.location, ..Instruction::new(Opcode::LOOP_START, Width::Bits32) };
    (setting.address, setting.immediate) =
        (Address { id: latch.raw(), ..Address::default() }, constant.map_or(0, |sum| sum.addend));
    let operands = [register.into(), Operand::physical(Role::Definition, counter)];
    let setting = function.with_operands(setting, &operands[usize::from(constant.is_some())..]);
    let first = function.instructions.len();
    function.instructions.extend_from_within(span.start as usize..span.end as usize - 1);
    function.instructions.extend([setting, terminator]);
    function.blocks[entry].instructions = Span::new(first, function.instructions.len());
}

fn end(function: &mut Function, latch: Block, count: &Count, counter: Register) {
    let data = function.blocks[latch];
    let branch = data.instructions.end as usize - 1;
    let instruction = Instruction {
        location: function.instructions[branch].location,
        ..Instruction::new(Opcode::LOOP_END, Width::Bits32)
    };
    function.instructions[branch] = function.with_operands(instruction, &[counter.into()]);
    for index in [count.step, count.test] {
        function.instructions[index] = Instruction::nothing();
    }
    data.edges.of_mut(&mut function.edges).swap(0, count.back);
}
