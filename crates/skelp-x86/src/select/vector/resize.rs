//! Changes of lane size and of register width.

use skelp_codegen::machine::{Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Conversion, Instruction, Narrowing, Op, Sign, Type, Value};

use super::Vectors;
use super::rows::extension_row;
use super::shuffle::{Mask, ZERO, interleaving_row};
use crate::select::{X86Rules, width_of};
use crate::table::Row;

/// The immediate of `cvtps2ph` for the current rounding mode.
const CURRENT_ROUNDING: i32 = 4;

impl Vectors<'_, '_> {
    pub(super) fn extend_lanes(&mut self, instruction: &Instruction, sign: Sign) -> Virtual {
        let (ty, source, first) = (instruction.ty, instruction.operand(0), instruction.index());
        let narrow = self.type_of(source);
        if let (0, Some(row)) = (first, extension_row(self.features, sign, narrow, ty)) {
            let source = self.low_operand(source, ty.lanes() * narrow.lane().bytes());
            return self.make(row, &[source]);
        }
        let (known, mut lanes) = (self.lane_bits(source), self.vector(source));
        let is_mask = known.signs == narrow.lane_bits();
        let is_unsigned = sign == Sign::Unsigned || known.zeros > 0;
        let mut size = narrow.lane().bytes();
        while size < ty.lane().bytes() {
            let upper = match size {
                _ if is_unsigned => self.zeros(),
                4 if !is_mask => {
                    let zeros = self.zeros();
                    self.apply(Row::Pcmpgtd, zeros, lanes)
                }
                _ => lanes,
            };
            lanes = self.apply(interleaving_row(size as usize, (first * size) & 8 != 0, false), lanes, upper);
            size *= 2;
        }
        match ty.lane_bits() {
            bits @ (16 | 32) if !is_unsigned && !is_mask => {
                let row = if bits == 16 { Row::PsrawImmediate } else { Row::PsradImmediate };
                self.apply(row, lanes, (bits - narrow.lane_bits()) as i32)
            }
            _ => lanes,
        }
    }

    pub(super) fn pack(&mut self, instruction: &Instruction, narrowing: Narrowing) -> Option<Virtual> {
        let (low, high) = instruction.pair();
        let packed = match narrowing {
            Narrowing::Wrap => self.wrap(instruction.ty.lane(), low, high),
            _ => self.on_values(self.row(instruction.op, instruction.ty)?, low, high),
        };
        Some(self.in_order(packed))
    }

    /// Packing works on each 128 bits apart, which leaves the middle quarters of 256 exchanged.
    fn in_order(&mut self, packed: Virtual) -> Virtual {
        if self.width == Width::Bits128 { packed } else { self.apply(Row::Permq, packed, 0b11_01_10_00) }
    }

    /// The low halves of the lanes. The instructions saturate, so lanes that may not fit are first made to.
    fn wrap(&mut self, lane: Type, low: Value, high: Value) -> Virtual {
        let (bits, known) = (lane.bits(), [low, high].map(|half| self.lane_bits(half)));
        let (signed, unsigned) =
            if bits == 8 { (Row::Packsswb, Row::Packuswb) } else { (Row::Packssdw, Row::Packusdw) };
        if bits < 32 && known.iter().all(|known| known.signs > bits) {
            return self.on_values(signed, low, high);
        }
        if bits < 32 && self.offers(unsigned) && known.iter().all(|known| known.zeros >= bits) {
            return self.on_values(unsigned, low, high);
        }
        if bits == 8 && !(low == high && self.offers(Row::Pshufb)) {
            let [low, high] = self.for_both(low, high, Self::low_bytes);
            return self.apply(Row::Packuswb, low, high);
        }
        let (size, halves) = (lane.bytes() as usize, self.for_both(low, high, Self::vector));
        let count = if low == high { 16 } else { 32 } / size;
        let even = Mask::of_lanes(size, |lane| (2 * lane % count) as u8);
        self.shuffled(even, halves, false)
    }

    fn for_both(&mut self, low: Value, high: Value, make: fn(&mut Self, Value) -> Virtual) -> [Virtual; 2] {
        let first = make(self, low);
        [first, if low == high { first } else { make(self, high) }]
    }

    /// `value` with only the low byte of each lane kept. If it was itself packed, it is cheaper to clear bytes first.
    fn low_bytes(&mut self, value: Value) -> Virtual {
        let lane = self.type_of(value).lane();
        let pack = self.definition(value);
        if pack.op == Op::Pack(Narrowing::Wrap) && lane == Type::I16 && self.dies_here(value) {
            let [low, high] = self.for_both(pack.operand(0), pack.operand(1), Self::low_bytes);
            let packed = self.apply(Row::Packssdw, low, high);
            return self.in_order(packed);
        }
        let register = self.vector(value);
        if self.lane_bits(value).zeros >= lane.bits() - 8 {
            return register;
        }
        let kept = self.repeated(lane, 0xff);
        self.apply(Row::Pand, register, kept)
    }

    pub(super) fn convert_low(&mut self, value: Value, conversion: Conversion) {
        let instruction = self.definition(value);
        let (into, ty, source) = (self.result(value), instruction.ty, instruction.operand(0));
        let widens = ty.lane_bits() > self.type_of(source).lane_bits();
        let row = match conversion {
            Conversion::FloatToFloat if widens => Row::Cvtps2pd,
            Conversion::FloatToFloat => Row::Cvtpd2ps,
            Conversion::SignedToFloat => Row::Cvtdq2pd,
            Conversion::FloatToSigned => Row::Cvttpd2dq,
            Conversion::HalfToFloat => Row::Cvtph2ps,
            Conversion::FloatToHalf => {
                let source = self.vector(source);
                return self.make_into(into, Row::Cvtps2ph, &[source.into(), CURRENT_ROUNDING.into()]);
            }
        };
        let source = if widens { self.low_operand(source, ty.bytes() / 2) } else { self.operand(source) };
        self.make_into(into, row, &[source]);
    }

    /// The rows that extract and insert the upper half of a register of `ty`.
    fn half_rows(&self, ty: Type) -> (Row, Row) {
        match self.width {
            Width::Bits512 => (Row::Extracti64x4, Row::Inserti64x4),
            _ if ty.lane().is_integer() && self.offers(Row::Inserti128) => (Row::Extracti128, Row::Inserti128),
            _ => (Row::Extractf128, Row::Insertf128),
        }
    }

    pub(super) fn half(&mut self, value: Value) {
        let instruction = self.definition(value);
        let into = self.result(value);
        if let Some(memory) = self.half_in_memory(value) {
            return self.unary(Row::Movups, width_of(instruction.ty), into, memory);
        }
        let whole = self.vector(instruction.operand(0));
        match instruction.index() {
            0 => self.copy(into, whole),
            _ => self.make_into(into, self.half_rows(instruction.ty).0, &[whole.into(), 1.into()]),
        }
    }

    pub(super) fn concatenate(&mut self, instruction: &Instruction) -> Virtual {
        let (low, high) = (self.vector(instruction.operand(0)), instruction.operand(1));
        if self.definition(high).op == Op::Undefined {
            return low;
        }
        if self.is_all_zeros(high) {
            // With VEX, writing a register clears the rest of it.
            let (into, width) = (self.fresh(), width_of(self.type_of(high)));
            self.unary(Row::Movaps, width, into, low);
            return into;
        }
        let high = self.operand(high);
        self.make(self.half_rows(instruction.ty).1, &[low.into(), high, 1.into()])
    }

    /// `register`, of 128 bits, in both halves of 256.
    pub(super) fn doubled(&mut self, register: Virtual) -> Virtual {
        self.make(Row::Insertf128, &[register.into(), register.into(), 1.into()])
    }
}

impl X86Rules<'_> {
    /// Between a scalar `half` and a `float`, by the instructions for vectors.
    pub(in crate::select) fn convert_half(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (emitted, source) = (self.machine.instructions.len(), self.register(instruction.operand(0)));
        let mut vectors = self.vectors(Width::Bits128);
        // The other lanes are cleared so that they raise no exception.
        let kept = if instruction.ty == Type::F16 { 4 } else { 2 };
        let alone = Mask::from_fn(|byte| if byte < kept { byte as u8 } else { ZERO });
        let source = vectors.shuffled(alone, [source; 2], true);
        let converted = match instruction.ty {
            Type::F16 => vectors.apply(Row::Cvtps2ph, source, CURRENT_ROUNDING),
            _ => vectors.make(Row::Cvtph2ps, &[source.into()]),
        };
        self.define(value, converted, emitted);
    }
}
