//! The values of a body by their numbers, including those that are used before they are defined.
//!
//! Bitcode numbers constants and instructions alike, so its constants have slots too, which are filled on first use.
//! Any operand is then one look into one table. The part of the table that holds the module's constants outlives the
//! body, and only the slots that were filled are emptied again.

use skelp_ir::{Block, Instruction, Op, Result};

use super::{Builder, Home, Operand, Reference, Use, expect};
use crate::program::{ConstantId, SourceType};

#[derive(Clone, Copy)]
struct Slot {
    /// `VOID` until the value is defined or used.
    operand: Operand,
    home: Home,
}

const EMPTY: Slot = Slot { operand: Operand::VOID, home: Home::UNDEFINED };

#[derive(Default)]
pub struct Slots {
    table: Vec<Slot>,
    /// How many slots the module's constants had in the last body.
    shared: usize,
    /// The slots that hold constants.
    filled: Vec<u32>,
}

impl Slots {
    pub fn reset(&mut self, shared: u32) {
        for slot in self.filled.drain(..) {
            self.table[slot as usize] = EMPTY;
        }
        self.table.truncate(self.shared);
        self.shared = shared as usize;
        self.table.resize(self.shared, EMPTY);
    }

    #[inline]
    pub(super) fn home(&self, slot: u32) -> Home {
        self.table[slot as usize].home
    }

    fn at(&mut self, slot: u32) -> &mut Slot {
        if self.table.len() <= slot as usize {
            self.table.resize(slot as usize + 1, EMPTY);
        }
        &mut self.table[slot as usize]
    }
}

impl Builder<'_> {
    pub fn slot_count(&self) -> u32 {
        self.state.slots.table.len() as u32
    }

    /// Gives each constant of the scope the slot of its number, unless a parameter has it. Returns the next slot.
    pub fn give_constants_slots(&mut self) -> u32 {
        self.constant_slots = self.scope.constant_count();
        self.state.slots.table.resize(self.constant_slots as usize, EMPTY);
        self.constant_slots
    }

    /// The constant that `reference` names, if it may name one.
    #[inline(always)]
    pub fn as_constant(&self, reference: Reference) -> Option<ConstantId> {
        match reference {
            Reference::Constant(id) => Some(id),
            Reference::Slot(slot) => (slot < self.constant_slots).then_some(slot),
            Reference::Metadata => None,
        }
    }

    /// A slot that has been defined or filled.
    #[inline(always)]
    pub fn slot(&self, slot: u32) -> Operand {
        self.state.slots.table[slot as usize].operand
    }

    /// The slots above those of the constants.
    pub fn value_slots(&self) -> std::ops::Range<u32> {
        self.constant_slots..self.slot_count()
    }

    pub fn block_of_slot(&self, slot: u32) -> Block {
        self.state.slots.home(slot).block()
    }

    /// The value of a slot, for any purpose but a use.
    #[inline(always)]
    pub(super) fn defined(&self, slot: u32) -> Option<Operand> {
        self.state.slots.table.get(slot as usize).filter(|slot| slot.home != Home::UNDEFINED).map(|slot| slot.operand)
    }

    /// The value of a slot whose definition is sure to dominate the present point.
    #[inline(always)]
    pub fn near(&self, slot: u32) -> Option<Operand> {
        self.state.slots.table.get(slot as usize).filter(|slot| slot.home >= self.home).map(|slot| slot.operand)
    }

    pub fn is_defined(&self, slot: u32) -> bool {
        self.defined(slot).is_some()
    }

    /// The value that `reference` names, which must have the type `ty`.
    #[inline(always)]
    pub fn resolve(&mut self, reference: Reference, ty: SourceType) -> Result<Operand> {
        let value = match reference {
            Reference::Slot(slot) => match self.near(slot) {
                Some(operand) if operand.ty == ty => operand.value,
                _ => {
                    self.fill(slot, ty)?;
                    self.slot(slot).value
                }
            },
            Reference::Constant(id) => expect(self.constant(id)?, ty)?,
            Reference::Metadata => return Err(SourceType::METADATA.unexpected("a value")),
        };
        Ok(Operand { ty, value })
    }

    /// Uses a slot that is not near. It then holds a value of type `ty`: a stand-in, if its definition is still to come.
    #[inline(never)]
    pub fn fill(&mut self, slot: u32, ty: SourceType) -> Result<()> {
        if self.state.slots.table.get(slot as usize).is_none_or(|slot| slot.operand.ty == SourceType::VOID) {
            if slot < self.constant_slots {
                return expect(self.fill_with_constant(slot)?, ty).map(drop);
            }
            self.stand_in(slot, ty)?
        }
        self.state.dominance.doubtful.push(Use { slot, block: self.home.block() });
        expect(self.slot(slot), ty).map(drop)
    }

    /// As `fill`, for a constant or a value that has been defined, whatever its type.
    #[inline(never)]
    pub fn fill_from_earlier(&mut self, slot: u32) -> Result<()> {
        if self.is_defined(slot) {
            self.state.dominance.doubtful.push(Use { slot, block: self.home.block() });
            return Ok(());
        }
        self.fill_with_constant(slot).map(drop)
    }

    #[inline]
    fn fill_with_constant(&mut self, slot: u32) -> Result<Operand> {
        let operand = self.fresh_constant(slot)?;
        Ok(self.keep_constant(slot, operand))
    }

    #[inline(always)]
    pub(super) fn keep_constant(&mut self, slot: u32, operand: Operand) -> Operand {
        self.state.slots.table[slot as usize] = Slot { operand, home: Home::EVERYWHERE };
        self.state.slots.filled.push(slot);
        operand
    }

    #[cold]
    fn stand_in(&mut self, slot: u32, ty: SourceType) -> Result<()> {
        require!(slot - self.constant_slots < self.most_items, "a value that does not exist is used");
        // A parameter, because nothing is folded through one.
        let operand = self.build(ty, |this, _, ty, _| this.out.add(Instruction::new(Op::Parameter, ty, [])))?;
        self.undefined += 1;
        self.state.slots.at(slot).operand = operand;
        Ok(())
    }

    #[inline(always)]
    pub fn define(&mut self, slot: u32, operand: Operand) -> Result<()> {
        let table = &mut self.state.slots.table;
        if slot as usize == table.len() {
            table.push(Slot { operand, home: self.home });
            return Ok(());
        }
        self.define_out_of_order(slot, operand.ty, operand.value)
    }

    /// As `define`, for the result of the terminator just read.
    pub fn define_after_block(&mut self, slot: u32, operand: Operand) -> Result<()> {
        self.define(slot, operand)?;
        self.state.slots.table[slot as usize].home = Home::after(self.block() - 1);
        Ok(())
    }

    /// The operand comes in two parts, so that the caller can keep it in registers.
    #[inline(never)]
    fn define_out_of_order(&mut self, slot: u32, ty: SourceType, value: skelp_ir::Value) -> Result<()> {
        let operand = Operand { ty, value };
        let earlier = std::mem::replace(self.state.slots.at(slot), Slot { operand, home: self.home });
        require!(earlier.home == Home::UNDEFINED, "a value is defined twice");
        if earlier.operand.ty != SourceType::VOID {
            require!(earlier.operand.ty == ty, "a value of {ty} was used as {}", earlier.operand.ty);
            self.undefined -= 1;
            for index in 0..self.leaf_count(ty) {
                let pair = (self.leaf(earlier.operand, index), self.leaf(operand, index));
                self.state.replacements.push(pair);
            }
        }
        Ok(())
    }
}
