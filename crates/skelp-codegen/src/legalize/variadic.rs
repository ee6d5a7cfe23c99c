//! `va_copy` and `va_arg`, on a list that is laid out as the target says.

use skelp_ir::{Alignment, Build, Condition, Flags, Instruction, Op, Sign, Type, Value};

use super::build::Place;
use super::lowering::Lowering;

impl Lowering<'_> {
    pub fn lower_variadic_copy(&mut self, instruction: Instruction) -> Value {
        let size = self.rules.target.variadic_list_size(self.function.signature.convention);
        let size = self.function.constant(self.function.pointer, size);
        let copy = Instruction::new(
            Op::MemoryCopy(self.word_alignment()),
            Type::VOID,
            [instruction.operand(0), instruction.operand(1), size],
        );
        self.emit(copy.with_flags(Flags::INLINE))
    }

    pub fn lower_variadic_argument(&mut self, instruction: Instruction) -> Value {
        let (pointer, list) = (self.function.pointer, Place::new(instruction.operand(0), self.word_alignment()));
        let place = self.rules.target.variadic_argument(self.function.signature.convention, instruction.ty);
        let field = |offset: i64| list.at(offset as u32);

        let stack = self.load(pointer, field(place.stack_offset));
        let mut address = stack;
        if place.alignment > u64::from(pointer.bytes()) {
            address = self.function.offset(address, place.alignment as i64 - 1);
            address = self.binary_with(Op::And, address, -(place.alignment as i64));
        }
        let mut next = self.function.offset(address, place.size as i64);
        if let Some(saved) = place.saved {
            let counter = self.load(Type::I32, field(saved.counter_offset));
            let advanced = self.binary_with(Op::Add, counter, saved.step);
            let fits = self.compare_with(Condition::LessOrEqual, advanced, saved.limit);
            let base = self.load(pointer, field(saved.base_offset));
            let distance = self.resize(counter, Sign::Signed, pointer);
            let in_registers = self.binary(Op::Add, base, distance);
            address = self.select(fits, in_registers, address);
            next = self.select(fits, stack, next);
            let counter = self.select(fits, advanced, counter);
            self.store(counter, field(saved.counter_offset));
        }
        self.store(next, field(place.stack_offset));
        self.load(instruction.ty, Place::new(address, self.word_alignment()))
    }

    fn word_alignment(&self) -> Alignment {
        Alignment::at_least(u64::from(self.function.pointer.bytes()))
    }
}
