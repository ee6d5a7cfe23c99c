//! Sends each edge that leads to an empty block on to where that block leads.

use skelp_ir::Span;
use skelp_ir::index_vec::IndexVec;

use crate::machine::{Block, BlockFlags, Exit, Function, Instruction, Opcode, Width};
use crate::{Context, Mechanism};

#[derive(Default)]
pub struct Forwarding {
    /// Where an edge to each block should lead.
    destinations: IndexVec<Block, Block>,
    path: Vec<Block>,
}

impl Forwarding {
    /// A block that is bypassed is left with no edges.
    pub fn run(&mut self, context: &Context, function: &mut Function) {
        if !context.allows(Mechanism::Forwarding) {
            return;
        }
        self.destinations.clear();
        self.destinations.resize(function.blocks.len(), Block::NONE);
        let mut any = false;
        for block in function.blocks.indices() {
            any |= self.resolve(function, block) != block;
        }
        if !any {
            return;
        }
        for block in function.blocks.indices() {
            if self.destinations[block] != block {
                context.applied(Mechanism::Forwarding);
                discard(function, block);
                continue;
            }
            let data = &mut function.blocks[block];
            let edges = data.edges.of_mut(&mut function.edges);
            edges.iter_mut().for_each(|edge| edge.target = self.destinations[edge.target]);
            if let (Exit::Branch, [first, second]) = (data.exit, edges)
                && first.target == second.target
            {
                first.frequency += second.frequency;
                (data.exit, data.edges.end) = (Exit::Jump, data.edges.end - 1);
                function.instructions[data.instructions.end as usize - 1] = Instruction::jump();
            }
        }
    }

    fn resolve(&mut self, function: &Function, mut block: Block) -> Block {
        // A block stands for itself until more is known, which also ends the walk round an empty cycle.
        while self.destinations[block] == Block::NONE {
            self.destinations[block] = block;
            if !is_empty(function, block) {
                break;
            }
            self.path.push(block);
            block = function.edges_of(block)[0].target;
        }
        let destination = self.destinations[block];
        self.path.drain(..).for_each(|passed| self.destinations[passed] = destination);
        destination
    }
}

#[inline]
fn is_empty(function: &Function, block: Block) -> bool {
    let data = &function.blocks[block];
    data.exit == Exit::Jump
        && block != Function::ENTRY
        && !data.flags.contains(BlockFlags::PROLOGUE)
        && function
            .instructions_of(block)
            .iter()
            .all(|instruction| matches!(instruction.opcode, Opcode::JUMP | Opcode::NOTHING))
}

/// Makes a block that nothing leads to any more a dead end, so that it is no predecessor.
fn discard(function: &mut Function, block: Block) {
    let data = &mut function.blocks[block];
    data.instructions.start = data.instructions.end - 1;
    (data.exit, data.edges) = (Exit::Unreachable, Span::EMPTY);
    function.instructions[data.instructions.start as usize] = Instruction::new(Opcode::UNREACHABLE, Width::default());
}
