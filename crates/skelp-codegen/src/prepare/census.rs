//! Counts the uses of values and the ways into blocks, in one walk and with no dominators.

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, Function, Op, Value};

use super::edit::refill;

#[derive(Clone, Copy, Default)]
pub struct BlockCensus {
    /// Edges from reachable blocks.
    pub predecessors: u32,
    /// Whether another block uses one of its parameters or instructions.
    pub exports: bool,
    /// Whether an edge comes from itself or from a later block in the source, as one does to the top of a loop.
    pub is_header: bool,
    has_or: bool,
    stores: u32,
}

impl BlockCensus {
    /// Whether it may have loads or stores to merge.
    #[inline]
    pub fn may_merge(&self) -> bool {
        self.has_or || self.stores > 1
    }
}

#[derive(Clone, Copy, Default)]
struct ValueCensus {
    uses: u32,
    home: Block,
}

#[derive(Default)]
pub struct Census {
    /// The reachable blocks, each after one of its predecessors.
    pub order: Vec<Block>,
    pub blocks: IndexVec<Block, BlockCensus>,
    values: IndexVec<Value, ValueCensus>,
    /// Whether there is a floating-point division or function.
    pub has_costly_math: bool,
}

impl Census {
    pub fn take(&mut self, function: &Function) {
        refill(&mut self.blocks, function.blocks.len(), BlockCensus::default());
        refill(&mut self.values, function.values.len(), ValueCensus::default());
        self.order.clear();
        self.has_costly_math = false;
        self.order.push(Block::ENTRY);
        let mut next = 0;
        while let Some(&block) = self.order.get(next) {
            next += 1;
            function.parameters(block).iter().for_each(|&parameter| self.values[parameter].home = block);
            let (mut has_or, mut stores) = (false, 0);
            for &value in function.instructions(block) {
                let instruction = &function[value];
                self.count(instruction.operands(&function.lists), block);
                self.values[value].home = block;
                match instruction.op {
                    Op::Or => has_or = true,
                    Op::Store => stores += 1,
                    Op::FloatDivide | Op::Math(_) => self.has_costly_math = true,
                    _ => {}
                }
            }
            (self.blocks[block].has_or, self.blocks[block].stores) = (has_or, stores);
            for edge in function.edges_of(block) {
                self.count(function.arguments(edge), block);
                let target = &mut self.blocks[edge.target];
                target.is_header |= edge.target <= block;
                target.predecessors += 1;
                if target.predecessors == 1 {
                    self.order.push(edge.target);
                }
            }
        }
    }

    #[inline]
    fn count(&mut self, operands: &[Value], user: Block) {
        for &operand in operands {
            let value = &mut self.values[operand];
            value.uses += 1;
            if value.home != user
                && let Some(home) = self.blocks.get_mut(value.home)
            {
                home.exports = true;
            }
        }
    }

    /// The block of a parameter or instruction, when the census was taken; `NONE` for any other value.
    #[inline]
    pub fn home(&self, value: Value) -> Block {
        self.values.get(value).map_or(Block::NONE, |value| value.home)
    }

    /// Notes that the users of `value` have gone.
    pub fn forget(&mut self, value: Value) {
        self.values[value].uses = 0;
    }

    #[inline]
    pub fn is_unused(&self, value: Value) -> bool {
        self.values[value].uses == 0
    }

    /// As it was when the census was taken, so a guide to profit and never to correctness.
    #[inline]
    pub fn has_one_use(&self, value: Value) -> bool {
        self.values.get(value).is_some_and(|value| value.uses == 1)
    }
}
