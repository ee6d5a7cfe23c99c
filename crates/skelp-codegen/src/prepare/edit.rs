//! Changes to blocks and edges that several passes make.

use skelp_ir::index_vec::{Idx, IndexVec};
use skelp_ir::{Block, BlockData, Edge, Function, Instruction, Op, Span, Type, Value};

/// Makes `table` hold `length` copies of `value`.
#[inline]
pub fn refill<I: Idx, T: Clone>(table: &mut IndexVec<I, T>, length: usize, value: T) {
    table.clear();
    table.resize(length, value);
}

/// Moves `list` to the end of `lists`, and adds `more` to it.
pub fn extend_list(lists: &mut Vec<Value>, list: &mut Span, more: impl IntoIterator<Item = Value>) {
    let start = lists.len();
    lists.extend_from_within(list.range());
    lists.extend(more);
    *list = Span::new(start, lists.len());
}

/// Whether the two are one value, or equal constants.
#[inline]
pub fn is_same(function: &Function, left: Value, right: Value) -> bool {
    let (first, second) = (&function[left], &function[right]);
    let identity = |row: &Instruction| (row.op, row.ty, row.immediate(), row.index());
    left == right || first.op.is_constant() && identity(first) == identity(second)
}

pub trait Edit {
    /// The operation that ends `block`.
    fn exit_of(&self, block: Block) -> Op;

    /// Makes `block` the one being written, holding its first `count` instructions. What is added takes the location
    /// of the next. Returns the span of the rest.
    fn reopen_at(&mut self, block: Block, count: usize) -> Span;

    /// As `reopen_at`, with all but the terminator.
    fn reopen(&mut self, block: Block);

    /// Moves the edges of `block`, and its instructions after the first `count`, to a new block, which is returned.
    /// The old one is then the one being written.
    fn split(&mut self, block: Block, count: usize) -> Block;

    /// Ends the block being written with a jump.
    fn jump(&mut self, block: Block, edge: Edge);

    /// Turns the terminator of `block` into a jump along its edge at `position`.
    fn keep_only_edge(&mut self, block: Block, position: usize);

    /// A new block that holds only a jump along `edge`.
    fn stub(&mut self, edge: Edge) -> Block;

    /// `edge`, with a list of arguments of its own.
    fn duplicate(&mut self, edge: Edge) -> Edge;

    fn new_parameter(&mut self, ty: Type) -> Value;

    /// Makes `value` another instruction, at the same location.
    fn replace(&mut self, value: Value, instruction: Instruction);

    /// Leaves only an `Unreachable` in `block`, which nothing leads to. It does not disturb the block being written.
    fn clear_block(&mut self, block: Block);
}

impl Edit for Function {
    #[inline]
    fn exit_of(&self, block: Block) -> Op {
        self.instructions(block).last().map_or(Op::Unreachable, |&terminator| self[terminator].op)
    }

    #[inline]
    fn reopen_at(&mut self, block: Block, count: usize) -> Span {
        let old = self.begin_block(block).range();
        let rest = Span::new(old.start + count, old.end);
        self.order.extend_from_within(old.start..old.start + count);
        self.location = self[self.order[old.start + count]].location;
        rest
    }

    #[inline]
    fn reopen(&mut self, block: Block) {
        self.reopen_at(block, self.instructions(block).len() - 1);
    }

    fn split(&mut self, block: Block, count: usize) -> Block {
        let tail = self.new_block();
        self.blocks[tail].instructions = self.reopen_at(block, count);
        self.blocks[tail].edges = std::mem::take(&mut self.blocks[block].edges);
        tail
    }

    #[inline]
    fn jump(&mut self, block: Block, edge: Edge) {
        self.terminate(block, Instruction::new(Op::Jump, Type::VOID, []), [Edge { weight: 0, ..edge }]);
    }

    fn keep_only_edge(&mut self, block: Block, position: usize) {
        self.replace(self.terminator(block), Instruction::new(Op::Jump, Type::VOID, []));
        let edge = self.blocks[block].edges.start as usize + position;
        self.blocks[block].edges = Span::new(edge, edge + 1);
        self.edges[edge].weight = 0;
    }

    fn stub(&mut self, edge: Edge) -> Block {
        let block = self.new_block();
        self.begin_block(block);
        self.jump(block, edge);
        block
    }

    #[inline]
    fn duplicate(&mut self, edge: Edge) -> Edge {
        let start = self.lists.len();
        self.lists.extend_from_within(edge.arguments.range());
        Edge { arguments: Span::new(start, self.lists.len()), ..edge }
    }

    #[inline]
    fn new_parameter(&mut self, ty: Type) -> Value {
        self.add(Instruction::new(Op::Parameter, ty, []))
    }

    #[inline]
    fn replace(&mut self, value: Value, mut instruction: Instruction) {
        instruction.location = self[value].location;
        self[value] = instruction;
    }

    fn clear_block(&mut self, block: Block) {
        let Some(last) = self.blocks[block].instructions.range().last() else { return };
        self.order[last] = self.add(Instruction::new(Op::Unreachable, Type::VOID, []));
        self.blocks[block] = BlockData { instructions: Span::new(last, last + 1), ..BlockData::default() };
    }
}
