//! Operations on the stack, the frame and the state of the processor.

use skelp_codegen::machine::{Memory, Operand, Register, Role, Virtual};
use skelp_codegen::select::{CallRules, Operands, Rules, StackRules};
use skelp_ir::{Alignment, Callee, Error, Op, Ordering, System, Type, Value};

use super::Source::Whole;
use super::{HexagonRules, by_size};
use crate::frame;
use crate::registers::{FP, SP};
use crate::table::{Details, Row};

impl<'a> StackRules<'a> for HexagonRules<'a> {
    const FRAME_POINTER: Register = FP;
    const STACK_ALIGNMENT: Alignment = frame::STACK_ALIGNMENT;

    fn read_pointer(&mut self, into: Virtual, from: Operand) {
        self.emit(Row::Transfer.plain(), &[Operand::defined(into), from]);
    }

    fn set_stack_pointer(&mut self, to: Virtual) {
        self.emit(Row::Transfer.plain().volatile(), &[Operand::physical(Role::Definition, SP), to.into()]);
    }

    fn space_below(&mut self, top: Virtual, size: Virtual, mask: i32) -> Virtual {
        let bottom = self.compute(Row::Subtract.plain(), &[Whole(top), Whole(size)]);
        let bottom = self.compute(Row::AndImmediate.with(mask), &[bottom]);
        self.whole(bottom)
    }

    fn set_number(&mut self, into: Virtual, number: u32) {
        self.define(into, Row::Set.numbered(number as i32), &[]);
    }
}

impl HexagonRules<'_> {
    pub(super) fn system_instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        match instruction.op {
            Op::VariadicStart => self.start_variable_arguments(instruction.operand(0)),
            Op::Prefetch(_) => {
                let address = self.register(instruction.operand(0));
                self.access(Row::Prefetch.plain(), &[], &[], Memory::based(address, 0));
            }
            Op::Fence(Ordering::None) => self.compiler_barrier(),
            Op::Fence(_) => self.put(Row::Barrier.plain().volatile(), &[], &[]),
            Op::ReturnAddress => {
                let (frame, into) = (self.frame_of_caller(instruction.index()), self.result(value));
                self.load_register(into, Type::I32, Memory::based(frame, 4));
            }
            Op::StackGuard => {
                let (guard, into) = (self.helper("__stack_chk_guard"), self.result(value));
                self.access(Row::Load.plain().volatile(), &[into], &[], Memory::at(guard));
            }
            Op::System(System::LoadLinked) => {
                let (into, address) = (self.result(value), self.word(instruction.operand(0)));
                self.define(
                    into,
                    by_size(instruction.ty, Row::LoadLocked, Row::LoadLockedPair).plain().volatile(),
                    &[address],
                );
            }
            Op::System(System::StoreConditional) => {
                let ((address, new), into) = (instruction.pair(), self.result(value));
                let row = by_size(self.type_of(new), Row::StoreLocked, Row::StoreLockedPair);
                let sources = [self.operand(new), self.word(address)];
                let is_stored = self.write(row.plain().volatile(), &sources);
                self.set_by(into, is_stored, 1);
            }
            Op::ThreadPointer | Op::ThreadLocal => self.refuse_thread_local(),
            Op::System(System::Trap | System::SanitizerTrap) => self.trap(),
            Op::System(System::DebugTrap) => self.put(Row::Breakpoint.plain(), &[], &[]),
            Op::System(System::ReturnToHandler) => self.refuse(Error::unsupported("llvm.eh.return on Hexagon")),
            Op::System(System::SetJump | System::LongJump) => {
                self.refuse(Error::unsupported("__builtin_setjmp and __builtin_longjmp on Hexagon"));
            }
            _ => self.stack_instruction(value),
        }
    }

    #[cold]
    pub(super) fn refuse_thread_local(&mut self) {
        self.refuse(Error::unsupported("thread-local storage on Hexagon"));
    }

    #[cold]
    pub(super) fn refuse_intrinsic(&mut self, call: Value) {
        let Callee::Intrinsic(name) = self.function.call_site(call).callee else {
            return self.refuse_instruction(call);
        };
        let name = String::from_utf8_lossy(self.context.module.name_of(name));
        self.refuse(Error::unsupported(format_args!("the intrinsic {name}")));
    }
}
