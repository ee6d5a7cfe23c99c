//! The instructions for calls, returns and variable arguments.

use skelp_codegen::machine::{
    Address, Anchor, FrameNeeds, Instruction, Memory, Operand, Register, RegisterSet, SlotKind, Traits, Virtual,
};
use skelp_codegen::select::{
    ArgumentLayout, CallRules, OperandList, Operands, ResultPlaces, StackRules, Transfer, Unnamed, copy_in_pieces,
    width_of,
};
use skelp_ir::{Alignment, CallFlags, Convention, Error, Passing, Sign, Type, Value};

use super::Source::Whole;
use super::memory::load_of;
use super::{HexagonRules, recipe};
use crate::convention;
use crate::registers::{CALLEE_SAVED, CLOBBERED, LR, SCRATCH, r};
use crate::table::{Details, Row};

/// A by-value argument of more pieces than this is copied by `memcpy`.
const MOST_PIECES: u32 = 16;

impl<'a> CallRules<'a> for HexagonRules<'a> {
    #[inline]
    fn lay_out_arguments(
        &self,
        _: Convention,
        _: bool,
        arguments: impl Iterator<Item = (Type, Passing)>,
    ) -> ArgumentLayout {
        convention::lay_out_arguments(arguments)
    }

    #[inline]
    fn lay_out_results(&self, _: Convention, types: impl Iterator<Item = Type>) -> Option<ResultPlaces> {
        convention::lay_out_results(types)
    }

    #[inline]
    fn preserved(&self, _: Convention) -> RegisterSet {
        CALLEE_SAVED
    }

    fn exception_register(&self, which: u8) -> Register {
        r(which)
    }

    fn returned_address_register(&self) -> Option<Register> {
        None
    }

    #[inline]
    fn slot_address(&self, address: Address) -> Instruction {
        Row::AddImmediate.plain().with_address(address)
    }

    fn slot_load(&self, ty: Type, address: Address) -> Instruction {
        load_of(ty, Sign::Unsigned).with_address(address)
    }

    fn load_register(&mut self, into: Virtual, ty: Type, memory: Memory) {
        self.access(load_of(ty, Sign::Unsigned), &[into], &[], memory);
    }

    fn store_register(&mut self, register: Virtual, ty: Type, memory: Memory) {
        self.access(Row::Store.at(width_of(ty)), &[], &[Whole(register)], memory);
    }

    fn store_argument(&mut self, value: Value, memory: Memory) {
        let is_outgoing =
            memory.address.slot().is_some_and(|slot| self.machine.frame.slots[slot].kind == SlotKind::Outgoing);
        self.store_value(value, memory, is_outgoing);
    }

    /// Copies come before the other arguments, so a call disturbs nothing.
    fn copy_bytes(&mut self, to: Address, from: Memory, size: u32, alignment: Alignment) {
        let widest = alignment.bytes().min(8) as u32;
        if size <= MOST_PIECES * widest {
            return copy_in_pieces(self, to, from, size, Type::integer(8 * widest));
        }
        let made = |this: &mut Self, instruction| this.floating(recipe(instruction), Type::I32);
        let source = match from.address.anchor {
            Anchor::Slot => made(self, self.slot_address(from.address)),
            _ => from.base.value,
        };
        let arguments = [made(self, self.slot_address(to)), source, made(self, Row::Set.numbered(size as i32))];
        let operands: OperandList =
            (0..).zip(arguments).map(|(number, value)| Operand::fixed_use(value, r(number))).collect();
        let callee = self.helper("memcpy");
        self.call(Row::Call.plain().with_address(callee), &operands);
    }

    fn mask_boolean(&mut self, into: Virtual, from: Virtual) {
        self.define(into, Row::AndImmediate.with(1), &[Whole(from)]);
    }

    fn transfer(&mut self, transfer: Transfer) {
        let Transfer { site, callee, mut operands, traits, tail_shift, .. } = transfer;
        self.check_convention(site.convention, site.flags.contains(CallFlags::VARIADIC));
        let instruction = match (self.named_callee(callee), tail_shift) {
            (Some((symbol, _)), None) => Row::Call.plain().with_address(symbol),
            (Some((symbol, _)), Some(_)) => Row::Jump.plain().with_address(symbol),
            (None, None) => {
                operands.insert(0, self.register(callee).into());
                Row::CallRegister.plain()
            }
            (None, Some(_)) => {
                operands.insert(0, Operand::fixed_use(self.source(callee), SCRATCH));
                Row::JumpRegister.plain()
            }
        };
        if tail_shift.is_none() {
            return self.call(Instruction { traits, ..instruction }, &operands);
        }
        operands.push(LR.into());
        self.emit(instruction, &operands);
    }

    fn emit_return(&mut self, operands: &[Operand]) {
        let operands: OperandList = [LR.into()].into_iter().chain(operands.iter().copied()).collect();
        self.emit(Row::JumpRegister.plain(), &operands);
    }

    fn unnamed_registers(&self) -> Vec<Unnamed> {
        Vec::new()
    }

    fn entered(&mut self) {
        let signature = &self.function.signature;
        self.check_convention(signature.convention, signature.variadic);
    }
}

impl HexagonRules<'_> {
    fn call(&mut self, mut call: Instruction, operands: &[Operand]) {
        self.machine.frame.needs |= FrameNeeds::CALLS;
        call.traits |= Traits::CALL | Traits::EFFECT;
        call.clobbers = self.clobbers(CLOBBERED);
        self.emit(call, operands);
    }

    #[inline]
    fn check_convention(&mut self, convention: Convention, is_variadic: bool) {
        if !matches!(convention, Convention::C | Convention::Fast | Convention::Cold) {
            self.refuse(Error::unsupported(format_args!("the calling convention {convention:?} on Hexagon")));
        }
        if is_variadic && self.context.module.triple.contains("musl") {
            self.refuse(Error::unsupported("variable arguments under the musl ABI of Hexagon"));
        }
    }

    /// A list is the address of the next argument.
    pub(super) fn start_variable_arguments(&mut self, list: Value) {
        let (list, first) = (Memory::based(self.register(list), 0), self.new_word());
        self.area_address(first, SlotKind::Incoming(self.parameters.stack_bytes.next_multiple_of(4) as i32));
        self.store_register(first, Type::I32, list);
    }
}
