//! Logic, shifts, extensions and counts of bits.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Virtual, Width};
use skelp_codegen::select::{AssemblyRules, CallRules, Operands};
use skelp_ir::{Op, Sign, Type, Value};

use super::field::Field;
use super::second::Shifted;
use super::{AArch64Rules, ZERO, by_sign, width_of, working_width};
use crate::table::{Details, Row, Shift, immediate};

impl AArch64Rules<'_> {
    /// `And`, `Or` and `Xor`.
    pub(super) fn logic(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, ty, (left, right)) = (self.result(value), instruction.ty, self.commuted(instruction.pair()));
        let row = match instruction.op {
            Op::And => Row::And,
            Op::Or => Row::Orr,
            _ => Row::Eor,
        };
        if ty == Type::I1 && self.is_tested_afresh(value) {
            let condition = self.condition(value);
            return self.set_if(into, condition);
        }
        if let Some(mask) = self.function.as_constant(right) {
            return self.logic_with_constant(value, row, left, mask);
        }
        let width = working_width(ty);
        if self.owes_zeros(value) && ty.bits() < 32 {
            let (left, right) = if self.has_free_zeros(left) { (left, right) } else { (right, left) };
            let left = self.extended(left, Sign::Unsigned, width);
            let right =
                if row == Row::And { self.register(right) } else { self.extended(right, Sign::Unsigned, width) };
            return self.put(row.at(width), &[into, left, right]);
        }
        if row == Row::Orr
            && self.context.optimizes()
            && (self.insert_field(into, left, right) || self.insert_field(into, right, left))
        {
            return;
        }
        self.put_logic(row, ty, into, (left, right));
    }

    /// `row` is one of `And`, `Orr`, `Eor` and `Ands`, which absorb an inversion and a shift of one operand.
    pub(super) fn put_logic(&mut self, row: Row, ty: Type, into: Virtual, (left, right): (Value, Value)) {
        let describe = |value| {
            let inverted = self.inversion(value).filter(|_| ty != Type::I1 || row == Row::And);
            (inverted.is_some(), self.rotated(inverted.unwrap_or(value)))
        };
        let absorbs = |(inverts, operand): (bool, Shifted)| inverts || operand.amount != 0;
        let (first, second) = (describe(left), describe(right));
        let (left, (inverts, right)) = if absorbs(first) && !absorbs(second) { (right, first) } else { (left, second) };
        let row = if inverts { row.inverting() } else { row };
        let registers = [into, self.register(left), self.register(right.source)];
        self.put(row.at(working_width(ty)).shifted(right.shift, right.amount), &registers);
    }

    /// What `value` is the complement of.
    fn inversion(&self, value: Value) -> Option<Value> {
        let xor = self.repeatable(value).filter(|xor| xor.op == Op::Xor)?;
        (self.function.as_constant(xor.operand(1)) == Some(xor.ty.mask())).then(|| xor.operand(0))
    }

    /// As `shifted`, with rotations too.
    fn rotated(&self, value: Value) -> Shifted {
        let is_rotation = |shift: &&skelp_ir::Instruction| {
            matches!(shift.op, Op::FunnelShiftLeft | Op::FunnelShiftRight) && shift.operand(0) == shift.operand(1)
        };
        match self.absorbable(value).filter(is_rotation).and_then(|shift| Some((shift, self.rightward_amount(shift)?)))
        {
            Some((shift, amount)) => Shifted { source: shift.operand(0), shift: Shift::Rotate, amount },
            None => self.shifted(value),
        }
    }

    fn logic_with_constant(&mut self, value: Value, row: Row, left: Value, mut mask: u64) {
        let (into, ty) = (self.result(value), self.type_of(value));
        let (width, keeps_zeros) = (working_width(ty), ty == Type::I1 || self.owes_zeros(value) && ty.bits() < 32);
        if row == Row::And {
            if (!mask).trailing_zeros() >= self.significant_bits(left) && self.context.apply(Mechanism::BitWidths) {
                return self.forward(value, left);
            }
            if let (0xff | 0xffff | 0xffff_ffff, Some(load)) = (mask, self.foldable_load(left)) {
                self.context.applied(Mechanism::LoadFolding);
                let low = Type::integer(mask.count_ones());
                let memory = self.memory(load.operand(0), low);
                return self.access(Row::Ldr.at(width_of(low)), &[into], memory);
            }
            if let Some(field) = self.field_of(value).filter(|field| field.source != left || mask == 0xffff_ffff) {
                return self.extract(into, field);
            }
        } else if row == Row::Eor && mask == ty.mask() && !keeps_zeros {
            let Shifted { source, shift, amount } = self.shifted(left);
            let source = self.register(source);
            return self.put(Row::Orn.at(width).shifted(shift, amount), &[into, ZERO, source]);
        }
        let left = match row != Row::And && self.owes_zeros(value) {
            true if ty.bits() < 32 => self.extended(left, Sign::Unsigned, width),
            _ => self.register(left),
        };
        // A mask that clears the upper half can be a 32-bit one, and bits above a narrow one are free.
        let width = if row == Row::And && mask >> 32 == 0 { Width::Bits32 } else { width };
        if !keeps_zeros && immediate::logical(mask, width).is_none() {
            mask = ty.signed(mask) as u64;
        }
        if immediate::logical(mask, width).is_some() {
            return self.put(row.with_immediate().at(width).with_wide(mask as i64), &[into, left]);
        }
        let mask = self.integer_register(mask as i64, width);
        self.put(row.at(width), &[into, left, mask]);
    }

    pub(super) fn shift(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, width, (source, amount)) = (self.result(value), working_width(instruction.ty), instruction.pair());
        if let Some(field) = self.signed_field(value) {
            let source = self.register(field.source);
            return self.put(field.instruction(Row::Sbfm, width), &[into, source]);
        }
        if let Some(field) = self.field_of(value) {
            return self.extract(into, field);
        }
        let (row, source) = match instruction.op {
            Op::ShiftRight(sign) => (by_sign(sign, Row::Asr, Row::Lsr), self.extended(source, sign, width)),
            _ => (Row::Lsl, self.register(source)),
        };
        let amount = self.shift_count(amount, width);
        self.put(row.at(width), &[into, source, amount]);
    }

    /// A register for a count that the processor takes modulo the width.
    fn shift_count(&mut self, amount: Value, width: Width) -> Virtual {
        let amount = self.low_bits(amount, width.bits().ilog2());
        let negated = self.absorbable(amount).filter(|difference| {
            let is_multiple = |constant| constant % u64::from(width.bits()) == 0;
            difference.op == Op::Subtract && self.function.as_constant(difference.operand(0)).is_some_and(is_multiple)
        });
        let Some(difference) = negated else { return self.register(amount) };
        let subtrahend = self.register(self.low_bits(difference.operand(1), width.bits().ilog2()));
        self.compute(Row::Sub.at(Width::Bits32), &[ZERO, subtrahend])
    }

    /// How far to the right a funnel shift by a constant moves its operands.
    fn rightward_amount(&self, shift: &skelp_ir::Instruction) -> Option<u32> {
        let amount = self.function.as_constant(shift.operand(2))? as u32;
        Some(if shift.op == Op::FunnelShiftLeft { amount.wrapping_neg() } else { amount } % shift.ty.bits())
    }

    pub(super) fn funnel_shift(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, width, is_left) =
            (self.result(value), working_width(instruction.ty), instruction.op == Op::FunnelShiftLeft);
        let [high, low] = [0, 1].map(|position| self.register(instruction.operand(position)));
        if let Some(amount) = self.rightward_amount(instruction) {
            let low = if amount == 0 && is_left { high } else { low };
            return self.put(Row::Extr.at(width).with(amount as i32), &[into, high, low]);
        }
        let mut amount = self.shift_count(instruction.operand(2), width);
        if high == low {
            if is_left {
                amount = self.compute(Row::Sub.at(Width::Bits32), &[ZERO, amount]);
            }
            return self.put(Row::Ror.at(width), &[into, low, amount]);
        }
        // The other half moves one bit and then the rest, so that an amount of zero drops it.
        let (row, kept, back, other) =
            if is_left { (Row::Lsl, high, Shift::Right, low) } else { (Row::Lsr, low, Shift::Left, high) };
        let kept = self.compute(row.at(width), &[kept, amount]);
        let rest = self.compute(Row::Orn.at(Width::Bits32), &[ZERO, amount]);
        let other = self.compute(Row::Orr.at(width).shifted(back, 1), &[ZERO, other]);
        let other = self.compute(Row::Lsl.plus(back as usize).at(width), &[other, rest]);
        self.put(Row::Orr.at(width), &[into, kept, other]);
    }

    pub(super) fn rearrange_or_count(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, width) = (self.result(value), working_width(instruction.ty));
        let mut source = self.register(instruction.operand(0));
        let row = match instruction.op {
            Op::SwapBytes if instruction.ty == Type::I16 => Row::Rev16,
            Op::SwapBytes => Row::Rev,
            Op::ReverseBits => Row::Rbit,
            Op::CountLeadingZeros => Row::Clz,
            Op::CountTrailingZeros => {
                source = self.compute(Row::Rbit.at(width), &[source]);
                Row::Clz
            }
            _ => {
                let bits = self.compute_vector(Row::FmovFromGeneral.on(width, width), &[source]);
                let counts = self.compute_vector(Row::Cnt.at(Width::Bits64), &[bits]);
                let total = self.compute_vector(Row::Addv.at(Width::Bits64), &[counts]);
                return self.put(Row::FmovToGeneral.on(Width::Bits32, Width::Bits32), &[into, total]);
            }
        };
        self.put(row.at(width), &[into, source]);
    }

    pub(super) fn extension(&mut self, value: Value, sign: Sign) {
        let instruction = self.definition(value);
        let (into, source, width) = (self.result(value), instruction.operand(0), working_width(instruction.ty));
        if self.extends_for_free(source, sign) {
            let extended = self.extended(source, Sign::Unsigned, self.machine.virtuals[into].width);
            return self.copy(into, extended);
        }
        if self.type_of(source) == Type::I1 && self.has_one_use(source) && self.is_tested_afresh(source) {
            let condition = self.condition(source).inverted();
            return self.put(by_sign(sign, Row::Csinv, Row::Csinc).at(width).when(condition), &[into, ZERO, ZERO]);
        }
        match self.signed_field(value) {
            Some(field) => {
                let source = self.register(field.source);
                self.put(field.instruction(Row::Sbfm, width), &[into, source]);
            }
            None => self.extend_into(into, source, sign, width),
        }
    }

    pub(super) fn extend_into(&mut self, into: Virtual, value: Value, sign: Sign, width: Width) {
        let ty = self.type_of(value);
        if let Some(bits) = self.function.as_constant(value) {
            let constant = if sign == Sign::Signed { ty.signed(bits) } else { bits as i64 };
            return self.put(Row::Constant.at(width).with_wide(constant), &[into]);
        }
        if let Some(load) = self.enclosing_load(value).filter(|_| ty != Type::I1 && !self.is_wanted(value)) {
            self.context.applied(Mechanism::LoadFolding);
            let signed = if width == Width::Bits64 { Row::LdrsToLong } else { Row::LdrsToWord };
            let memory = self.memory(load.operand(0), ty);
            return self.access(by_sign(sign, signed, Row::Ldr).at(width_of(ty)), &[into], memory);
        }
        if sign == Sign::Signed {
            let source = self.register(value);
            return self.put(Field::whole(value, ty).instruction(Row::Sbfm, width), &[into, source]);
        }
        let field = self.absorbable(value).filter(|_| !self.is_wanted(value)).and_then(|_| self.field_of(value));
        self.extract(into, field.unwrap_or(Field::whole(value, ty)));
    }

    pub(super) fn truncate_to_boolean(&mut self, value: Value) {
        let (into, source) = (self.result(value), self.definition(value).operand(0));
        self.extract(into, self.field_of(value).unwrap_or(Field::whole(source, Type::I1)));
    }

    /// A freeze that no use could look through.
    pub(super) fn freeze(&mut self, value: Value) {
        let (into, source) = (self.result(value), self.register(self.definition(value).operand(0)));
        if self.type_of(value) == Type::I1 { self.mask_boolean(into, source) } else { self.copy(into, source) }
    }

    pub(super) fn move_between_banks(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, ty, source) = (self.result(value), instruction.ty, instruction.operand(0));
        if let Some(load) = self.foldable_load(source) {
            let memory = self.memory(load.operand(0), ty);
            return self.access(self.slot_load(ty, memory.address), &[into], memory);
        }
        let source = self.register(source);
        self.cross_banks(into, source, ty);
    }
}
