//! Bit-width analysis: how many low bits of each integer can be set, and which narrow integers have zeros above them
//! in their register for free.
//!
//! The second is only an estimate of cost. A use that relies on it marks the value as owing zeros, and the definition,
//! which the backward walk reaches later, then pays. A block parameter passes the debt on to its arguments. In
//!
//! ```text
//! loop(v1: i32):  v2 = extend v1;  v3 = add v1, 1;  jump loop(v3)
//! ```
//!
//! `v2` shares the register of `v1`, because the 32-bit addition leaves zeros anyway.

use skelp_ir::{self as ir, Block, Flags, Op, Sign, Value};

use super::{Rules, Selection};
use crate::Mechanism;
use crate::machine::Width;

#[derive(Clone, Copy, Default)]
pub(super) struct Bits {
    /// How many of the value's top bits are known to be zero.
    pub leading_zeros: u8,
    pub marks: Marks,
    /// How many uses are known to read only its low 32 bits.
    pub narrow_uses: u16,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub(super) struct Marks: u8 {
        /// Zeros above it would cost nothing.
        const FREE_ZEROS = 1;
        /// Some instruction zero-extends it.
        const EXTENDED = 2;
        const OWES_ZEROS = 4;
        /// Some use is neither a memory access through it nor a further address computation.
        const ESCAPES = 8;
        /// Only its low 32 bits were computed.
        const NARROWED = 16;
    }
}

/// An edge this much colder than its target may extend an argument to spare the target.
const COLD_EDGE: f32 = 4.0;

impl Selection<'_> {
    /// At most this many low bits of the integer `value` are set.
    #[inline]
    pub fn significant_bits(&self, value: Value) -> u32 {
        match self.function.as_constant(value) {
            Some(bits) => 64 - bits.leading_zeros(),
            None => self.type_of(value).bits() - self.bits.get(value).map_or(0, |bits| u32::from(bits.leading_zeros)),
        }
    }

    #[inline]
    pub fn is_non_negative(&self, value: Value) -> bool {
        self.significant_bits(value) < self.type_of(value).bits()
    }

    /// Whether zero-extending `value` is likely to cost nothing.
    #[inline]
    pub fn has_free_zeros(&self, value: Value) -> bool {
        self.is_marked(value, Marks::FREE_ZEROS) || self.definition(value).op == Op::Constant
    }

    /// Whether a use relies on zeros above `value`, to the full width of its virtual register.
    #[inline]
    pub fn owes_zeros(&self, value: Value) -> bool {
        self.is_marked(value, Marks::OWES_ZEROS)
    }

    /// The width at which to do `value`, an operation whose low bits depend only on the low bits of its two operands.
    /// It is 32 bits if no use reads more, and the operands are then noted as narrowly used in turn.
    #[inline]
    pub fn needed_width(&mut self, value: Value) -> Width {
        let instruction = self.definition(value);
        if instruction.ty.bits() <= 32 {
            return Width::Bits32;
        }
        if self.bits.get(value).is_none_or(|bits| u32::from(bits.narrow_uses) != self.use_count(value)) {
            return Width::Bits64;
        }
        self.context.applied(Mechanism::BitWidths);
        self.bits[value].marks |= Marks::NARROWED;
        instruction.operands(&[]).iter().for_each(|&operand| self.note_narrow_use(operand));
        Width::Bits32
    }

    #[inline]
    fn note_narrow_use(&mut self, value: Value) {
        self.bits[value].narrow_uses = self.bits[value].narrow_uses.saturating_add(1);
    }

    #[inline]
    pub(super) fn is_marked(&self, value: Value, marks: Marks) -> bool {
        self.bits.get(value).is_some_and(|bits| bits.marks.intersects(marks))
    }

    pub(super) fn gather_bits<'a, R: Rules<'a>>(&mut self) {
        self.bits.clear();
        if !self.context.optimizes() {
            return;
        }
        let function = self.function;
        self.bits.resize(function.values.len(), Bits::default());
        let analyzes = self.context.allows(Mechanism::BitWidths);
        for &block in &self.flow.order {
            if analyzes && block != Block::ENTRY {
                self.join_parameters::<R>(block);
            }
            for &value in function.instructions(block) {
                let instruction = &function[value];
                self.mark_escapes(instruction);
                if analyzes && instruction.ty.is_integer() {
                    if instruction.op == Op::Truncate && instruction.ty.bits() <= 32 {
                        self.note_narrow_use(instruction.operand(0));
                    }
                    let significant = self.infer_significant_bits(instruction);
                    self.record(value, significant, self.infer_free_zeros::<R>(instruction));
                }
            }
            for edge in function.edges_of(block) {
                function.arguments(edge).iter().for_each(|&argument| self.bits[argument].marks |= Marks::ESCAPES);
            }
        }
    }

    #[inline]
    fn record(&mut self, value: Value, significant: u32, free_zeros: bool) {
        let leading_zeros = self.type_of(value).bits().saturating_sub(significant) as u8;
        let bits = &mut self.bits[value];
        bits.leading_zeros = leading_zeros;
        bits.marks.set(Marks::FREE_ZEROS, free_zeros);
    }

    #[inline]
    fn mark_escapes(&mut self, instruction: &ir::Instruction) {
        let operands = instruction.operands(&self.function.lists);
        let escaping = match instruction.op {
            Op::Load | Op::Offset => return,
            Op::Store => &operands[..1],
            Op::Index | Op::Atomic(_) | Op::CompareExchange(_) | Op::Prefetch(_) => &operands[1..],
            Op::Extend(Sign::Unsigned) => return self.bits[operands[0]].marks |= Marks::EXTENDED | Marks::ESCAPES,
            _ => operands,
        };
        escaping.iter().for_each(|&operand| self.bits[operand].marks |= Marks::ESCAPES);
    }

    fn join_parameters<'a, R: Rules<'a>>(&mut self, block: Block) {
        let (function, flow) = (self.function, self.flow);
        let here = &flow.blocks[block];
        for (position, &parameter) in function.parameters(block).iter().enumerate() {
            let ty = self.type_of(parameter);
            if !ty.is_integer() {
                continue;
            }
            let (mut significant, mut free_zeros) = (0, ty.bits() < self.register_bits());
            for predecessor in here.predecessors.of(&flow.predecessors) {
                let argument = function.arguments(&function.edges[predecessor.edge as usize])[position];
                let from = &flow.blocks[predecessor.block];
                // A value from round a loop has not been analysed yet, so only its own operation speaks for it.
                significant = significant.max(self.significant_bits(argument));
                // No instruction makes the selector of an exception, so none could clear the bits above it.
                free_zeros &= !matches!(function[argument].op, Op::Exception(_));
                free_zeros &= self.has_free_zeros(argument)
                    || from.frequency * COLD_EDGE < here.frequency
                    || from.position >= here.position
                        && (function[argument].op == Op::Parameter || R::leaves_zeros(&function[argument], |_| true));
                if !free_zeros && significant == ty.bits() {
                    break;
                }
            }
            self.record(parameter, significant, free_zeros);
        }
    }

    #[inline]
    fn infer_free_zeros<'a, R: Rules<'a>>(&self, instruction: &ir::Instruction) -> bool {
        match instruction.op {
            _ if instruction.ty.bits() >= self.register_bits() => false,
            Op::Truncate => {
                let wide = instruction.operand(0);
                let fits = instruction.flags.contains(Flags::NO_UNSIGNED_WRAP)
                    || self.significant_bits(wide) <= instruction.ty.bits();
                let (bits, register_bits) = (self.type_of(wide).bits(), self.register_bits());
                fits && (bits == register_bits || bits < register_bits && self.has_free_zeros(wide))
            }
            _ => R::leaves_zeros(instruction, |operand| self.has_free_zeros(operand)),
        }
    }

    /// An upper bound, which may exceed the width of the type.
    #[inline]
    fn infer_significant_bits(&self, instruction: &ir::Instruction) -> u32 {
        let of = |position| self.significant_bits(instruction.operand(position));
        let amount = || self.function.as_constant(instruction.operand(1)).map(|amount| amount.min(64) as u32);
        match instruction.op {
            Op::And | Op::Remainder(Sign::Unsigned) | Op::Minimum(Sign::Unsigned) => of(0).min(of(1)),
            Op::Or | Op::Xor | Op::Maximum(_) | Op::Minimum(_) => of(0).max(of(1)),
            Op::Add => of(0).max(of(1)) + 1,
            Op::Multiply => of(0) + of(1),
            Op::ShiftLeft => of(0) + amount().unwrap_or(64),
            Op::ShiftRight(Sign::Unsigned) => of(0).saturating_sub(amount().unwrap_or(0)),
            Op::Divide(Sign::Unsigned) | Op::Extend(Sign::Unsigned) | Op::Truncate => of(0),
            Op::Extend(Sign::Signed) if self.is_non_negative(instruction.operand(0)) => of(0),
            Op::Select => of(1).max(of(2)),
            Op::SignBits => self.type_of(instruction.operand(0)).lanes(),
            Op::CountOnes | Op::CountLeadingZeros | Op::CountTrailingZeros
                if !instruction.flags.contains(Flags::NON_ZERO) =>
            {
                7
            }
            _ => 64,
        }
    }
}
