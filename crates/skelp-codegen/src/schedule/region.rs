//! Lists a function's code as it will be emitted, and cuts the list into regions.
//!
//! A *region* is entered only at its top, and may be left at any of its *exits*. It runs on past a conditional branch
//! as long as nothing else leads to the next block, and ends at a call, at an instruction that must stand alone, or
//! when it is full. The prologue, the epilogue and every jump are spelled out, so no dependence is hidden.

use skelp_ir::Span;
use skelp_ir::index_vec::IndexVec;
use skelp_object::UnwindStep;
use smallvec::SmallVec;

use super::effects::Effects;
use super::liveness::{EVERYTHING, Liveness, parts_of};
use super::{Nature, Task};
use crate::Mechanism;
use crate::machine::{Block, BlockFlags, Exit, Function, Instruction, Opcode, RegisterSet, Traits};

/// A set of a region's nodes is one number.
pub type Nodes = u128;
pub const MOST_NODES: usize = Nodes::BITS as usize;

/// The words that a region may grow by for each of its exits, as guards leave less room for immediates.
pub const GROWTH_PER_EXIT: u32 = 1;

/// How far back an unwind step looks for the instruction that it describes.
const UNWIND_REACH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Body,
    Prologue,
    Epilogue,
    /// A branch that the region goes on after.
    Exit,
    /// A call, or a way out that waits for everything before it.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub instruction: Instruction,
    pub effects: Effects,
    pub part: Part,
    /// The block that it names, or `NONE`; and whether it is likely to go there.
    pub target: Block,
    pub is_likely: bool,
    pub is_in_epilogue: bool,
    /// Whether its packet is the last of its block.
    pub ends_block: bool,
    /// Live where it falls through, and where it branches to.
    pub live_after: RegisterSet,
    pub live_at_target: RegisterSet,
    /// In `Regions::steps`: the unwind steps that hold once it has run.
    pub steps: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub nodes: Span,
    /// The block that it starts in.
    pub block: Block,
    pub live_in: RegisterSet,
    /// Where its code would lie if everything were at its largest.
    pub bytes: Span,
    /// Whether a block ends with it, by falling through.
    pub ends_block: bool,
}

#[derive(Default)]
pub struct Regions {
    pub nodes: Vec<Node>,
    pub regions: Vec<Region>,
    pub steps: Vec<Instruction>,
    /// Where each block would start if everything were at its largest.
    pub starts: IndexVec<Block, u32>,
    bytes: u32,
    /// The nodes of one block, last first.
    listed: Vec<Node>,
}

impl Regions {
    /// `entries` counts the edges that lead to each block.
    pub fn list(&mut self, task: Task, function: &mut Function, liveness: &Liveness, entries: &IndexVec<Block, u32>) {
        self.nodes.clear();
        self.regions.clear();
        self.steps.clear();
        self.starts.clear();
        self.starts.resize(function.blocks.len(), 0);
        self.bytes = 0;
        let mut is_open = false;
        for position in 0..function.layout.len() {
            let block = function.layout[position];
            let next = function.layout.get(position + 1).copied().unwrap_or(Block::NONE);
            self.starts[block] = self.bytes;
            self.listed.clear();
            let live = self.list_exits(task, function, liveness, [block, next]);
            let goes_on = matches!(&self.listed[..], [branch] if branch.effects.demand.guard.is_some())
                && function.blocks[block].exit == Exit::Branch
                && entries[next] == 1
                && task.context.apply(Mechanism::SideExits);
            if goes_on {
                self.listed[0].part = Part::Exit;
            }
            let mut live = self.list_body(task, function, block, live, liveness.always);
            self.fuse_return(task, function);

            let has_exit = self.listed.first().is_some_and(|last| last.ends_block);
            while let Some(node) = self.listed.pop() {
                let is_alone = node.effects.is(Nature::ALONE);
                let is_full = self.regions.last().is_some_and(|region| region.nodes.len() == MOST_NODES);
                if !is_open || is_alone || is_full {
                    self.open(block, live);
                }
                is_open = !is_alone && !node.instruction.traits.contains(Traits::CALL);
                live = node.live_after;
                self.push(task, node);
            }
            if !has_exit {
                if self.regions.last().is_none_or(|region| region.block != block && !is_open) {
                    self.open(block, live);
                }
                self.regions.last_mut().into_iter().for_each(|region| region.ends_block = true);
            }
            is_open &= goes_on;
        }
    }

    fn open(&mut self, block: Block, live_in: RegisterSet) {
        let (nodes, bytes) =
            (Span::new(self.nodes.len(), self.nodes.len()), Span { start: self.bytes, end: self.bytes });
        self.regions.push(Region { nodes, block, live_in, bytes, ends_block: false });
    }

    fn push(&mut self, task: Task, node: Node) {
        let spare = match node.part {
            _ if node.instruction.opcode == Opcode::LOOP_END => task.resources.words.into(),
            Part::Exit => 1 + GROWTH_PER_EXIT,
            _ => u32::from(node.target != Block::NONE),
        };
        self.bytes =
            self.bytes.saturating_add(task.resources.word_bytes * (u32::from(node.effects.demand.words) + spare));
        self.nodes.push(node);
        if let Some(region) = self.regions.last_mut() {
            (region.nodes.end, region.bytes.end) = (self.nodes.len() as u32, self.bytes);
        }
    }

    /// Lists the fewest jumps that do for the terminator of `block`, and returns what is live before them.
    fn list_exits(
        &mut self,
        task: Task,
        function: &Function,
        liveness: &Liveness,
        [block, next]: [Block; 2],
    ) -> RegisterSet {
        let (edges, mut terminator) = (function.edges_of(block), parts_of(function, block)[3][0]);
        let jump = Instruction { location: terminator.location, ..Instruction::jump() };
        let mut live = liveness.after(function, block);
        let mut add = |instruction: Instruction, target: Block, is_likely, live_after| {
            let live_at_target = if target == Block::NONE { live_after } else { liveness.before(target) };
            let (node, ends_block) = (Node::new(task, function, instruction, Part::End), self.listed.is_empty());
            self.listed.push(Node { target, is_likely, ends_block, live_after, live_at_target, ..node });
            node.effects.live_before(live_after | live_at_target)
        };
        let (branch, onward) = match (function.blocks[block].exit, edges) {
            (Exit::Branch, [taken, other]) if terminator.opcode == Opcode::LOOP_END => (Some([taken, other]), other),
            (Exit::Branch, [taken, other]) if taken.target != other.target => {
                if taken.target == next || other.target != next && other.frequency > taken.frequency {
                    task.context.target.rewriting().invert_branch(&mut terminator);
                    (Some([other, taken]), taken)
                } else {
                    (Some([taken, other]), other)
                }
            }
            (Exit::Jump | Exit::Branch, [only, ..]) => (None, only),
            _ if terminator.opcode == Opcode::UNREACHABLE => return live,
            _ => return add(terminator, Block::NONE, false, live),
        };
        live = liveness.before(onward.target);
        if onward.target != next {
            add(jump, onward.target, true, live);
        }
        branch.map_or(live, |[taken, other]| add(terminator, taken.target, taken.frequency > other.frequency, live))
    }

    /// Lists the rest of `block`, without what is dead, and returns what is live before it.
    fn list_body(
        &mut self,
        task: Task,
        function: &Function,
        block: Block,
        mut live: RegisterSet,
        always: RegisterSet,
    ) -> RegisterSet {
        let [prologue, body, epilogue, _] = parts_of(function, block);
        let mut unplaced = SmallVec::<[_; 16]>::new();
        for (part, instructions) in [(Part::Epilogue, epilogue), (Part::Body, body), (Part::Prologue, prologue)] {
            for instruction in instructions.iter().rev() {
                if instruction.opcode == Opcode::UNWIND {
                    unplaced.push((*instruction, self.listed.len()));
                    continue;
                }
                let mut node = Node { live_after: live, ..Node::new(task, function, *instruction, part) };
                let effects = &node.effects;
                let has_code = effects.demand.words != 0;
                let is_idle = match has_code {
                    true => part == Part::Body && !effects.writes.is_empty() && (effects.outputs() & live).is_empty(),
                    false => effects.inputs().is_empty(),
                };
                if !has_code || effects.acts || !is_idle {
                    live = effects.live_before(live) | always;
                }
                if is_idle && !effects.acts {
                    continue;
                }
                if instruction.traits.contains(Traits::CALL) {
                    node.part = Part::End;
                } else if instruction.opcode == Opcode::LOOP_START {
                    node.target = function.edges_of(Block::from_raw(instruction.address.id))[0].target;
                }
                self.listed.push(node);
            }
        }
        for &(step, after) in unplaced.iter().rev() {
            self.attach(task, function, step, after, always);
        }
        live
    }

    /// Makes one instruction of the end of an epilogue and the return after it, if the target has one.
    fn fuse_return(&mut self, task: Task, function: &mut Function) {
        if let [end, last, ..] = &self.listed[..]
            && last.part == Part::Epilogue
            && let Some(instruction) = task.packing.fused(function, [&last.instruction, &end.instruction], None)
            && task.context.apply(Mechanism::Compounds)
        {
            let effects = task.effects(function, &instruction);
            self.listed[1] = Node { instruction, effects, is_in_epilogue: true, steps: last.steps, ..*end };
            self.listed.remove(0);
        }
    }

    /// Gives an unwind step to the instruction that makes it true, among those listed from `nearest` on.
    fn attach(&mut self, task: Task, function: &Function, step: Instruction, nearest: usize, frame: RegisterSet) {
        let registers = task.context.target.registers();
        let holds = |set: RegisterSet, number| set.iter().any(|register| registers.dwarf_number(register) == number);
        let causes = |node: &Node| match function.frame.unwind[step.immediate as usize] {
            UnwindStep::Saved { register, .. } => {
                node.effects.is(Nature::STORES) && holds(node.effects.reads, register)
            }
            UnwindStep::Restored(register) => holds(node.effects.writes, register),
            _ => !(node.effects.writes & frame).is_empty(),
        };
        let cause = nearest + self.listed[nearest..].iter().take(UNWIND_REACH).position(causes).unwrap_or(0);
        if cause == self.listed.len() {
            let carrier = Node::new(task, function, Instruction::nothing(), Part::Body);
            self.listed.push(Node { live_after: EVERYTHING, ..carrier });
        }
        let (steps, start) = (&mut self.listed[cause].steps, self.steps.len());
        self.steps.extend_from_within(steps.range());
        self.steps.push(step);
        *steps = Span::new(start, self.steps.len());
    }
}

impl Node {
    #[inline]
    fn new(task: Task, function: &Function, instruction: Instruction, part: Part) -> Self {
        Self {
            instruction,
            effects: task.effects(function, &instruction),
            part,
            target: Block::NONE,
            is_likely: false,
            is_in_epilogue: part == Part::Epilogue,
            ends_block: false,
            live_after: RegisterSet::EMPTY,
            live_at_target: RegisterSet::EMPTY,
            steps: Span::EMPTY,
        }
    }

    /// Whether it may run, with no guard, before an exit that comes before it, if its results are dead there.
    #[inline]
    pub fn is_speculable(&self) -> bool {
        self.part == Part::Body && self.effects.is_speculable
    }

    #[inline]
    pub fn is_guardable(&self) -> bool {
        self.part == Part::Body && self.effects.is(Nature::GUARDABLE)
    }

    #[inline]
    pub fn leaves(&self) -> bool {
        matches!(self.part, Part::Exit | Part::End)
    }
}

impl Region {
    /// Whether the registers that the prologue saves may be used in it.
    pub fn is_framed(&self, function: &Function) -> bool {
        !function.blocks[self.block].flags.contains(BlockFlags::FRAMELESS)
    }
}

/// The numbers of the nodes in `set`, from the lowest.
#[inline]
pub fn each(mut set: Nodes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// The number of the last node in `set`.
#[inline]
pub fn last(set: Nodes) -> Option<usize> {
    set.checked_ilog2().map(|number| number as usize)
}
