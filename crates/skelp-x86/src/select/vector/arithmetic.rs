//! Logic, products and shifts, and the integer arithmetic that SSE2 has no instruction for.

use skelp_codegen::machine::{Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Instruction, Op, Reduction, Sign, Type, Value};

use super::Vectors;
use super::rows::uniform_shift_row;
use super::shuffle::{ANY, Mask, ZERO};
use crate::table::Row;

/// The rows for one kind of lanes.
pub(super) struct Logic {
    pub and: Row,
    /// `!left & right`.
    pub and_not: Row,
    pub or: Row,
    pub xor: Row,
}

/// Copies each odd 32-bit lane over the even one before it.
pub(super) const ODD_LANES: i32 = 0b11_11_01_01;

impl Vectors<'_, '_> {
    /// The rows that keep `value` among the processor's floating-point units, or else among its integer ones.
    pub(super) fn logic_for(&self, value: Value) -> Logic {
        let made = self.definition(self.uncast(value));
        let is_float = made.ty.lane().is_float() || matches!(made.op, Op::FloatCompare(_));
        if is_float && self.offers(Row::Andps) || !self.offers(Row::Pand) {
            Logic { and: Row::Andps, and_not: Row::Andnps, or: Row::Orps, xor: Row::Xorps }
        } else {
            Logic { and: Row::Pand, and_not: Row::Pandn, or: Row::Por, xor: Row::Pxor }
        }
    }

    pub(super) fn logic(&mut self, instruction: &Instruction) -> Virtual {
        let (left, right) = instruction.pair();
        let rows = self.logic_for(left);
        match (instruction.op, self.complemented(left), self.complemented(right)) {
            (Op::And, Some(inverse), _) => self.on_values(rows.and_not, inverse, right),
            (Op::And, _, Some(inverse)) => self.on_values(rows.and_not, inverse, left),
            (Op::And, ..) => self.on_values(rows.and, left, right),
            (Op::Or, ..) => self.on_values(rows.or, left, right),
            _ => self.on_values(rows.xor, left, right),
        }
    }

    /// `FloatNegate` or `Math::Absolute`.
    pub(super) fn change_sign(&mut self, instruction: &Instruction) -> Virtual {
        let (lane, rows) = (instruction.ty.lane(), self.logic_for(instruction.operand(0)));
        let sign = 1 << (lane.bits() - 1);
        let (row, bits) = if instruction.op == Op::FloatNegate { (rows.xor, sign) } else { (rows.and, sign - 1) };
        let (value, bits) = (self.vector(instruction.operand(0)), self.repeated(lane, bits));
        self.apply(row, value, bits)
    }

    /// `None` if the operation's own row is best.
    pub(super) fn add(&mut self, add: &Instruction) -> Option<Virtual> {
        let (left, right) = add.pair();
        if let Some((other, _)) = [(left, right), (right, left)].into_iter().find(|&(_, one)| self.is_all_zeros(one)) {
            return Some(self.vector(other));
        }
        // Adding the low bit of a mask is subtracting the mask.
        let (total, mask) = [(left, right), (right, left)].into_iter().find_map(|(total, bit)| {
            let and = self.exclusive(bit).filter(|and| and.op == Op::And)?;
            (self.function.uniform_lane(and.operand(1)) == Some(1) && self.is_mask(and.operand(0)))
                .then(|| (total, and.operand(0)))
        })?;
        let row = self.row(Op::Subtract, add.ty).filter(|_| self.applies_idiom())?;
        Some(self.on_values(row, total, mask))
    }

    /// The absolute value of bytes or words, and the unsigned minimum or maximum of words.
    pub(super) fn extremum(&mut self, instruction: &Instruction) -> Option<Virtual> {
        let left = self.vector(instruction.operand(0));
        if instruction.op == Op::Absolute {
            let is_bytes = instruction.ty.lane_bits() == 8;
            let zeros = self.zeros();
            let negated = self.apply(if is_bytes { Row::Psubb } else { Row::Psubw }, zeros, left);
            return Some(self.apply(if is_bytes { Row::Pminub } else { Row::Pmaxsw }, negated, left));
        }
        let right = self.vector(*instruction.operands(&[]).get(1)?);
        let excess = self.apply(Row::Psubusw, left, right);
        match instruction.op {
            Op::Minimum(_) => Some(self.apply(Row::Psubw, left, excess)),
            Op::Maximum(_) => Some(self.apply(Row::Paddw, excess, right)),
            _ => None,
        }
    }

    /// `None` if the operation's own row is best.
    pub(super) fn multiply(&mut self, instruction: &Instruction) -> Option<Virtual> {
        let (ty, (left, right)) = (instruction.ty, instruction.pair());
        let (left, right) = if self.definition(left).op == Op::Words { (right, left) } else { (left, right) };
        if let Some(product) = self.multiply_by_shifting(ty, left, right) {
            return Some(product);
        }
        match ty.lane_bits() {
            8 => Some(self.multiply_bytes(left, right)),
            32 => self.multiply_as_words(left, right).or_else(|| {
                (!self.offers(Row::Pmulld)).then(|| {
                    let products = self.wide_products(Row::Pmuludq, left, right);
                    self.pick([0, 4, 2, 6], products)
                })
            }),
            64 => Some(self.multiply_quadwords(left, right)),
            _ => None,
        }
    }

    /// By a power of two, or by one more or less than that.
    fn multiply_by_shifting(&mut self, ty: Type, value: Value, factor: Value) -> Option<Virtual> {
        let factor = self.function.uniform_lane(factor)?;
        let forms =
            [(factor, None), (factor.wrapping_sub(1), Some(Op::Add)), (factor.wrapping_add(1), Some(Op::Subtract))];
        let (power, correction) = forms.into_iter().find(|(power, _)| power.is_power_of_two())?;
        let shift = uniform_shift_row(self.features, Op::ShiftLeft, ty, true)?;
        let correction = if let Some(op) = correction { Some(self.row(op, ty)?) } else { None };
        let value = self.vector(value);
        let shifted = self.apply(shift, value, power.ilog2() as i32);
        Some(correction.map_or(shifted, |row| self.apply(row, shifted, value)))
    }

    /// The low byte of a product of words is the product of their low bytes.
    fn multiply_bytes(&mut self, left: Value, right: Value) -> Virtual {
        let (left, right) = (self.vector(left), self.vector(right));
        let (low_bytes, high_bytes) = (self.repeated(Type::I16, 0xff), self.repeated(Type::I16, 0xff00));
        let even = self.apply(Row::Pmullw, left, right);
        let even = self.apply(Row::Pand, even, low_bytes);
        let (lowered, kept) = (self.apply(Row::PsrlwImmediate, left, 8), self.apply(Row::Pand, right, high_bytes));
        let odd = self.apply(Row::Pmullw, lowered, kept);
        self.apply(Row::Por, even, odd)
    }

    /// `pmaddwd` multiplies 32-bit lanes that fit in 16 bits, once the upper word of either is zero.
    fn multiply_as_words(&mut self, left: Value, right: Value) -> Option<Virtual> {
        let known = [left, right].map(|factor| self.lane_bits(factor));
        if known.iter().any(|bits| bits.signs <= 16) || !self.offers(Row::Pmaddwd) || !self.applies_idiom() {
            return None;
        }
        let [left, right] = [left, right].map(|factor| self.words_with_zeros(factor).ok_or(factor));
        let has_zeros = left.is_ok() || right.is_ok() || known.iter().any(|bits| bits.zeros >= 16);
        let [left, mut right] = [left, right].map(|factor| factor.unwrap_or_else(|factor| self.vector(factor)));
        if !has_zeros {
            let low_words = self.repeated(Type::I32, 0xffff);
            right = self.apply(Row::Pand, right, low_words);
        }
        Some(self.apply(Row::Pmaddwd, left, right))
    }

    /// Extends with zeros the words that `value` extends with their signs.
    fn words_with_zeros(&mut self, value: Value) -> Option<Virtual> {
        let extension = self.exclusive(value).filter(|extension| extension.op == Op::ExtendLanes(Sign::Signed))?;
        (self.type_of(extension.operand(0)).lane_bits() == 16).then(|| self.extend_lanes(extension, Sign::Unsigned))
    }

    /// The 64-bit products of the even 32-bit lanes, and those of the odd ones.
    fn wide_products(&mut self, row: Row, left: Value, right: Value) -> [Virtual; 2] {
        let [(left_even, left_odd), (right_even, right_odd)] = [left, right].map(|factor| {
            let register = self.vector(factor);
            let is_uniform = self.function.uniform_lane(factor).is_some() || self.definition(factor).op == Op::Splat;
            (register, if is_uniform { register } else { self.apply(Row::Pshufd, register, ODD_LANES) })
        });
        [self.apply(row, left_even, right_even), self.apply(row, left_odd, right_odd)]
    }

    pub(super) fn multiply_high(&mut self, instruction: &Instruction, sign: Sign) -> Virtual {
        let (left, right) = instruction.pair();
        let is_signed = sign == Sign::Signed;
        let row = if is_signed && self.offers(Row::Pmuldq) { Row::Pmuldq } else { Row::Pmuludq };
        let products = self.wide_products(row, left, right);
        let mut high = self.pick([1, 5, 3, 7], products);
        // Read as unsigned, a negative factor is too large by 2^32, which adds the other factor to the upper half.
        for (factor, other) in [(left, right), (right, left)] {
            if is_signed && row == Row::Pmuludq && self.lane_bits(factor).zeros == 0 {
                let (factor, other) = (self.vector(factor), self.vector(other));
                let is_negative = self.apply(Row::PsradImmediate, factor, 31);
                let excess = self.apply(Row::Pand, is_negative, other);
                high = self.apply(Row::Psubd, high, excess);
            }
        }
        high
    }

    fn multiply_quadwords(&mut self, left: Value, right: Value) -> Virtual {
        let known = [left, right].map(|factor| self.lane_bits(factor));
        let is_signed = known.iter().all(|bits| bits.signs > 32) && self.offers(Row::Pmuldq);
        let is_long = known.map(|bits| !is_signed && bits.zeros < 32);
        let [left, right] = [(left, is_long[0]), (right, is_long[1])]
            .map(|(factor, is_long)| self.vector(if is_long { factor } else { self.low_halves(factor) }));
        let mut crossed = None;
        for (is_long, factor, other) in [(is_long[0], left, right), (is_long[1], right, left)] {
            if is_long {
                let upper = self.apply(Row::Pshufd, factor, ODD_LANES);
                let product = self.apply(Row::Pmuludq, upper, other);
                crossed = Some(crossed.map_or(product, |sum| self.apply(Row::Paddq, sum, product)));
            }
        }
        let crossed = crossed.map(|crossed| self.apply(Row::PsllqImmediate, crossed, 32));
        let low = self.apply(if is_signed { Row::Pmuldq } else { Row::Pmuludq }, left, right);
        crossed.map_or(low, |crossed| self.apply(Row::Paddq, low, crossed))
    }

    /// A value with the same low 32 bits in each 64-bit lane, which is `value` unless that only extends them.
    fn low_halves(&self, value: Value) -> Value {
        let by = |value, op, constant| {
            let instruction = self.definition(value);
            (instruction.op == op && self.function.uniform_lane(instruction.operand(1)) == Some(constant))
                .then(|| instruction.operand(0))
        };
        let signed = || by(by(value, Op::ShiftRight(Sign::Signed), 32)?, Op::ShiftLeft, 32);
        by(value, Op::And, u32::MAX.into()).or_else(signed).unwrap_or(value)
    }

    /// `None` if the lanes have amounts of their own.
    pub(super) fn shift(&mut self, instruction: &Instruction) -> Option<Virtual> {
        let (op, ty, (value, amounts)) = (instruction.op, instruction.ty, instruction.pair());
        if let Some(amount) = self.function.uniform_lane(amounts) {
            let amount = amount.min(u64::from(ty.lane_bits() - 1)) as i32;
            let value = self.vector(value);
            return Some(match uniform_shift_row(self.features, op, ty, true) {
                Some(row) => self.apply(row, value, amount),
                None => self.shift_signed_quadwords(value, amount),
            });
        }
        let splat = Some(self.definition(amounts)).filter(|splat| splat.op == Op::Splat)?;
        let row = uniform_shift_row(self.features, op, ty, false)?;
        let (value, count) = (self.vector(value), self.vectors(Width::Bits128).shift_count(splat.operand(0)));
        Some(self.apply(row, value, count))
    }

    /// By whole bytes.
    pub(super) fn rotate(&mut self, instruction: &Instruction) -> Option<Virtual> {
        let size = instruction.ty.lane().bytes() as usize;
        let bytes = (self.function.uniform_lane(instruction.operand(2))? / 8) as usize % size;
        let distance = if instruction.op == Op::FunnelShiftLeft { size - bytes } else { bytes };
        let mask = Mask::from_fn(|byte| (byte - byte % size + (byte + distance) % size) as u8);
        Some(self.shuffled_value(mask, instruction.operand(0)))
    }

    /// A register whose low 64 bits are the scalar `amount`, as far as its low 32 bits go.
    pub(in crate::select) fn shift_count(&mut self, amount: Value) -> Virtual {
        let extract = self.definition(amount);
        if extract.op == Op::ExtractLane && extract.ty.bits() >= 32 && self.is_in_this_block(amount) {
            let (size, lane) = (extract.ty.bytes() as usize, self.lane_number(extract.operand(1)));
            let vector = self.vector(extract.operand(0));
            let mask = Mask::of_lanes(size, |own| {
                if own == 0 {
                    lane
                } else if own * size < 8 {
                    ZERO
                } else {
                    ANY
                }
            });
            return self.shuffled(mask, [vector; 2], false);
        }
        let amount = self.extended(amount, Sign::Unsigned, Width::Bits32);
        self.make(Row::MovdToVector, &[amount.into()])
    }

    /// The upper half of each lane is shifted as 32 bits, and the lower half is found in one way or another.
    pub(super) fn shift_signed_quadwords(&mut self, value: Virtual, amount: i32) -> Virtual {
        let upper = self.apply(Row::PsradImmediate, value, amount.min(31));
        match amount {
            63 => self.apply(Row::Pshufd, upper, ODD_LANES),
            32 => self.pick([1, 5, 3, 7], [value, upper]),
            33.. => {
                let lower = self.apply(Row::PsradImmediate, value, amount - 32);
                self.pick([1, 5, 3, 7], [lower, upper])
            }
            _ => {
                let lower = self.apply(Row::PsrlqImmediate, value, amount);
                self.pick([0, 5, 2, 7], [lower, upper])
            }
        }
    }

    /// The sum of bytes, or the least of unsigned words.
    pub(super) fn reduce(&mut self, value: Value, reduction: Reduction) {
        let (into, vector) = (self.result(value), self.vector(self.definition(value).operand(0)));
        let total = if reduction == Reduction::Add {
            let zeros = self.zeros();
            let sums = self.apply(Row::Psadbw, vector, zeros);
            let upper = self.pick([2, ANY, ANY, ANY], [sums; 2]);
            self.apply(Row::Paddb, sums, upper)
        } else {
            self.make(Row::Phminposuw, &[vector.into()])
        };
        self.make_into(into, Row::MovdFromVector, &[total.into()]);
    }
}
