//! The instructions for calls, returns and variable arguments.

use skelp_codegen::machine::{
    Address, FrameNeeds, Instruction, Memory, Operand, Register, RegisterSet, SlotKind, Virtual, Width,
};
use skelp_codegen::select::{
    ArgumentLayout, AssemblyRules, CallRules, Operands, ResultPlaces, Transfer, Unnamed, copy_in_pieces,
    forward_unnamed,
};
use skelp_ir::{Access, Alignment, CallFlags, Convention, Error, FunctionFlags, Passing, Type, Value};

use super::memory::{load_row, store_row};
use super::{X86Rules, width_of};
use crate::Features;
use crate::convention::{self, SYSTEM_V_GENERAL, SYSTEM_V_VECTOR, WINDOWS_GENERAL};
use crate::registers::*;
use crate::table::{Row, Source};

/// A by-value argument longer than this is copied by `rep movsb`.
const UNROLLED_COPY_BYTES: u32 = 256;
/// The registers that `va_arg` finds in memory: six general ones, then eight vectors.
const SAVED_GENERAL_BYTES: i32 = 6 * 8;
const SAVED_BYTES: i32 = SAVED_GENERAL_BYTES + 8 * 16;

impl<'a> CallRules<'a> for X86Rules<'a> {
    const RETURNS_BOOLEAN_IN_BYTE: bool = true;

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
    fn lay_out_results(&self, convention: Convention, types: impl Iterator<Item = Type>) -> Option<ResultPlaces> {
        convention::lay_out_results(convention, self.has(Features::X87), types)
    }

    #[inline]
    fn preserved(&self, convention: Convention) -> RegisterSet {
        convention::preserved(convention)
    }

    fn exception_register(&self, which: u8) -> Register {
        if which == 0 { RAX } else { RDX }
    }

    fn returned_address_register(&self) -> Option<Register> {
        Some(RAX)
    }

    #[inline]
    fn slot_address(&self, address: Address) -> Instruction {
        self.draft(Row::Lea, Width::Bits64).to(Virtual::NONE).from(Memory::at(address)).instruction
    }

    fn slot_load(&self, ty: Type, address: Address) -> Instruction {
        let (row, width) = load_row(ty);
        self.draft(row, width).to(Virtual::NONE).from(Memory::at(address)).instruction
    }

    fn load_register(&mut self, into: Virtual, ty: Type, memory: Memory) {
        let (row, width) = load_row(ty);
        self.unary(row, width, into, memory);
    }

    fn store_register(&mut self, register: Virtual, ty: Type, memory: Memory) {
        self.put_store(store_row(ty), width_of(ty), memory, register.into());
    }

    fn store_argument(&mut self, value: Value, memory: Memory) {
        self.store_value(value, memory);
    }

    fn copy_bytes(&mut self, to: Address, from: Memory, size: u32, _: Alignment) {
        if size <= UNROLLED_COPY_BYTES {
            let widest = if self.has(Features::SSE2) { Type::I64.vector(2) } else { Type::I64 };
            return copy_in_pieces(self, to, from, size, widest);
        }
        let [to, from] = [Memory::at(to), from].map(|memory| self.compute_unary(Row::Lea, Width::Bits64, memory));
        let fixed = [(to, RDI), (from, RSI), (self.integer_source(size.into(), Width::Bits64), RCX)];
        let mut copy = self.draft(Row::RepMovsb, Width::Bits64);
        copy.instruction.clobbers = self.clobbers(RegisterSet::of(&[RDI, RSI, RCX]));
        self.put_with(copy, &fixed.map(|(value, register)| Operand::fixed_use(value, register)));
    }

    fn mask_boolean(&mut self, into: Virtual, from: Virtual) {
        self.binary(Row::And, Width::Bits32, into, from, 1);
    }

    fn mirror(&mut self, value: Value) -> Virtual {
        let (ty, source) = (self.type_of(value).as_integer(), self.register(value));
        let into = self.temporary(ty);
        self.cross_banks(into, source, ty);
        into
    }

    fn push_result(&mut self, value: Value) {
        self.push_extended(value, 1);
    }

    fn pop_result(&mut self, into: Virtual, ty: Type) {
        self.pop_extended(into, ty);
    }

    fn transfer(&mut self, transfer: Transfer) {
        let Transfer { site, callee, layout, mut operands, traits, mut preserved, tail_shift } = transfer;
        if site.flags.contains(CallFlags::VARIADIC | CallFlags::MUST_TAIL) {
            forward_unnamed(self, &mut operands, Some(RAX));
        } else if site.flags.contains(CallFlags::VARIADIC) && site.convention != Convention::Win64 {
            if operands.iter().any(|operand| operand.register == RAX && !operand.role.is_definition()) {
                self.refuse(Error::unsupported("a variadic call whose arguments leave no register for their count"));
            }
            operands.push(Operand::fixed_use(self.integer_source(layout.vector_registers.into(), Width::Bits32), RAX));
        }
        let target = match self.direct_callee(callee) {
            Some(direct) => direct,
            None if tail_shift.is_some() => self.tail_target(callee, &operands),
            None => self.register_or_memory(callee),
        };
        let (row, immediate) = match tail_shift {
            Some(shift) => (Row::TailJump, shift),
            None if layout.callee_pops => {
                // The callee may leave the stack pointer anywhere among the arguments, so unwinding cannot rely on it.
                self.machine.frame.needs |= FrameNeeds::DYNAMIC;
                (Row::PoppingCall, layout.stack_bytes as i32)
            }
            None => (Row::Call, 0),
        };
        let mut call = self.draft(row, Width::Bits64).from(target);
        call.instruction.immediate = immediate;
        if site.flags.contains(CallFlags::NO_CONTROL_FLOW_CHECK) && !matches!(target, Source::Symbol(_)) {
            call = call.untracked();
        }
        if let Some(shift) = tail_shift {
            self.move_return_address(shift);
            return self.put_with(call, &operands);
        }
        // No convention preserves the upper halves of the vector registers.
        if self.has(Features::AVX) {
            preserved = preserved - VECTOR;
        }
        call.instruction.clobbers = self.clobbers((GENERAL | VECTOR) - preserved);
        self.put_with(call.with_traits(traits), &operands);
    }

    fn emit_return(&mut self, operands: &[Operand]) {
        let (leave, popped) = (self.draft(Row::Ret, Width::Bits64), self.parameters.stack_bytes);
        if self.parameters.callee_pops && popped > u16::MAX.into() {
            self.refuse(Error::unsupported("a tailcc function with more than 64 KiB of arguments"));
        }
        self.put_with(if self.parameters.callee_pops { leave.from(popped as i32) } else { leave }, operands);
    }

    fn unnamed_registers(&self) -> Vec<Unnamed> {
        let unnamed = |registers: &'static [Register], ty: Type, start: i32, named: u8| {
            let places = registers.iter().zip((start..).step_by(ty.bytes() as usize)).skip(named.into());
            places.map(move |(&register, offset)| Unnamed { register, ty, offset })
        };
        let general = |registers| unnamed(registers, Type::I64, 0, self.parameters.general_registers);
        if self.function.signature.convention == Convention::Win64 {
            return general(WINDOWS_GENERAL).collect();
        }
        let uses_vectors =
            self.has(Features::SSE2) && !self.context.attributes.flags.contains(FunctionFlags::NO_IMPLICIT_FLOAT);
        let vectors =
            unnamed(SYSTEM_V_VECTOR, Type::I64.vector(2), SAVED_GENERAL_BYTES, self.parameters.vector_registers);
        general(SYSTEM_V_GENERAL).chain(vectors.filter(|_| uses_vectors)).collect()
    }

    fn entered(&mut self) {
        if let Some(into) = self.return_address {
            self.load_return_address(into);
        }
    }
}

impl X86Rules<'_> {
    /// The target of an indirect tail call, in a register that neither the arguments nor the epilogue use.
    fn tail_target(&mut self, callee: Value, arguments: &[Operand]) -> Source {
        let taken =
            arguments.iter().fold(self.machine.frame.callee_saved, |taken, argument| taken.with(argument.register));
        let register = [RAX, R11, R10].into_iter().find(|&register| !taken.contains(register)).unwrap_or_else(|| {
            self.refuse(Error::unsupported("an indirect tail call whose arguments leave no register for its target"));
            R11
        });
        Operand::fixed_use(self.source(callee), register).into()
    }

    /// A callee that pops a different number of bytes must find the return address just below its own arguments.
    fn move_return_address(&mut self, shift: i32) {
        if shift == 0 {
            return;
        }
        let address = self.return_address.unwrap_or_else(|| self.general(Width::Bits64));
        self.return_address = Some(address);
        let slot = self.area(SlotKind::Incoming(shift - 8));
        self.store_register(address, Type::I64, Memory::at(Address::of_slot(slot)));
    }

    /// The prologue makes room for the largest tail call's arguments, and each way out gives back what it does not use.
    pub(super) fn account_for_moved_return_address(&mut self) {
        let machine = &mut *self.machine;
        let room = machine.frame.extra_incoming_bytes as i32;
        for block in machine.blocks.iter().filter(|block| room != 0 && block.exit.leaves_function()) {
            machine.instructions[block.instructions.end as usize - 1].immediate += room;
        }
    }

    pub(super) fn start_variable_arguments(&mut self, list: Value) {
        let list = self.memory(list, Type::I64, Access::default());
        let named = &self.parameters;
        let (general, vector) = (i32::from(named.general_registers), i32::from(named.vector_registers));
        if self.function.signature.convention == Convention::Win64 {
            let positions = self.function.signature.passing.len() as i32;
            let home = Address::of_slot(self.area(SlotKind::Incoming(0)));
            self.saved_arguments = Some(home);
            return self.store_address(list, Memory::at(home).plus(8 * positions));
        }
        let on_stack = SlotKind::Incoming(named.stack_bytes as i32);
        let on_stack = Address::of_slot(self.area(on_stack));
        let saved = self.save_unnamed(SAVED_BYTES as u64);
        self.put_store(Row::Mov, Width::Bits32, list, (8 * general).into());
        self.put_store(Row::Mov, Width::Bits32, list.plus(4), (SAVED_GENERAL_BYTES + 16 * vector).into());
        self.store_address(list.plus(8), Memory::at(on_stack));
        self.store_address(list.plus(16), Memory::at(saved));
    }

    fn store_address(&mut self, to: Memory, of: Memory) {
        let address = self.compute_unary(Row::Lea, Width::Bits64, of);
        self.store_register(address, Type::I64, to);
    }
}
