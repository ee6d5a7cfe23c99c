//! The values of a body by their numbers, including those that are used before they are defined.
//!
//! Bitcode numbers constants and instructions alike, so its constants have slots too, which are filled on first use.
//! Any operand is then one look into one table. The part of the table that holds the module's constants outlives the
//! body, and only the slots that were filled are emptied again.

use skelp_ir::{Instruction, Op, Result};

use super::{Builder, Operand, Reference, expect};
use crate::program::{ConstantId, Ty};

#[derive(Clone, Copy)]
struct Slot {
    /// `VOID` until the value is defined or used.
    operand: Operand,
    is_defined: bool,
}

const EMPTY: Slot = Slot { operand: Operand::VOID, is_defined: false };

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

    #[inline(always)]
    pub fn defined(&self, slot: u32) -> Option<Operand> {
        self.state.slots.table.get(slot as usize).filter(|slot| slot.is_defined).map(|slot| slot.operand)
    }

    pub fn is_defined(&self, slot: u32) -> bool {
        self.defined(slot).is_some()
    }

    /// The value that `reference` names, which must have the type `ty`.
    #[inline(always)]
    pub fn resolve(&mut self, reference: Reference, ty: Ty) -> Result<Operand> {
        let value = match reference {
            Reference::Slot(slot) => match self.defined(slot) {
                Some(operand) if operand.ty == ty => operand.value,
                _ => {
                    self.fill(slot, ty)?;
                    self.slot(slot).value
                }
            },
            Reference::Constant(id) => expect(self.constant(id)?, ty)?,
            Reference::Metadata => return Err(Ty::METADATA.unexpected("a value")),
        };
        Ok(Operand { ty, value })
    }

    /// Sees that the slot holds a value of type `ty`, which is a stand-in if its definition is still to come.
    #[inline(never)]
    pub fn fill(&mut self, slot: u32, ty: Ty) -> Result<()> {
        if self.state.slots.table.get(slot as usize).is_none_or(|slot| slot.operand.ty == Ty::VOID) {
            if slot < self.constant_slots { self.fill_with_constant(slot)? } else { self.stand_in(slot, ty)? }
        }
        expect(self.slot(slot), ty).map(drop)
    }

    #[inline(never)]
    pub fn fill_with_constant(&mut self, slot: u32) -> Result<()> {
        let operand = self.fresh_constant(slot)?;
        self.keep_constant(slot, operand);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn keep_constant(&mut self, slot: u32, operand: Operand) -> Operand {
        self.state.slots.table[slot as usize] = Slot { operand, is_defined: true };
        self.state.slots.filled.push(slot);
        operand
    }

    #[cold]
    fn stand_in(&mut self, slot: u32, ty: Ty) -> Result<()> {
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
            table.push(Slot { operand, is_defined: true });
            return Ok(());
        }
        self.define_out_of_order(slot, operand.ty, operand.value)
    }

    /// The operand comes in two parts, so that the caller can keep it in registers.
    #[inline(never)]
    fn define_out_of_order(&mut self, slot: u32, ty: Ty, value: skelp_ir::Value) -> Result<()> {
        let operand = Operand { ty, value };
        let earlier = std::mem::replace(self.state.slots.at(slot), Slot { operand, is_defined: true });
        require!(!earlier.is_defined, "a value is defined twice");
        if earlier.operand.ty != Ty::VOID {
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
