//! For targets with flags. Those do not survive other instructions, so a comparison is done afresh just before each
//! branch or choice that uses it, and is turned into a 0 or 1 only if something else wants that.

use skelp_ir::{Flags, Instruction, Op, Value};

use super::Selection;

/// How many negations and casts of a condition are looked through.
const CONDITION_DEPTH: usize = 4;

impl Selection<'_> {
    /// What the `i1` value repeats or negates, and whether it negates it.
    #[inline]
    pub fn unwrapped(&self, mut value: Value) -> (Value, bool) {
        let mut inverted = false;
        for _ in 0..CONDITION_DEPTH {
            let instruction = self.definition(value);
            match instruction.op {
                Op::Xor if self.function.as_constant(instruction.operand(1)) == Some(1) => inverted = !inverted,
                Op::Freeze if self.is_free_cast(value) => {}
                _ => break,
            }
            value = instruction.operand(0);
        }
        (value, inverted)
    }

    /// Whether `value` is a test that is better done again here than kept in a register. One from another block must be
    /// `is_cheap`.
    #[inline]
    pub fn repeats_test(&self, value: Value, is_cheap: impl FnOnce(&Instruction) -> bool) -> bool {
        let test = self.definition(value);
        match test.op {
            Op::Compare(_) | Op::FloatCompare(_) if test.flags.contains(Flags::PINNED) => false,
            Op::Compare(_) | Op::FloatCompare(_) | Op::Overflows(_) if self.is_in_this_block(value) => true,
            Op::Compare(_) | Op::FloatCompare(_) => {
                self.context.optimizes() && !self.is_wanted(value) && is_cheap(test)
            }
            _ => false,
        }
    }
}
