//! Shrink-wrapping: moves the prologue off the paths that need no frame.
//!
//! A block is *framed* if it needs the frame or can be reached from one that does, and the prologue goes on the edges
//! from the other blocks into those. Two things usually stand in the way. The entry block at once puts arguments into
//! saved registers or slots: those moves are put off until the prologue, and their sources are read meanwhile. And the
//! quick path shares its return with the slow one: it gets a copy.
//!
//! ```text
//! b0: prologue; rbx = rdi; test rbx; branch b2        b0: test rdi; branch b4
//! b1: call; use rbx                                   b3: prologue; rbx = rdi
//! b2: epilogue; ret                                   b1: call; use rbx
//!                                                     b2: epilogue; ret
//!                                                     b4: ret
//! ```

use skelp_ir::Span;
use skelp_ir::index_vec::IndexVec;

use super::code_length;
use crate::machine::{
    Block, BlockData, BlockFlags, Edge, Exit, FrameNeeds, Function, Instruction, Opcode, Operand, Register,
    RegisterSet, Role, Traits,
};
use crate::{Context, Mechanism};

/// The share of calls that must be spared the prologue.
const LEAST_GAIN: f32 = 0.1;

/// The most instructions in a return that is copied, and in all the prologues beyond the first.
const LONGEST_RETURN: usize = 8;
const MOST_REPEATED: usize = 6;

/// How many times the frameless part is cut back in search of fewer prologues.
const ATTEMPTS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unseen,
    Frameless,
    Framed,
}

/// The moves that are put off.
#[derive(Default)]
struct Deferred {
    /// The registers that only a framed block may touch.
    guarded: RegisterSet,
    /// Indices into `Function::instructions`, in order.
    moves: Vec<usize>,
    /// The destination and the source of each that is a copy.
    copies: Vec<(Register, Register)>,
    sources: RegisterSet,
}

#[derive(Default)]
pub struct ShrinkWrapping {
    deferred: Deferred,
    states: IndexVec<Block, State>,
    frameless: Vec<Block>,
    pending: Vec<Block>,
    /// The framed blocks that need a prologue before them.
    entrances: Vec<Block>,
    /// For a framed block, what frameless ones go to instead.
    stand_ins: IndexVec<Block, Block>,
}

impl ShrinkWrapping {
    pub fn run(&mut self, context: &Context, function: &mut Function) {
        let frame = &function.frame;
        if frame.prologue.is_empty()
            || frame.needs.intersects(FrameNeeds::RETURNS_TWICE | FrameNeeds::INLINE_ASSEMBLY | FrameNeeds::SAVE_ALL)
            || frame.extra_incoming_bytes != 0
            || context.favors_size()
            || !context.allows(Mechanism::ShrinkWrapping)
        {
            return;
        }
        let guarded = frame.saved | context.target.registers().reserved(context, function);
        if !self.deferred.scan_entry(function, guarded) || !is_movable(function, guarded) {
            return;
        }
        self.find_frameless(function);
        let length = code_length(function, function.frame.prologue) + self.deferred.moves.len();
        for _ in 0..ATTEMPTS {
            let (gain, Some(last_source)) = self.find_entrances(function) else { return };
            if gain < LEAST_GAIN {
                return;
            }
            if (self.entrances.len() - 1) * length <= MOST_REPEATED {
                context.applied(Mechanism::ShrinkWrapping);
                return self.rewrite(function);
            }
            self.frame_from(function, last_source);
        }
    }

    fn find_frameless(&mut self, function: &Function) {
        self.states.clear();
        self.states.resize(function.blocks.len(), State::Unseen);
        self.states[Function::ENTRY] = State::Frameless;
        self.frameless.clear();
        self.frameless.push(Function::ENTRY);
        let mut next = 0;
        while let Some(&block) = self.frameless.get(next) {
            next += 1;
            for edge in function.edges_of(block) {
                if self.states[edge.target] != State::Unseen {
                    continue;
                }
                if self.deferred.needs_frame(function, edge.target) {
                    self.frame_from(function, edge.target);
                } else {
                    self.states[edge.target] = State::Frameless;
                    self.frameless.push(edge.target);
                }
            }
        }
    }

    fn frame_from(&mut self, function: &Function, block: Block) {
        self.pending.push(block);
        while let Some(block) = self.pending.pop() {
            if std::mem::replace(&mut self.states[block], State::Framed) != State::Framed {
                self.pending.extend(function.edges_of(block).iter().map(|edge| edge.target));
            }
        }
    }

    /// Also gives the share of calls that meet no prologue, and the last block with an edge to an entrance.
    fn find_entrances(&mut self, function: &Function) -> (f32, Option<Block>) {
        self.frameless.retain(|&block| self.states[block] == State::Frameless);
        self.entrances.clear();
        let (mut gain, mut last_source) = (1.0, None);
        for &block in &self.frameless {
            for edge in function.edges_of(block) {
                if self.states[edge.target] == State::Framed && !self.is_quick_return(function, edge.target) {
                    self.entrances.push(edge.target);
                    gain -= edge.frequency;
                    last_source = Some(block);
                }
            }
        }
        self.entrances.sort_unstable();
        self.entrances.dedup();
        (gain, last_source)
    }

    /// Whether `block` starts a short, straight path that returns and needs no frame.
    fn is_quick_return(&self, function: &Function, mut block: Block) -> bool {
        let mut length = 0;
        loop {
            let instructions = function.instructions_of(block);
            length += instructions.len();
            let is_unique = |instruction: &Instruction| instruction.traits.contains(Traits::UNIQUE);
            if length > LONGEST_RETURN
                || instructions.iter().any(is_unique)
                || self.deferred.needs_frame(function, block)
            {
                return false;
            }
            match function.blocks[block].exit {
                Exit::Jump => block = function.edges_of(block)[0].target,
                exit => return exit.leaves_function(),
            }
        }
    }

    fn rewrite(&mut self, function: &mut Function) {
        self.stand_ins.clear();
        self.stand_ins.resize(function.blocks.len(), Block::NONE);
        for &block in &self.frameless {
            for index in function.blocks[block].edges.range() {
                let Edge { target, frequency, .. } = function.edges[index];
                if self.states[target] != State::Framed {
                    continue;
                }
                let is_entrance = self.entrances.binary_search(&target).is_ok();
                if self.stand_ins[target] == Block::NONE {
                    let data = if is_entrance {
                        self.deferred.prologue_block(function, target)
                    } else {
                        self.deferred.copy_return(function, target)
                    };
                    self.stand_ins[target] = function.blocks.push(data);
                }
                let stand_in = &mut function.blocks[self.stand_ins[target]];
                stand_in.frequency += frequency;
                stand_in.edges.of_mut(&mut function.edges).iter_mut().for_each(|edge| edge.frequency += frequency);
                function.edges[index].target = self.stand_ins[target];
                if !is_entrance {
                    let original = &mut function.blocks[target].frequency;
                    *original = (*original - frequency).max(f32::MIN_POSITIVE);
                }
            }
        }
        for &block in &self.frameless {
            function.blocks[block].flags = BlockFlags::FRAMELESS;
            if !self.deferred.moves.is_empty() {
                let start = function.instructions.len();
                self.deferred.append_renamed(function, function.blocks[block].instructions);
                function.blocks[block].instructions = Span::new(start, function.instructions.len());
            }
        }
    }
}

/// Whether the prologue can run where any other register may be in use.
fn is_movable(function: &Function, guarded: RegisterSet) -> bool {
    let mut operands =
        function.frame.prologue.of(&function.instructions).iter().flat_map(|step| function.operands_of(step));
    operands.all(|operand| !operand.role.is_definition() || guarded.contains(operand.register))
}

impl Deferred {
    /// Chooses the moves, and says whether the rest of the entry block then needs no frame.
    fn scan_entry(&mut self, function: &Function, guarded: RegisterSet) -> bool {
        (self.guarded, self.sources) = (guarded, RegisterSet::EMPTY);
        self.moves.clear();
        self.copies.clear();
        for index in function.blocks[Function::ENTRY].instructions.range() {
            let instruction = &function.instructions[index];
            let source = match (instruction.opcode, function.operands_of(instruction)) {
                (Opcode::SPILL, [from, ..]) if self.may_read(from.register) => from.register,
                (Opcode::COPY, [to, from])
                    if guarded.contains(to.register)
                        && self.source_of(to.register).is_none()
                        && !guarded.contains(from.register) =>
                {
                    self.copies.push((to.register, from.register));
                    from.register
                }
                _ => {
                    let mut overwritten = RegisterSet::EMPTY;
                    if !self.permits(function, instruction, &mut overwritten) || !overwritten.is_empty() {
                        return false;
                    }
                    continue;
                }
            };
            self.moves.push(index);
            self.sources = self.sources.with(source);
        }
        true
    }

    fn source_of(&self, register: Register) -> Option<Register> {
        self.copies.iter().find(|copy| copy.0 == register).map(|copy| copy.1)
    }

    fn may_read(&self, register: Register) -> bool {
        !self.guarded.contains(register) || self.source_of(register).is_some()
    }

    fn needs_frame(&self, function: &Function, block: Block) -> bool {
        let mut overwritten = RegisterSet::EMPTY;
        !function.instructions_of(block).iter().all(|instruction| self.permits(function, instruction, &mut overwritten))
            || !overwritten.is_empty() && !function.edges_of(block).is_empty()
    }

    /// Whether `instruction` can run without the frame. Adds the sources that it writes to `overwritten`.
    #[inline]
    fn permits(&self, function: &Function, instruction: &Instruction, overwritten: &mut RegisterSet) -> bool {
        if instruction.opcode == Opcode::NOTHING {
            return true;
        }
        let operands = function.operands_of(instruction);
        let written = function.written_by(instruction);
        let written = if function.has_pairs { written.overlapping() } else { written };
        let lost = if instruction.opcode == Opcode::COPY { *overwritten } else { *overwritten | written };
        let can_rename = |operand: &Operand| {
            operand.role == Role::Use && self.source_of(operand.register).is_some_and(|source| !lost.contains(source))
        };
        *overwritten |= written & self.sources;
        (written & self.guarded).is_empty()
            && operands.iter().all(|operand| !self.guarded.contains(operand.register) || can_rename(operand))
            && !instruction.traits.contains(Traits::CALL)
            && instruction.address.slot().is_none()
    }

    fn prologue_block(&self, function: &mut Function, target: Block) -> BlockData {
        let start = function.instructions.len();
        self.moves.iter().for_each(|&index| function.instructions.extend_from_within(index..=index));
        function.instructions.push(Instruction::jump());
        BlockData {
            instructions: Span::new(start, function.instructions.len()),
            edges: Span::append(&mut function.edges, [Edge::to(target, 0.0)]),
            exit: Exit::Jump,
            flags: BlockFlags::PROLOGUE,
            ..BlockData::default()
        }
    }

    fn copy_return(&self, function: &mut Function, mut block: Block) -> BlockData {
        let start = function.instructions.len();
        loop {
            let BlockData { instructions, exit, .. } = function.blocks[block];
            self.append_renamed(function, instructions);
            if exit != Exit::Jump {
                let instructions = Span::new(start, function.instructions.len());
                return BlockData { instructions, exit, flags: BlockFlags::FRAMELESS, ..BlockData::default() };
            }
            function.instructions.pop();
            block = function.edges_of(block)[0].target;
        }
    }

    /// Appends `instructions` but for the moves, reading each move's source in place of its destination.
    fn append_renamed(&self, function: &mut Function, instructions: Span) {
        for index in instructions.range().filter(|index| self.moves.binary_search(index).is_err()) {
            let mut instruction = function.instructions[index];
            let first = function.operands.len();
            function.operands.extend_from_within(instruction.operands().range());
            for operand in &mut function.operands[first..] {
                operand.register = self.source_of(operand.register).unwrap_or(operand.register);
            }
            instruction.first_operand = first as u32;
            function.instructions.push(instruction);
        }
    }
}
