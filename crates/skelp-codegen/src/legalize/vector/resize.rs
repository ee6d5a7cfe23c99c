//! Changes of lane width.

use skelp_ir::{Build, Condition, Conversion, Flags, Instruction, Narrowing, Op, Sign, Type, Value};
use smallvec::SmallVec;

use super::shuffle::Pick;
use crate::legalize::lowering::Lowering;

/// What is known of the lanes that are extended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Numbers(Sign),
    Mask,
}

impl Lowering<'_> {
    pub(super) fn extend_vector(&mut self, vector: Value, sign: Sign, ty: Type) -> Value {
        if self.type_of(vector).lane() != Type::I1 {
            return self.extend_lanes(vector, Source::Numbers(sign), ty);
        }
        let mask = self.mask_of(vector, ty.lane());
        if sign == Sign::Signed { mask } else { self.binary_with(Op::And, mask, 1) }
    }

    pub(super) fn truncate_vector(&mut self, instruction: Instruction) -> Value {
        let (ty, vector) = (instruction.ty, instruction.operand(0));
        if ty.lane() != Type::I1 {
            let harmless = match instruction.flags {
                flags if flags.contains(Flags::NO_SIGNED_WRAP) => Narrowing::SaturateSigned,
                flags if flags.contains(Flags::NO_UNSIGNED_WRAP) => Narrowing::SaturateUnsigned,
                _ => Narrowing::Wrap,
            };
            return self.narrow_lanes(vector, harmless, ty);
        }
        let low = self.binary_with(Op::And, vector, 1);
        self.compare_with(Condition::Equal, low, 1)
    }

    pub(super) fn extend_lanes(&mut self, vector: Value, source: Source, ty: Type) -> Value {
        let narrow = self.type_of(vector);
        let sign = if let Source::Numbers(sign) = source { sign } else { Sign::Signed };
        let direct = self.by_registers(ty, |this, register, index| {
            let (first, lanes) =
                (index * register.lanes(), this.register_for(register.with_lane(narrow.lane())).lanes());
            let extend = |from, first| Instruction::new(Op::ExtendLanes(sign), register, [from]).with_index(first);
            let from = this.chunk(vector, lanes, first / lanes);
            if this.has(extend(from, first % lanes)) || !this.has(extend(from, 0)) {
                return Some(extend(from, first % lanes));
            }
            let lowered = this.slice(from, first % lanes, register.lanes());
            Some(extend(this.part(lowered, 0), 0))
        });
        if let Some(result) = direct {
            return result;
        }
        if ty.lane_bits() > 2 * narrow.lane_bits() {
            let halfway = self.extend_lanes(vector, source, ty.with_lane(Type::integer(ty.lane_bits() / 2)));
            return self.extend_lanes(halfway, source, ty);
        }
        // Follow each lane with its upper half.
        let upper = match source {
            Source::Mask => vector,
            Source::Numbers(Sign::Unsigned) => self.constant(narrow, 0),
            Source::Numbers(Sign::Signed) => {
                let is_negative = self.compare_with(Condition::Less, vector, 0);
                self.mask_of(is_negative, narrow.lane())
            }
        };
        let picks: SmallVec<[Pick; 16]> =
            (0..ty.lanes()).flat_map(|lane| [Some((vector, lane)), Some((upper, lane))]).collect();
        let halves = self.gather(narrow.lane().vector(2 * ty.lanes()), &picks);
        self.bitcast(halves, ty)
    }

    /// Halves the lanes until they are those of `ty`. They are such that the `harmless` way of narrowing only wraps.
    pub(super) fn narrow_lanes(&mut self, mut vector: Value, harmless: Narrowing, ty: Type) -> Value {
        while self.type_of(vector) != ty {
            let narrow = ty.with_lane(Type::integer(self.type_of(vector).lane_bits() / 2));
            let first = if narrow == ty || harmless == Narrowing::Wrap { harmless } else { Narrowing::SaturateSigned };
            vector = [first, Narrowing::Wrap].into_iter().find_map(|way| self.pack(vector, way)).unwrap_or_else(|| {
                let halves = self.bitcast(vector, narrow.lane().vector(2 * ty.lanes()));
                let picks: SmallVec<[Pick; 16]> = (0..ty.lanes()).map(|lane| Some((halves, 2 * lane))).collect();
                self.gather(narrow, &picks)
            });
        }
        vector
    }

    /// `vector` with lanes half as wide, if the target can narrow them in this way.
    pub(super) fn pack(&mut self, vector: Value, way: Narrowing) -> Option<Value> {
        let ty = self.type_of(vector);
        self.by_registers(ty.with_lane(Type::integer(ty.lane_bits() / 2)), |this, register, index| {
            let lanes = register.lanes() / 2;
            let low = this.chunk(vector, lanes, 2 * index);
            let high =
                if (2 * index + 1) * lanes < ty.lanes() { this.chunk(vector, lanes, 2 * index + 1) } else { low };
            Some(Instruction::new(Op::Pack(way), register, [low, high]))
        })
    }

    /// A conversion to lanes of twice or half the width, if `instruction` is one that the target has.
    pub(super) fn convert_low(&mut self, instruction: Instruction) -> Option<Value> {
        let (ty, vector) = (instruction.ty, instruction.operand(0));
        let conversion = match (instruction.op, self.type_of(vector).lane(), ty.lane()) {
            _ if instruction.has_effect() => return None,
            (Op::FloatConvert, Type::F32, Type::F64) | (Op::FloatConvert, Type::F64, Type::F32) => {
                Conversion::FloatToFloat
            }
            (Op::FloatConvert, Type::F16, Type::F32) => Conversion::HalfToFloat,
            (Op::FloatConvert, Type::F32, Type::F16) => Conversion::FloatToHalf,
            (Op::IntegerToFloat(Sign::Signed), Type::I32, Type::F64) => Conversion::SignedToFloat,
            (Op::FloatToInteger(Sign::Signed), Type::F64, Type::I32) => Conversion::FloatToSigned,
            _ => return None,
        };
        let (vector, held) = (self.container(vector), if ty.lane() == Type::F16 { ty.as_integer() } else { ty });
        let converted = self.convert_registers(conversion, vector, held)?;
        Some(self.promoted(ty, converted, None))
    }

    fn convert_registers(&mut self, conversion: Conversion, vector: Value, ty: Type) -> Option<Value> {
        let source = self.type_of(vector);
        let convert = |ty, from| Instruction::new(Op::ConvertLow(conversion), ty, [from]);
        if ty.lane_bits() > source.lane_bits() {
            return self.by_registers(ty, |this, register, index| {
                let first = index * register.lanes();
                let picks: SmallVec<[Pick; 16]> = (first..first + register.lanes())
                    .map(|lane| (lane < ty.lanes()).then_some((vector, lane)))
                    .collect();
                let lowered = this.gather(register.with_lane(source.lane()), &picks);
                Some(convert(register, this.part(lowered, 0)))
            });
        }
        self.register_choices(source).find_map(|register| {
            let (lanes, result) = (register.lanes(), self.register_for(register.with_lane(ty.lane())));
            let mut picks = SmallVec::<[Pick; 16]>::new();
            for index in 0..ty.lanes().div_ceil(lanes) {
                let from = self.chunk(vector, lanes, index);
                let converted = self.attempt(convert(result, from))?;
                picks.extend((0..lanes).map(|lane| Some((converted, lane))));
            }
            Some(self.gather(ty, &picks[..ty.lanes() as usize]))
        })
    }
}
