//! Between words and pairs, and between narrow integers and words.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Recipe, Virtual, Width};
use skelp_codegen::select::{CallRules, Operands};
use skelp_ir::{self as ir, Op, Sign, Type, Value};

use super::Source::{Half, Whole};
use super::{HexagonRules, Source, by_sign, recipe};
use crate::table::{Details, Row, Shift};

impl HexagonRules<'_> {
    /// The low 32 bits of `value`, or all of it if it has no more.
    #[inline]
    pub(super) fn word(&mut self, value: Value) -> Source {
        let instruction = self.definition(value);
        if instruction.ty.bits() == 64 {
            return self.half(value, 0);
        }
        let is_half = instruction.op == Op::Truncate
            && instruction.ty != Type::I1
            && self.type_of(instruction.operand(0)) == Type::I64
            && self.absorbable(value).is_some();
        if is_half { self.half(instruction.operand(0), 0) } else { Whole(self.register(value)) }
    }

    /// The lower (0) or upper (1) half of a 64-bit value, without making the rest if that can be helped.
    pub(super) fn half(&mut self, value: Value, half: usize) -> Source {
        let instruction = self.definition(value);
        match instruction.op {
            Op::Constant => self.number_register((instruction.immediate() >> (32 * half)) as i32),
            Op::Extend(sign)
                if half == 0 && (self.type_of(instruction.operand(0)) == Type::I32 || self.has_one_use(value)) =>
            {
                let narrow = instruction.operand(0);
                Whole(self.extended(narrow, sign, Width::Bits32))
            }
            Op::ShiftRight(sign)
                if half == 0
                    && let Some(amount @ 32..64) = self.function.as_constant(instruction.operand(1))
                    && self.absorbable(value).is_some() =>
            {
                self.upper_half_shifted(instruction.operand(0), sign, amount as i32 - 32)
            }
            _ => Half(self.register(value), half),
        }
    }

    pub(super) fn upper_half_shifted(&mut self, value: Value, sign: Sign, amount: i32) -> Source {
        let upper = match self.absorbable(value).and_then(|product| self.long_product(product)) {
            Some((left, right, sign)) => {
                let factors = [self.word(left), self.word(right)];
                self.compute(by_sign(sign, Row::MultiplyHigh).plain(), &factors)
            }
            None => Half(self.register(value), 1),
        };
        if amount == 0 {
            upper
        } else {
            self.compute(Row::ShiftImmediate.with(amount).shifting(right_shift(sign)), &[upper])
        }
    }

    /// A register that holds `source`.
    pub(super) fn whole(&mut self, source: Source) -> Virtual {
        if let Whole(register) = source {
            return register;
        }
        let into = self.new_word();
        self.assign(into, source);
        into
    }

    pub(super) fn assign(&mut self, into: Virtual, source: Source) {
        match source {
            Whole(register) => self.copy(into, register),
            _ => self.define(into, Row::Transfer.plain(), &[source]),
        }
    }

    /// One instruction holds only one long half.
    pub(super) fn pair_recipe(&mut self, number: i64) -> Recipe {
        let (high, low) = ((number >> 32) as i32, number as i32);
        let row = match (i8::try_from(high), i8::try_from(low)) {
            (_, Ok(_)) => Row::SetPairLongHigh,
            (Ok(_), _) => Row::SetPairLongLow,
            _ => {
                let pooled = self.pooled(&number.to_le_bytes());
                return recipe(Row::LoadAbsolute.at(Width::Bits64).with_address(pooled));
            }
        };
        recipe(row.numbered(high).with_second(low))
    }

    /// A truncation or a freeze that is not free.
    pub(super) fn truncate(&mut self, into: Virtual, instruction: &ir::Instruction) {
        let operand = instruction.operand(0);
        let source = if instruction.op == Op::Freeze { self.operand(operand) } else { self.word(operand) };
        if instruction.ty == Type::I1 {
            let source = self.whole(source);
            self.mask_boolean(into, source);
        } else {
            self.assign(into, source);
        }
    }

    pub(super) fn extension(&mut self, into: Virtual, instruction: &ir::Instruction, sign: Sign) {
        let narrow = instruction.operand(0);
        let word = if instruction.ty == Type::I64 { self.new_word() } else { into };
        let word = match self.type_of(narrow) {
            Type::I32 => self.word(narrow),
            Type::I1 if self.is_test(narrow) => {
                self.set_if(word, narrow, if sign == Sign::Signed { -1 } else { 1 });
                Whole(word)
            }
            _ if instruction.ty == Type::I64 => self.widened(narrow, sign),
            _ => return self.extend_to_word(into, narrow, sign),
        };
        if instruction.ty == Type::I64 {
            let row = if sign == Sign::Signed { Row::SignExtendWord } else { Row::CombineHigh };
            self.define(into, row.plain(), &[word]);
        }
    }

    pub(super) fn extend_to_word(&mut self, into: Virtual, value: Value, sign: Sign) {
        let (bits, cast) = (self.type_of(value).bits(), self.definition(value));
        if bits > 1
            && let Some(load) = self.foldable_load(value)
        {
            self.context.applied(Mechanism::LoadFolding);
            return self.load(into, load, sign);
        }
        if bits > 1
            && cast.op == Op::Truncate
            && self.absorbable(value).is_some()
            && let Some((source, position)) = self.field_of(cast.operand(0), bits)
        {
            return self.extract(into, source, sign, bits, position);
        }
        let source = self.word(value);
        self.extract(into, source, sign, bits, 0);
    }

    /// If `value` is a word shifted right, and its low `bits` all come from that: the word, and their position in it.
    pub(super) fn field_of(&mut self, value: Value, bits: u32) -> Option<(Source, u32)> {
        let shift = self.absorbable(value).filter(|shift| matches!(shift.op, Op::ShiftRight(_)))?;
        let position = self.function.as_constant(shift.operand(1))?.min(64) as u32;
        let is_field = position + bits <= shift.ty.bits().min(32) && self.context.apply(Mechanism::BitFields);
        is_field.then(|| (self.word(shift.operand(0)), position))
    }

    /// Extends the `bits` of `source` from `position` on, by an instruction that any slot takes if there is one.
    pub(super) fn extract(&mut self, into: Virtual, source: Source, sign: Sign, bits: u32, position: u32) {
        let instruction = match (sign, bits, position) {
            (Sign::Signed, 8, 0) => Row::SignExtendByte.plain(),
            (Sign::Signed, 16, 0) => Row::SignExtendHalf.plain(),
            (Sign::Signed, 16, 16) => Row::ShiftRightHalf.plain(),
            (Sign::Unsigned, 8, 0) => Row::ZeroExtendByte.plain(),
            (Sign::Unsigned, 16, 0) => Row::ZeroExtendHalf.plain(),
            (Sign::Unsigned, ..=9, 0) => Row::AndImmediate.with((1 << bits) - 1),
            _ if position + bits == 32 => Row::ShiftImmediate.with(position as i32).shifting(right_shift(sign)),
            _ => by_sign(sign, Row::Extract).numbered(bits as i32).with_second(position as i32),
        };
        self.define(into, instruction, &[source]);
    }
}

#[inline]
pub(super) fn right_shift(sign: Sign) -> Shift {
    if sign == Sign::Signed { Shift::RightSigned } else { Shift::Right }
}
