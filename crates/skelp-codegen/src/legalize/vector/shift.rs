//! Shifts that the target lacks, in terms of those that move every lane by one amount.

use skelp_ir::{Build, Condition, Instruction, Op, Sign, Type, Value};
use smallvec::SmallVec;

use super::shuffle::Pick;
use crate::legalize::lowering::{List, Lowering};

/// With more amounts than this in a register, it is cheaper to shift by each bit of the amounts in turn.
const FEW_AMOUNTS: usize = 4;

impl Lowering<'_> {
    pub(super) fn expand_shift(&mut self, instruction: Instruction) -> Option<Value> {
        let (op, ty, (value, amounts)) = (instruction.op, instruction.ty, instruction.pair());
        let (bits, common) = (ty.lane_bits(), self.common_lane(amounts));
        if op == Op::ShiftRight(Sign::Signed)
            && (common.is_some() || self.has_on(Op::ShiftRight(Sign::Unsigned), ty, 2))
        {
            return Some(self.shift_signed(value, amounts));
        }
        if let Some(amount) = common {
            return (bits == 8).then(|| self.shift_bytes(op, value, amount));
        }
        let known = (self.function[amounts].op == Op::Words).then(|| self.constant_words(amounts));
        let mut different = known.clone().unwrap_or_default();
        different.sort_unstable();
        different.dedup();
        let wide = ty.with_lane(Type::I32);
        Some(match known {
            Some(known) if op == Op::ShiftLeft && bits < 64 && self.has_on(Op::Multiply, ty, 2) => {
                let powers =
                    self.function.wide_constant(ty, known.iter().map(|&amount| 1 << (amount % u64::from(bits))));
                self.binary(Op::Multiply, value, powers)
            }
            Some(_) if different.len() <= FEW_AMOUNTS => self.shift_by_each_amount(op, value, amounts),
            _ if bits < 32 && self.has_on(op, wide, 2) => {
                let value = self.resize(value, if let Op::ShiftRight(sign) = op { sign } else { Sign::Unsigned }, wide);
                let amounts = self.resize(amounts, Sign::Unsigned, wide);
                let shifted = self.binary(op, value, amounts);
                self.resize(shifted, Sign::Unsigned, ty)
            }
            _ if ty.lanes().min(self.narrowest_register(ty).lanes()) as usize <= FEW_AMOUNTS => {
                self.shift_by_each_amount(op, value, amounts)
            }
            _ => (0..bits.ilog2()).fold(value, |value, bit| {
                let is_set = match &known {
                    Some(known) => self
                        .function
                        .wide_constant(ty.with_lane(Type::I1), known.iter().map(|amount| amount >> bit & 1)),
                    None => {
                        let own = self.binary_with(Op::And, amounts, 1 << bit);
                        self.compare_with(Condition::Equal, own, 1 << bit)
                    }
                };
                let shifted = self.binary_with(op, value, 1 << bit);
                self.select(is_set, shifted, value)
            }),
        })
    }

    /// The scalar that is known to be in every lane of `vector`.
    fn common_lane(&mut self, vector: Value) -> Option<Value> {
        if let Some(bits) = self.uniform(vector) {
            return Some(self.function.constant(self.type_of(vector).lane(), bits));
        }
        let parts = self.parts(vector);
        let mut register = self.function[*parts.first().filter(|first| parts.iter().all(|part| part == *first))?];
        while register.op == Op::Concatenate && register.operand(0) == register.operand(1) {
            register = self.function[register.operand(0)];
        }
        (register.op == Op::Splat).then(|| register.operand(0))
    }

    /// Shifts in zeros, and then extends the sign from where it has got to.
    fn shift_signed(&mut self, value: Value, amounts: Value) -> Value {
        let (ty, down) = (self.type_of(value), Op::ShiftRight(Sign::Unsigned));
        let top = ty.lane_bits() - 1;
        let sign = match self.uniform(amounts) {
            Some(amount) if amount >= u64::from(top) && self.has_on(Op::Compare(Condition::Greater), ty, 2) => {
                let is_negative = self.compare_with(Condition::Less, value, 0);
                return self.mask_of(is_negative, ty.lane());
            }
            Some(amount) => self.single_bit(ty, top - amount.min(u64::from(top)) as u32),
            None => {
                let sign = self.single_bit(ty, top);
                self.binary(down, sign, amounts)
            }
        };
        let shifted = self.binary(down, value, amounts);
        let flipped = self.binary(Op::Xor, shifted, sign);
        self.binary(Op::Subtract, flipped, sign)
    }

    /// Shifts pairs of bytes, and clears the bits that crossed between them.
    fn shift_bytes(&mut self, op: Op, value: Value, amount: Value) -> Value {
        let ty = self.type_of(value);
        if op == Op::ShiftLeft && self.function.as_constant(amount) == Some(1) {
            return self.binary(Op::Add, value, value);
        }
        let pairs = Type::I16.vector(ty.lanes().div_ceil(2).max(2));
        let (view, wide_amount) = (self.view(value, pairs), self.resize(amount, Sign::Unsigned, Type::I16));
        let amounts = self.unary(Op::Splat, pairs, wide_amount);
        let shifted = self.binary(op, view, amounts);
        let (shifted, ones) = (self.view(shifted, ty), self.constant(Type::I8, -1));
        let kept = self.binary(op, ones, amount);
        let kept = self.unary(Op::Splat, ty, kept);
        self.binary(Op::And, shifted, kept)
    }

    /// Shifts each whole register by each of its amounts, and takes every lane from the right result.
    fn shift_by_each_amount(&mut self, op: Op, value: Value, amounts: Value) -> Value {
        let ty = self.type_of(value);
        let (register, amounts) = (self.narrowest_register(ty), self.lanes_of(amounts));
        let mut chunks = List::new();
        for (amounts, index) in amounts.chunks(register.lanes() as usize).zip(0..) {
            let (whole, mut picks) = (self.chunk(value, register.lanes(), index), SmallVec::<[Pick; 16]>::new());
            for (&amount, lane) in amounts.iter().zip(0..) {
                let known = self.function.as_constant(amount);
                let mut earlier = amounts.iter().zip(&picks);
                let shifted =
                    match earlier.find(|&(&other, _)| known.is_some() && self.function.as_constant(other) == known) {
                        Some((_, &Some((shifted, _)))) => shifted,
                        _ if known == Some(0) => whole,
                        _ => {
                            let amounts = self.unary(Op::Splat, register, amount);
                            self.binary(op, whole, amounts)
                        }
                    };
                picks.push(Some((shifted, lane)));
            }
            chunks.push(self.gather(register, &picks));
        }
        self.assemble(ty, chunks)
    }
}
