//! Address modes, loads and stores.

use skelp_codegen::machine::{Address, Anchor, Instruction, Memory, Virtual, Width};
use skelp_codegen::select::{AddressParts, Operands};
use skelp_ir::{self as ir, Flags, GlobalId, Op, Ordering, Sign, Type, Value};

use super::{AArch64Rules, ZERO, width_of};
use crate::table::{Details, Mode, Row, immediate};

impl AArch64Rules<'_> {
    #[inline]
    pub(super) fn is_address_mode(&self, parts: &AddressParts, size: Width) -> bool {
        if parts.index != Value::NONE {
            return parts.anchor == Anchor::None
                && parts.displacement == 0
                && (parts.scale == 1 || parts.scale == size.bytes());
        }
        // A far offset still saves an instruction where its low bits fit.
        parts.anchor != Anchor::None
            || immediate::is_offset(parts.displacement, size)
            || (0..1 << 24).contains(&parts.displacement) && immediate::is_offset(parts.displacement & 0xfff, size)
    }

    /// The operand for an access of type `ty` at `address`.
    #[inline]
    pub(super) fn memory(&mut self, address: Value, ty: Type) -> Memory {
        let (parts, size) = (AddressParts::matching(self, address, ty), width_of(ty));
        let offset = parts.displacement;
        match parts.anchor {
            Anchor::Slot => {
                self.in_frame(Address { displacement: offset, ..Address::anchored(Anchor::Slot, parts.id) }, size)
            }
            Anchor::Global => {
                let global = GlobalId::from_raw(parts.id);
                self.paged(global, offset, size).unwrap_or_else(|| {
                    let base = self.global_register(global);
                    self.based(base, offset, size)
                })
            }
            _ => {
                let base = self.register(parts.base);
                if parts.index == Value::NONE {
                    self.based(base, offset, size)
                } else {
                    self.indexed(base, parts.index, parts.scale)
                }
            }
        }
    }

    /// A place in a local, through a base register if it may be far and is used often.
    #[inline]
    fn in_frame(&mut self, place: Address, size: Width) -> Memory {
        let reach = size.bytes() << 12;
        let is_aligned = place.displacement.trailing_zeros() >= size as u32;
        is_aligned
            .then(|| skelp_codegen::select::through_frame_base(self, place, reach))
            .flatten()
            .unwrap_or(Memory::at(place))
    }

    /// `offset` bytes from `base`, whatever its size.
    #[inline]
    pub(super) fn based(&mut self, base: Virtual, offset: i32, size: Width) -> Memory {
        if immediate::is_offset(offset, size) {
            return Memory::based(base, offset);
        }
        let low = Some(offset & 0xfff).filter(|&low| immediate::is_offset(low, size)).unwrap_or(0);
        let nearer = self.general(Width::Bits64);
        self.add_constant(Width::Bits64, nearer, base, (offset - low).into());
        Memory::based(self.shared(nearer), low)
    }

    /// `scale` is 1 or the size of the access.
    pub(super) fn indexed(&mut self, base: Virtual, index: Value, scale: u32) -> Memory {
        let (index, mode) = match self.costly_extension(index).filter(|&(narrow, _)| self.type_of(narrow) == Type::I32)
        {
            Some((narrow, Sign::Signed)) => (narrow, Mode::SignedIndex),
            Some((narrow, Sign::Unsigned)) => (narrow, Mode::UnsignedIndex),
            None => (index, Mode::Plain),
        };
        let memory = Memory::based(base, 0).with_index(self.register(index), scale as u8);
        Memory { address: mode.apply(memory.address), ..memory }
    }

    /// The register of `address` for an instruction that takes no offset, unless that would cost an addition.
    pub(super) fn bare_memory(&mut self, address: Value) -> Option<Memory> {
        let is_computed = matches!(self.definition(address).op, Op::Offset | Op::Index | Op::Local | Op::Global);
        (!is_computed || self.is_wanted(address)).then(|| Memory::based(self.register(address), 0))
    }

    pub(super) fn load(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, ty, address) = (self.result(value), instruction.ty, instruction.operand(0));
        if instruction.access().ordering as u8 > Ordering::Relaxed as u8 {
            let memory = Memory::based(self.register(address), 0);
            return self.access(Row::Ldar.at(width_of(ty)), &[into], memory);
        }
        let memory = self.memory(address, ty);
        self.access(load_of(ty), &[into], memory);
        self.pin_if(instruction);
    }

    /// Keeps the instruction just emitted as it is and where it is, if `instruction` asks for that.
    #[inline]
    pub(super) fn pin_if(&mut self, instruction: &ir::Instruction) {
        if instruction.flags.contains(Flags::PINNED) {
            *self.last() = self.last().volatile();
        }
    }

    pub(super) fn store(&mut self, store: &ir::Instruction) {
        let ((value, address), is_plain) = (store.pair(), !store.flags.contains(Flags::PINNED));
        let stored = self.definition(value);
        if store.access().ordering as u8 > Ordering::Relaxed as u8 {
            let (register, memory) = (self.register_or_zero(value), Memory::based(self.register(address), 0));
            return self.access(Row::Stlr.at(width_of(stored.ty)), &[register], memory);
        }
        if is_plain && (stored.op == Op::Undefined || stored.op == Op::ExtractLane && self.store_lane(value, address)) {
            return;
        }
        let memory = self.memory(address, stored.ty);
        let is_pairable = memory.address.scale == 0
            && matches!(memory.address.anchor, Anchor::None | Anchor::Slot)
            && immediate::is_pair_offset(memory.address.displacement, Width::Bits64);
        let is_zero = || stored.op == Op::Words && self.function.words_of(value).iter().all(|&word| word == 0);
        if is_plain && stored.ty.bits() == 128 && is_pairable && self.has_one_use(value) && is_zero() {
            return self.access(Row::Stp.at(Width::Bits64), &[ZERO, ZERO], memory);
        }
        self.store_value(value, memory);
        self.pin_if(store);
    }

    /// Writes exactly the bytes of `value`.
    pub(super) fn store_value(&mut self, value: Value, memory: Memory) {
        let value = self.stored_bits(value);
        let stored = self.definition(value);
        let (ty, width) = (stored.ty, width_of(stored.ty));
        let (row, register) = match stored.op {
            Op::Constant if stored.immediate() == 0 => (Row::Str, ZERO),
            Op::Constant if ty != Type::F64 => {
                (Row::Str, self.integer_register(stored.immediate() as i64, width.max(Width::Bits32)))
            }
            _ if matches!(ty, Type::I8 | Type::I16 | Type::I32) => {
                (Row::Str, self.register(self.low_bits(value, ty.bits())))
            }
            _ => (if ty.is_integer() { Row::Str } else { Row::StrVector }, self.register(value)),
        };
        self.access(row.at(width), &[register], memory);
    }

    /// `memory`, which has no index, made to suit an access of `size`. Only a virtual base may be far from it.
    pub(super) fn reachable(&mut self, memory: Memory, size: Width) -> Memory {
        let offset = memory.address.displacement;
        let is_far = memory.address.has_base && !immediate::is_offset(offset, size);
        if is_far { self.based(memory.base.value, offset, size) } else { memory }
    }
}

/// Narrow integers come zero-extended.
#[inline]
pub(super) fn load_of(ty: Type) -> Instruction {
    if ty.is_integer() { Row::Ldr } else { Row::LdrVector }.at(width_of(ty))
}

#[inline]
pub(super) fn store_of(ty: Type) -> Instruction {
    if ty.is_integer() { Row::Str } else { Row::StrVector }.at(width_of(ty))
}
