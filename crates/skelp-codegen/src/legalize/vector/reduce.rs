//! Reductions of a vector to one scalar.

use skelp_ir::{Build, Condition, Flags, Instruction, Op, Reduction, Sign, Type, Value};

use crate::legalize::build::with_operands;
use crate::legalize::lowering::Lowering;

impl Lowering<'_> {
    /// Halves the vector until it is one lane, unless floating-point lanes must be taken in order.
    pub(super) fn lower_reduce(&mut self, instruction: Instruction, reduction: Reduction) -> Value {
        let operands = self.operands(&instruction);
        let (vector, mut start) = (operands[operands.len() - 1], (operands.len() == 2).then(|| operands[0]));
        let ty = self.type_of(vector);
        if self.is_mask(ty) {
            return self.reduce_mask(vector, reduction);
        }
        let flags = if ty.lane().is_float() { instruction.flags } else { Flags::empty() };
        let combine = |this: &mut Self, left, right| {
            this.emit(Instruction::new(reduction.op(), this.type_of(left), [left, right]).with_flags(flags))
        };
        let is_ordered = start.is_some() && !flags.contains(Flags::REASSOCIATE);
        let mut rest = vector;
        while !is_ordered && self.is_in_registers(self.type_of(rest)) {
            let lanes = self.type_of(rest).lanes();
            if start.is_none()
                && let Some(result) = self.attempt(with_operands(instruction, instruction.ty, &[rest]))
            {
                return result;
            }
            if lanes % 2 == 1 {
                let last = self.lane(rest, lanes - 1);
                start = Some(start.map_or(last, |start| combine(self, start, last)));
            }
            let [low, high] = [0, lanes / 2].map(|first| self.slice(rest, first, lanes / 2));
            rest = combine(self, low, high);
        }
        let lanes = self.lanes_of(rest);
        start.into_iter().chain(lanes).reduce(|total, lane| combine(self, total, lane)).unwrap_or(vector)
    }

    fn reduce_mask(&mut self, truths: Value, reduction: Reduction) -> Value {
        use Reduction::*;
        let bits = self.bitcast(truths, Type::integer(self.type_of(truths).lanes()));
        match reduction {
            Or | UnsignedMaximum | SignedMinimum => self.compare_with(Condition::NotEqual, bits, 0),
            Add | Xor => {
                let count = self.operate(Op::CountOnes, [bits]);
                self.resize(count, Sign::Unsigned, Type::I1)
            }
            _ => self.compare_with(Condition::Equal, bits, -1),
        }
    }
}
