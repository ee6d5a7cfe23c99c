//! The operations that mean the same on every target whose stack grows down and whose frame pointers form a chain.

use skelp_ir::{Alignment, Error, Op, System, Type, Value};

use super::calls::argument_alignment;
use super::{Operands, Rules};
use crate::machine::{Address, FrameNeeds, Memory, Operand, Register, SlotKind, Virtual};

/// Deeper frame addresses are refused rather than unrolled.
const FRAME_DEPTH_LIMIT: u32 = 1 << 10;
const MOST_ALIGNMENT: Alignment = Alignment::at_least(1 << 30);

pub trait StackRules<'a>: Rules<'a> + Sized {
    /// It points at the caller's.
    const FRAME_POINTER: Register;
    const STACK_ALIGNMENT: Alignment;

    /// `from` may be the stack pointer or the frame pointer.
    fn read_pointer(&mut self, into: Virtual, from: Operand);

    fn set_stack_pointer(&mut self, to: Virtual);

    /// The address `size` below `top`, rounded down by `mask`. The pages down to it are probed, if the function asks.
    fn space_below(&mut self, top: Virtual, size: Virtual, mask: i32) -> Virtual;

    /// Defines the 32-bit `into`.
    fn set_number(&mut self, into: Virtual, number: u32);

    /// Selects `value` if it is one of these operations, and else refuses it.
    fn stack_instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        let into = if instruction.ty == Type::VOID { Virtual::NONE } else { self.result(value) };
        match instruction.op {
            Op::Allocate(alignment) => allocate(self, into, instruction.operand(0), alignment),
            Op::StackSave => {
                self.machine.frame.needs |= FrameNeeds::DYNAMIC;
                self.read_pointer(into, Self::STACK_POINTER.into());
            }
            Op::StackRestore => {
                self.machine.frame.needs |= FrameNeeds::DYNAMIC;
                let saved = self.register(instruction.operand(0));
                self.set_stack_pointer(saved);
            }
            Op::FrameAddress => {
                let frame = self.frame_of_caller(instruction.index());
                self.read_pointer(into, frame);
            }
            Op::CallFrameAddress => self.area_address(into, SlotKind::Incoming(0)),
            Op::TypeSelector => {
                let selector = self.selector(instruction.operand(0));
                self.set_number(into, selector);
            }
            Op::System(System::SaveAllRegisters) => self.machine.frame.needs |= FrameNeeds::SAVE_ALL,
            _ => self.refuse_instruction(value),
        }
    }

    /// The frame pointer of the function `depth` calls up.
    fn frame_of_caller(&mut self, depth: u32) -> Operand {
        if depth > FRAME_DEPTH_LIMIT {
            self.refuse(Error::unsupported(format_args!("a frame address more than {FRAME_DEPTH_LIMIT} calls up")));
        }
        self.machine.frame.needs |= FrameNeeds::FRAME_POINTER;
        let pointer = self.function.pointer;
        (0..depth.min(FRAME_DEPTH_LIMIT)).fold(Self::FRAME_POINTER.into(), |frame: Operand, _| {
            let caller = self.temporary(pointer);
            self.load_register(caller, pointer, Memory::based(frame, 0));
            caller.into()
        })
    }

    /// Defines `into` as the address of a place in the frame.
    fn area_address(&mut self, into: Virtual, place: SlotKind) {
        let slot = self.area(place);
        let address = self.slot_address(Address::of_slot(slot));
        self.emit(address, &[Operand::defined(into)]);
    }
}

/// The area for outgoing arguments stays at the bottom of the stack, so the new space lies just above it.
fn allocate<'a, R: StackRules<'a>>(rules: &mut R, into: Virtual, size: Value, alignment: Alignment) {
    let (alignment, pointer) =
        (alignment.max(R::STACK_ALIGNMENT).max(argument_alignment(rules)), rules.function.pointer);
    if alignment > MOST_ALIGNMENT {
        return rules.refuse(Error::unsupported("a stack allocation aligned to more than 1 GiB"));
    }
    let frame = &mut rules.machine.frame;
    frame.needs |= FrameNeeds::DYNAMIC;
    frame.outgoing_alignment = frame.outgoing_alignment.max(alignment);
    let (size, top) = (rules.register(size), rules.temporary(pointer));
    rules.read_pointer(top, R::STACK_POINTER.into());
    let bottom = rules.space_below(top, size, -(alignment.bytes() as i32));
    rules.set_stack_pointer(bottom);
    rules.area_address(into, SlotKind::AfterOutgoing);
}
