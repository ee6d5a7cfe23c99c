//! Finishes a body: points edges at their blocks, and turns phis into the arguments of edges.
//!
//! `%x = phi [1, %a], [%y, %b]` in block `c` becomes a parameter of `c`, with the argument 1 on the edge from `a` and
//! `%y` on the edge from `b`. No two edges join the same two blocks. So, with the edges into `c` noted under their
//! sources, each entry of each of its phis finds its edge in one step.

use skelp_ir::{Block, Edge, Error, Instruction, Op, PadId, Result, Span, Type, Value};

use super::{Builder, Label, Operand, Reference};
use crate::program::Ty;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Phi {
    block: Block,
    ty: Ty,
    /// The position of its first leaf among the block's parameters.
    parameter: u32,
    entries: Span,
}

#[derive(Default)]
pub struct State {
    phis: Vec<Phi>,
    entries: Vec<(Reference, Label)>,
    /// For each block, the last edge into it; for each edge, the one before it into the same block, and its source.
    last_edge: Vec<u32>,
    links: Vec<(u32, Block)>,
    /// For each block, its edge to the block whose phis are being placed, or a stale one.
    edge_from: Vec<u32>,
    substitutes: Vec<Value>,
}

impl State {
    pub fn clear(&mut self) {
        self.phis.clear();
        self.entries.clear();
    }

    pub fn has_phi_in(&self, last_block: Block) -> bool {
        self.phis.last().is_some_and(|phi| phi.block == last_block)
    }
}

impl Builder<'_> {
    /// Adds an entry to the phi that the next call of `phi` makes.
    #[inline]
    pub fn phi_entry(&mut self, value: Reference, from: Label) {
        self.state.edges.entries.push((value, from));
    }

    pub fn phi(&mut self, ty: Ty) -> Result<Operand> {
        let block = self.block();
        require!(block != Block::ENTRY, "the entry block cannot have a phi");
        require!(self.out.order.len() == self.block_start && self.pad == PadId::NONE, "phis must be first in a block");
        let State { phis, entries, .. } = &mut self.state.edges;
        let entries = Span::new(phis.last().map_or(0, |phi| phi.entries.end as usize), entries.len());
        phis.push(Phi { block, ty, parameter: self.state.parameters.len() as u32, entries });
        self.parameter(ty)
    }

    /// Ends the body, after a terminator. `block_of` gives a block that exists for each label that was used.
    pub fn finish(mut self, block_of: impl Fn(Label) -> Block) -> Result<()> {
        let has_invokes = self.aim_edges(&block_of)?;
        if has_invokes || !self.state.edges.phis.is_empty() {
            self.link_edges();
            self.place_phis(&block_of)?;
        }
        require!(self.undefined == 0, "a value is used and never defined");
        if has_invokes {
            self.finish_invokes();
        }
        if !self.state.prelude.is_empty() {
            let old = self.out.begin_block(Block::ENTRY);
            self.out.order.extend_from_slice(&self.state.prelude);
            self.out.order.extend_from_within(old.range());
            self.out.end_block(Block::ENTRY);
        }
        if !self.state.replacements.is_empty() {
            self.replace_stand_ins();
        }
        if self.lifetimes_are_unclear {
            self.drop_lifetimes();
        }
        Ok(())
    }

    /// Returns whether there is any invoke.
    fn aim_edges(&mut self, block_of: impl Fn(Label) -> Block) -> Result<bool> {
        let out = &mut *self.out;
        let mut has_invokes = false;
        for block in out.blocks.indices() {
            let terminator = out[out.terminator(block)];
            has_invokes |= terminator.op == Op::Invoke;
            for (position, edge) in out.blocks[block].edges.of_mut(&mut out.edges).iter_mut().enumerate() {
                edge.target = block_of(edge.target.raw());
                require!(edge.target != Block::ENTRY, "the entry block cannot be the target of a branch");
                let unwinds = terminator.op == Op::Invoke && position == 1;
                let is_pad = out.blocks[edge.target].pad != PadId::NONE;
                require!(unwinds == is_pad, "a landingpad must start the blocks that invokes unwind to, and no others");
                if terminator.op == Op::IndirectJump {
                    terminator.span().of_mut(&mut out.cases)[position].value = edge.target.raw().into();
                }
            }
        }
        Ok(has_invokes)
    }

    fn link_edges(&mut self) {
        let State { last_edge, links, edge_from, .. } = &mut self.state.edges;
        for per_block in [&mut *last_edge, edge_from] {
            per_block.clear();
            per_block.resize(self.out.blocks.len(), NONE);
        }
        links.clear();
        for source in self.out.blocks.indices() {
            for edge in self.out.edges_of(source) {
                let previous = std::mem::replace(&mut last_edge[edge.target.index()], links.len() as u32);
                links.push((previous, source));
            }
        }
    }

    fn place_phis(&mut self, block_of: impl Fn(Label) -> Block) -> Result<()> {
        let (mut block, mut edge_count) = (Block::NONE, 0);
        for index in 0..self.state.edges.phis.len() {
            let phi = self.state.edges.phis[index];
            if phi.block != block {
                block = phi.block;
                edge_count = self.make_room(block)?;
            }
            let (leaves, mut filled) = (self.leaf_count(phi.ty), 0);
            for entry in phi.entries.range() {
                let (reference, label) = self.state.edges.entries[entry];
                let operand = self.resolve(reference, phi.ty)?;
                let edge = self.out.edges.get(self.state.edges.edge_from[block_of(label).index()] as usize);
                // An invoke of a hint has lost its unwind edge, so an entry may have none.
                let Some(edge) = edge.filter(|edge| edge.target == block && leaves > 0) else { continue };
                let first = (edge.arguments.start + phi.parameter) as usize;
                if self.out.lists[first] == Value::NONE {
                    filled += 1;
                    for leaf in 0..leaves {
                        self.out.lists[first + leaf] = self.leaf(operand, leaf);
                    }
                } else if let Reference::Slot(_) = reference {
                    require!(self.out.lists[first] == self.leaf(operand, 0), "a phi has two values for one block");
                }
            }
            if filled < edge_count && leaves > 0 {
                let message = format_args!("a phi in block {} has no value for one of its predecessors", block.raw());
                return Err(Error::malformed(message));
            }
        }
        Ok(())
    }

    /// Gives each edge into `block` its list of arguments, and returns the number of those edges.
    fn make_room(&mut self, block: Block) -> Result<usize> {
        let parameters = self.out.blocks[block].parameters.len();
        let (mut edge, mut count) = (self.state.edges.last_edge[block.index()], 0);
        while edge != NONE {
            self.spend(parameters as u64)?;
            let (previous, source) = self.state.edges.links[edge as usize];
            self.state.edges.edge_from[source.index()] = edge;
            let arguments = Span::append(&mut self.out.lists, std::iter::repeat_n(Value::NONE, parameters));
            self.out.edges[edge as usize].arguments = arguments;
            (edge, count) = (previous, count + 1);
        }
        Ok(count)
    }

    /// Passes the exception along each unwind edge, and gives the results of each invoke a block to appear in.
    fn finish_invokes(&mut self) {
        let (out, state) = (&mut *self.out, &self.state.edges);
        for block in out.blocks.indices() {
            let invoke = out.terminator(block);
            if out[invoke].op != Op::Invoke {
                continue;
            }
            let normal = out.blocks[block].edges.start as usize;
            let exception = [(0, out.pointer), (1, Type::I32)];
            let exception = exception.map(|(part, ty)| out.add(Instruction::new(Op::Exception(part), ty, [])));
            match out.edges[normal + 1].arguments {
                Span::EMPTY => out.edges[normal + 1].arguments = out.list(&exception),
                arguments => out.lists[arguments.end as usize - 2..][..2].copy_from_slice(&exception),
            }
            let edge = out.edges[normal];
            let is_alone = state.links[state.last_edge[edge.target.index()] as usize].0 == NONE;
            if !(out.call_site(invoke).results.is_empty() || is_alone && edge.arguments.is_empty()) {
                let between = out.new_block();
                out.begin_block(between);
                out.terminate(between, Instruction::new(Op::Jump, Type::VOID, []), [Edge { weight: 0, ..edge }]);
                out.edges[normal] = Edge { weight: edge.weight, ..Edge::to(between) };
            }
        }
    }

    /// One stand-in may be replaced by another, and in unreachable code by itself, so this is a union-find.
    fn replace_stand_ins(&mut self) {
        fn find(substitutes: &mut [Value], mut value: Value) -> Value {
            while substitutes[value.index()] != value {
                substitutes[value.index()] = substitutes[substitutes[value.index()].index()];
                value = substitutes[value.index()];
            }
            value
        }
        let substitutes = &mut self.state.edges.substitutes;
        substitutes.clear();
        substitutes.extend(self.out.values.indices());
        for &(stand_in, value) in &self.state.replacements {
            self.out[stand_in].op = Op::Undefined;
            substitutes[stand_in.index()] = find(substitutes, value);
        }
        self.out.substitute(|value| find(substitutes, value));
    }

    fn drop_lifetimes(&mut self) {
        let out = &mut *self.out;
        for block in out.blocks.indices() {
            for position in out.begin_block(block).range() {
                let value = out.order[position];
                if !matches!(out[value].op, Op::LifetimeStart | Op::LifetimeEnd) {
                    out.order.push(value);
                }
            }
            out.end_block(block);
        }
    }
}
