//! Vectors of `i1`, held in integer lanes that are all ones or all zeros.
//!
//! A mask keeps the lane width of the comparison that made it, and changes width only for a user that needs another.

use skelp_ir::{Build, Condition, Instruction, Narrowing, Op, Sign, Type, Value};
use smallvec::SmallVec;

use super::resize::Source;
use super::shuffle::Pick;
use crate::legalize::lowering::{List, Lowering};
use crate::legalize::parts::Shape;

impl Lowering<'_> {
    /// The mask with lanes of `lane` for a vector of `i1`.
    pub fn mask_of(&mut self, truths: Value, lane: Type) -> Value {
        let ty = self.type_of(truths).with_lane(lane);
        match self.function[truths].op {
            Op::Undefined => return self.constant(ty, 0),
            Op::Words => {
                let truths = self.constant_words(truths);
                return self.function.wide_constant(ty, truths.iter().map(|&truth| truth * lane.mask()));
            }
            _ => {}
        }
        let mask = self.container(truths);
        if self.type_of(mask).lane_bits() < lane.bits() {
            self.extend_lanes(mask, Source::Mask, ty)
        } else {
            self.narrow_lanes(mask, Narrowing::SaturateSigned, ty)
        }
    }

    /// The containers of two promoted values of one type, with masks brought to one width.
    pub fn matched_containers(&mut self, values: [Value; 2]) -> [Value; 2] {
        if !self.is_mask(self.type_of(values[0])) {
            return values.map(|value| self.container(value));
        }
        let leader = self.container(values[usize::from(self.function[values[0]].op.is_constant())]);
        values.map(|value| self.mask_of(value, self.type_of(leader).lane()))
    }

    pub(super) fn operate_on_masks(&mut self, instruction: Instruction) -> Option<Value> {
        let (op, inverts) = match instruction.op {
            Op::And | Op::Multiply => (Op::And, false),
            Op::Or => (Op::Or, false),
            Op::Xor | Op::Add | Op::Subtract | Op::Compare(Condition::NotEqual) => (Op::Xor, false),
            Op::Compare(Condition::Equal) => (Op::Xor, true),
            _ => return self.in_wider(instruction, instruction.ty.with_lane(Type::I8)),
        };
        let [left, right] = self.matched_containers(instruction.pair().into());
        let mask = self.binary(op, left, right);
        let mask = if inverts { self.not(mask) } else { mask };
        Some(self.promoted(instruction.ty, mask, None))
    }

    /// Integers that hold a bit for each lane of `truths` and its padding, if it is a mask and the target can get them.
    pub fn mask_bits(&mut self, truths: Value) -> Option<List> {
        if !self.is_mask(self.type_of(truths)) {
            return None;
        }
        let mask = self.container(truths);
        let is_whole = self.layout(self.type_of(mask)).1 == 1;
        if let Some(fields) = is_whole.then(|| self.sign_bits(mask)).flatten() {
            return Some(fields);
        }
        let bytes = self.mask_of(truths, Type::I8);
        self.sign_bits(bytes)
    }

    /// A lane of a mask, which is easier to test as a bit than to extract.
    pub(super) fn truth_by_sign_bits(&mut self, truths: Value, lane: u32) -> Option<Value> {
        let mask = self.is_mask(self.type_of(truths)).then(|| self.container(truths))?;
        let lanes = self.narrowest_register(self.type_of(mask)).lanes();
        let register = self.chunk(mask, lanes, lane / lanes);
        if self.known_lane(register, lane % lanes).is_some() {
            return None;
        }
        let bits = self.attempt(Instruction::new(Op::SignBits, Type::I32, [register]))?;
        let shifted = self.shift_right(Sign::Unsigned, bits, lane % lanes);
        Some(self.resize(shifted, Sign::Unsigned, Type::I1))
    }

    fn sign_bits(&mut self, mask: Value) -> Option<List> {
        let ty = self.type_of(mask);
        self.register_choices(ty).find_map(|register| {
            let lanes = register.lanes();
            let field = |index| {
                let chunk = self.chunk(mask, lanes, index);
                let bits = self.attempt(Instruction::new(Op::SignBits, Type::integer(lanes.max(32)), [chunk]))?;
                let field = self.resize(bits, Sign::Unsigned, Type::integer(lanes.max(8)));
                Some(self.promoted(Type::integer(lanes), field, Some(Sign::Unsigned)))
            };
            (0..ty.lanes().div_ceil(lanes)).map(field).collect()
        })
    }

    /// Gives each lane the part of `bits` that has its bit, and tests that bit.
    pub fn mask_from_bits(&mut self, bits: Value, ty: Type) -> Value {
        let container = if let Shape::Promoted(container) = self.shape(ty) { container } else { ty };
        let (lanes, width) = (ty.lanes(), container.lane_bits());
        let spread = if lanes <= width {
            let lane = self.widened(bits, container.lane());
            self.unary(Op::Splat, container, lane)
        } else {
            let count = lanes.div_ceil(width).next_multiple_of(4);
            let padded = self.widened(bits, Type::integer(count * width));
            let fields = self.bitcast(padded, container.lane().vector(count));
            let picks: SmallVec<[Pick; 16]> = (0..lanes).map(|lane| Some((fields, lane / width))).collect();
            self.gather(container, &picks)
        };
        let own = self.function.wide_constant(container, (0..lanes).map(|lane| 1 << (lane % width)));
        let kept = self.binary(Op::And, spread, own);
        self.compare(Condition::Equal, kept, own)
    }
}
