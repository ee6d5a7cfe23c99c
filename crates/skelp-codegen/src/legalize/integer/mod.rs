//! Integer operations that the target lacks, on any width.

mod divide;
mod expand;
mod promote;
mod wide;

use skelp_ir::{Instruction, Op, Type, Value};

use super::lowering::Lowering;
use super::parts::Shape;

impl Lowering<'_> {
    /// Any operation from scalar integers to a scalar integer.
    pub fn lower_integer(&mut self, instruction: Instruction) -> Value {
        let Some(&first) = instruction.operands(&self.function.lists).first() else {
            return self.refuse_operation(&instruction);
        };
        let source = self.type_of(first);
        let special = match (instruction.op, self.shape(source)) {
            (Op::Truncate, _) => Some(self.lower_truncate(first, instruction.ty)),
            (Op::Extend(sign), _) => Some(self.lower_extend(first, sign, instruction.ty)),
            (_, Shape::Promoted(container)) => self.in_wider(instruction, container),
            _ if source == Type::I1 => self.in_wider(instruction, Type::I8),
            (Op::Divide(_) | Op::Remainder(_), _) => Some(self.lower_division(instruction)),
            (_, Shape::Words) => self.in_words(instruction),
            (Op::CountOnes | Op::CountLeadingZeros | Op::CountTrailingZeros, _) if source.bits() < 32 => {
                self.in_wider(instruction, Type::I32)
            }
            _ => None,
        };
        special.or_else(|| self.expand_integer(instruction)).unwrap_or_else(|| self.refuse_operation(&instruction))
    }
}
