//! Constants in registers. Each is made next to its use, or before the loop that uses it; either way it keeps its
//! recipe, so the allocator makes it again rather than spill it.

use skelp_ir::{Clause, GlobalId, Op, Span, Type, Value};
use skelp_object::Constant;

use super::Selection;
use super::facts::BlockNotes;
use crate::Mechanism;
use crate::control_flow::ControlFlow;
use crate::machine::{Address, Anchor, Operand, Recipe, Virtual};

#[derive(Clone, Copy)]
pub(super) struct Hoisted {
    register: Virtual,
    /// The one hoisted to the same block before it.
    previous: Option<u32>,
}

/// More constants than this before one loop would not stay in registers.
const HOISTED_PER_LOOP: usize = 24;
/// How much more often than the loop's entry a use must run for hoisting to pay.
const HOISTING_GAIN: f32 = 1.5;
/// Constants leave a nest of loops for as long as it has at most this many blocks.
const SMALL_NEST: usize = 12;
/// How many of the latest pooled constants are searched for an equal one. The object writer merges the rest.
const POOL_WINDOW: usize = 32;

/// The nearest dominator of the block at `position` that is outside its loop, or outside a small nest of loops.
pub(super) fn block_before_loop(flow: &ControlFlow, notes: &[BlockNotes], position: usize) -> Option<u32> {
    let mut block = &flow.blocks[flow.order[position]];
    let mut nest = flow.loops.get(block.innermost)?;
    while let Some(parent) = flow.loops.get(nest.parent).filter(|parent| parent.blocks.len() <= SMALL_NEST) {
        nest = parent;
    }
    block = flow.blocks.get(block.dominator)?;
    while nest.contains(block.position) {
        block = &flow.blocks[flow.order[notes[block.position as usize].before_loop? as usize]];
    }
    Some(block.position)
}

impl Selection<'_> {
    /// Whether each use of `value` makes it afresh.
    #[inline]
    pub fn is_rematerializable(&self, value: Value) -> bool {
        self.definition(value).op.is_constant() || self.frame_address(value).is_some()
    }

    /// The place in a local that `value` is the address of.
    #[inline]
    pub fn frame_address(&self, value: Value) -> Option<Address> {
        let instruction = self.definition(value);
        let (local, displacement) = match instruction.op {
            Op::Local => (instruction, 0),
            Op::Offset => {
                (self.definition(instruction.operand(0)), super::address::near(instruction.immediate() as i64)?)
            }
            _ => return None,
        };
        (local.op == Op::Local).then(|| Address { displacement, ..Address::anchored(Anchor::Slot, local.index()) })
    }

    /// A register that nothing defines, for a use that copies it.
    #[inline]
    pub fn floating(&mut self, recipe: Recipe, ty: Type) -> Virtual {
        let register = self.with_recipe(recipe, ty);
        self.machine.virtuals[register].floating = true;
        register
    }

    /// A register that holds what `recipe` makes, defined here or, if `hoistable`, before the current loop.
    pub fn cook(&mut self, recipe: Recipe, ty: Type, hoistable: bool) -> Virtual {
        if hoistable && let Some(register) = self.hoist(recipe, ty) {
            return register;
        }
        let register = self.with_recipe(recipe, ty);
        self.emit(recipe.instruction, &[Operand::defined(register)]);
        self.shared(register)
    }

    #[inline]
    fn with_recipe(&mut self, recipe: Recipe, ty: Type) -> Virtual {
        let register = self.temporary(ty);
        self.machine.virtuals[register].recipe = self.machine.recipes.push(recipe);
        register
    }

    /// Whether a constant that is used here would be made before a loop.
    pub fn hoists(&self) -> bool {
        self.hoisting_block().is_some()
    }

    fn hoisting_block(&self) -> Option<usize> {
        let before = self.notes[self.block].before_loop? as usize;
        let frequency = |position: usize| self.flow.blocks[self.flow.order[position]].frequency;
        let pays = frequency(self.block) > frequency(before) * HOISTING_GAIN;
        (pays && self.context.allows(Mechanism::ConstantHoisting)).then_some(before)
    }

    fn hoist(&mut self, recipe: Recipe, ty: Type) -> Option<Virtual> {
        let block = self.hoisting_block()?;
        let (mut next, mut count) = (self.notes[block].hoisted, 0);
        while let Some(index) = next {
            let Hoisted { register, previous } = self.hoisted[index as usize];
            let data = self.machine.virtuals[register];
            if self.machine.recipes[data.recipe].instruction == recipe.instruction && data.width.bits() >= ty.bits() {
                return Some(register);
            }
            (next, count) = (previous, count + 1);
        }
        if count == HOISTED_PER_LOOP {
            return None;
        }
        self.context.applied(Mechanism::ConstantHoisting);
        let register = self.with_recipe(recipe, ty);
        let previous = self.notes[block].hoisted.replace(self.hoisted.len() as u32);
        self.hoisted.push(Hoisted { register, previous });
        Some(register)
    }

    pub(super) fn define_hoisted(&mut self) {
        let mut next = self.notes[self.block].hoisted;
        while let Some(index) = next {
            let Hoisted { register, previous } = self.hoisted[index as usize];
            let recipe = self.machine.recipes[self.machine.virtuals[register].recipe];
            self.emit(recipe.instruction, &[Operand::defined(register)]);
            next = previous;
        }
    }

    /// The number that a landing pad gets for exceptions of the type whose information is at `address`.
    pub fn selector(&mut self, address: Value) -> u32 {
        let instruction = self.definition(address);
        self.selector_of((instruction.op == Op::Global).then(|| GlobalId::from_raw(instruction.index())))
    }

    /// Gives a selector to each type that a landing pad names, whether or not the code asks for it.
    pub(super) fn number_handled_types(&mut self) {
        for clause in self.function.pads.iter().flat_map(|pad| &pad.clauses) {
            let types = match clause {
                Clause::Catch(ty) => std::slice::from_ref(ty),
                Clause::Filter(types) => types,
            };
            types.iter().for_each(|&ty| _ = self.selector_of(ty));
        }
    }

    fn selector_of(&mut self, ty: Option<GlobalId>) -> u32 {
        let selectors = &mut self.machine.selectors;
        *self.selector_numbers.entry(ty).or_insert_with(|| {
            selectors.push(ty);
            selectors.len() as u32
        })
    }

    /// The address of read-only memory that holds `bytes`, whose number is a power of two.
    pub fn pooled(&mut self, bytes: &[u8]) -> Address {
        let machine = &mut *self.machine;
        let mut recent = machine.constants.iter().enumerate().rev().take(POOL_WINDOW);
        let known = recent.find(|(_, constant)| constant.bytes.of(&machine.constant_bytes) == bytes);
        let index = known.map(|(index, _)| index).unwrap_or_else(|| {
            machine
                .constants
                .push(Constant { bytes: Span::append(&mut machine.constant_bytes, bytes.iter().copied()) });
            machine.constants.len() - 1
        });
        Address::anchored(Anchor::Constant, index as u32)
    }

    /// The bytes of a `Constant` or `Words` of a legal type, padded with zeros to a power of two.
    pub fn bytes_of(&self, constant: Value) -> smallvec::SmallVec<[u8; 64]> {
        let instruction = self.definition(constant);
        let words = match instruction.op {
            Op::Words => self.function.words_of(constant),
            _ => &[instruction.immediate()],
        };
        let per_word = instruction.ty.lane().bytes().min(8) as usize;
        words.iter().flat_map(|word| word.to_le_bytes().into_iter().take(per_word)).collect()
    }
}
