//! Operations on the stack, the frame and the state of the processor.

use skelp_codegen::machine::{
    Address, FrameNeeds, Memory, Operand, Piece, Register, RegisterSet, SlotKind, Template, Traits, Virtual, Width,
};
use skelp_codegen::select::{Operands, Rules, StackRules};
use skelp_ir::{Access, Alignment, CodeModel, Convention, Error, GlobalId, Op, PrefetchHint, System, Type, Value};

use super::X86Rules;
use crate::Features;
use crate::frame::probe_interval;
use crate::registers::*;
use crate::table::{Row, Segment};

/// Where the C library and the kernel keep the stack protector's secret in their thread block.
const STACK_GUARD_OFFSET: i32 = 0x28;

impl<'a> StackRules<'a> for X86Rules<'a> {
    const FRAME_POINTER: Register = RBP;
    const STACK_ALIGNMENT: Alignment = Alignment::at_least(16);

    fn read_pointer(&mut self, into: Virtual, from: Operand) {
        self.unary(Row::Mov, Width::Bits64, into, from);
    }

    fn set_stack_pointer(&mut self, to: Virtual) {
        self.put(self.draft(Row::Mov, Width::Bits64).to(RSP).from(to).with_traits(Traits::EFFECT));
    }

    fn space_below(&mut self, top: Virtual, size: Virtual, mask: i32) -> Virtual {
        let bottom = self.compute(Row::Sub, Width::Bits64, top, size);
        let bottom = self.compute(Row::And, Width::Bits64, bottom, mask);
        if let Some(interval) = probe_interval(&self.context) {
            self.put(self.draft(Row::ProbeLoop, Width::Bits64).from(bottom).from(interval as i32));
        }
        bottom
    }

    fn set_number(&mut self, into: Virtual, number: u32) {
        let number = self.integer_register(number.into(), Width::Bits32);
        self.copy(into, number);
    }
}

impl X86Rules<'_> {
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
            Op::ReturnAddress if index == 0 => self.load_return_address(into),
            Op::ReturnAddress => {
                let frame = self.frame_of_caller(index);
                self.unary(Row::Mov, Width::Bits64, into, Memory::based(frame, 8));
            }
            Op::AddressOfReturnAddress => self.area_address(into, SlotKind::Incoming(-8)),
            Op::StackGuard => {
                let segment =
                    if self.context.options.code_model == CodeModel::Kernel { Segment::Gs } else { Segment::Fs };
                self.unary(
                    Row::Mov,
                    Width::Bits64,
                    into,
                    Memory::at(segment.apply(Address::default())).plus(STACK_GUARD_OFFSET),
                );
            }
            Op::ThreadPointer => self.thread_pointer(into),
            Op::ThreadLocal => self.thread_local_address(into, GlobalId::from_raw(index)),
            _ => self.stack_instruction(value),
        }
    }

    fn prefetch(&mut self, address: Value, hint: PrefetchHint) {
        if hint.is_code() || !self.has(Features::SSE2) {
            return;
        }
        let for_reading =
            [Row::Prefetchnta, Row::Prefetcht2, Row::Prefetcht1, Row::Prefetcht0][usize::from(hint.locality())];
        let row = if hint.writes() && self.has(Features::PRFCHW) { Row::Prefetchw } else { for_reading };
        let memory = self.memory(address, Type::I8, Access::default());
        self.put(self.draft(row, Width::Bits8).from(memory));
    }

    pub(super) fn load_return_address(&mut self, into: Virtual) {
        let slot = self.area(SlotKind::Incoming(-8));
        self.unary(Row::Mov, Width::Bits64, into, Memory::at(Address::of_slot(slot)));
    }

    fn system(&mut self, value: Value, system: System) {
        let instruction = self.definition(value);
        match system {
            System::Trap => self.trap(),
            System::DebugTrap => self.put(self.draft(Row::Int3, Width::Bits64)),
            System::SanitizerTrap => {
                let check = self.function.as_constant(instruction.operand(0)).unwrap_or(0) as u8;
                self.put(self.draft(Row::Ud1, Width::Bits32).from(Memory::at(Address::default()).plus(check.into())));
            }
            System::ReadCycleCounter => {
                let into = self.result(value);
                self.join_counter(Row::Rdtsc, into, &[]);
            }
            System::GetRounding => self.get_rounding(value),
            System::SetRounding => self.set_rounding(instruction.operand(0)),
            System::LoadLinked | System::StoreConditional => self.refuse_instruction(value),
            // Instruction fetch sees every store.
            System::ClearCache => {}
            System::SaveAllRegisters => self.stack_instruction(value),
            System::SetJump => {
                let into = self.result(value);
                self.machine.frame.needs |= FrameNeeds::RETURNS_TWICE | FrameNeeds::FRAME_POINTER | FrameNeeds::CALLS;
                self.jump_buffer(SET_JUMP, instruction.operand(0), into);
            }
            System::LongJump => self.jump_buffer(LONG_JUMP, instruction.operand(0), Virtual::NONE),
            System::ReturnToHandler => self.return_to_handler(instruction.operand(0), instruction.operand(1)),
        }
    }

    /// The unwinder has overwritten the saved registers with the handler's. Every register is saved here, so their
    /// places are known before the frame is laid out.
    fn return_to_handler(&mut self, offset: Value, handler: Value) {
        if self.function.signature.convention != Convention::C {
            return self.refuse(Error::unsupported("llvm.eh.return outside the C convention"));
        }
        self.machine.frame.needs |= FrameNeeds::SAVE_ALL | FrameNeeds::SAVE_EXCEPTION | FrameNeeds::FRAME_POINTER;
        let pushed = (self.machine.frame.callee_saved | EXCEPTION).without(RBP);
        let restore = |(register, place): (Register, i32)| {
            format!("movq -{}(%rbp), %{}\n\t", 8 * place, name(register, Width::Bits64))
        };
        let restores: String = pushed.iter().zip(1..).map(restore).collect();
        let text = restores + "leaq 16(%rbp,%rcx), %rcx\n\tmovq (%rbp), %rbp\n\tmovq %rcx, %rsp\n\tjmp *%rsi";
        let operands = [Operand::fixed_use(self.source(offset), RCX), Operand::fixed_use(self.source(handler), RSI)];
        self.put_text(&text, RegisterSet::EMPTY, &operands);
    }

    /// Runs `text` with the address of a `__builtin_setjmp` buffer in `rdi`.
    fn jump_buffer(&mut self, text: &str, buffer: Value, into: Virtual) {
        if self.context.module.flags.protect_returns {
            return self.refuse(Error::unsupported("__builtin_setjmp and __builtin_longjmp with a shadow stack"));
        }
        let operands = [Operand::fixed_use(self.source(buffer), RDI), Operand::fixed_definition(into, RAX)];
        self.put_text(text, (GENERAL | VECTOR).without(RBP), &operands);
    }

    /// Emits a fixed sequence of assembly text, for the system assembler.
    pub(super) fn put_text(&mut self, text: &str, clobbers: RegisterSet, operands: &[Operand]) {
        self.machine.templates.push(Template { pieces: vec![Piece::Text(text.into())], intel_syntax: false });
        let mut sequence = self.draft(Row::InlineAssembly, Width::Bits64).with_traits(Traits::EFFECT | Traits::UNIQUE);
        sequence.instruction.immediate = self.machine.templates.len() as i32 - 1;
        sequence.instruction.clobbers = self.clobbers(clobbers);
        self.put_with(sequence, operands);
    }

    /// The x87 control word has the mode in bits 10 and 11, in another order than C's `FLT_ROUNDS`.
    fn get_rounding(&mut self, value: Value) {
        let (into, slot) = (self.result(value), Memory::at(self.scratch_slot(4, Alignment::at_least(4))));
        self.x87_memory(Row::Fnstcw, slot);
        let control = self.compute_unary(Row::Movzx16, Width::Bits32, slot);
        let control = self.compute(Row::Shr, Width::Bits32, control, 9);
        let twice_mode = self.compute(Row::And, Width::Bits32, control, 6);
        self.look_up_two_bits(into, [1, 3, 2, 0], twice_mode);
    }

    fn set_rounding(&mut self, mode: Value) {
        let (mode, field) = (self.register(mode), self.general(Width::Bits32));
        let twice_mode = self.compute(Row::Shl, Width::Bits32, mode, 1);
        self.look_up_two_bits(field, [3, 0, 2, 1], twice_mode);
        let slot = Memory::at(self.scratch_slot(4, Alignment::at_least(4)));
        let units = [(Features::X87, Row::Fnstcw, 10, Row::Fldcw), (Features::SSE2, Row::Stmxcsr, 13, Row::Ldmxcsr)];
        for (feature, store, position, load) in units {
            if self.has(feature) {
                let field = self.compute(Row::Shl, Width::Bits32, field, position);
                self.put(self.draft(store, Width::Bits32).from(slot));
                self.put_store(Row::And, Width::Bits32, slot, (!(3 << position)).into());
                self.put_store(Row::Or, Width::Bits32, slot, field.into());
                self.put(self.draft(load, Width::Bits32).from(slot));
            }
        }
    }

    fn look_up_two_bits(&mut self, into: Virtual, entries: [i64; 4], twice_index: Virtual) {
        let table = self.integer_source(entries.iter().rev().fold(0, |table, entry| table << 2 | entry), Width::Bits32);
        let entry = self.compute(Row::Shr, Width::Bits32, table, twice_index);
        self.binary(Row::And, Width::Bits32, into, entry, 3);
    }
}

// The front end has put the frame pointer in word 0 of the buffer and the stack pointer in word 2. Word 1 gets the
// place to resume, and word 3 gets `rbx`, which may be the base of the frame.
const SET_JUMP: &str = "leaq 1f(%rip), %rax\n\tmovq %rax, 8(%rdi)\n\tmovq %rbx, 24(%rdi)\n\txorl %eax, %eax\n\t\
    jmp 2f\n1:\tendbr64\n\tmovl $1, %eax\n2:";
const LONG_JUMP: &str = "movq (%rdi), %rbp\n\tmovq 16(%rdi), %rsp\n\tmovq 24(%rdi), %rbx\n\tjmp *8(%rdi)";
