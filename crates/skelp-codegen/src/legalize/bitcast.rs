//! Bitcasts. Those that are not between vector registers go by way of one integer. Lane 0 is the least significant.

use skelp_ir::{Build, Flags, Instruction, Op, Sign, Type, Value};

use super::lowering::{List, Lowering};
use super::parts::Shape;

impl Lowering<'_> {
    pub fn lower_bitcast(&mut self, value: Value, ty: Type) -> Value {
        let source = self.type_of(value);
        let holds_bits = |ty: Type| ty.lane().is_float() && matches!(self.shape(ty), Shape::Promoted(_));
        let pair = Type::I64.vector(2);
        if source == ty {
            value
        } else if holds_bits(source) {
            let bits = self.container(value);
            self.bitcast(bits, ty)
        } else if holds_bits(ty) {
            let bits = self.bitcast(value, ty.as_integer());
            self.promoted(ty, bits, None)
        } else if self.is_in_registers(source) && self.is_in_registers(ty) {
            self.view(value, ty)
        } else if self.is_in_registers(source) && self.types.is_lane(ty) {
            let lanes = self.view(value, ty.vector(2));
            self.lane(lanes, 0)
        } else if self.is_in_registers(ty) && self.types.is_lane(source) {
            let lanes = self.vector_from(source.vector(2), &[value]);
            self.view(lanes, ty)
        } else if (source == Type::F128 || ty == Type::F128)
            && source != pair
            && ty != pair
            && self.types.contains(pair)
        {
            let words = self.bitcast(value, pair);
            self.bitcast(words, ty)
        } else if source.is_float() && (ty.is_integer() || self.types.contains(ty) && ty.is_vector())
            || ty.is_float() && (source.is_integer() || self.types.contains(source) && source.is_vector())
        {
            self.bitcast_through_memory(value, ty)
        } else if ty.is_integer() {
            self.vector_to_integer(value)
        } else if source.is_integer() {
            self.integer_to_vector(value, ty)
        } else {
            let bits = self.bitcast(value, Type::integer(ty.bits()));
            self.bitcast(bits, ty)
        }
    }

    fn bitcast_through_memory(&mut self, value: Value, ty: Type) -> Value {
        let place = self.scratch(ty.bytes());
        self.store(value, place);
        self.load(ty, place)
    }

    /// The integers in which the bits of a vector of `ty` go to and from its registers.
    fn transfer_type(&self, ty: Type) -> Type {
        let lane = if ty.bits() <= 32 { Type::I32 } else { self.types.word };
        lane.vector(ty.bits().div_ceil(lane.bits()).max(2))
    }

    fn vector_to_integer(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let fields: List = if self.is_in_registers(ty) {
            let words = self.transfer_type(ty);
            let view = self.view(value, words);
            (0..ty.bits().div_ceil(words.lane_bits())).map(|lane| self.lane(view, lane)).collect()
        } else if let Some(fields) = self.mask_bits(value) {
            fields
        } else {
            self.lanes_of(value).into_iter().map(|lane| self.bits_of(lane)).collect()
        };
        let bits = self.join_bits(&fields);
        self.resize(bits, Sign::Unsigned, Type::integer(ty.bits()))
    }

    fn integer_to_vector(&mut self, value: Value, ty: Type) -> Value {
        if self.is_mask(ty) {
            return self.mask_from_bits(value, ty);
        }
        let mut fields = List::new();
        if self.is_in_registers(ty) {
            let words = self.transfer_type(ty);
            let padded = self.widened(value, Type::integer(ty.bits().next_multiple_of(words.lane_bits())));
            self.split_bits(padded, words.lane_bits(), &mut fields);
            let words = self.vector_from(words, &fields);
            return self.view(words, ty);
        }
        self.split_bits(value, ty.lane_bits(), &mut fields);
        let lanes: List = fields.into_iter().map(|field| self.bitcast(field, ty.lane())).collect();
        self.vector_from(ty, &lanes)
    }

    /// The integers laid end to end. Working by halves keeps the cost near linear.
    fn join_bits(&mut self, fields: &[Value]) -> Value {
        if let [only] = *fields {
            return only;
        }
        let (low, high) = fields.split_at(fields.len() / 2);
        let (low, high) = (self.join_bits(low), self.join_bits(high));
        let low_bits = self.type_of(low).bits();
        let ty = Type::integer(low_bits + self.type_of(high).bits());
        let (low, high) = (self.resize(low, Sign::Unsigned, ty), self.widened(high, ty));
        let high = self.shift_left(high, low_bits);
        self.emit(Instruction::new(Op::Or, ty, [low, high]).with_flags(Flags::DISJOINT))
    }

    /// Appends the fields of `value`, each `width` bits wide.
    fn split_bits(&mut self, value: Value, width: u32, fields: &mut List) {
        let bits = self.type_of(value).bits();
        if bits == width {
            return fields.push(value);
        }
        let (low_bits, container) = (bits / width / 2 * width, self.container(value));
        let high = self.shift_right(Sign::Unsigned, container, low_bits);
        for (half, half_bits) in [(container, low_bits), (high, bits - low_bits)] {
            let half = self.unary(Op::Truncate, Type::integer(half_bits), half);
            self.split_bits(half, width, fields);
        }
    }
}
