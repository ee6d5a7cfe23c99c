//! Builds a function of skelp's IR from LLVM's instructions, and checks their types. Both readers drive it.
//!
//! An LLVM value is an [`Operand`]: one row of the function, or for an aggregate a run of rows, its leaves. A reader
//! numbers the values of a body as slots, and its blocks as labels. Three things wait for [`Builder::finish`], because
//! the input may use them before it defines them: the blocks that labels stand for, the arguments that phis put on
//! edges, and the rows that stand in for values used ahead of their definitions.

mod arithmetic;
mod call;
mod constant;
mod control;
mod debug;
mod dominance;
mod edges;
mod intrinsic;
mod intrinsic_table;
mod memory;
mod rewrite;
mod safepoint;
mod shadow_stack;
mod slots;
mod stack_map;

use skelp_ir::{Block, Function, GlobalId, Instruction, Op, PadId, Result, Signature, Span, Type, Value};

pub use call::{Argument, Call, Exit};
pub use dominance::Use;
pub use intrinsic_table::Intrinsic;
pub use memory::MemoryOrder;

use self::dominance::Home;
use crate::limits;
use crate::program::{ConstantId, Pool, Program, Scope, SourceType, attributes};

/// A reader's number for a block.
pub type Label = u32;

#[derive(Clone, Copy)]
pub struct Operand {
    pub ty: SourceType,
    /// For an aggregate, not a row but the position of its first leaf in `State::leaves`.
    value: Value,
}

impl Operand {
    pub const VOID: Self = Self { ty: SourceType::VOID, value: Value::NONE };
}

/// A value as the input names it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reference {
    Constant(ConstantId),
    Slot(u32),
    /// An argument of a call that is no value.
    Metadata,
}

#[derive(Default)]
pub struct State {
    /// Tells this body's entries in `constants` and `label_edges` from stale ones.
    stamp: u64,
    constants: Vec<(u64, Operand)>,
    slots: slots::Slots,
    leaves: Vec<Value>,
    /// What `flatten` last found.
    flattened: Vec<(Type, u64)>,
    /// The instructions of constant expressions, which go before those of the entry block.
    prelude: Vec<Value>,
    /// Each stand-in with the row that replaces it.
    replacements: Vec<(Value, Value)>,
    /// Of the block being read.
    parameters: Vec<Value>,
    /// For each label, its edge from the terminator of that stamp.
    label_edges: Vec<(u64, u32)>,
    numbers: Vec<u64>,
    /// The arguments of the call being read.
    arguments: Vec<Argument>,
    /// The position of each argument's first leaf; empty if every argument is one leaf.
    positions: Vec<u32>,
    edges: edges::State,
    dominance: dominance::State,
    safepoints: safepoint::State,
    roots: Vec<shadow_stack::Root>,
    pub notes: crate::debug::Notes,
}

pub struct Builder<'a> {
    pub program: &'a Program,
    pub scope: Scope<'a>,
    out: &'a mut Function,
    state: &'a mut State,
    stamp: u64,
    result: SourceType,
    /// Where the block being read starts in `order` and in `edges`, and the landing pad that it is.
    block_start: usize,
    first_edge: usize,
    pad: PadId,
    /// Of the values that it defines.
    home: Home,
    /// The slots below this that nothing has defined stand for the constants of the same numbers.
    constant_slots: u32,
    /// More than the body could have of values or of blocks.
    most_items: u32,
    /// How many slots are used and not yet defined.
    undefined: u32,
    /// What is left of `limits::EXPANSION`.
    budget: u64,
    /// Some lifetime marker is on a pointer that might be any local.
    lifetimes_are_unclear: bool,
}

impl<'a> Builder<'a> {
    /// Starts the body of `function`, whose parameters fill the first slots.
    pub fn new(
        program: &'a Program,
        function: GlobalId,
        pool: &'a mut Pool,
        state: &'a mut State,
        out: &'a mut Function,
    ) -> Result<Self> {
        let symbol = &program.symbols[function];
        let ty = program.pool.function_type(symbol.ty)?;
        out.reset(function, program.layout.pointer);
        state.stamp += 1;
        state.slots.reset(program.first_slot);
        state.leaves.clear();
        state.prelude.clear();
        state.replacements.clear();
        state.parameters.clear();
        state.arguments.clear();
        state.edges.clear();
        state.dominance.doubtful.clear();
        state.safepoints.clear();
        state.roots.clear();
        if program.module.debug.is_present() {
            state.notes.clear();
        }
        let mut builder = Self {
            program,
            scope: program.inner_scope(pool),
            out,
            stamp: state.stamp,
            state,
            result: ty.result,
            block_start: 0,
            first_edge: 0,
            pad: PadId::NONE,
            home: Home::EVERYWHERE,
            constant_slots: program.first_slot,
            most_items: (2 * symbol.extent.len() + ty.parameters.len()).try_into().unwrap_or(u32::MAX),
            undefined: 0,
            budget: limits::EXPANSION + limits::EXPANSION_PER_BYTE * symbol.extent.len() as u64,
            lifetimes_are_unclear: false,
        };

        let list = &program.lists[symbol.attributes as usize];
        for (slot, &parameter) in (program.first_slot..).zip(ty.parameters) {
            let operand = builder.parameter(parameter)?;
            if list.unaliased.unbounded_shr(slot - program.first_slot) & 1 != 0 && parameter.is_pointer() {
                builder.out[operand.value].flags |= skelp_ir::Flags::UNALIASED;
            }
            builder.define(slot, operand)?;
        }
        builder.find_positions(ty.parameters.iter().copied());
        let passing = builder.plain_passing(builder.state.parameters.len());
        builder.apply_passing(passing, list, ty.result, |_, position| ty.parameters.get(position).copied())?;
        let mut results = std::mem::take(&mut builder.out.signature.results);
        if ty.result != SourceType::VOID {
            builder.flatten(ty.result)?;
            results.extend(builder.state.flattened.iter().map(|leaf| leaf.0));
        }
        let (convention, result_layout) =
            (attributes::convention(symbol.convention)?, builder.result_layout(ty.result)?);
        let result_extension = list.result_extension.filter(|_| ty.result.is_integer());
        builder.out.signature =
            Signature { convention, variadic: ty.variadic, passing, results, result_layout, result_extension };
        Ok(builder)
    }

    /// The block being read. Blocks are numbered in the order of the input.
    #[inline]
    pub fn block(&self) -> Block {
        self.out.blocks.next_idx()
    }

    /// Whether nothing has been read since the last terminator.
    pub fn is_between_blocks(&self) -> bool {
        let is_empty = self.out.order.len() == self.block_start && self.state.parameters.is_empty();
        // An instruction that makes no rows may still have used or defined a value.
        let has_use = self.state.dominance.doubtful.last().is_some_and(|used| used.block == self.block());
        let has_definition =
            self.value_slots().next_back().is_some_and(|slot| self.block_of_slot(slot) == self.block());
        is_empty && !has_use && !has_definition
    }

    pub fn function(&self) -> GlobalId {
        self.out.global
    }

    /// The instruction placed last.
    #[inline]
    pub fn last_instruction(&self) -> Option<Value> {
        self.out.order.last().copied()
    }

    pub fn most_items(&self) -> u32 {
        self.most_items
    }

    #[inline]
    fn spend(&mut self, amount: u64) -> Result<()> {
        refuse!(amount > self.budget, "aggregates and constants that expand to so many values");
        self.budget -= amount;
        Ok(())
    }

    /// Puts the leaves of `ty` in `State::flattened`.
    fn flatten(&mut self, ty: SourceType) -> Result<()> {
        if !ty.is_leaf() {
            self.charge(ty)?;
        }
        self.state.flattened.clear();
        self.scope.flatten(ty, 0, &mut self.state.flattened)
    }

    /// Pays for one pass over a value of an aggregate type.
    fn charge(&mut self, ty: SourceType) -> Result<()> {
        let (members, most) = (self.scope.measure(ty)?.members, limits::AGGREGATE_MEMBERS);
        refuse!(members > most, "a structure or array value of more than {most} members");
        self.spend(members.into())
    }

    /// A value of type `ty`, whose leaves `make` supplies from their position, type and offset.
    #[inline]
    fn build(&mut self, ty: SourceType, mut make: impl FnMut(&mut Self, usize, Type, u64) -> Value) -> Result<Operand> {
        if ty.is_leaf() {
            return Ok(Operand { ty, value: make(self, 0, ty.ir, 0) });
        }
        self.build_aggregate(ty, &mut make)
    }

    #[inline(never)]
    fn build_aggregate(
        &mut self,
        ty: SourceType,
        make: &mut dyn FnMut(&mut Self, usize, Type, u64) -> Value,
    ) -> Result<Operand> {
        self.flatten(ty)?;
        let first = Value::new(self.state.leaves.len());
        for index in 0..self.state.flattened.len() {
            let (leaf, offset) = self.state.flattened[index];
            let value = make(self, index, leaf, offset);
            self.state.leaves.push(value);
        }
        Ok(Operand { ty, value: first })
    }

    /// Of the type of a value that exists.
    #[inline]
    fn leaf_count(&self, ty: SourceType) -> usize {
        if ty.is_leaf() { 1 } else { self.scope.measure(ty).map_or(0, |measure| measure.leaves as usize) }
    }

    #[inline]
    fn leaf(&self, operand: Operand, index: usize) -> Value {
        if operand.ty.is_leaf() { operand.value } else { self.state.leaves[operand.value.index() + index] }
    }

    /// Appends the leaves of `operand` to the function's `lists`.
    #[inline(always)]
    fn list_leaves(&mut self, operand: Operand) -> Result<()> {
        if operand.ty.is_leaf() {
            self.out.lists.push(operand.value);
            return Ok(());
        }
        self.list_aggregate(operand)
    }

    #[inline(never)]
    fn list_aggregate(&mut self, operand: Operand) -> Result<()> {
        self.charge(operand.ty)?;
        let leaves = Span::new(operand.value.index(), operand.value.index() + self.leaf_count(operand.ty));
        self.out.lists.extend_from_slice(leaves.of(&self.state.leaves));
        Ok(())
    }

    /// New parameters of the block being read.
    #[inline]
    fn parameter(&mut self, ty: SourceType) -> Result<Operand> {
        self.build(ty, |this, _, ty, _| {
            let value = this.out.add(Instruction::new(Op::Parameter, ty, []));
            this.state.parameters.push(value);
            value
        })
    }

    #[inline(always)]
    fn emit(&mut self, ty: SourceType, instruction: Instruction) -> Result<Operand> {
        Ok(Operand { ty, value: self.out.append(instruction) })
    }
}

#[inline]
fn expect(operand: Operand, ty: SourceType) -> Result<Value> {
    if operand.ty == ty { Ok(operand.value) } else { Err(operand.ty.unexpected(ty)) }
}

#[inline]
fn expect_that(operand: Operand, holds: impl FnOnce(SourceType) -> bool, wanted: &'static str) -> Result<Value> {
    if holds(operand.ty) { Ok(operand.value) } else { Err(operand.ty.unexpected(wanted)) }
}

#[inline]
fn expect_pointer(operand: Operand) -> Result<Value> {
    expect_that(operand, SourceType::is_pointer, "a pointer")
}
