//! Shortens the paths between blocks.
//!
//! An edge skips a block that only jumps, or whose branch the edge's own arguments decide. A jump to a bare branch, or
//! from a tail call to a bare return, becomes that branch or return. Then blocks that always run in a row are joined.
//!
//! ```text
//! b1: Branch a -> b2, b3(false)            b1: Branch a -> b2, b5
//! b2: Jump -> b3(b)                  =>    b2: Branch b -> b4, b5
//! b3(both): Branch both -> b4, b5
//! ```

use skelp_ir::{Block, CallFlags, Edge, Function, FunctionFlags, Instruction, Op, PadId, Replacements, Span, Value};

use super::census::Census;
use super::choices::branch_to_select;
use super::edit::Edit;
use super::evaluate::{edge_taken, evaluate};
use crate::{Context, Mechanism};

/// Limits on the blocks that one edge skips, which keep the work linear.
const MOST_SKIPPED: usize = 8;
const MOST_INSTRUCTIONS: usize = 4;
const MOST_ARGUMENTS: usize = 24;
const MOST_EDGES: usize = 16;

#[derive(Default)]
pub struct Edges {
    replacements: Replacements,
    dead: Vec<Block>,
}

impl Edges {
    /// Keeps the census's order and its counts of predecessors up to date.
    pub fn run(&mut self, context: &Context, function: &mut Function, census: &mut Census) {
        if census.order.len() < function.blocks.len() {
            for block in function.blocks.indices().skip(1).filter(|&block| census.blocks[block].predecessors == 0) {
                function.clear_block(block);
            }
        }
        let mut editor = Editor { context, function, census, dead: &mut self.dead };
        for position in 0..editor.census.order.len() {
            let block = editor.census.order[position];
            if editor.is_reachable(block) {
                editor.shorten(block);
            }
        }
        for position in 0..editor.census.order.len() {
            let block = editor.census.order[position];
            if editor.is_reachable(block) {
                editor.absorb_successors(block, &mut self.replacements);
            }
        }
        census.order.retain(|&block| block == Block::ENTRY || census.blocks[block].predecessors != 0);
        self.replacements.apply(function);
    }
}

struct Editor<'a> {
    context: &'a Context<'a>,
    function: &'a mut Function,
    census: &'a mut Census,
    dead: &'a mut Vec<Block>,
}

impl Editor<'_> {
    /// A dead cycle passes too, which does no harm.
    #[inline]
    fn is_reachable(&self, block: Block) -> bool {
        block == Block::ENTRY || self.census.blocks[block].predecessors != 0
    }

    #[inline]
    fn shorten(&mut self, block: Block) {
        let (terminator, edges) = (self.function.terminator(block), self.function.blocks[block].edges);
        let op = self.function[terminator].op;
        let movable = match op {
            Op::Jump | Op::Branch | Op::Switch => edges.len(),
            Op::Invoke => usize::from(self.function.call_site(terminator).results.is_empty()),
            _ => 0,
        };
        for index in edges.range().take(movable) {
            for _ in 0..MOST_SKIPPED {
                let edge = self.function.edges[index];
                let Some(onward) = self.way_through(block, &edge) else { break };
                self.function.edges[index] = Edge { weight: edge.weight, ..self.follow(&edge, onward) };
                self.release(edge.target);
                // That may have broken a dead cycle through this block, whose edges have then been released too.
                if !self.is_reachable(block) {
                    return;
                }
            }
        }
        match (op, self.function.edges_of(block)) {
            (Op::Jump, &[edge]) if self.is_skippable(block, edge.target) => self.adopt_exit(block, edge),
            (Op::Branch, [first, second]) if first.target == second.target => {
                let target = first.target;
                if branch_to_select(self.context, self.function, block) {
                    self.release(target);
                }
            }
            _ => {}
        }
    }

    /// Whether `target` is small, and nothing else needs its values.
    #[inline]
    fn is_skippable(&self, from: Block, target: Block) -> bool {
        let data = &self.function.blocks[target];
        data.instructions.len() <= MOST_INSTRUCTIONS
            && !self.census.blocks[target].exports
            && data.edges.len() <= MOST_EDGES
            && data.parameters.len() <= MOST_ARGUMENTS
            && data.pad == PadId::NONE
            && target != from
    }

    /// The edge by which `edge` is sure to leave its target, if it may as well skip that.
    #[inline]
    fn way_through(&self, from: Block, edge: &Edge) -> Option<Edge> {
        let (function, block) = (&*self.function, edge.target);
        if !self.is_skippable(from, block) {
            return None;
        }
        let (&terminator, body) = function.instructions(block).split_last()?;
        let (position, mechanism) = match function[terminator].op {
            Op::Jump if body.is_empty() && !self.is_useful_stop(block) => (0, Mechanism::EdgeForwarding),
            Op::Branch | Op::Switch
                if function.arguments(edge).iter().any(|&argument| function[argument].op == Op::Constant) =>
            {
                let known = |parameter| function.as_constant(self.along(edge, parameter));
                let bits = evaluate(function, function[terminator].operand(0), known)?;
                let is_large =
                    function[terminator].op == Op::Switch && function.cases_of(terminator).len() > 4 * MOST_EDGES;
                (if is_large { return None } else { edge_taken(function, terminator, bits) }, Mechanism::JumpThreading)
            }
            _ => return None,
        };
        let onward = function.edges_of(block)[position];
        let is_free = onward.target != block
            && onward.arguments.len() <= MOST_ARGUMENTS
            && body.iter().all(|value| !function[*value].has_effect() && !function.arguments(&onward).contains(value));
        (is_free && self.context.apply(mechanism)).then_some(onward)
    }

    /// Whether `block`, which only jumps, is a place for code before a loop, or holds copies that several edges share.
    fn is_useful_stop(&self, block: Block) -> bool {
        let edge = &self.function.edges_of(block)[0];
        let is_shared = self.census.blocks[block].predecessors > 1 && self.function.parameters(block).is_empty();
        edge.target > block && self.census.blocks[edge.target].is_header || is_shared && !edge.arguments.is_empty()
    }

    /// What `value`, as used in the target of `edge`, is for one who takes that edge.
    #[inline]
    fn along(&self, edge: &Edge, value: Value) -> Value {
        let position = self.function.parameters(edge.target).iter().position(|&parameter| parameter == value);
        position.map_or(value, |position| self.function.arguments(edge)[position])
    }

    /// A copy of `list`, from the target of `edge`, for the source of `edge`.
    fn translate(&mut self, edge: &Edge, list: Span) -> Span {
        let start = self.function.lists.len();
        for position in list.range() {
            self.function.lists.push(self.along(edge, self.function.lists[position]));
        }
        Span::new(start, self.function.lists.len())
    }

    /// One new edge that does what `edge` and then `onward` do.
    fn follow(&mut self, edge: &Edge, onward: Edge) -> Edge {
        self.census.blocks[onward.target].predecessors += 1;
        Edge { arguments: self.translate(edge, onward.arguments), ..onward }
    }

    /// Notes that an edge to `block` has gone, and clears the blocks that this leaves with none.
    fn release(&mut self, block: Block) {
        self.dead.push(block);
        while let Some(block) = self.dead.pop() {
            self.census.blocks[block].predecessors -= 1;
            if self.census.blocks[block].predecessors == 0 {
                self.dead.extend(self.function.edges_of(block).iter().map(|edge| edge.target));
                self.function.clear_block(block);
            }
        }
    }

    /// Ends `block` as the target of its only edge ends, where that lets selection fuse the ending with what is before.
    fn adopt_exit(&mut self, block: Block, edge: Edge) {
        let function = &*self.function;
        let (jump, exit) = (function.terminator(block), function[function.terminator(edge.target)]);
        if self.census.blocks[edge.target].predecessors == 1 {
            return;
        }
        match (exit.op, function.edges_of(edge.target)) {
            (Op::Branch, &[first, second]) if function.instructions(edge.target).len() == 1 => {
                let condition = self.along(&edge, exit.operand(0));
                if condition == exit.operand(0)
                    || first.arguments.len() + second.arguments.len() > MOST_ARGUMENTS
                    || !self.context.apply(Mechanism::JumpThreading)
                {
                    return;
                }
                let edges = [first, second].map(|onward| self.follow(&edge, onward));
                self.function.blocks[block].edges = Span::append(&mut self.function.edges, edges);
                self.function.replace(jump, Instruction::new(Op::Branch, exit.ty, [condition]).with_flags(exit.flags));
            }
            (Op::Return, _)
                if self.returns_tail_call(block, &edge) && self.context.apply(Mechanism::ReturnDuplication) =>
            {
                let results = self.translate(&edge, exit.list().unwrap_or_default());
                self.function.blocks[block].edges = Span::EMPTY;
                self.function.replace(jump, Instruction::listed(Op::Return, exit.ty, results));
            }
            _ => return,
        }
        self.release(edge.target);
    }

    /// Whether `block` ends in a call that may be a tail call, and `edge` leads only to a return of what it gives.
    fn returns_tail_call(&self, block: Block, edge: &Edge) -> bool {
        let function = &*self.function;
        let work = |block| {
            function.instructions(block).iter().rev().skip(1).find(|&&value| function[value].op != Op::LifetimeEnd)
        };
        let Some(&call) = work(block).filter(|&&call| function[call].op == Op::Call) else { return false };
        let site = function.call_site(call);
        let exit = function.terminator(edge.target);
        let returned = function.operands(exit).iter().map(|&value| self.along(edge, value));
        site.flags.contains(CallFlags::TAIL)
            && !self.context.attributes.flags.contains(FunctionFlags::NO_TAIL_CALLS)
            && work(edge.target).is_none()
            && (returned.len() == 0
                || function[exit].list().is_some() && returned.eq(site.results.of(&function.lists).iter().copied()))
    }

    /// Appends to `block` the chain of blocks that only it leads to.
    #[inline]
    fn absorb_successors(&mut self, block: Block, replacements: &mut Replacements) {
        let function = &mut *self.function;
        let mut is_open = false;
        while let &[edge] = function.edges_of(block)
            && self.census.blocks[edge.target].predecessors == 1
            && function.exit_of(block) == Op::Jump
            && edge.target != block
            && self.context.apply(Mechanism::BlockMerging)
        {
            for (&parameter, &argument) in function.parameters(edge.target).iter().zip(function.arguments(&edge)) {
                replacements.insert(function, parameter, argument);
            }
            if std::mem::replace(&mut is_open, true) {
                function.order.pop();
            } else {
                function.reopen(block);
            }
            let next = function.blocks[edge.target];
            function.order.extend_from_within(next.instructions.range());
            function.end_block(block);
            function.blocks[block].edges = next.edges;
            function.clear_block(edge.target);
            self.census.blocks[edge.target].predecessors = 0;
        }
    }
}
