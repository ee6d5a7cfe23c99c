//! Finishes a body: points edges at their blocks, and turns phis into the arguments of edges.
//!
//! `%x = phi [1, %a], [%y, %b]` in block `c` becomes a parameter of `c`, with the argument 1 on the edge from `a` and
//! `%y` on the edge from `b`. No two edges join the same two blocks, so each entry of a phi has one edge to look for,
//! among the few of its block or, if that has many, in a hash map.

use rustc_hash::FxHashMap;
use skelp_ir::{Block, Edge, Error, Function, Instruction, Op, PadId, Replacements, Result, Span, Type, Value};

use super::{Builder, Label, Operand, Reference, Use, expect};
use crate::program::SourceType;

/// The most edges of one block that are searched in turn.
const FEW_EDGES: usize = 4;

#[derive(Clone, Copy)]
struct Phi {
    block: Block,
    ty: SourceType,
    /// The position of its first leaf among the block's parameters.
    parameter: u32,
    entries: Span,
}

#[derive(Default)]
pub struct State {
    phis: Vec<Phi>,
    entries: Vec<(Reference, Label)>,
    /// The blocks that end so.
    pub(super) invokes: Vec<Block>,
    pub(super) indirect_jumps: Vec<Block>,
    /// Whether an invoke of a hint has become a jump, so that an entry of a phi may have no edge.
    pub(super) has_lost_edges: bool,
    /// The arguments of the edge between two blocks, of which the first has many edges.
    arguments: FxHashMap<(Block, Block), Span>,
    /// For each block, the number of edges into it.
    ways_in: Vec<u32>,
    substitutes: Replacements,
}

impl State {
    pub fn clear(&mut self) {
        self.phis.clear();
        self.entries.clear();
        self.invokes.clear();
        self.indirect_jumps.clear();
        self.has_lost_edges = false;
        if !self.arguments.is_empty() {
            self.arguments.clear();
            self.arguments.shrink_to(256);
        }
    }
}

impl Builder<'_> {
    /// Adds an entry to the phi that the next call of `phi` makes.
    #[inline]
    pub fn phi_entry(&mut self, value: Reference, from: Label) {
        self.state.edges.entries.push((value, from));
    }

    #[inline]
    pub fn phi(&mut self, ty: SourceType) -> Result<Operand> {
        let block = self.block();
        require!(block != Block::ENTRY, "the entry block cannot have a phi");
        require!(self.out.order.len() == self.block_start && self.pad == PadId::NONE, "phis must be first in a block");
        let State { phis, entries, .. } = &mut self.state.edges;
        let entries = Span::new(phis.last().map_or(0, |phi| phi.entries.end as usize), entries.len());
        phis.push(Phi { block, ty, parameter: self.state.parameters.len() as u32, entries });
        self.parameter(ty)
    }

    /// Ends the body, after a terminator. `block_of` gives a block that exists for each label that was used.
    /// `at_phi` may add to an error in a phi, given the number of phis before it. `undominated` names a use.
    pub fn finish(
        mut self,
        block_of: impl Fn(Label) -> Block,
        at_phi: impl Fn(Error, usize) -> Error,
        undominated: impl FnOnce(&Self, Use) -> Error,
    ) -> Result<()> {
        if self.has_debug_information() {
            self.end_notes();
        }
        self.aim_edges(&block_of)?;
        self.place_phis(&block_of, at_phi)?;
        require!(self.undefined == 0, "a value is used and never defined");
        if !(self.out.pads.is_empty() && self.state.edges.invokes.is_empty()) {
            self.finish_invokes()?;
        }
        if !self.state.safepoints.is_empty() {
            let ways_in = std::mem::take(&mut self.state.edges.ways_in);
            self.finish_safepoints(&ways_in)?;
            self.state.edges.ways_in = ways_in;
        }
        if !self.state.roots.is_empty() {
            self.finish_roots()?;
        }
        if !self.state.dominance.doubtful.is_empty()
            && let Some(used) = self.undominated_use()
        {
            return Err(undominated(&self, used));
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

    /// Also gives each edge into a block with phis room for its arguments.
    fn aim_edges(&mut self, block_of: impl Fn(Label) -> Block) -> Result<()> {
        let (out, state) = (&mut *self.out, &mut self.state.edges);
        let (blocks, mut end) = (&out.blocks.raw[..], out.lists.len());
        state.ways_in.clear();
        state.ways_in.resize(blocks.len(), 0);
        let ways_in = &mut state.ways_in[..blocks.len()];
        for edge in &mut out.edges {
            edge.target = block_of(edge.target.raw());
            let parameters = blocks[edge.target.index()].parameters.len();
            ways_in[edge.target.index()] += 1;
            edge.arguments = Span::new(end, end + parameters);
            end += parameters;
        }
        require!(ways_in[0] == 0, "the entry block cannot be the target of a branch");
        for &block in &state.indirect_jumps {
            let cases = out[out.terminator(block)].span().of_mut(&mut out.cases);
            for (case, edge) in cases.iter_mut().zip(blocks[block.index()].edges.of(&out.edges)) {
                case.value = edge.target.raw().into();
            }
        }
        self.spend((end - self.out.lists.len()) as u64)?;
        self.out.lists.resize(end, Value::NONE);
        Ok(())
    }

    fn place_phis(&mut self, block_of: impl Fn(Label) -> Block, at_phi: impl Fn(Error, usize) -> Error) -> Result<()> {
        let (phis, entries) =
            (std::mem::take(&mut self.state.edges.phis), std::mem::take(&mut self.state.edges.entries));
        for (number, phi) in phis.iter().enumerate() {
            let at_phi = |error| at_phi(error, number);
            let mut filled = 0;
            for &(reference, label) in phi.entries.of(&entries) {
                let source = block_of(label);
                let operand = match reference {
                    Reference::Slot(slot) if let Some(operand) = self.defined(slot) => {
                        self.note_phi_use(slot, source, phi.block);
                        expect(operand, phi.ty).map(|_| operand)
                    }
                    _ => self.resolve(reference, phi.ty),
                };
                let operand = operand.map_err(at_phi)?;
                let Some(arguments) = self.arguments_between(source, phi.block) else {
                    if self.state.edges.has_lost_edges {
                        continue;
                    }
                    return Err(at_phi(wrong_entries(phi.block, "a value for a block that is no predecessor")));
                };
                let first = (arguments.start + phi.parameter) as usize;
                filled += u32::from(match self.out.lists.get_mut(first) {
                    Some(argument) if phi.ty.is_leaf() && *argument == Value::NONE => {
                        *argument = operand.value;
                        true
                    }
                    _ => self.place_leaves(operand, first).map_err(at_phi)?,
                });
            }
            if filled < self.state.edges.ways_in[phi.block.index()] {
                return Err(at_phi(wrong_entries(phi.block, "no value for a predecessor")));
            }
        }
        (self.state.edges.phis, self.state.edges.entries) = (phis, entries);
        Ok(())
    }

    /// Places an aggregate or a repeated entry, and returns whether it is the first for its edge.
    #[inline(never)]
    fn place_leaves(&mut self, operand: Operand, first: usize) -> Result<bool> {
        let leaves = self.leaf_count(operand.ty);
        if leaves > 0 && self.out.lists[first] != Value::NONE {
            let agree =
                (0..leaves).all(|leaf| are_equal(self.out, self.out.lists[first + leaf], self.leaf(operand, leaf)));
            require!(agree, "a phi has two values for one block");
            return Ok(false);
        }
        for leaf in 0..leaves {
            self.out.lists[first + leaf] = self.leaf(operand, leaf);
        }
        Ok(true)
    }

    #[inline(always)]
    fn arguments_between(&mut self, source: Block, target: Block) -> Option<Span> {
        let edges = self.out.edges_of(source);
        if edges.len() <= FEW_EDGES {
            return edges.iter().find(|edge| edge.target == target).map(|edge| edge.arguments);
        }
        self.arguments_among_many(source, target)
    }

    #[inline(never)]
    fn arguments_among_many(&mut self, source: Block, target: Block) -> Option<Span> {
        let (edges, known) = (self.out.edges_of(source), &mut self.state.edges.arguments);
        // No edge leads to the entry block, so that key can say that the source's edges are there.
        if known.insert((source, Block::ENTRY), Span::EMPTY).is_none() {
            let with_arguments = edges.iter().filter(|edge| !edge.arguments.is_empty());
            known.extend(with_arguments.map(|edge| ((source, edge.target), edge.arguments)));
        }
        known.get(&(source, target)).copied().or(self.out.parameters(target).is_empty().then_some(Span::EMPTY))
    }

    /// Passes the exception along each unwind edge, and gives the results of each invoke a block to appear in.
    fn finish_invokes(&mut self) -> Result<()> {
        let (out, state) = (&mut *self.out, &self.state.edges);
        let is_pad = |block: &skelp_ir::BlockData| block.pad != PadId::NONE;
        let into_pads = out.blocks.iter().zip(&state.ways_in).filter(|(block, _)| is_pad(block)).map(|(_, ways)| ways);
        let only_unwinding = into_pads.sum::<u32>() as usize == state.invokes.len();
        require!(only_unwinding, "a landingpad must start the blocks that invokes unwind to, and no others");
        for &block in &state.invokes {
            let normal = out.blocks[block].edges.start as usize;
            let (edge, unwind) = (out.edges[normal], out.edges[normal + 1]);
            require!(is_pad(&out.blocks[unwind.target]), "an invoke unwinds to a block that has no landingpad");
            let exception = out.exception();
            out.lists[unwind.arguments.end as usize - 2..][..2].copy_from_slice(&exception);
            let is_private = state.ways_in[edge.target.index()] == 1 && edge.arguments.is_empty();
            if !(is_private || out.call_site(out.terminator(block)).results.is_empty()) {
                let between = out.new_block();
                out.begin_block(between);
                out.terminate(between, Instruction::new(Op::Jump, Type::VOID, []), [Edge { weight: 0, ..edge }]);
                out.edges[normal] = Edge { weight: edge.weight, ..Edge::to(between) };
            }
        }
        Ok(())
    }

    /// One stand-in may be replaced by another, and in unreachable code by itself.
    fn replace_stand_ins(&mut self) {
        let substitutes = &mut self.state.edges.substitutes;
        substitutes.clear();
        for &(stand_in, value) in &self.state.replacements {
            self.out[stand_in].op = Op::Undefined;
            substitutes.insert(self.out, stand_in, value);
        }
        // Straight through both tables, which is quicker than block by block.
        let mut substitute = |value: &mut Value| *value = substitutes.resolve(*value);
        self.out.lists.iter_mut().for_each(&mut substitute);
        for row in self.out.values.iter_mut().filter(|row| row.list().is_none()) {
            row.operands_mut(&mut []).iter_mut().for_each(&mut substitute);
        }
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

#[cold]
fn wrong_entries(block: Block, fault: &str) -> Error {
    Error::malformed(format_args!("a phi in block {} has {fault}", block.raw()))
}

/// Text has several spellings of one number, and each gets a row.
fn are_equal(function: &Function, one: Value, other: Value) -> bool {
    match (function[one].op, function[other].op) {
        (Op::Constant, Op::Constant) => function.as_constant(one) == function.as_constant(other),
        (Op::Words, Op::Words) => function.words_of(one) == function.words_of(other),
        _ => one == other,
    }
}
