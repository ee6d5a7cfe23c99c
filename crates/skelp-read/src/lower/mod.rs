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
mod edges;
mod intrinsic;
mod intrinsic_table;
mod memory;
mod rewrite;

use skelp_ir::{Block, Function, GlobalId, Instruction, Op, PadId, Result, Signature, Span, Type, Value};

pub use call::{Argument, Call, Exit};
pub use intrinsic_table::Intrinsic;
pub use memory::{Address, MemoryOrder};

use crate::limits;
use crate::program::{ConstantId, Pool, Program, Scope, Ty, attributes};

/// A reader's number for a block.
pub type Label = u32;

#[derive(Clone, Copy)]
pub struct Operand {
    pub ty: Ty,
    /// For an aggregate, not a row but the position of its first leaf in `State::leaves`.
    value: Value,
}

impl Operand {
    pub const VOID: Self = Self { ty: Ty::VOID, value: Value::NONE };
}

/// A value as the input names it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reference {
    Constant(ConstantId),
    Slot(u32),
    /// An argument of a call that is no value.
    Metadata,
}

#[derive(Clone, Copy)]
struct Slot {
    /// `VOID` until the value is defined or used.
    operand: Operand,
    is_defined: bool,
}

#[derive(Default)]
pub struct State {
    /// Tells this body's entries in `constants` and `label_edges` from stale ones.
    stamp: u64,
    constants: Vec<(u64, Operand)>,
    slots: Vec<Slot>,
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
    /// The leaves of those, and the position of each argument's first.
    values: Vec<Value>,
    positions: Vec<u32>,
    edges: edges::State,
}

pub struct Builder<'a> {
    pub program: &'a Program,
    pub scope: Scope<'a>,
    out: &'a mut Function,
    state: &'a mut State,
    stamp: u64,
    result: Ty,
    /// Where the block being read starts in `order`, and the landing pad that it is.
    block_start: usize,
    pad: PadId,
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
        state.slots.clear();
        state.leaves.clear();
        state.prelude.clear();
        state.replacements.clear();
        state.parameters.clear();
        state.arguments.clear();
        state.positions.clear();
        state.edges.clear();
        let mut builder = Self {
            program,
            scope: program.inner_scope(pool),
            out,
            stamp: state.stamp,
            state,
            result: ty.result,
            block_start: 0,
            pad: PadId::NONE,
            undefined: 0,
            budget: limits::EXPANSION + limits::EXPANSION_PER_BYTE * symbol.extent.len() as u64,
            lifetimes_are_unclear: false,
        };

        for (slot, &parameter) in ty.parameters.iter().enumerate() {
            builder.state.positions.push(builder.state.parameters.len() as u32);
            let operand = builder.parameter(parameter)?;
            builder.define(slot as u32, operand)?;
        }
        let list = &program.lists[symbol.attributes as usize];
        let passing = builder.plain_passing(builder.state.parameters.len());
        builder.apply_passing(passing, list, |position| ty.parameters.get(position).copied())?;
        let mut results = std::mem::take(&mut builder.out.signature.results);
        if ty.result != Ty::VOID {
            builder.flatten(ty.result)?;
            results.extend(builder.state.flattened.iter().map(|leaf| leaf.0));
        }
        let convention = attributes::convention(symbol.convention)?;
        let result_extension = list.result_extension.filter(|_| ty.result.is_integer());
        builder.out.signature = Signature { convention, variadic: ty.variadic, passing, results, result_extension };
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
        is_empty && !self.state.edges.has_phi_in(self.block())
    }

    pub fn function(&self) -> GlobalId {
        self.out.global
    }

    /// The instruction placed last.
    pub fn last_instruction(&self) -> Option<Value> {
        self.out.order.last().copied()
    }

    /// The type of a constant, or of a slot that has been defined.
    #[inline]
    pub fn type_of(&self, reference: Reference) -> Result<Ty> {
        match reference {
            Reference::Constant(id) => Ok(self.scope.constant(id)?.0),
            Reference::Slot(slot) => Ok(self.state.slots.get(slot as usize).map_or(Ty::VOID, |slot| slot.operand.ty)),
            Reference::Metadata => Ok(Ty::METADATA),
        }
    }

    /// A slot that is known to have been defined.
    #[inline]
    pub fn slot(&self, slot: u32) -> Operand {
        self.state.slots[slot as usize].operand
    }

    pub fn is_defined(&self, slot: u32) -> bool {
        self.state.slots.get(slot as usize).is_some_and(|slot| slot.is_defined)
    }

    /// The value that `reference` names, which must have the type `ty`.
    #[inline]
    pub fn resolve(&mut self, reference: Reference, ty: Ty) -> Result<Operand> {
        let operand = match reference {
            Reference::Constant(id) => self.constant(id)?,
            Reference::Slot(slot) => match self.state.slots.get(slot as usize) {
                Some(slot) if slot.operand.ty != Ty::VOID => slot.operand,
                _ => self.stand_in(slot, ty)?,
            },
            Reference::Metadata => return Err(Ty::METADATA.unexpected("a value")),
        };
        expect(operand, ty)?;
        Ok(operand)
    }

    #[cold]
    fn stand_in(&mut self, slot: u32, ty: Ty) -> Result<Operand> {
        // A parameter, because nothing is folded through one.
        let operand = self.build(ty, |this, _, ty, _| this.out.add(Instruction::new(Op::Parameter, ty, [])))?;
        self.undefined += 1;
        self.slot_mut(slot).operand = operand;
        Ok(operand)
    }

    fn slot_mut(&mut self, slot: u32) -> &mut Slot {
        if self.state.slots.len() <= slot as usize {
            self.state.slots.resize(slot as usize + 1, Slot { operand: Operand::VOID, is_defined: false });
        }
        &mut self.state.slots[slot as usize]
    }

    #[inline]
    pub fn define(&mut self, slot: u32, operand: Operand) -> Result<()> {
        if slot as usize == self.state.slots.len() {
            self.state.slots.push(Slot { operand, is_defined: true });
            return Ok(());
        }
        self.define_out_of_order(slot, operand)
    }

    fn define_out_of_order(&mut self, slot: u32, operand: Operand) -> Result<()> {
        let earlier = std::mem::replace(self.slot_mut(slot), Slot { operand, is_defined: true });
        require!(!earlier.is_defined, "a value is defined twice");
        if earlier.operand.ty != Ty::VOID {
            require!(earlier.operand.ty == operand.ty, "a value of {} was used as {}", operand.ty, earlier.operand.ty);
            self.undefined -= 1;
            for index in 0..self.leaf_count(operand.ty) {
                let pair = (self.leaf(earlier.operand, index), self.leaf(operand, index));
                self.state.replacements.push(pair);
            }
        }
        Ok(())
    }

    fn spend(&mut self, amount: u64) -> Result<()> {
        refuse!(amount > self.budget, "aggregates and constants that expand to so many values");
        self.budget -= amount;
        Ok(())
    }

    /// Puts the leaves of `ty` in `State::flattened`.
    fn flatten(&mut self, ty: Ty) -> Result<()> {
        if !ty.is_leaf() {
            self.charge(ty)?;
        }
        self.state.flattened.clear();
        self.scope.flatten(ty, 0, &mut self.state.flattened)
    }

    /// Pays for one pass over a value of an aggregate type.
    fn charge(&mut self, ty: Ty) -> Result<()> {
        let (members, most) = (self.scope.measure(ty)?.members, limits::AGGREGATE_MEMBERS);
        refuse!(members > most, "a structure or array value of more than {most} members");
        self.spend(members.into())
    }

    /// A value of type `ty`, whose leaves `make` supplies from their position, type and offset.
    #[inline]
    fn build(&mut self, ty: Ty, mut make: impl FnMut(&mut Self, usize, Type, u64) -> Value) -> Result<Operand> {
        if ty.is_leaf() {
            return Ok(Operand { ty, value: make(self, 0, ty.ir, 0) });
        }
        self.build_aggregate(ty, &mut make)
    }

    fn build_aggregate(
        &mut self,
        ty: Ty,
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
    fn leaf_count(&self, ty: Ty) -> usize {
        if ty.is_leaf() { 1 } else { self.scope.measure(ty).map_or(0, |measure| measure.leaves as usize) }
    }

    #[inline]
    fn leaf(&self, operand: Operand, index: usize) -> Value {
        if operand.ty.is_leaf() { operand.value } else { self.state.leaves[operand.value.index() + index] }
    }

    /// Appends the leaves of `operand` to `State::values`.
    #[inline]
    fn push_leaves(&mut self, operand: Operand) -> Result<()> {
        if operand.ty.is_leaf() {
            self.state.values.push(operand.value);
            return Ok(());
        }
        self.charge(operand.ty)?;
        let leaves = Span::new(operand.value.index(), operand.value.index() + self.leaf_count(operand.ty));
        self.state.values.extend_from_slice(leaves.of(&self.state.leaves));
        Ok(())
    }

    /// New parameters of the block being read.
    fn parameter(&mut self, ty: Ty) -> Result<Operand> {
        self.build(ty, |this, _, ty, _| {
            let value = this.out.add(Instruction::new(Op::Parameter, ty, []));
            this.state.parameters.push(value);
            value
        })
    }

    #[inline]
    fn emit(&mut self, ty: Ty, instruction: Instruction) -> Result<Operand> {
        Ok(Operand { ty, value: self.out.append(instruction) })
    }
}

#[inline]
fn expect(operand: Operand, ty: Ty) -> Result<Value> {
    if operand.ty == ty { Ok(operand.value) } else { Err(operand.ty.unexpected(ty)) }
}

#[inline]
fn expect_that(operand: Operand, holds: impl FnOnce(Ty) -> bool, wanted: &'static str) -> Result<Value> {
    if holds(operand.ty) { Ok(operand.value) } else { Err(operand.ty.unexpected(wanted)) }
}

#[inline]
fn expect_pointer(operand: Operand) -> Result<Value> {
    expect_that(operand, Ty::is_pointer, "a pointer")
}
