//! The ways in which a vector rule asks for a value: in a register, or in memory if an instruction can read it there.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Memory, Traits, Virtual};
use skelp_codegen::select::Operands;
use skelp_ir::{Instruction, Op, Type, Value};

use super::Vectors;
use crate::Features;
use crate::table::{Row, Source};

/// How many changes of view one use looks through.
const VIEW_DEPTH: usize = 4;

impl<'a> Vectors<'_, 'a> {
    /// The vector whose bits `value` has.
    pub(super) fn uncast(&self, mut value: Value) -> Value {
        for _ in 0..VIEW_DEPTH {
            match self.definition(value) {
                cast if cast.op == Op::Bitcast && self.type_of(cast.operand(0)).is_vector() => value = cast.operand(0),
                _ => break,
            }
        }
        value
    }

    /// As `exclusive`, through casts.
    pub(super) fn exclusive_uncast(&self, value: Value) -> Option<&'a Instruction> {
        self.exclusive(value).and_then(|_| self.exclusive(self.uncast(value)))
    }

    /// The scalar in the first lane of `value`, if its other lanes are undefined.
    pub(super) fn sole_lane(&self, value: Value) -> Option<Value> {
        let insert = self.definition(value);
        let is_sole = insert.op == Op::InsertLane
            && self.definition(self.uncast(insert.operand(0))).op == Op::Undefined
            && self.function.as_constant(insert.operand(2)) == Some(0);
        is_sole.then(|| insert.operand(1))
    }

    /// A register that starts with the bits of `value`. It may be wider, or narrower if the rest is undefined.
    pub(in crate::select) fn vector(&mut self, mut value: Value) -> Virtual {
        for _ in 0..VIEW_DEPTH {
            value = self.uncast(value);
            let instruction = self.definition(value);
            value = match (instruction.op, self.sole_lane(value)) {
                (Op::Half, _) if instruction.index() == 0 => instruction.operand(0),
                (_, Some(scalar)) if self.type_of(scalar).is_float() => scalar,
                _ => break,
            };
        }
        self.register(value)
    }

    /// Whether an instruction that needs alignment without VEX may read `value` from memory.
    fn is_foldable(&self, value: Value) -> bool {
        let load = self.foldable_load(self.uncast(value)).filter(|_| self.has_one_use(value));
        load.is_some_and(|load| self.has(Features::AVX) || load.access().alignment.bytes() >= 16)
    }

    /// The last source of an instruction that reads all of `value`.
    pub(in crate::select) fn operand(&mut self, value: Value) -> Source {
        let inner = self.uncast(value);
        if self.definition(inner).op == Op::Words && !self.is_all_ones(inner) {
            let (bytes, ty) = (self.bytes_of(inner), self.type_of(inner));
            return self.bytes_operand(&bytes, ty);
        }
        let memory = if self.is_foldable(value) { self.folded_load(inner) } else { self.half_in_memory(inner) };
        memory.map_or_else(|| self.vector(value).into(), Source::from)
    }

    /// The last source of an instruction that reads only the first `bytes` of `value`, which need no alignment.
    pub(in crate::select) fn low_operand(&mut self, value: Value, bytes: u32) -> Source {
        self.low_memory(value, bytes).map_or_else(|| self.vector(value).into(), Source::from)
    }

    /// Where `value` is, if it is half of a vector that has just been loaded. Reading it again beats extracting it.
    pub(super) fn half_in_memory(&mut self, value: Value) -> Option<Memory> {
        let half = Some(self.definition(value)).filter(|half| half.op == Op::Half)?;
        let (whole, load) = (half.operand(0), self.definition(half.operand(0)));
        let is_fresh = load.op == Op::Load && !load.has_effect() && self.is_in_this_epoch(whole);
        (is_fresh && self.context.optimizes() && self.context.apply(Mechanism::LoadFolding))
            .then(|| self.memory(load.operand(0), load.ty, load.access()).plus((half.index() * half.ty.bytes()) as i32))
    }

    fn low_memory(&mut self, value: Value, bytes: u32) -> Option<Memory> {
        if let Some(memory) = self.half_in_memory(self.uncast(value)) {
            return Some(memory);
        }
        self.exclusive_uncast(value)?;
        let loaded = self.sole_lane(self.uncast(value)).unwrap_or(self.uncast(value));
        if self.type_of(loaded).bytes() < bytes { None } else { self.folded_load(loaded) }
    }

    /// The operands of `row` with whatever can be folded on the right, and else with one that dies on the left.
    pub(in crate::select) fn ordered(&self, row: Row, left: Value, right: Value) -> (Value, Value) {
        // A constant in a loop is in a register anyway, which VEX leaves alone.
        let folds = |value| match self.definition(self.uncast(value)).op {
            Op::Words => 1 + 2 * u8::from(!self.has(Features::AVX)),
            _ => 2 * u8::from(self.is_foldable(value)),
        };
        let rank = |value| (folds(value), !self.dies_here(self.uncast(value)));
        let commutes = row.description().traits.contains(Traits::COMMUTES);
        if commutes && rank(left) > rank(right) { (right, left) } else { (left, right) }
    }

    pub(super) fn is_all_zeros(&self, value: Value) -> bool {
        self.function.uniform_lane(self.uncast(value)) == Some(0)
    }

    pub(super) fn is_all_ones(&self, value: Value) -> bool {
        let inner = self.uncast(value);
        self.function.uniform_lane(inner) == Some(self.type_of(inner).mask())
    }

    /// The value that `value` is the complement of.
    pub(super) fn complemented(&self, value: Value) -> Option<Value> {
        let xor = Some(self.definition(self.uncast(value))).filter(|xor| xor.op == Op::Xor)?;
        self.is_all_ones(xor.operand(1)).then(|| xor.operand(0))
    }

    /// A register that holds the first of `bytes`.
    pub(super) fn constant_register(&mut self, bytes: &[u8]) -> Virtual {
        let ty = self.of_lanes(Type::I8);
        self.bytes_register(&bytes[..ty.bytes() as usize], ty)
    }

    pub(super) fn constant_operand(&mut self, bytes: &[u8]) -> Source {
        let ty = self.of_lanes(Type::I8);
        self.bytes_operand(&bytes[..ty.bytes() as usize], ty)
    }

    pub(super) fn zeros(&mut self) -> Virtual {
        self.constant_register(&[0; 64])
    }

    /// An operand with `bits` in each lane of `lane`.
    pub(super) fn repeated(&mut self, lane: Type, bits: u64) -> Source {
        let within = lane.bytes() as usize - 1;
        self.constant_operand(&std::array::from_fn::<_, 64, _>(|byte| bits.to_le_bytes()[byte & within]))
    }
}
