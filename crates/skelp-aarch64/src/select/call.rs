//! The instructions for calls, returns and variable arguments.

use skelp_codegen::machine::{
    Address, FrameNeeds, Instruction, Memory, Operand, Register, RegisterSet, Role, SlotKind, Virtual, Width,
};
use skelp_codegen::select::{
    ArgumentLayout, CallRules, OperandList, Operands, ResultPlaces, Transfer, Unnamed, copy_in_pieces, forward_unnamed,
};
use skelp_ir::{Alignment, CallFlags, Convention, Error, Passing, Type, Value};

use super::constant::recipe;
use super::memory::{load_of, store_of};
use super::{AArch64Rules, ZERO, width_of};
use crate::Features;
use crate::convention::{self, ARGUMENT_REGISTERS};
use crate::registers::*;
use crate::table::{Details, Row};

/// A by-value argument longer than this is copied by a loop.
const UNROLLED_COPY_BYTES: u32 = 256;

impl<'a> CallRules<'a> for AArch64Rules<'a> {
    #[inline]
    fn lay_out_arguments(
        &self,
        convention: Convention,
        variadic: bool,
        arguments: impl Iterator<Item = (Type, Passing)>,
    ) -> ArgumentLayout {
        convention::lay_out_arguments(convention, variadic, arguments)
    }

    #[inline]
    fn lay_out_results(&self, _: Convention, types: impl Iterator<Item = Type>) -> Option<ResultPlaces> {
        convention::lay_out_results(types)
    }

    #[inline]
    fn preserved(&self, convention: Convention) -> RegisterSet {
        convention::preserved(convention)
    }

    fn exception_register(&self, which: u8) -> Register {
        x(which)
    }

    fn returned_address_register(&self) -> Option<Register> {
        None
    }

    #[inline]
    fn slot_address(&self, address: Address) -> Instruction {
        Row::Address.at(Width::Bits64).with_address(address)
    }

    fn slot_load(&self, ty: Type, address: Address) -> Instruction {
        load_of(ty).with_address(address)
    }

    fn load_register(&mut self, into: Virtual, ty: Type, memory: Memory) {
        let memory = self.reachable(memory, width_of(ty));
        self.access(load_of(ty), &[into], memory);
    }

    fn store_register(&mut self, register: Virtual, ty: Type, memory: Memory) {
        self.access(store_of(ty), &[register], memory);
    }

    fn store_argument(&mut self, value: Value, memory: Memory) {
        let memory = self.reachable(memory, width_of(self.type_of(value)));
        self.store_value(value, memory);
    }

    fn copy_bytes(&mut self, to: Address, from: Memory, size: u32, _: Alignment) {
        if size <= UNROLLED_COPY_BYTES {
            let widest = if self.has(Features::NEON) { Type::I64.vector(2) } else { Type::I64 };
            return copy_in_pieces(self, to, from, size, widest);
        }
        let [to, from] = [Memory::at(to), from].map(|memory| {
            let address = self.general(Width::Bits64);
            self.access(Row::Address.at(Width::Bits64), &[address], memory);
            address
        });
        let count = self.integer_register(size.into(), Width::Bits64);
        let mut operands = OperandList::new();
        for stepped in [to, from, count] {
            let last = self.general(Width::Bits64);
            operands.extend([Operand::new(Role::TiedDefinition, last), Operand::new(Role::TiedUse, stepped)]);
        }
        operands.push(Operand::new(Role::EarlyDefinition, self.general(Width::Bits32)));
        self.emit(Row::CopyLoop.at(Width::Bits64), &operands);
    }

    fn mask_boolean(&mut self, into: Virtual, from: Virtual) {
        self.put(Row::AndImmediate.at(Width::Bits32).with_wide(1), &[into, from]);
    }

    fn transfer(&mut self, transfer: Transfer) {
        let Transfer { site, callee, layout, mut operands, traits, preserved, tail_shift } = transfer;
        self.check_convention(site.convention);
        if site.flags.contains(CallFlags::VARIADIC | CallFlags::MUST_TAIL) {
            forward_unnamed(self, &mut operands, Some(RESULT_ADDRESS));
        }
        let direct = self.named_callee(callee).and_then(|(symbol, binds_now)| (!binds_now).then_some(symbol));
        if let Some(shift) = tail_shift {
            // Under branch protection, only a jump through `x16` or `x17` may land where a call does.
            operands.extend(direct.is_none().then(|| Operand::fixed_use(self.source(callee), IP0)));
            return self
                .emit(Row::TailCall.at(Width::Bits64).with(shift).with_address(direct.unwrap_or_default()), &operands);
        }
        let mut call = match direct {
            Some(symbol) => Row::Bl.at(Width::Bits64).with_address(symbol),
            None => {
                operands.insert(0, self.register(callee).into());
                Row::Blr.at(Width::Bits64)
            }
        };
        if layout.callee_pops && layout.stack_bytes != 0 {
            self.machine.frame.needs |= FrameNeeds::FRAME_POINTER;
            call.immediate = layout.stack_bytes as i32;
        }
        call.traits |= traits;
        call.clobbers = self.clobbers((GENERAL | VECTOR) - preserved.without(LR));
        self.emit(call, &operands);
    }

    fn emit_return(&mut self, operands: &[Operand]) {
        let popped = if self.parameters.callee_pops { self.parameters.stack_bytes } else { 0 };
        self.emit(Row::Return.at(Width::Bits64).with(popped as i32), operands);
    }

    /// The vectors come first, for their alignment.
    fn unnamed_registers(&self) -> Vec<Unnamed> {
        let vectors = (self.parameters.vector_registers..ARGUMENT_REGISTERS).filter(|_| self.has(Features::FLOAT));
        let vectors = vectors.map(|number| (v(number), Type::I64.vector(2)));
        let generals = (self.parameters.general_registers..ARGUMENT_REGISTERS).map(|number| (x(number), Type::I64));
        let place = |end: &mut i32, (register, ty): (Register, Type)| {
            Some(Unnamed { register, ty, offset: std::mem::replace(end, *end + ty.bytes() as i32) })
        };
        vectors.chain(generals).scan(0, place).collect()
    }

    fn entered(&mut self) {
        self.check_convention(self.function.signature.convention);
    }
}

impl AArch64Rules<'_> {
    #[inline]
    fn check_convention(&mut self, convention: Convention) {
        if convention == Convention::Win64 {
            self.refuse(Error::unsupported("the calling convention win64cc on AArch64"));
        }
    }

    /// What a call of the C library overwrites, as `Instruction::clobbers`.
    pub(super) fn clobbers_of_helper(&mut self) -> u8 {
        self.machine.frame.needs |= FrameNeeds::CALLS;
        self.clobbers((GENERAL | VECTOR) - convention::preserved(Convention::C).without(LR))
    }

    /// A list is `{ stack, general top, vector top, general offset, vector offset }`, with offsets that rise to zero.
    pub(super) fn start_variable_arguments(&mut self, list: Value) {
        let (list, unnamed) = (Memory::based(self.register(list), 0), self.unnamed_registers());
        let vector_bytes = 16 * unnamed.iter().filter(|unnamed| unnamed.ty.is_vector()).count() as i32;
        let general_bytes = 8 * unnamed.len() as i32 - vector_bytes / 2;
        let size = general_bytes + vector_bytes;
        let saved = self.save_unnamed(size as u64);
        let on_stack = SlotKind::Incoming(self.parameters.stack_bytes as i32);
        let on_stack = Address::of_slot(self.area(on_stack));
        let places =
            [on_stack, Address { displacement: size, ..saved }, Address { displacement: vector_bytes, ..saved }];
        for (place, offset) in places.into_iter().zip([0, 8, 16]) {
            let address =
                self.selection.cook(recipe(Row::Address.at(Width::Bits64).with_address(place)), Type::I64, false);
            self.store_register(address, Type::I64, list.plus(offset));
        }
        let offsets = i64::from(-vector_bytes) << 32 | i64::from(-general_bytes as u32);
        let offsets = if offsets == 0 { ZERO } else { self.integer_register(offsets, Width::Bits64) };
        self.store_register(offsets, Type::I64, list.plus(24));
    }
}
