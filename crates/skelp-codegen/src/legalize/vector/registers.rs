//! Takes vectors apart into registers of any legal width, and puts them together again.

use std::cmp::Ordering;

use skelp_ir::{Build, Instruction, Op, Type, Value};
use smallvec::SmallVec;

use crate::legalize::lowering::{List, Lowering};
use crate::legalize::parts::Shape;

impl Lowering<'_> {
    /// Whether `ty` is a vector whose parts are vector registers with its own lanes.
    pub fn is_in_registers(&self, ty: Type) -> bool {
        ty.is_vector() && matches!(self.shape(ty), Shape::Legal | Shape::Registers(_))
    }

    /// The narrowest register that holds `ty`, or else the widest.
    pub fn register_for(&self, ty: Type) -> Type {
        let bits = ty.bits().next_power_of_two().clamp(self.types.narrowest_vector, self.types.widest_vector);
        ty.lane().vector(bits / ty.lane_bits())
    }

    pub fn narrowest_register(&self, ty: Type) -> Type {
        self.register_for(ty.lane())
    }

    /// The registers that `ty` can be cut into, from the widest.
    pub(super) fn register_choices(&self, ty: Type) -> impl Iterator<Item = Type> + use<> {
        let narrowest = self.types.narrowest_vector;
        std::iter::successors(Some(self.register_for(ty)), move |&register| {
            (register.bits() > narrowest).then(|| ty.lane().vector(register.lanes() / 2))
        })
    }

    /// Register number `index` of `vector`, were it cut into registers of `lanes`.
    pub(super) fn chunk(&mut self, vector: Value, lanes: u32, index: u32) -> Value {
        let ty = self.type_of(vector);
        if index * lanes >= ty.lanes() {
            return self.function.undefined(ty.lane().vector(lanes));
        }
        match lanes.cmp(&self.register_for(ty).lanes()) {
            Ordering::Equal => self.part(vector, index),
            Ordering::Less => {
                let whole = self.chunk(vector, 2 * lanes, index / 2);
                self.half(whole, index % 2)
            }
            Ordering::Greater => {
                let [low, high] = [0, 1].map(|side| self.chunk(vector, lanes / 2, 2 * index + side));
                self.concatenate(low, high)
            }
        }
    }

    /// The vector of `ty` that starts with the lanes of `chunks`, which are registers of one type.
    pub(super) fn assemble(&mut self, ty: Type, mut chunks: List) -> Value {
        let (register, count) = self.layout(ty);
        while self.type_of(chunks[0]).bits() < register.bits() {
            if chunks.len() % 2 == 1 {
                chunks.push(self.function.undefined(self.type_of(chunks[0])));
            }
            chunks = chunks.chunks(2).map(|pair| self.concatenate(pair[0], pair[1])).collect();
        }
        while self.type_of(chunks[0]).bits() > register.bits() {
            chunks = smallvec::smallvec![self.half(chunks[0], 0)];
        }
        chunks.resize_with(count as usize, || self.function.undefined(register));
        self.joined(ty, &chunks)
    }

    /// The bits of `vector` as the vector `ty`, cut short or followed by undefined lanes. Both are in registers.
    pub fn view(&mut self, vector: Value, ty: Type) -> Value {
        let retype =
            |this: &mut Self, part| this.bitcast(part, ty.lane().vector(this.type_of(part).bits() / ty.lane_bits()));
        let chunks = self.parts(vector).into_iter().map(|part| retype(self, part)).collect();
        self.assemble(ty, chunks)
    }

    /// A vector of `ty` from one instruction per register, which `plan` gives for a type of register and a number. The
    /// widest registers are used for which there is every time a plan, and a legal one.
    pub(super) fn by_registers(
        &mut self,
        ty: Type,
        mut plan: impl FnMut(&mut Self, Type, u32) -> Option<Instruction>,
    ) -> Option<Value> {
        let planned: SmallVec<[Instruction; 4]> = self.register_choices(ty).find_map(|register| {
            let indices = 0..ty.lanes().div_ceil(register.lanes());
            indices.map(|index| plan(self, register, index).filter(|&instruction| self.has(instruction))).collect()
        })?;
        let chunks = planned.into_iter().map(|instruction| self.function.append(instruction)).collect();
        Some(self.assemble(ty, chunks))
    }

    fn half(&mut self, register: Value, side: u32) -> Value {
        let whole = self.function[register];
        let ty = whole.ty.lane().vector(whole.ty.lanes() / 2);
        match whole.op {
            Op::Undefined => self.function.undefined(ty),
            Op::Concatenate => whole.operand(side as usize),
            Op::Splat => self.unary(Op::Splat, ty, whole.operand(0)),
            Op::Words => {
                let words = self.constant_words(register);
                self.constant_from(ty, &words[(side * ty.lanes()) as usize..])
            }
            _ => self.attempt(Instruction::new(Op::Half, ty, [register]).with_index(side)).unwrap_or_else(|| {
                let place = self.scratch(whole.ty.bytes());
                self.store(register, place);
                self.load(ty, place.at(side * ty.bytes()))
            }),
        }
    }

    fn concatenate(&mut self, low: Value, high: Value) -> Value {
        let (first, second) = (self.function[low], self.function[high]);
        let ty = first.ty.lane().vector(2 * first.ty.lanes());
        match (first.op, second.op) {
            (Op::Undefined, Op::Undefined) => self.function.undefined(ty),
            (Op::Words, Op::Words | Op::Undefined) => {
                let mut words = self.constant_words(low);
                words.extend(self.constant_words(if second.op == Op::Words { high } else { low }));
                self.constant_from(ty, &words)
            }
            (Op::Half, Op::Half) if first.operand(0) == second.operand(0) && first.index() < second.index() => {
                first.operand(0)
            }
            _ => self.attempt(Instruction::new(Op::Concatenate, ty, [low, high])).unwrap_or_else(|| {
                let place = self.scratch(ty.bytes());
                self.store(low, place);
                self.store(high, place.at(first.ty.bytes()));
                self.load(ty, place)
            }),
        }
    }
}
