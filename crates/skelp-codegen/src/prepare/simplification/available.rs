//! A small cache of the values that were lately computed, loaded or stored.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use skelp_ir::{Block, Function, Op, Type, Value};

use crate::control_flow::ControlFlow;

const SLOTS: usize = 256;
/// How far up the dominator tree a value may come from. Keeping one for longer costs more than making it again.
const FURTHEST_DOMINATOR: usize = 6;

/// Names a state of memory.
pub type Epoch = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    op: Op,
    ty: Type,
    /// Each is a value's number, or a constant's bits with a tag.
    operands: [(u64, u32); 2],
    /// The scale of an `Index`, or the epoch of a load.
    detail: u32,
}

#[derive(Clone, Copy)]
struct Entry {
    key: Key,
    value: Value,
    block: Block,
}

#[derive(Default)]
pub struct Available {
    slots: Vec<Option<Entry>>,
    used: Vec<u8>,
    block: Block,
    epoch: Epoch,
    epochs: Epoch,
}

impl Available {
    pub fn reset(&mut self) {
        self.slots.resize(SLOTS, None);
        self.used.drain(..).for_each(|slot| self.slots[usize::from(slot)] = None);
        self.epochs = 0;
    }

    /// Starts `block`, where memory is as in `epoch` if that is given.
    pub fn enter(&mut self, block: Block, epoch: Option<Epoch>) {
        self.block = block;
        match epoch {
            Some(epoch) => self.epoch = epoch,
            None => self.forget_memory(),
        }
    }

    pub fn epoch(&self) -> Epoch {
        self.epoch
    }

    fn forget_memory(&mut self) {
        self.epochs += 1;
        self.epoch = self.epochs;
    }

    /// Takes the next instruction of the block, and returns an earlier value that equals it.
    #[inline]
    pub fn find_or_note(&mut self, function: &mut Function, flow: &ControlFlow, value: Value) -> Option<Value> {
        use Op::*;
        let instruction = function[value];
        let (op, ty) = (instruction.op, instruction.ty);
        let operand = |position| identity(function, instruction.operand(position));
        let load = |ty, address, epoch| Key { op: Load, ty, operands: [operand(address), (0, 0)], detail: epoch };
        let key = match op {
            Jump | Branch | Switch | LifetimeEnd => return None,
            Store if instruction.is_plain_access() => {
                self.forget_memory();
                let stored = instruction.operand(0);
                self.note(load(function.type_of(stored), 1, self.epoch), stored);
                return None;
            }
            _ if instruction.has_effect() => {
                self.forget_memory();
                return None;
            }
            Load if instruction.is_plain_access() => load(ty, 0, self.epoch),
            Offset => Key { op, ty, operands: [operand(0), (instruction.immediate(), 0)], detail: 0 },
            Truncate | Extend(_) | IntegerToFloat(_) | FloatConvert | Bitcast => {
                Key { op, ty, operands: [operand(0), (0, 0)], detail: 0 }
            }
            Add | Subtract | Multiply | Divide(_) | Remainder(_) | And | Or | Xor | ShiftLeft | ShiftRight(_)
            | Index | FloatAdd | FloatSubtract | FloatMultiply | FloatDivide => {
                Key { op, ty, operands: [operand(0), operand(1)], detail: instruction.index() }
            }
            _ => return None,
        };
        let mut dominators =
            std::iter::successors(Some(self.block), |&block| flow.blocks.get(block).map(|facts| facts.dominator))
                .take(FURTHEST_DOMINATOR);
        let found =
            self.slots[slot_of(&key)].filter(|entry| entry.key == key && dominators.any(|block| block == entry.block));
        match found {
            Some(entry) if op != Load => function[entry.value].flags &= instruction.flags,
            Some(_) => {}
            None => self.note(key, value),
        }
        found.map(|entry| entry.value)
    }

    #[inline]
    fn note(&mut self, key: Key, value: Value) {
        let slot = slot_of(&key);
        if self.slots[slot].replace(Entry { key, value, block: self.block }).is_none() {
            self.used.push(slot as u8);
        }
    }
}

#[inline]
fn slot_of(key: &Key) -> usize {
    FxBuildHasher.hash_one(key) as usize % SLOTS
}

/// The same for equal constants, given the type.
#[inline]
fn identity(function: &Function, value: Value) -> (u64, u32) {
    let instruction = &function[value];
    match instruction.op {
        Op::Constant if instruction.ty.is_integer() => (instruction.immediate(), u32::MAX - instruction.ty.bits()),
        Op::Global => (instruction.immediate(), instruction.index()),
        _ => (value.raw().into(), u32::MAX),
    }
}
