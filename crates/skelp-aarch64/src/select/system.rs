//! Operations on the stack, the frame and the state of the processor.

use skelp_codegen::machine::Width::{Bits32, Bits64};
use skelp_codegen::machine::{Address, FrameNeeds, Instruction, Memory, Operand, SlotKind, Virtual};
use skelp_codegen::select::{Operands, Rules};
use skelp_ir::{Alignment, Error, GlobalId, Op, System, Type, Value};

use super::AArch64Rules;
use crate::frame::probe_interval;
use crate::registers::{FP, LR, SP};
use crate::table::{CNTVCT_EL0, Details, FPCR, Row, TPIDR_EL0};

/// Deeper frame addresses are refused rather than unrolled.
const FRAME_DEPTH_LIMIT: u32 = 1 << 10;
/// The immediate of `hint` for `xpaclri`, which takes any signature off `x30`.
const STRIP_SIGNATURE: i32 = 7;
/// The immediates of `brk` that debuggers and sanitisers know.
const DEBUG_TRAP: i32 = 0xf000;
const SANITIZER_TRAP: i32 = 0x5500;
/// Where the two bits of the rounding mode are in `fpcr`. `FLT_ROUNDS` is one more, modulo four.
const ROUNDING_MODE: u32 = 22;

impl AArch64Rules<'_> {
    pub(super) fn system_instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        match instruction.op {
            Op::Prefetch(hint) => self.prefetch(instruction.operand(0), hint),
            Op::StackRestore => {
                self.machine.frame.needs |= FrameNeeds::DYNAMIC;
                let saved = self.register(instruction.operand(0));
                self.set_stack_pointer(Memory::based(saved, 0));
            }
            Op::VariadicStart => self.start_variable_arguments(instruction.operand(0)),
            Op::System(system) => self.system(value, system),
            _ if instruction.ty == Type::VOID => self.refuse_instruction(value),
            _ => self.system_value(value),
        }
    }

    fn system_value(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, index) = (self.result(value), instruction.index());
        match instruction.op {
            Op::Allocate(alignment) => self.allocate(into, instruction.operand(0), alignment),
            Op::StackSave => {
                self.machine.frame.needs |= FrameNeeds::DYNAMIC;
                self.take_address(into, Memory::based(SP, 0));
            }
            Op::FrameAddress | Op::AddressOfReturnAddress => {
                let (depth, offset) = if instruction.op == Op::FrameAddress { (index, 0) } else { (0, 8) };
                let frame = self.frame_of_caller(depth);
                self.take_address(into, Memory::based(frame, offset));
            }
            Op::ReturnAddress => {
                let (frame, signed) = (self.frame_of_caller(index), self.general(Bits64));
                self.access(Row::Ldr.at(Bits64), &[signed], Memory::based(frame, 8));
                let operands = [Operand::fixed_definition(into, LR), Operand::fixed_use(signed, LR)];
                self.emit(Row::Hint.at(Bits64).with(STRIP_SIGNATURE), &operands);
            }
            Op::CallFrameAddress => {
                let slot = self.area(SlotKind::Incoming(0));
                self.take_address(into, Memory::at(Address::of_slot(slot)));
            }
            Op::StackGuard => self.put(Row::StackGuard.at(Bits64), &[into]),
            Op::ThreadPointer => self.put(Row::Mrs.at(Bits64).with(TPIDR_EL0), &[into]),
            Op::ThreadLocal => self.thread_local_address(into, GlobalId::from_raw(index)),
            Op::TypeSelector => {
                let selector = self.selector(instruction.operand(0));
                self.put(Row::Constant.at(Bits32).with_wide(selector.into()), &[into]);
            }
            _ => self.refuse_instruction(value),
        }
    }

    fn take_address(&mut self, into: Virtual, of: Memory) {
        self.access(Row::Address.at(Bits64), &[into], of);
    }

    fn prefetch(&mut self, address: Value, hint: u8) {
        let (locality, writes, is_code) = (i32::from(hint & 3), hint & 4 != 0, hint & 8 != 0);
        let kind = if is_code { 1 } else { 2 * i32::from(writes) };
        let level_and_policy = if locality == 0 { 1 } else { (3 - locality) << 1 };
        let memory = self.memory(address, Type::I64);
        self.access(Row::Prfm.at(Bits64).with(kind << 3 | level_and_policy), &[], memory);
    }

    /// The area for outgoing arguments stays at the bottom of the stack, so the new space lies just above it.
    fn allocate(&mut self, into: Virtual, size: Value, alignment: Alignment) {
        let alignment = alignment.max(Alignment::at_least(16));
        if alignment.bytes() > 1 << 30 {
            return self.refuse(Error::unsupported("a stack allocation aligned to more than 1 GiB"));
        }
        let frame = &mut self.machine.frame;
        frame.needs |= FrameNeeds::DYNAMIC;
        frame.outgoing_alignment = frame.outgoing_alignment.max(alignment);
        let (size, top) = (self.register(size), self.general(Bits64));
        self.take_address(top, Memory::based(SP, 0));
        let bottom = self.compute(Row::Sub.at(Bits64), &[top, size]);
        let bottom = self.compute(Row::AndImmediate.at(Bits64).with_wide(-(alignment.bytes() as i64)), &[bottom]);
        if let Some(interval) = probe_interval(&self.context) {
            self.put(Row::ProbeLoop.at(Bits64).with(interval as i32), &[bottom]);
        }
        self.set_stack_pointer(Memory::based(bottom, 0));
        let space = self.area(SlotKind::AfterOutgoing);
        self.take_address(into, Memory::at(Address::of_slot(space)));
    }

    /// The frame pointer of the function `depth` calls up.
    fn frame_of_caller(&mut self, depth: u32) -> Operand {
        if depth > FRAME_DEPTH_LIMIT {
            self.refuse(Error::unsupported(format_args!("a frame address more than {FRAME_DEPTH_LIMIT} calls up")));
        }
        self.machine.frame.needs |= FrameNeeds::FRAME_POINTER;
        (0..depth.min(FRAME_DEPTH_LIMIT)).fold(FP.into(), |frame: Operand, _| {
            let caller = self.general(Bits64);
            self.access(Row::Ldr.at(Bits64), &[caller], Memory::based(frame, 0));
            caller.into()
        })
    }

    /// Reads a system register that may change at any time.
    pub(super) fn read_system_register(&mut self, into: Virtual, number: i32) -> Virtual {
        self.define(into, Row::Mrs.at(Bits64).with(number).volatile(), &[])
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
            System::ClearCache => {
                let bounds = [0, 1].map(|position| self.source(instruction.operand(position)));
                let call = Instruction { clobbers: self.clobbers_of_helper(), ..Row::ClearCache.at(Bits64) };
                self.with_fixed_registers(call, &bounds, &[]);
            }
            System::SaveAllRegisters => self.machine.frame.needs |= FrameNeeds::SAVE_ALL,
            System::ReturnToHandler => self.refuse(Error::unsupported("llvm.eh.return on AArch64")),
            System::SetJump | System::LongJump => {
                self.refuse(Error::unsupported("__builtin_setjmp and __builtin_longjmp on AArch64"));
            }
        }
    }
}
