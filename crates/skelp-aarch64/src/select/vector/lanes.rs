//! Moving between scalars and lanes, and between lanes of different widths.

use skelp_codegen::machine::{Virtual, Width};
use skelp_codegen::select::{AssemblyRules, Operands};
use skelp_ir::{self as ir, Conversion, Op, Sign, Type, Value};

use super::super::memory::{load_of, store_of};
use super::super::{AArch64Rules, width_of};
use super::{reduction_rows, sized};
use crate::table::{Details, Row};

impl AArch64Rules<'_> {
    pub(super) fn lane_instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, ty, first) = (self.result(value), instruction.ty, instruction.operand(0));
        match instruction.op {
            Op::Splat => self.splat(into, ty, first),
            Op::ExtractLane => {
                let (vector, number) = self.in_lane(value).unwrap_or((first, 0));
                let vector = self.register(vector);
                self.take_lane(into, vector, ty, number, Sign::Unsigned);
            }
            Op::InsertLane => self.insert_lane(into, instruction),
            Op::Reduce(reduction) if let Some(rows) = reduction_rows(reduction) => {
                let vector = self.register(first);
                let reduced = self.reduce(rows, vector, self.type_of(first));
                self.take_lane(into, reduced, ty, 0, Sign::Unsigned);
            }
            Op::SignBits => self.sign_bits(into, first),
            Op::ExtendLanes(_) if let Some(extension) = self.extension_of(instruction) => {
                self.extend_lanes(into, ty, extension, 0)
            }
            Op::Pack(_) => self.pack(into, instruction),
            Op::ConvertLow(conversion) => self.convert_low(into, instruction, conversion),
            Op::Concatenate => {
                self.apply(into, Row::Zip1.on(Width::Bits64, Width::Bits128), &[first, instruction.operand(1)])
            }
            Op::Half => {
                let whole = self.register(first);
                self.take_lane(into, whole, Type::F64, instruction.index(), Sign::Unsigned);
            }
            _ => self.refuse_instruction(value),
        }
    }

    /// The vector and the lane that `value` is extracted from.
    fn in_lane(&self, value: Value) -> Option<(Value, u32)> {
        let extract = self.definition(value);
        let number = (extract.op == Op::ExtractLane).then(|| self.function.as_constant(extract.operand(1)))?;
        Some((extract.operand(0), number? as u32))
    }

    /// A lane of a vector register that holds the scalar `value`, if it is in one.
    fn lane_holding(&self, value: Value) -> Option<(Value, u32)> {
        let extracted = self.repeatable(value).and_then(|_| self.in_lane(value));
        extracted.or_else(|| self.type_of(value).is_float().then_some((value, 0)))
    }

    /// The lane that every lane of the vector of floats `value` repeats.
    pub(in super::super) fn repeated_lane(&self, value: Value) -> Option<(Value, u32)> {
        let instruction = self.definition(value);
        match instruction.op {
            _ if self.is_wanted(value) || !self.context.optimizes() => None,
            Op::Splat => self.lane_holding(instruction.operand(0)),
            Op::Shuffle => {
                let (first, rest) = self.function.shuffle_mask(value).split_first()?;
                (rest.iter().all(|lane| lane == first) && *first <= rest.len() as u64)
                    .then(|| (instruction.operand(0), *first as u32))
            }
            _ => None,
        }
    }

    fn splat(&mut self, into: Virtual, ty: Type, scalar: Value) {
        if let Some(memory) = self.foldable_load(scalar).and_then(|load| self.bare_memory(load.operand(0))) {
            return self.access(sized(Row::Ld1r, ty), &[into], memory);
        }
        match self.lane_holding(scalar) {
            Some((vector, number)) => self.apply(into, sized(Row::DupElement, ty).with(number as i32), &[vector]),
            None => self.apply(into, sized(Row::DupGeneral, ty), &[scalar]),
        }
    }

    fn insert_lane(&mut self, into: Virtual, insert: &ir::Instruction) {
        let (vector, scalar) = insert.pair();
        let (number, lane) = (self.function.as_constant(insert.operand(2)).unwrap_or(0) as u32, insert.ty.lane());
        let whole = |row: Row| row.on(width_of(lane), Width::Bits128);
        let (load, is_first) = (self.foldable_load(scalar), number == 0 && self.definition(vector).op == Op::Undefined);
        if let Some(load) = load.filter(|_| is_first) {
            let memory = self.memory(load.operand(0), lane);
            return self.access(load_of(lane.vector(1)), &[into], memory);
        }
        if is_first {
            let source = self.register(scalar);
            return if lane.is_float() {
                self.copy(into, source)
            } else {
                self.cross_banks(into, source, lane.vector(1))
            };
        }
        let old = self.source(vector);
        if let Some(memory) = load.and_then(|load| self.bare_memory(load.operand(0))) {
            return self.access(whole(Row::Ld1Lane).with(number as i32), &[into, old], memory);
        }
        let (instruction, source) = match self.lane_holding(scalar) {
            Some((source, from)) => (whole(Row::InsElement).with_pair(number, from), self.register(source)),
            None => (whole(Row::InsGeneral).with(number as i32), self.register_or_zero(scalar)),
        };
        self.put(instruction, &[into, old, source]);
    }

    /// Stores the `ExtractLane` instruction `value` straight from its vector, if that saves an instruction.
    pub(in super::super) fn store_lane(&mut self, value: Value, address: Value) -> bool {
        let (Some((vector, number)), lane) =
            (self.repeatable(value).and_then(|_| self.in_lane(value)), self.type_of(value))
        else {
            return false;
        };
        let (instruction, memory) = match number {
            0 => (store_of(lane.vector(1)), Some(self.memory(address, lane))),
            _ => (Row::St1Lane.on(width_of(lane), Width::Bits128).with(number as i32), self.bare_memory(address)),
        };
        let Some(memory) = memory else { return false };
        let vector = self.register(vector);
        self.access(instruction, &[vector], memory);
        true
    }

    /// Gives each lane its own bit if it is negative, and adds them up.
    fn sign_bits(&mut self, into: Virtual, vector: Value) {
        let (ty, mut mask) = (self.type_of(vector).as_integer(), self.register(vector));
        if !matches!(self.definition(vector).op, Op::Compare(_) | Op::FloatCompare(_)) {
            mask = self.compute_vector(sized(Row::CmltZero, ty), &[mask]);
        }
        let size = ty.lane().bytes() as usize;
        let weights: Vec<u8> =
            (0..ty.lanes()).flat_map(|lane| (1u64 << lane).to_le_bytes().into_iter().take(size)).collect();
        let weights = self.bytes_register(&weights, ty);
        let bits = self.compute_vector(Row::AndVector.at(width_of(ty)), &[mask, weights]);
        let total = self.reduce([Row::Addv, Row::Addp], bits, ty);
        self.take_lane(into, total, Type::I32, 0, Sign::Unsigned);
    }

    fn pack(&mut self, into: Virtual, pack: &ir::Instruction) {
        let (ty, (low, high)) = (pack.ty, pack.pair());
        let [lower, upper] = [low, high].map(|half| self.definition(half));
        let is_half = |half: &ir::Instruction, index| {
            half.op == Op::Half && half.index() == index && half.operand(0) == lower.operand(0)
        };
        if !is_half(lower, 0) || !is_half(upper, 1) {
            return self.apply(into, sized(Row::Uzp1, ty), &[low, high]);
        }
        let whole = lower.operand(0);
        let shift =
            Some(self.definition(whole)).filter(|shift| matches!(shift.op, Op::ShiftRight(_)) && self.dies_here(whole));
        match shift.and_then(|shift| Some((shift.operand(0), self.lane_shift(shift)?))) {
            Some((source, amount)) if (1..=ty.lane_bits() as i32).contains(&amount) => {
                self.apply(into, sized(Row::Shrn, ty).with(amount), &[source]);
            }
            _ => self.apply(into, sized(Row::Xtn, ty), &[whole]),
        }
    }

    fn convert_low(&mut self, into: Virtual, instruction: &ir::Instruction, conversion: Conversion) {
        let (narrow, wide) =
            (|row: Row| row.on(Width::Bits32, Width::Bits64), |row: Row| row.on(Width::Bits64, Width::Bits128));
        let (first, last) = match (conversion, instruction.ty.lane_bits() == 64) {
            (Conversion::FloatToFloat, true) => (None, narrow(Row::Fcvtl)),
            (Conversion::FloatToFloat, false) => (None, narrow(Row::Fcvtn)),
            (Conversion::HalfToFloat, _) => (None, Row::Fcvtl.on(Width::Bits16, Width::Bits64)),
            (Conversion::FloatToHalf, _) => (None, Row::Fcvtn.on(Width::Bits16, Width::Bits64)),
            (Conversion::SignedToFloat, _) => (Some(narrow(Row::Sshll)), wide(Row::ScvtfVector)),
            (Conversion::FloatToSigned, true) => (Some(narrow(Row::Fcvtl)), wide(Row::FcvtzsVector)),
            (Conversion::FloatToSigned, false) => (Some(wide(Row::FcvtzsVector)), narrow(Row::Xtn)),
        };
        let source = self.register(instruction.operand(0));
        let source = first.map_or(source, |first| self.compute_vector(first, &[source]));
        self.put(last, &[into, source]);
    }
}
