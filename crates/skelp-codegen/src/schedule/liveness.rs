//! Which registers hold something needed on entry to each block of the finished layout.

use skelp_ir::index_vec::IndexVec;

use super::Task;
use super::effects::units;
use crate::machine::{Block, BlockFlags, Exit, Function, Instruction, RegisterSet};

/// Each sweep carries liveness round one more level of loops. After this many, everything counts as live.
const MOST_SWEEPS: usize = 32;

pub const EVERYTHING: RegisterSet = RegisterSet(!RegisterSet::PAIRS.0);

#[derive(Clone, Copy, Default)]
struct Summary {
    live_in: RegisterSet,
    kills: RegisterSet,
}

#[derive(Default)]
pub struct Liveness {
    blocks: IndexVec<Block, Summary>,
    /// The registers of the frame.
    pub always: RegisterSet,
}

/// The code of `block` in the order that it runs: prologue, body, epilogue and terminator.
pub fn parts_of(function: &Function, block: Block) -> [&[Instruction]; 4] {
    let (data, frame, instructions) = (&function.blocks[block], &function.frame, function.instructions_of(block));
    let (body, terminator) = instructions.split_at(instructions.len() - 1);
    let opens = data.flags.contains(BlockFlags::PROLOGUE);
    let closes = data.exit.leaves_function() && (opens || !data.flags.contains(BlockFlags::FRAMELESS));
    let [prologue, epilogue] = [(opens, frame.prologue), (closes, frame.epilogue)]
        .map(|(is_here, span)| if is_here { span.of(&function.instructions) } else { &[] });
    [prologue, body, epilogue, terminator]
}

impl Liveness {
    pub fn find(&mut self, task: Task, function: &Function) {
        let reserved = task.context.target.registers().reserved(task.context, function);
        self.always = (reserved - RegisterSet::PAIRS) | units(task.resources.stack_pointer);
        self.blocks.clear();
        self.blocks.resize(function.blocks.len(), Summary::default());
        for &block in &function.layout {
            let mut summary = Summary { live_in: self.always, kills: RegisterSet::EMPTY };
            for instruction in parts_of(function, block).into_iter().flatten() {
                let effects = task.effects(function, instruction);
                summary.live_in |= effects.inputs() - summary.kills;
                summary.kills |= effects.kills();
            }
            self.blocks[block] = summary;
        }
        for _ in 0..MOST_SWEEPS {
            let mut has_grown = false;
            for &block in function.layout.iter().rev() {
                let gained = self.after(function, block) - self.blocks[block].kills - self.blocks[block].live_in;
                self.blocks[block].live_in |= gained;
                has_grown |= !gained.is_empty();
            }
            if !has_grown {
                return;
            }
        }
        self.blocks.iter_mut().for_each(|summary| summary.live_in = EVERYTHING);
    }

    #[inline]
    pub fn before(&self, block: Block) -> RegisterSet {
        self.blocks[block].live_in
    }

    /// What is live once the terminator of `block` has run.
    #[inline]
    pub fn after(&self, function: &Function, block: Block) -> RegisterSet {
        match function.blocks[block].exit {
            // A copy of such a jump does not say where it leads.
            Exit::Indirect => EVERYTHING,
            Exit::Return | Exit::TailCall => self.always | function.frame.callee_saved.unpaired(),
            _ => function.edges_of(block).iter().fold(self.always, |live, edge| live | self.before(edge.target)),
        }
    }

    /// Notes that a hardware loop now counts in `new` what was in `old`, on entry to `block`.
    pub fn replace(&mut self, block: Block, old: RegisterSet, new: RegisterSet) {
        self.blocks[block].live_in = (self.blocks[block].live_in - old) | new;
    }
}
