//! If-conversion: the short arm of a branch moves up into the block that branches, under the branch's own guard.
//!
//! ```text
//!       if (p0) jump skip
//!       r1 = add(r1,#1)            =>        if (!p0) r1 = add(r1,#1)
//! skip: ...                                  ...
//! ```
//!
//! An instruction needs no guard if it is harmless on the other path. Once both edges lead to one block the branch goes,
//! and blocks that now simply follow each other are joined, which makes longer regions.

use skelp_ir::Span;
use skelp_ir::index_vec::IndexVec;

use super::effects::Effects;
use super::liveness::Liveness;
use super::{Guard, Nature, Task};
use crate::Mechanism;
use crate::machine::{Block, BlockData, BlockFlags, Exit, Function, Instruction, Opcode, Operand, RegisterSet, Role};

/// The most instructions in the arms of a branch that is to vanish, and the most that may run in vain on average.
const LONGEST_ARMS: usize = 10;
const MOST_WASTE: f32 = 2.0;

/// The most instructions in an arm that moves up only to save its jump, and the least share of runs that it has.
const LONGEST_DETOUR: usize = 1;
const LEAST_DETOUR_SHARE: f32 = 0.25;

/// A block is not joined to one longer than this, which bounds the copying.
const LONGEST_JOINED: usize = 256;

/// Where an edge leads, perhaps by way of a block that could move up.
#[derive(Clone, Copy)]
struct Arm {
    block: Option<Block>,
    length: usize,
    end: Block,
}

struct Conversion<'a> {
    task: Task<'a>,
    function: &'a mut Function,
    liveness: &'a Liveness,
    entries: &'a mut IndexVec<Block, u32>,
}

/// `entries` counts the edges that lead to each block, and is kept true.
pub fn convert(task: Task, function: &mut Function, liveness: &Liveness, entries: &mut IndexVec<Block, u32>) {
    let mut layout = std::mem::take(&mut function.layout);
    let mut conversion = Conversion { task, function, liveness, entries };
    // Going backwards, inner branches come first. What is kept gathers at the end of the layout.
    let mut kept = layout.len();
    for position in (0..layout.len()).rev() {
        let block = layout[position];
        if conversion.is_gone(block) {
            continue;
        }
        conversion.branch(block, layout.get(kept).copied());
        loop {
            kept += layout[kept..].iter().take_while(|&&next| conversion.is_gone(next)).count();
            if !layout.get(kept).is_some_and(|&next| conversion.join(block, next)) {
                break;
            }
        }
        kept -= 1;
        layout[kept] = block;
    }
    layout.drain(..kept);
    layout.retain(|&block| !conversion.is_gone(block));
    function.layout = layout;
}

impl Conversion<'_> {
    fn is_gone(&self, block: Block) -> bool {
        self.function.blocks[block].instructions.is_empty()
    }

    fn effects(&self, instruction: &Instruction) -> Effects {
        self.task.effects(self.function, instruction)
    }

    fn body(&self, block: Block) -> Span {
        let span = self.function.blocks[block].instructions;
        Span { end: span.end - 1, ..span }
    }

    /// Whether only `block` leads to `next`, and the frame is the same in both.
    fn owns(&self, block: Block, next: Block) -> bool {
        let [own, other] = [block, next].map(|block| self.function.blocks[block].flags);
        self.entries[next] == 1
            && next != block
            && !other.contains(BlockFlags::PROLOGUE)
            && own.ends_with_frame() == other.ends_with_frame()
    }

    fn branch(&mut self, block: Block, next: Option<Block>) {
        let (data, &[first, second]) = (self.function.blocks[block], self.function.edges_of(block)) else { return };
        if data.exit != Exit::Branch || !self.task.context.allows(Mechanism::IfConversion) {
            return;
        }
        let guard = self.effects(&self.function.instructions[data.instructions.end as usize - 1]).demand.guard;
        let (edges, total) = ([first, second], (first.frequency + second.frequency).max(f32::MIN_POSITIVE));
        let mut arms = [0, 1].map(|side| self.arm(block, edges[side].target, edges[1 - side].target, guard));
        for side in [0, 1] {
            if arms[side].end == edges[1 - side].target {
                arms[1 - side] = Arm { block: None, length: 0, end: arms[side].end };
            }
        }
        let waste: f32 = [0, 1].map(|side| arms[side].length as f32 * edges[1 - side].frequency / total).iter().sum();
        let vanishes = guard.is_some()
            && arms[0].end == arms[1].end
            && arms[0].length + arms[1].length <= LONGEST_ARMS
            && waste <= MOST_WASTE;
        for side in [0, 1] {
            let Arm { block: Some(arm), length, .. } = arms[side] else { continue };
            let is_detour =
                length <= LONGEST_DETOUR && Some(arm) != next && edges[side].frequency >= LEAST_DETOUR_SHARE * total;
            if vanishes || is_detour {
                self.absorb(block, side, guard.map(|guard| if side == 0 { guard } else { guard.opposite() }), vanishes);
                self.task.context.applied(Mechanism::IfConversion);
                if !vanishes {
                    break;
                }
            }
        }
        if vanishes {
            let (data, function) = (self.function.blocks[block], &mut *self.function);
            let branch = &mut function.instructions[data.instructions.end as usize - 1];
            *branch = Instruction { location: branch.location, ..Instruction::jump() };
            function.edges[data.edges.start as usize].frequency = total;
            function.blocks[block] =
                BlockData { exit: Exit::Jump, edges: Span { end: data.edges.start + 1, ..data.edges }, ..data };
            self.entries[arms[0].end] -= 1;
        }
    }

    /// The arm of `block` that starts at `target`. The other path goes to `other`.
    fn arm(&self, block: Block, target: Block, other: Block, guard: Option<Guard>) -> Arm {
        let (data, body) = (&self.function.blocks[target], self.body(target).of(&self.function.instructions));
        let predicate = guard.map_or(RegisterSet::EMPTY, |guard| RegisterSet::EMPTY.with(guard.predicate));
        // The other arm may move up too, and then what follows it is what matters.
        let onward = self.function.edges_of(other).first().filter(|_| self.function.blocks[other].exit == Exit::Jump);
        let live =
            self.liveness.before(other) | onward.map_or(RegisterSet::EMPTY, |edge| self.liveness.before(edge.target));
        let can_move = |instruction: &Instruction| {
            let effects = self.effects(instruction);
            (effects.outputs() & predicate).is_empty()
                && instruction.opcode != Opcode::LOOP_START
                && (guard.is_some() && effects.is(Nature::GUARDABLE) || is_harmless(&effects, live))
        };
        if data.exit == Exit::Jump
            && self.owns(block, target)
            && body.len() <= LONGEST_ARMS
            && body.iter().all(can_move)
        {
            return Arm { block: Some(target), length: body.len(), end: self.function.edges_of(target)[0].target };
        }
        Arm { block: None, length: 0, end: target }
    }

    /// Moves the arm on one `side` of `block` up to before the branch.
    fn absorb(&mut self, block: Block, side: usize, guard: Option<Guard>, vanishes: bool) {
        let edges = self.function.blocks[block].edges.start as usize;
        let [arm, other] = [side, 1 - side].map(|side| self.function.edges[edges + side].target);
        let (end, live) = (self.function.edges_of(arm)[0].target, self.liveness.before(other));
        let (own, start) = (self.body(block), self.function.instructions.len());
        self.function.instructions.extend_from_within(own.range());
        for index in self.body(arm).range() {
            let mut instruction = self.function.instructions[index];
            let effects = self.effects(&instruction);
            // With a guard, a result that both arms write can be written by both in one packet.
            let is_shared =
                vanishes && !(effects.writes & self.liveness.before(end)).is_empty() && effects.is(Nature::GUARDABLE);
            if let Some(guard) = guard.filter(|_| is_shared || !is_harmless(&effects, live)) {
                // A guarded write kills nothing, so this says that the old value is not needed.
                for register in (effects.writes - live - effects.reads).iter() {
                    let result = Operand::physical(Role::Definition, register);
                    let undefined = self.function.with_operands(Instruction::nothing(), &[result]);
                    self.function.instructions.push(undefined);
                }
                instruction = self.task.guarded(self.function, &instruction, guard);
            }
            self.function.instructions.push(instruction);
        }
        self.function.instructions.push(self.function.instructions[own.end as usize]);
        self.function.blocks[block].instructions = Span::new(start, self.function.instructions.len());
        self.function.edges[edges + side].target = end;
        self.function.blocks[arm].instructions = Span::EMPTY;
    }

    /// Appends `next` to `block` if it only ever follows that, and says whether it did.
    fn join(&mut self, block: Block, next: Block) -> bool {
        let (head, tail) = (self.function.blocks[block], self.function.blocks[next]);
        if head.exit != Exit::Jump
            || self.function.edges_of(block)[0].target != next
            || !self.owns(block, next)
            || tail.instructions.len() > LONGEST_JOINED
        {
            return false;
        }
        let (own, start) = (self.body(block), self.function.instructions.len());
        self.function.instructions.extend_from_within(own.range());
        self.function.instructions.extend_from_within(tail.instructions.range());
        let instructions = Span::new(start, self.function.instructions.len());
        self.function.blocks[block] = BlockData { instructions, edges: tail.edges, exit: tail.exit, ..head };
        self.function.blocks[next].instructions = Span::EMPTY;
        true
    }
}

/// Whether an instruction may run, with no guard, on a path where `live` is.
fn is_harmless(effects: &Effects, live: RegisterSet) -> bool {
    effects.is_speculable && !effects.is(Nature::ALONE) && (effects.outputs() & live).is_empty()
}
