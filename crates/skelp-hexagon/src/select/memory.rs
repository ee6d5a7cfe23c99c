//! Address modes, loads, stores and updates of memory.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Address, Anchor, Instruction, Memory, Operand, Virtual};
use skelp_codegen::select::{AddressParts, Operands, width_of};
use skelp_ir::{self as ir, Flags, Op, Ordering, Sign, Type, Value};

use super::{HexagonRules, Source, recipe};
use crate::table::{Details, Field, Marks, Row};

impl HexagonRules<'_> {
    /// An extender holds any offset, or a symbol in place of the base.
    #[inline]
    pub(super) fn is_address_mode(&self, parts: &AddressParts) -> bool {
        let is_symbol = parts.anchor == Anchor::Global;
        if is_symbol && self.is_thread_local(parts.id) {
            return false;
        }
        let is_fixed = || is_symbol || parts.base != Value::NONE && self.definition(parts.base).op == Op::Global;
        parts.index == Value::NONE
            || matches!(parts.scale, 1 | 2 | 4 | 8)
                && (parts.anchor == Anchor::None && parts.displacement == 0 || is_fixed())
    }

    /// The operand for an access of type `ty` at `address`.
    #[inline]
    fn memory(&mut self, address: Value, ty: Type) -> Memory {
        let mut parts = AddressParts::matching(self, address, ty);
        if parts.index != Value::NONE && parts.base != Value::NONE && parts.displacement != 0 {
            parts = AddressParts::of(address);
        }
        if parts.index == Value::NONE && parts.displacement == 0 {
            parts = self.before_sum(parts).unwrap_or(parts);
        }
        let mut memory =
            Memory::at(Address { displacement: parts.displacement, ..Address::anchored(parts.anchor, parts.id) });
        if parts.base != Value::NONE {
            let base = match self.frame_address(parts.base) {
                Some(place) => {
                    self.selection.cook(recipe(Row::AddImmediate.plain().with_address(place)), Type::I32, true)
                }
                None => self.register(parts.base),
            };
            memory = memory.with_base(base);
        }
        if parts.index != Value::NONE {
            memory = memory.with_index(self.register(parts.index), parts.scale as u8);
        }
        memory
    }

    /// The parts of a sum that was made just now. It is needed anyway, but an access need not wait a packet for it.
    fn before_sum(&self, parts: AddressParts) -> Option<AddressParts> {
        let is_recent = parts.base != Value::NONE && self.context.optimizes() && self.is_in_this_epoch(parts.base);
        let sum = is_recent.then(|| self.definition(parts.base)).filter(|sum| sum.op == Op::Index)?;
        let ((base, index), scale) = (sum.pair(), sum.index());
        let fits =
            matches!(scale, 1 | 2 | 4 | 8) && !self.is_rematerializable(base) && !self.is_rematerializable(index);
        (fits && self.context.apply(Mechanism::AddressFolding)).then_some(AddressParts { base, index, scale, ..parts })
    }

    /// As `memory`, for an instruction that must have a base and no index.
    fn based_memory(&mut self, address: Value, ty: Type) -> Memory {
        let parts = AddressParts::matching(self, address, ty);
        match parts.anchor {
            Anchor::Slot => {
                Memory::at(Address { displacement: parts.displacement, ..Address::anchored(Anchor::Slot, parts.id) })
            }
            Anchor::None if parts.index == Value::NONE => Memory::based(self.register(parts.base), parts.displacement),
            _ => Memory::based(self.register(address), 0),
        }
    }

    /// Emits `instruction` in the form that suits `memory`. It is a `Load` or a `Store` unless `memory` is an offset
    /// from a base.
    #[inline]
    pub(super) fn access(
        &mut self,
        mut instruction: Instruction,
        results: &[Virtual],
        sources: &[Source],
        memory: Memory,
    ) {
        let address = memory.address;
        let rows = match (address.has_base || address.anchor == Anchor::Slot, address.scale != 0) {
            (true, false) => None,
            (true, true) => Some([Row::LoadIndexed, Row::StoreIndexed]),
            (false, false) => Some([Row::LoadAbsolute, Row::StoreAbsolute]),
            (false, true) => Some([Row::LoadScaled, Row::StoreScaled]),
        };
        if let Some([load, store]) = rows {
            instruction = instruction.as_row(if results.is_empty() { store } else { load });
        }
        match *results {
            [into] => self.put(instruction.with_address(address), &[Operand::defined(into)], sources),
            _ => self.put(instruction.with_address(address), &[], sources),
        }
        for (is_present, operand) in [(address.has_base, memory.base), (address.scale != 0, memory.index)] {
            if is_present {
                self.machine.operands.push(operand);
                self.last().operand_count += 1;
            }
        }
    }

    /// `sign` says how a narrow integer is extended.
    pub(super) fn load(&mut self, into: Virtual, load: &ir::Instruction, sign: Sign) {
        let memory = self.memory(load.operand(0), load.ty);
        self.access(load_of(load.ty, sign), &[into], &[], memory);
        self.describe_access(load);
        self.synchronize(load);
    }

    /// Loads only the last bytes of `load`, which make a `ty`.
    pub(super) fn load_top(&mut self, into: Virtual, load: &ir::Instruction, ty: Type, sign: Sign) {
        self.context.applied(Mechanism::LoadFolding);
        let memory = self.based_memory(load.operand(0), ty).plus((load.ty.bytes() - ty.bytes()) as i32);
        self.access(load_of(ty, sign), &[into], &[], memory);
    }

    /// Gives the access just emitted the origin of `access`, and keeps it as it is and where it is if that asks for it.
    #[inline]
    fn describe_access(&mut self, access: &ir::Instruction) {
        let address = &mut self.last().address;
        if address.anchor == Anchor::None {
            address.id = access.origin().0.into();
        }
        if access.flags.contains(Flags::PINNED) {
            *self.last() = self.last().volatile();
        }
    }

    /// Keeps plain accesses from crossing this point, if `access` acquires or releases. Hexagon's threads see each
    /// other's accesses in order, so only the scheduler must be held back.
    #[inline]
    fn synchronize(&mut self, access: &ir::Instruction) {
        if !matches!(access.access().ordering, Ordering::None | Ordering::Relaxed) {
            self.compiler_barrier();
        }
    }

    pub(super) fn store(&mut self, store: &ir::Instruction) {
        let (value, address) = store.pair();
        let is_plain = !store.flags.contains(Flags::PINNED);
        if is_plain && (self.definition(value).op == Op::Undefined || self.update_memory(value, address)) {
            return;
        }
        self.synchronize(store);
        let memory = self.memory(address, self.type_of(value));
        self.store_value(value, memory, false);
        self.describe_access(store);
    }

    /// Writes exactly the bytes of `value`. The offset of a slot counts as known only if it `is_outgoing`.
    pub(super) fn store_value(&mut self, value: Value, memory: Memory, is_outgoing: bool) {
        let (ty, address) = (self.type_of(value), memory.address);
        let width = width_of(ty);
        if let Some(number) = self.constant(value, if ty == Type::I1 { Sign::Unsigned } else { Sign::Signed })
            && (address.has_base && address.scale == 0 || is_outgoing)
            && Row::StoreImmediate.holds(Field::Number, address.displacement, width)
            && self.takes(Row::StoreImmediate, Field::Second, number)
        {
            return self.access(Row::StoreImmediate.at(width).with_second(number), &[], &[], memory);
        }
        let source = match ty {
            Type::I8 | Type::I16 if let Some(number) = self.constant(value, Sign::Signed) => {
                self.number_register(number)
            }
            Type::I8 | Type::I16 | Type::I32 => self.word(self.low_bits(value, ty.bits())),
            _ => self.operand(value),
        };
        self.access(Row::Store.at(width), &[], &[source], memory);
    }

    /// Does the store of `value` at `address` as one instruction with its load and operation, if it can be.
    fn update_memory(&mut self, value: Value, address: Value) -> bool {
        let Some(operation) = self.absorbable(value) else { return false };
        let (op, ty) = (operation.op, operation.ty);
        if !matches!(op, Op::Add | Op::Subtract | Op::And | Op::Or | Op::Offset)
            || !matches!(ty, Type::I8 | Type::I16 | Type::I32)
        {
            return false;
        }
        let is_old = |value| self.foldable_load(value).is_some_and(|load| load.operand(0) == address);
        let other = match op {
            Op::Offset if is_old(operation.operand(0)) => Err(operation.immediate() as i32),
            Op::Offset => return false,
            _ if is_old(operation.operand(0)) => Ok(operation.operand(1)),
            Op::Add | Op::And | Op::Or if is_old(operation.operand(1)) => Ok(operation.operand(0)),
            _ => return false,
        };
        if !self.context.apply(Mechanism::ReadModifyWrite) {
            return false;
        }
        let number = other.map_or_else(Some, |other| self.constant(other, Sign::Signed));
        let (op, mask) = (if op == Op::Offset { Op::Add } else { op }, ty.mask() as i32);
        let short = match (op, number) {
            (Op::Add, Some(step @ 0..32)) => Some((Row::IncrementMemory, step)),
            (Op::Add, Some(step @ -31..0)) => Some((Row::DecrementMemory, -step)),
            (Op::And, Some(bits)) if (!bits & mask).count_ones() == 1 => {
                Some((Row::ClearBitInMemory, bits.trailing_ones() as i32))
            }
            (Op::Or, Some(bits)) if (bits & mask).count_ones() == 1 => {
                Some((Row::SetBitInMemory, bits.trailing_zeros() as i32))
            }
            _ => None,
        };
        let (memory, width) = (self.based_memory(address, ty), width_of(ty));
        if let Some((row, immediate)) = short {
            self.access(row.at(width).with_second(immediate), &[], &[], memory);
            return true;
        }
        let source = match other {
            Ok(other) => self.word(other),
            Err(number) => self.number_register(number),
        };
        let row = match op {
            Op::Add => Row::AddToMemory,
            Op::Subtract => Row::SubtractFromMemory,
            Op::And => Row::AndToMemory,
            _ => Row::OrToMemory,
        };
        self.access(row.at(width), &[], &[source], memory);
        true
    }
}

#[inline]
pub(super) fn load_of(ty: Type, sign: Sign) -> Instruction {
    Row::Load.at(width_of(ty)).marked(if sign == Sign::Unsigned { Marks::UNSIGNED } else { Marks::empty() })
}
