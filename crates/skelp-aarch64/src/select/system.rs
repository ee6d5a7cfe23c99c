//! Operations on the stack, the frame and the state of the processor.

use skelp_codegen::machine::Width::{Bits32, Bits64};
use skelp_codegen::machine::{Instruction, Memory, Operand, Register, Role, Traits, Virtual};
use skelp_codegen::select::{Operands, Rules, StackRules};
use skelp_ir::{Alignment, Error, GlobalId, Op, PrefetchHint, System, Type, Value};

use super::AArch64Rules;
use crate::frame::probe_interval;
use crate::registers::{FP, LR, SP};
use crate::table::{CNTVCT_EL0, Details, FPCR, Row, TPIDR_EL0, from_base};

/// The immediate of `hint` for `xpaclri`, which takes any signature off `x30`.
const STRIP_SIGNATURE: i32 = 7;
/// The immediates of `brk` that debuggers and sanitisers know.
const DEBUG_TRAP: i32 = 0xf000;
const SANITIZER_TRAP: i32 = 0x5500;
/// Where the two bits of the rounding mode are in `fpcr`. `FLT_ROUNDS` is one more, modulo four.
const ROUNDING_MODE: u32 = 22;

impl<'a> StackRules<'a> for AArch64Rules<'a> {
    const FRAME_POINTER: Register = FP;
    const STACK_ALIGNMENT: Alignment = Alignment::at_least(16);

    fn read_pointer(&mut self, into: Virtual, from: Operand) {
        self.take_address(into, Memory::based(from, 0));
    }

    fn set_stack_pointer(&mut self, to: Virtual) {
        let mut set = Row::Address.at(Bits64).with_address(from_base(0));
        set.traits |= Traits::EFFECT;
        self.emit(set, &[Operand::physical(Role::Definition, SP), to.into()]);
    }

    fn space_below(&mut self, top: Virtual, size: Virtual, mask: i32) -> Virtual {
        let bottom = self.compute(Row::Sub.at(Bits64), &[top, size]);
        let bottom = self.compute(Row::AndImmediate.at(Bits64).with_wide(mask.into()), &[bottom]);
        if let Some(interval) = probe_interval(&self.context) {
            self.put(Row::ProbeLoop.at(Bits64).with(interval as i32), &[bottom]);
        }
        bottom
    }

    fn set_number(&mut self, into: Virtual, number: u32) {
        self.put(Row::Constant.at(Bits32).with_wide(number.into()), &[into]);
    }
}

impl AArch64Rules<'_> {
    pub(super) fn system_instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        match instruction.op {
            Op::Prefetch(hint) => self.prefetch(instruction.operand(0), hint),
            Op::VariadicStart => self.start_variable_arguments(instruction.operand(0)),
            Op::System(system) => self.system(value, system),
            _ if instruction.ty == Type::VOID => self.stack_instruction(value),
            _ => self.system_value(value),
        }
    }

    fn system_value(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, index) = (self.result(value), instruction.index());
        match instruction.op {
            Op::AddressOfReturnAddress => {
                let frame = self.frame_of_caller(0);
                self.take_address(into, Memory::based(frame, 8));
            }
            Op::ReturnAddress => {
                let (frame, signed) = (self.frame_of_caller(index), self.general(Bits64));
                self.access(Row::Ldr.at(Bits64), &[signed], Memory::based(frame, 8));
                let operands = [Operand::fixed_definition(into, LR), Operand::fixed_use(signed, LR)];
                self.emit(Row::Hint.at(Bits64).with(STRIP_SIGNATURE), &operands);
            }
            Op::StackGuard => self.put(Row::StackGuard.at(Bits64), &[into]),
            Op::ThreadPointer => self.put(Row::Mrs.at(Bits64).with(TPIDR_EL0), &[into]),
            Op::ThreadLocal => self.thread_local_address(into, GlobalId::from_raw(index)),
            _ => self.stack_instruction(value),
        }
    }

    fn take_address(&mut self, into: Virtual, of: Memory) {
        self.access(Row::Address.at(Bits64), &[into], of);
    }

    fn prefetch(&mut self, address: Value, hint: PrefetchHint) {
        let locality = i32::from(hint.locality());
        let kind = if hint.is_code() { 1 } else { 2 * i32::from(hint.writes()) };
        let level_and_policy = if locality == 0 { 1 } else { (3 - locality) << 1 };
        let memory = self.memory(address, Type::I64);
        self.access(Row::Prfm.at(Bits64).with(kind << 3 | level_and_policy), &[], memory);
    }

    /// Reads a system register that may change at any time.
    fn read_system_register(&mut self, into: Virtual, number: i32) {
        self.put(Row::Mrs.at(Bits64).with(number).volatile(), &[into]);
    }

    fn system(&mut self, value: Value, system: System) {
        let instruction = self.definition(value);
        match system {
            System::Trap => self.trap(),
            System::DebugTrap => self.put(Row::Brk.at(Bits64).with(DEBUG_TRAP), &[]),
            System::SanitizerTrap => {
                let check = self.function.as_constant(instruction.operand(0)).unwrap_or(0) as u8;
                self.put(Row::Brk.at(Bits64).with(SANITIZER_TRAP | i32::from(check)), &[]);
            }
            System::ReadCycleCounter => {
                let into = self.result(value);
                self.read_system_register(into, CNTVCT_EL0);
            }
            System::GetRounding => {
                let (into, control) = (self.result(value), self.general(Bits64));
                self.read_system_register(control, FPCR);
                let next = self.compute(Row::AddImmediate.at(Bits32).with(1 << ROUNDING_MODE), &[control]);
                self.put(Row::Ubfm.at(Bits32).with_pair(ROUNDING_MODE, ROUNDING_MODE + 1), &[into, next]);
            }
            System::SetRounding => {
                let (mode, control) = (self.register(instruction.operand(0)), self.general(Bits64));
                self.read_system_register(control, FPCR);
                let mode = self.compute(Row::SubImmediate.at(Bits32).with(1), &[mode]);
                let control = self.compute(Row::Bfm.at(Bits64).with_pair(64 - ROUNDING_MODE, 1), &[control, mode]);
                self.put(Row::Msr.at(Bits64).with(FPCR), &[control]);
            }
            System::LoadLinked | System::StoreConditional => self.refuse_instruction(value),
            System::ClearCache => {
                let bounds = [0, 1].map(|position| self.source(instruction.operand(position)));
                let call = Instruction { clobbers: self.clobbers_of_helper(), ..Row::ClearCache.at(Bits64) };
                self.with_fixed_registers(call, &bounds, &[]);
            }
            System::SaveAllRegisters => self.stack_instruction(value),
            System::ReturnToHandler => self.refuse(Error::unsupported("llvm.eh.return on AArch64")),
            System::SetJump | System::LongJump => {
                self.refuse(Error::unsupported("__builtin_setjmp and __builtin_longjmp on AArch64"));
            }
        }
    }
}
