//! Single lanes: reading them, writing them, and building vectors from them.

use skelp_ir::{Alignment, Build, Condition, Instruction, Op, Sign, Type, Value};
use smallvec::{SmallVec, smallvec};

use crate::legalize::build::Place;
use crate::legalize::lowering::{List, Lowering};
use crate::legalize::parts::Shape;

/// How many insertions to look through for a lane's value.
const SEARCH_DEPTH: usize = 16;

impl Lowering<'_> {
    /// A lane of a container as a lane of `ty`, and the reverse.
    fn convert_lane(&mut self, lane: Value, ty: Type) -> Value {
        if ty.bits() == self.type_of(lane).bits() {
            self.bitcast(lane, ty)
        } else {
            self.resize(lane, Sign::Signed, ty)
        }
    }

    /// Lane number `lane`, which exists.
    pub fn lane(&mut self, vector: Value, lane: u32) -> Value {
        let ty = self.type_of(vector);
        match self.shape(ty) {
            Shape::Lanes => self.part(vector, lane),
            Shape::Promoted(_) => {
                let container = self.container(vector);
                if let Some(truth) = self.truth_by_sign_bits(vector, lane) {
                    return truth;
                }
                let held = self.lane(container, lane);
                self.convert_lane(held, ty.lane())
            }
            _ => {
                let lanes = self.narrowest_register(ty).lanes();
                let register = self.chunk(vector, lanes, lane / lanes);
                self.register_lane(register, lane % lanes)
            }
        }
    }

    /// The scalar that is known to be in a lane of a register.
    pub(super) fn known_lane(&mut self, mut register: Value, lane: u32) -> Option<Value> {
        for _ in 0..SEARCH_DEPTH {
            let row = self.function[register];
            match row.op {
                Op::Undefined => return Some(self.function.undefined(row.ty.lane())),
                Op::Words => {
                    return Some(
                        self.function.constant(row.ty.lane(), self.function.words_of(register)[lane as usize]),
                    );
                }
                Op::Splat => return Some(row.operand(0)),
                Op::InsertLane if self.function.as_constant(row.operand(2))? == u64::from(lane) => {
                    return Some(row.operand(1));
                }
                Op::InsertLane => register = row.operand(0),
                _ => break,
            }
        }
        None
    }

    fn register_lane(&mut self, register: Value, lane: u32) -> Value {
        let (ty, number) = (self.type_of(register), self.constant(Type::I32, i64::from(lane)));
        let extract = Instruction::new(Op::ExtractLane, ty.lane(), [register, number]);
        self.known_lane(register, lane).or_else(|| self.attempt(extract)).unwrap_or_else(|| {
            let place = self.scratch(ty.bytes());
            self.store(register, place);
            self.load(ty.lane(), place.at(lane * ty.lane().bytes()))
        })
    }

    /// Every lane of a vector; a scalar is its own only lane.
    pub fn lanes_of(&mut self, vector: Value) -> List {
        let ty = self.type_of(vector);
        match self.shape(ty) {
            _ if !ty.is_vector() => smallvec![vector],
            Shape::Lanes => self.parts(vector),
            Shape::Promoted(_) => {
                let container = self.container(vector);
                self.lanes_of(container).into_iter().map(|held| self.convert_lane(held, ty.lane())).collect()
            }
            _ => {
                let (count, mut register) = (self.narrowest_register(ty).lanes(), Value::NONE);
                let lane = |lane| {
                    if lane % count == 0 {
                        register = self.chunk(vector, count, lane / count);
                    }
                    self.register_lane(register, lane % count)
                };
                (0..ty.lanes()).map(lane).collect()
            }
        }
    }

    /// The vector of `ty` that starts with `lanes`. Unless it is in registers, they are all its lanes.
    pub fn vector_from(&mut self, ty: Type, lanes: &[Value]) -> Value {
        match self.shape(ty) {
            Shape::Lanes => self.joined(ty, lanes),
            Shape::Promoted(container) => {
                let held: List = lanes.iter().map(|&lane| self.convert_lane(lane, container.lane())).collect();
                let container = self.vector_from(container, &held);
                self.promoted(ty, container, None)
            }
            _ => {
                let register = self.narrowest_register(ty);
                let chunks =
                    lanes.chunks(register.lanes() as usize).map(|lanes| self.register_from(register, lanes)).collect();
                self.assemble(ty, chunks)
            }
        }
    }

    fn register_from(&mut self, ty: Type, lanes: &[Value]) -> Value {
        let known: SmallVec<[Option<u64>; 16]> = lanes.iter().map(|&lane| self.function.as_constant(lane)).collect();
        let mut register = match known.iter().flatten().next() {
            Some(&filler) => {
                let lane = |lane| known.get(lane).copied().flatten().unwrap_or(filler);
                self.function.wide_constant(ty, (0..ty.lanes() as usize).map(lane))
            }
            None => self.function.undefined(ty),
        };
        for (number, &lane) in lanes.iter().enumerate() {
            if !matches!(self.function[lane].op, Op::Constant | Op::Undefined) {
                register = self.register_with(register, lane, number as u32);
            }
        }
        register
    }

    pub(super) fn register_with(&mut self, register: Value, scalar: Value, lane: u32) -> Value {
        let (ty, number) = (self.type_of(register), self.constant(Type::I32, i64::from(lane)));
        if let Some(result) = self.attempt(Instruction::new(Op::InsertLane, ty, [register, scalar, number])) {
            return result;
        }
        if ty.bits() > self.types.narrowest_vector {
            let count = ty.lanes() / 2;
            let mut halves: List = (0..2).map(|side| self.chunk(register, count, side)).collect();
            let half = &mut halves[(lane / count) as usize];
            *half = self.register_with(*half, scalar, lane % count);
            return self.assemble(ty, halves);
        }
        let place = self.scratch(ty.bytes());
        self.store(register, place);
        self.store(scalar, place.at(lane * ty.lane().bytes()));
        self.load(ty, place)
    }

    pub(super) fn lower_splat(&mut self, scalar: Value, ty: Type) -> Value {
        match self.shape(ty) {
            Shape::Lanes => self.joined(ty, &vec![scalar; ty.lanes() as usize]),
            Shape::Promoted(container) => {
                let held = self.convert_lane(scalar, container.lane());
                let container = self.unary(Op::Splat, container, held);
                self.promoted(ty, container, None)
            }
            _ => {
                let direct = self
                    .register_choices(ty)
                    .find_map(|register| self.attempt(Instruction::new(Op::Splat, register, [scalar])));
                let register = direct.unwrap_or_else(|| {
                    let register = self.narrowest_register(ty);
                    self.register_from(register, &vec![scalar; register.lanes().min(ty.lanes()) as usize])
                });
                let count = ty.lanes().div_ceil(self.type_of(register).lanes());
                self.assemble(ty, smallvec![register; count as usize])
            }
        }
    }

    pub(super) fn lower_extract(&mut self, vector: Value, lane: Value) -> Value {
        let ty = self.type_of(vector);
        match (self.uniform(lane), self.shape(ty)) {
            (Some(lane), _) if lane < u64::from(ty.lanes()) => self.lane(vector, lane as u32),
            (Some(_), _) => self.function.undefined(ty.lane()),
            (None, Shape::Promoted(_)) => {
                let container = self.container(vector);
                let held = self.lower_extract(container, lane);
                self.convert_lane(held, ty.lane())
            }
            (None, Shape::Lanes) => {
                let (lanes, number) = (self.parts(vector), self.resize(lane, Sign::Unsigned, Type::I32));
                lanes[1..].iter().zip(1..).fold(lanes[0], |found, (&lane, position)| {
                    let is_here = self.compare_with(Condition::Equal, number, position);
                    self.select(is_here, lane, found)
                })
            }
            (None, _) => {
                let (_, place) = self.spill_for_lane(vector, lane);
                self.load(ty.lane(), place)
            }
        }
    }

    pub(super) fn lower_insert(&mut self, vector: Value, scalar: Value, lane: Value) -> Value {
        let ty = self.type_of(vector);
        let (part, mut parts) = (self.layout(ty).0, self.parts(vector));
        match (self.uniform(lane), self.shape(ty)) {
            (Some(lane), _) if lane >= u64::from(ty.lanes()) => return vector,
            (_, Shape::Promoted(_)) => {
                let held = self.convert_lane(scalar, self.type_of(parts[0]).lane());
                let container = self.lower_insert(parts[0], held, lane);
                return self.promoted(ty, container, None);
            }
            (Some(lane), Shape::Lanes) => parts[lane as usize] = scalar,
            (Some(lane), _) => {
                let register = &mut parts[lane as usize / part.lanes() as usize];
                *register = self.register_with(*register, scalar, lane as u32 % part.lanes());
            }
            (None, Shape::Lanes) => {
                let number = self.resize(lane, Sign::Unsigned, Type::I32);
                for (old, position) in parts.iter_mut().zip(0..) {
                    let is_here = self.compare_with(Condition::Equal, number, position);
                    *old = self.select(is_here, scalar, *old);
                }
            }
            (None, _) => {
                let (whole, place) = self.spill_for_lane(vector, lane);
                self.store(scalar, place);
                parts = (0..parts.len() as u32).map(|index| self.load(part, whole.at(index * part.bytes()))).collect();
            }
        }
        self.joined(ty, &parts)
    }

    /// Stores the registers of `vector`. Returns their place and that of `lane`, which is kept within them.
    fn spill_for_lane(&mut self, vector: Value, lane: Value) -> (Place, Place) {
        let (ty, pointer) = (self.type_of(vector), self.function.pointer);
        let (register, count) = self.layout(ty);
        let whole = self.scratch(count * register.bytes());
        for index in 0..count {
            let part = self.part(vector, index);
            self.store(part, whole.at(index * register.bytes()));
        }
        let limit = if ty.lanes().is_power_of_two() { Op::And } else { Op::Minimum(Sign::Unsigned) };
        let lane = self.resize(lane, Sign::Unsigned, pointer);
        let lane = self.binary_with(limit, lane, i64::from(ty.lanes() - 1));
        let address = self.emit(Instruction::new(Op::Index, pointer, [whole.base, lane]).with_index(ty.lane().bytes()));
        (whole, Place::new(address, Alignment::at_least(u64::from(ty.lane().bytes()))))
    }
}
