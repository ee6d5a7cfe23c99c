//! Address modes, loads and stores.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Address, Anchor, Memory, Traits, Width};
use skelp_codegen::select::{AddressParts, Operands};
use skelp_ir::{Access, Error, Flags, GlobalId, Instruction, Op, Ordering, Type, Value};

use super::{X86Rules, width_of, working_width};
use crate::Features;
use crate::table::{Draft, Reach, Row, Segment, Source};

impl X86Rules<'_> {
    #[inline]
    pub(super) fn is_address_mode(&self, parts: &AddressParts) -> bool {
        let has_index = parts.index != Value::NONE;
        (!has_index || matches!(parts.scale, 1 | 2 | 4 | 8) || parts.exclusive && parts.scale != 0)
            && parts
                .global()
                .is_none_or(|global| self.displacement_reach(global, parts.displacement.into(), has_index).is_some())
    }

    /// The operand for an access of type `ty` at `address`.
    #[inline]
    pub(super) fn memory(&mut self, address: Value, ty: Type, access: Access) -> Memory {
        let mut memory = self.memory_of(AddressParts::matching(self, address, ty));
        match access.address_space {
            0..256 => {}
            256 => memory.address = Segment::Gs.apply(memory.address),
            257 => memory.address = Segment::Fs.apply(memory.address),
            space @ (258 | 270..=272) => self.refuse(Error::unsupported(format_args!("the address space {space}"))),
            _ => {}
        }
        memory
    }

    pub(super) fn memory_of(&mut self, parts: AddressParts) -> Memory {
        let mut memory =
            Memory::at(Address { displacement: parts.displacement, ..Address::anchored(parts.anchor, parts.id) });
        let has_index = parts.index != Value::NONE;
        if let Some(reach) = parts.global().and_then(|global| self.displacement_reach(global, 0, has_index)) {
            memory.address = reach.apply(memory.address);
        }
        if parts.base != Value::NONE {
            let base = self.definition(parts.base);
            // One register then serves every offset from the symbol.
            memory = if base.op == Op::Global && (0..1 << 30).contains(&base.immediate()) {
                let symbol = self.global_register(GlobalId::from_raw(base.index()));
                memory.plus(base.immediate() as i32).with_base(symbol)
            } else {
                memory.with_base(self.register(parts.base))
            };
        }
        if has_index {
            let (index, scale) = (self.register(parts.index), 1 << parts.scale.trailing_zeros().min(3));
            if parts.scale != scale {
                // A power of two takes one shift whatever the scale, and an address with none is the cheaper.
                let scale = if parts.scale.is_power_of_two() { 1 } else { scale };
                return memory.with_index(self.scaled(index, parts.scale / scale), scale as u8);
            }
            memory = match scale == 1 && parts.anchor == Anchor::Global {
                true => memory.with_base(index),
                false => memory.with_index(index, scale as u8),
            };
        }
        memory
    }

    /// The memory that `value` is loaded from, if the current instruction may read it there. The instruction may read
    /// fewer bytes, but no more.
    #[inline]
    pub(super) fn folded_load(&mut self, value: Value) -> Option<Memory> {
        let load = self.enclosing_load(value)?;
        self.context.applied(Mechanism::LoadFolding);
        Some(self.memory(load.operand(0), load.ty, load.access()))
    }

    pub(super) fn load(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, ty, access) = (self.result(value), instruction.ty, instruction.access());
        if matches!(ty, Type::I32 | Type::I64) && !instruction.flags.contains(Flags::PINNED) {
            return self.access_word(instruction.operand(0), ty, access, |load, memory| load.to(into).from(memory));
        }
        let memory = self.memory(instruction.operand(0), ty, access);
        let emitted = self.machine.instructions.len();
        match ty {
            Type::F80 => self.load_extended(into, memory),
            Type::F16 | Type::BF16 => {
                let bits = self.compute_unary(Row::Movzx16, Width::Bits32, memory);
                self.unary(Row::MovdToVector, Width::Bits32, into, bits);
            }
            _ => {
                let (row, width) = load_row(ty);
                self.unary(row, width, into, memory);
            }
        }
        if instruction.flags.contains(Flags::PINNED) {
            self.machine.instructions[emitted..].iter_mut().for_each(|part| part.traits |= Traits::EFFECT);
        }
    }

    pub(super) fn store(&mut self, store: &Instruction) {
        let ((value, address), access) = (store.pair(), store.access());
        let (stored, is_plain) = (self.definition(value), !store.flags.contains(Flags::PINNED));
        if is_plain && (stored.op == Op::Undefined || self.context.optimizes() && self.modify_in_place(store)) {
            return;
        }
        if is_plain && matches!(stored.ty, Type::I32 | Type::I64) && is_stored_as_it_is(stored.op) {
            let source = self.register(value);
            return self.access_word(address, stored.ty, access, |store, memory| store.to(memory).from(source));
        }
        let memory = self.memory(address, stored.ty, access);
        self.store_value(value, memory);
        if access.ordering == Ordering::SequentiallyConsistent {
            self.fence(access.ordering);
        }
    }

    /// A `Mov` to or from `address`. Most instructions are one of these, so each shape gets code of its own, in which
    /// the table is read at compile time.
    #[inline(always)]
    fn access_word(&mut self, address: Value, ty: Type, access: Access, complete: impl Fn(Draft, Memory) -> Draft) {
        let (place, width) = (self.definition(address), working_width(ty));
        if place.op == Op::Local && access.address_space == 0 {
            let slot = Memory::at(Address::anchored(Anchor::Slot, place.index()));
            self.put(complete(self.draft(Row::Mov, width), slot));
        } else {
            let memory = self.memory(address, ty, access);
            self.put(complete(self.draft(Row::Mov, width), memory));
        }
    }

    /// Writes exactly the bytes of `value`.
    pub(super) fn store_value(&mut self, value: Value, memory: Memory) {
        let value = self.stored_bits(value);
        let stored = self.definition(value);
        let (ty, width) = (stored.ty, width_of(stored.ty));
        let (row, source): (_, Source) = match stored.op {
            _ if ty == Type::F80 => return self.store_extended(value, memory),
            Op::ExtractLane if self.exclusive(value).is_some() && self.store_lane(stored, memory) => return,
            Op::Constant => {
                let bits = if ty == Type::I1 { stored.immediate() as i64 } else { ty.signed(stored.immediate()) };
                (Row::Mov, i32::try_from(bits).map_or_else(|_| self.integer_register(bits, width).into(), Source::from))
            }
            Op::SwapBytes if self.has(Features::MOVBE) && self.exclusive(value).is_some() => {
                (Row::Movbe, self.register(stored.operand(0)).into())
            }
            _ if matches!(ty, Type::F16 | Type::BF16) => {
                let register = self.register(value);
                (Row::Mov, self.compute_unary(Row::MovdFromVector, Width::Bits32, register).into())
            }
            _ if ty.is_integer() && ty != Type::I1 && ty != Type::I64 => {
                (Row::Mov, self.register(self.low_bits(value, ty.bits())).into())
            }
            _ => (store_row(ty), self.register(value).into()),
        };
        self.put_store(row, width, memory, source);
    }

    pub(super) fn put_store(&mut self, row: Row, width: Width, memory: Memory, source: Source) {
        self.put(self.draft(row, width).to(memory).from(source));
    }

    /// A jump through a table of 32-bit distances from the table itself.
    pub(super) fn table_jump(&mut self, number: Value, table: u32) {
        let number = self.register(number);
        let table = self.data_register(Address::anchored(Anchor::Table, table));
        let distance = self.compute_unary(Row::Movsx32, Width::Bits64, Memory::based(table, 0).with_index(number, 4));
        let target = self.compute(Row::Add, Width::Bits64, distance, table);
        self.put(self.draft(Row::JumpIndirect, Width::Bits64).from(target));
    }

    /// The operand for read-only data of this function's own.
    pub(super) fn data_memory(&mut self, address: Address) -> Memory {
        if self.is_large_model() {
            Memory::based(self.data_register(address), 0)
        } else {
            Memory::at(Reach::Relative.apply(address))
        }
    }
}

/// Whether a store of a value made by `op` has nothing to fold.
#[inline]
fn is_stored_as_it_is(op: Op) -> bool {
    matches!(op, Op::Load | Op::Parameter | Op::Result | Op::Add | Op::Subtract | Op::Offset | Op::Index)
}

/// The row that loads a register of type `ty` from a power of two of bytes. Narrow integers come zero-extended.
#[inline]
pub(super) fn load_row(ty: Type) -> (Row, Width) {
    match (ty.is_integer(), width_of(ty)) {
        (true, Width::Bits8) => (Row::Movzx8, Width::Bits32),
        (true, Width::Bits16) => (Row::Movzx16, Width::Bits32),
        (false, Width::Bits16) => (Row::Movss, Width::Bits32),
        (_, width) => (store_row(ty), width),
    }
}

#[inline]
pub(super) fn store_row(ty: Type) -> Row {
    match width_of(ty) {
        _ if ty.is_integer() => Row::Mov,
        width @ (Width::Bits16 | Width::Bits32 | Width::Bits64) => Row::Movss.scalar(width),
        _ => Row::Movups,
    }
}
