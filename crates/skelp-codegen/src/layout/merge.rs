//! Tail merging: blocks that end in the same instructions, and go on to the same place, share one copy of them.
//!
//! ```text
//! a: x; p; q; jump z        a: x; jump t
//! b: y; p; q; jump z        b: y; jump t
//!                           t: p; q; jump z
//! ```
//!
//! Blocks are grouped by where they go, and a group is followed backwards while its members agree. Where they stop
//! agreeing the tail is shared if that pays, and each smaller group that still agrees is followed further. The work is
//! thus in proportion to the instructions that match.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use skelp_ir::{Location, Span};

use super::epilogue_length;
use crate::machine::{Block, BlockData, BlockFlags, Edge, Exit, Function, Instruction, Traits};
use crate::{Context, Mechanism};

/// The instructions that a tail must have to be worth a jump, normally and when size comes first.
const SHORTEST_TAIL: u32 = 3;
const SHORTEST_TAIL_FOR_SIZE: u32 = 2;

#[derive(Clone, Copy)]
struct Member {
    /// What the members are sorted by: where they go, or a hash of the next instruction back.
    key: u64,
    block: Block,
}

#[derive(Clone, Copy)]
struct Group {
    members: Span,
    /// How many of their last instructions, the terminator among them, are known to agree.
    depth: u32,
}

#[derive(Default)]
pub struct Merging {
    members: Vec<Member>,
    groups: Vec<Group>,
}

impl Merging {
    /// Says whether a block was left empty.
    pub fn run(&mut self, context: &Context, function: &mut Function) -> bool {
        if !context.allows(Mechanism::TailMerging) {
            return false;
        }
        self.members.clear();
        for (block, data) in function.blocks.iter_enumerated() {
            let place = match data.exit {
                _ if data.flags.contains(BlockFlags::PROLOGUE) => continue,
                Exit::Jump | Exit::Unreachable if data.instructions.len() == 1 => continue,
                Exit::Jump => function.edges_of(block)[0].target,
                Exit::Return | Exit::TailCall | Exit::Unreachable => Block::NONE,
                _ => continue,
            };
            // Each jump to a computed goto is about to get its own copy, which merging would undo.
            if function.blocks.get(place).is_none_or(|target| target.exit != Exit::Indirect) {
                // The last opcode sets most blocks apart at once.
                let last =
                    &function.instructions[data.instructions.end as usize - 1 - usize::from(data.exit == Exit::Jump)];
                let key = u64::from(place.raw()) << 32 | u64::from(last.opcode.0) << 8 | u64::from(data.flags.bits());
                self.members.push(Member { key, block });
            }
        }
        self.divide(Span::new(0, self.members.len()), 0);
        for group in &mut self.groups {
            let first = self.members[group.members.start as usize].block;
            group.depth = u32::from(function.blocks[first].exit == Exit::Jump);
        }

        let mut has_emptied = false;
        while let Some(mut group) = self.groups.pop() {
            while self.agree(function, group) {
                group.depth += 1;
            }
            has_emptied |= self.share(context, function, &mut group);
            for member in group.members.of_mut(&mut self.members) {
                // A block with nothing more to offer gets a key of its own.
                member.key = from_end(function, member.block, group.depth)
                    .map_or(member.block.raw().into(), |instruction| hash(function, instruction));
            }
            // Unequal instructions with one hash would otherwise be tried for ever.
            if group.members.of(&self.members).windows(2).any(|pair| pair[0].key != pair[1].key) {
                self.divide(group.members, group.depth);
            }
        }
        has_emptied
    }

    /// Makes a group of each two or more of `members` that have one key.
    fn divide(&mut self, members: Span, depth: u32) {
        members.of_mut(&mut self.members).sort_unstable_by_key(|member| (member.key, member.block));
        let mut start = members.start;
        for run in members.of(&self.members).chunk_by(|left, right| left.key == right.key) {
            let end = start + run.len() as u32;
            if run.len() > 1 {
                self.groups.push(Group { members: Span { start, end }, depth });
            }
            start = end;
        }
    }

    /// Whether the members agree on one more instruction.
    fn agree(&self, function: &Function, group: Group) -> bool {
        let mut next =
            group.members.of(&self.members).iter().map(|member| from_end(function, member.block, group.depth));
        let Some(first) = next.next().flatten() else { return false };
        next.all(|other| other.is_some_and(|other| function.are_alike(first, other)))
    }

    /// Moves the group's common tail to a block of its own, if that pays, and says whether that emptied a block.
    fn share(&mut self, context: &Context, function: &mut Function, group: &mut Group) -> bool {
        let members = group.members.of(&self.members);
        let model = function.blocks[members[0].block];
        let instructions = function.instructions_of(members[0].block);
        let mut length = group.depth;
        while length > 0 && inherits_flags(&instructions[instructions.len() - length as usize..]) {
            length -= 1;
        }
        let saved = match model.exit {
            Exit::Return | Exit::TailCall if length > 0 => length + epilogue_length(function, members[0].block) as u32,
            _ => length.saturating_sub(1),
        };
        let shortest = if context.favors_size() { SHORTEST_TAIL_FOR_SIZE } else { SHORTEST_TAIL };
        // A block that is all tail vanishes, and needs no jump.
        let whole = members.iter().filter(|member| function.blocks[member.block].instructions.len() == length as usize);
        let whole = whole.count();
        if saved == 0 || saved < shortest && whole + 1 < members.len() {
            return false;
        }

        let frequency = members.iter().map(|member| function.blocks[member.block].frequency).sum();
        let start = function.instructions.len();
        function
            .instructions
            .extend_from_within((model.instructions.end - length) as usize..model.instructions.end as usize);
        let instructions = Span::new(start, function.instructions.len());
        // The code now stands for several places in the source.
        instructions
            .of_mut(&mut function.instructions)
            .iter_mut()
            .for_each(|shared| shared.location = Location::default());
        model.edges.of_mut(&mut function.edges).iter_mut().for_each(|edge| edge.frequency = frequency);
        let tail = function.blocks.push(BlockData { instructions, frequency, ..model });
        for member in members {
            let data = &mut function.blocks[member.block];
            data.instructions.end -= length - 1;
            function.instructions[data.instructions.end as usize - 1] = Instruction::jump();
            data.exit = Exit::Jump;
            data.edges = Span::append(&mut function.edges, [Edge::to(tail, data.frequency)]);
            context.applied(Mechanism::TailMerging);
        }
        group.depth -= length - 1;
        whole != 0
    }
}

/// The instruction of `block` that has `depth` others after it, unless that must stay where it is.
#[inline]
fn from_end(function: &Function, block: Block, depth: u32) -> Option<&Instruction> {
    function
        .instructions_of(block)
        .iter()
        .nth_back(depth as usize)
        .filter(|found| !found.traits.contains(Traits::UNIQUE))
}

fn hash(function: &Function, instruction: &Instruction) -> u64 {
    let mut hasher = FxHasher::default();
    let Instruction { opcode, width, form, condition, clobbers, immediate, address, traits, .. } = *instruction;
    (opcode, width, form, condition, clobbers, immediate, address, traits).hash(&mut hasher);
    function.operands_of(instruction).iter().for_each(|operand| operand.register.hash(&mut hasher));
    hasher.finish()
}

/// Whether `instructions` read flags that were set before them.
fn inherits_flags(instructions: &[Instruction]) -> bool {
    let first = instructions
        .iter()
        .find(|instruction| instruction.traits.intersects(Traits::READS_FLAGS | Traits::WRITES_FLAGS));
    first.is_some_and(|instruction| instruction.traits.contains(Traits::READS_FLAGS))
}
