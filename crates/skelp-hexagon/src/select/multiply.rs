//! Products, alone and accumulated. The multiplier takes words, so a product of pairs is made of three.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::Virtual;
use skelp_codegen::select::Operands;
use skelp_ir::{self as ir, Op, Sign, Type, Value};

use super::Source::Half;
use super::{HexagonRules, Source, by_sign};
use crate::table::{Details, Field, Row, Shift};

impl HexagonRules<'_> {
    /// A `Multiply` or a `MultiplyHigh`.
    pub(super) fn multiply(&mut self, into: Virtual, instruction: &ir::Instruction) {
        let (left, right) = self.commuted(instruction.pair());
        if let Op::MultiplyHigh(sign) = instruction.op {
            return self.apply(into, by_sign(sign, Row::MultiplyHigh), (left, right));
        }
        if instruction.ty == Type::I64 {
            return self.multiply_pairs(into, instruction);
        }
        let with_factor = match self.constant(right, Sign::Signed) {
            Some(factor @ 1..) if factor.count_ones() == 1 => {
                Row::ShiftImmediate.with(factor.ilog2() as i32).shifting(Shift::Left)
            }
            Some(factor @ -255..0) => Row::MultiplyNegated.with(-factor),
            Some(factor @ 0..) if self.takes(Row::MultiplyImmediate, Field::Second, factor) => {
                Row::MultiplyImmediate.with(factor)
            }
            _ => {
                let (row, factors) = self.factors(Row::Multiply, Row::MultiplyHalves, (left, right));
                return self.define(into, row.plain(), &factors);
            }
        };
        let source = self.word(left);
        self.define(into, with_factor, &[source]);
    }

    /// The row for words, or that for halves if it spares an extension, and the sources for it.
    fn factors(&mut self, words: Row, halves: Row, (left, right): (Value, Value)) -> (Row, [Source; 2]) {
        let narrow = [left, right].map(|factor| {
            let extension = Some(self.definition(factor)).filter(|inner| inner.op == Op::Extend(Sign::Signed))?;
            Some(extension.operand(0)).filter(|&narrow| self.type_of(narrow) == Type::I16)
        });
        let is_costly = |narrow| self.definition(narrow).op != Op::Load || !self.has_one_use(narrow);
        match narrow {
            [Some(left), Some(right)] if is_costly(left) && is_costly(right) => {
                (halves, [self.word(left), self.word(right)])
            }
            _ => (words, [self.word(left), self.word(right)]),
        }
    }

    /// If `product` multiplies two 64-bit values whose low words say all: those, and how they are extended.
    pub(super) fn long_product(&self, product: &ir::Instruction) -> Option<(Value, Value, Sign)> {
        let (left, right) = Some(product).filter(|product| product.op == Op::Multiply)?.pair();
        let sign = [Sign::Signed, Sign::Unsigned]
            .into_iter()
            .find(|&sign| self.is_word(left, sign) && self.is_word(right, sign))?;
        Some((left, right, sign))
    }

    /// Whether the 64-bit `value` is its lower half, extended.
    pub(super) fn is_word(&self, value: Value, sign: Sign) -> bool {
        let instruction = self.definition(value);
        self.significant_bits(value) <= if sign == Sign::Signed { 31 } else { 32 }
            || match instruction.op {
                Op::Constant => sign == Sign::Signed && i32::try_from(instruction.immediate() as i64).is_ok(),
                Op::Extend(own) => own == sign,
                Op::ShiftRight(own) => own == sign && self.function.as_constant(instruction.operand(1)) >= Some(32),
                _ => false,
            }
    }

    fn multiply_pairs(&mut self, into: Virtual, product: &ir::Instruction) {
        if let Some((left, right, sign)) = self.long_product(product) {
            let factors = [self.word(left), self.word(right)];
            return self.define(into, by_sign(sign, Row::MultiplyLong).plain(), &factors);
        }
        let (left, right) = product.pair();
        let [(left_low, left_high), (right_low, right_high)] =
            [left, right].map(|factor| match self.is_word(factor, Sign::Unsigned) {
                true => (self.word(factor), None),
                false if self.definition(factor).op == Op::Constant => {
                    (self.half(factor, 0), Some(self.half(factor, 1)))
                }
                false => {
                    let pair = self.register(factor);
                    (Half(pair, 0), Some(Half(pair, 1)))
                }
            });
        let mut sum = self.compute_pair(Row::MultiplyLongUnsigned.plain(), &[left_low, right_low]);
        for (high, low) in left_high.zip(Some(right_low)).into_iter().chain(right_high.zip(Some(left_low))) {
            // This changes only the upper half of the pair.
            let next = self.temporary(Type::I64);
            self.update(next, sum, Row::AddProduct.plain().with_half(0, 1).with_half(1, 1), &[high, low]);
            sum = next;
        }
        self.copy(into, sum);
    }

    /// Adds `product` to `base`, or subtracts it, if one instruction does that.
    pub(super) fn accumulate_product(
        &mut self,
        into: Virtual,
        base: Value,
        product: &ir::Instruction,
        subtracts: bool,
    ) -> bool {
        let ((left, right), later) = (self.commuted(product.pair()), usize::from(subtracts));
        let long = self.long_product(product);
        if product.ty == Type::I64 && long.is_none() || !self.context.apply(Mechanism::MultiplyAdd) {
            return false;
        }
        let (row, factors) = match (long, self.constant(right, Sign::Signed)) {
            (Some((left, right, sign)), _) if product.ty == Type::I64 => {
                (by_sign(sign, Row::AddLongProduct.plus(2 * later)), [self.word(left), self.word(right)])
            }
            (_, Some(factor)) => {
                let index = self.word(left);
                self.add_multiple(into, base, index, if subtracts { factor.wrapping_neg() } else { factor });
                return true;
            }
            _ => self.factors(Row::AddProduct.plus(later), Row::AddProductOfHalves.plus(later), (left, right)),
        };
        let old = self.source(base);
        self.update(into, old, row.plain(), &factors);
        true
    }

    /// `base + index * factor`, in words.
    pub(super) fn add_multiple(&mut self, into: Virtual, base: Value, index: Source, factor: i32) {
        let untied = match factor {
            1 | 2 | 4 | 8 | 16 | 32 | 64 | 128 => Some(Row::AddShifted.with(factor.ilog2() as i32)),
            0..64 => Some(Row::SumWithMultiple.with(factor)),
            _ => None,
        };
        if let Some(instruction) = untied {
            let base = self.word(base);
            return self.define(into, instruction, &[base, index]);
        }
        let (row, magnitude) = (Row::AddProductImmediate.plus(usize::from(factor < 0)), factor.wrapping_abs());
        let old = self.source(base);
        if factor > 0 && factor.count_ones() == 1 {
            self.update(into, old, Row::AddShiftImmediate.with(factor.ilog2() as i32).shifting(Shift::Left), &[index]);
        } else if self.takes(row, Field::Second, magnitude) {
            self.update(into, old, row.with(magnitude), &[index]);
        } else {
            let factor = self.number_register(factor);
            self.update(into, old, Row::AddProduct.plain(), &[index, factor]);
        }
    }
}
