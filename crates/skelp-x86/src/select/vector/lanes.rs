//! Moves between scalars and the lanes of a vector.

use skelp_codegen::machine::{Memory, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Instruction, Op, Type, Value};

use super::Vectors;
use super::shuffle::{ANY, Mask, ZERO, interleaving_row};
use crate::Features;
use crate::select::memory::load_row;
use crate::select::{X86Rules, width_of};
use crate::table::{Row, Source};

/// The scalar for each lane, or `Value::NONE`.
type Scalars = [Value; 16];

impl Vectors<'_, '_> {
    pub(super) fn lane_number(&self, lane: Value) -> u8 {
        self.function.as_constant(lane).unwrap_or(0) as u8
    }

    /// A register with `scalar` in its first lane.
    fn in_first_lane(&mut self, scalar: Value) -> Virtual {
        let ty = self.type_of(scalar);
        if ty.is_float() {
            return self.register(scalar);
        }
        let source = match self.register_or_memory(scalar) {
            memory @ Source::Memory(_) if ty.bits() < 32 => {
                let (row, width) = load_row(ty);
                self.compute_unary(row, width, memory).into()
            }
            source => source,
        };
        self.vectors(Width::Bits128)
            .make(if ty == Type::I64 { Row::MovqToVector } else { Row::MovdToVector }, &[source])
    }

    /// As `in_first_lane`, with zeros in the other lanes, if that costs no more.
    pub(super) fn among_zeros(&mut self, scalar: Value) -> Option<Virtual> {
        match self.type_of(scalar) {
            Type::I32 | Type::I64 => Some(self.in_first_lane(scalar)),
            ty if ty.is_float() => {
                let memory = self.folded_load(scalar)?;
                Some(self.make(Row::Movss.scalar(width_of(ty)), &[memory.into()]))
            }
            _ => None,
        }
    }

    pub(super) fn splat(&mut self, instruction: &Instruction) -> Virtual {
        let (lane, scalar) = (instruction.ty.lane(), instruction.operand(0));
        let from_memory = match lane.bits() {
            32 => Some(Row::Broadcastss),
            64 => Some(if self.width == Width::Bits128 { Row::Movddup } else { Row::Broadcastsd }),
            _ => None,
        };
        let from_either = self.row(Op::Splat, instruction.ty);
        if let Some(row) = from_memory.filter(|&row| self.offers(row)).or(from_either)
            && let Some(memory) = self.folded_load(scalar)
        {
            return self.make(row, &[memory.into()]);
        }
        let first = self.in_first_lane(scalar);
        if let Some(row) = from_either {
            return self.make(row, &[first.into()]);
        }
        let everywhere = Mask::of_lanes(lane.bytes() as usize, |_| 0);
        let narrow = self.vectors(Width::Bits128).shuffled(everywhere, [first; 2], lane.is_float());
        if self.width == Width::Bits128 { narrow } else { self.doubled(narrow) }
    }

    /// Does a run of insertions together. Returns what the first inserts into, and the scalars.
    fn run_of_insertions(&self, mut value: Value) -> (Value, Scalars) {
        let mut scalars = [Value::NONE; 16];
        loop {
            let insert = self.definition(value);
            scalars[usize::from(self.lane_number(insert.operand(2)))] = insert.operand(1);
            value = insert.operand(0);
            let continues = self.exclusive(value).is_some_and(|earlier| {
                earlier.op == Op::InsertLane
                    && scalars[usize::from(self.lane_number(earlier.operand(2)))] == Value::NONE
            });
            if !continues || !self.is_in_this_block(value) {
                return (value, scalars);
            }
        }
    }

    pub(super) fn insert(&mut self, value: Value) -> Virtual {
        let ty = self.type_of(value);
        let (lane, count) = (ty.lane(), ty.lanes() as usize);
        let (base, mut scalars) = self.run_of_insertions(value);
        let is_needed =
            self.definition(self.uncast(base)).op != Op::Undefined && scalars[..count].contains(&Value::NONE);
        let is_zeros = is_needed
            && self.definition(base).op == Op::Words
            && self.function.words_of(base).iter().zip(scalars).all(|(&bits, new)| bits == 0 || new != Value::NONE);
        let inserted = scalars.iter().filter(|&&scalar| scalar != Value::NONE).count();

        let row = match lane {
            Type::I8 => Row::Pinsrb,
            Type::I16 => Row::Pinsrw,
            Type::I32 => Row::Pinsrd,
            Type::I64 => Row::Pinsrq,
            _ => Row::Insertps,
        };
        let row = Some(row).filter(|&row| lane != Type::F64 && self.offers(row));
        if row.is_none() && count > 2 && (inserted > 1 || !is_needed && scalars[0] != Value::NONE) {
            let built = self.interleaved(&scalars[..count], lane).unwrap_or_else(|| self.zeros());
            if !is_needed {
                return built;
            }
            let old = |own: usize| if is_zeros { ZERO } else { (count + own) as u8 };
            let merged =
                Mask::of_lanes(
                    lane.bytes() as usize,
                    |own| if scalars[own] == Value::NONE { old(own) } else { own as u8 },
                );
            let base = if is_zeros { built } else { self.vector(base) };
            return self.shuffled(merged, [built, base], lane.is_float());
        }

        let started = match scalars[0] {
            Value::NONE => None,
            first if is_zeros => self.among_zeros(first),
            first => (!is_needed).then(|| self.in_first_lane(first)),
        };
        scalars[0] = if started.is_some() { Value::NONE } else { scalars[0] };
        let mut vector = started.unwrap_or_else(|| self.vector(base));
        for (number, scalar) in (0..).zip(scalars).filter(|&(_, scalar)| scalar != Value::NONE) {
            vector = self.insert_one(row, vector, scalar, number);
        }
        vector
    }

    fn insert_one(&mut self, row: Option<Row>, vector: Virtual, scalar: Value, number: u8) -> Virtual {
        let lane = self.type_of(scalar);
        if let Some(row) = row {
            let (source, place) =
                (self.register_or_memory(scalar), if lane == Type::F32 { number << 4 } else { number });
            return self.make(row, &[vector.into(), source, i32::from(place).into()]);
        }
        if lane.bits() == 64
            && let Some(memory) = self.folded_load(scalar)
        {
            return self.apply(if number == 0 { Row::Movlps } else { Row::Movhps }, vector, memory);
        }
        let (size, new) = (lane.bytes() as usize, self.in_first_lane(scalar));
        let mask = Mask::of_lanes(size, |own| if own as u8 == number { 16 / size } else { own } as u8);
        self.shuffled(mask, [vector, new], lane.is_float())
    }

    /// A register that starts with `scalars`, joined by halves. `None` if there are none.
    fn interleaved(&mut self, scalars: &[Value], lane: Type) -> Option<Virtual> {
        if let [scalar] = *scalars {
            return (scalar != Value::NONE).then(|| self.in_first_lane(scalar));
        }
        let (low, high) = scalars.split_at(scalars.len() / 2);
        let row = interleaving_row(low.len() * lane.bytes() as usize, false, lane.is_float());
        match (self.interleaved(low, lane), self.interleaved(high, lane)) {
            (low, Some(high)) => Some(self.apply(row, low.unwrap_or(high), high)),
            (low, None) => low,
        }
    }

    /// A register whose first lane is lane `number` of `vector`.
    fn moved_to_first_lane(&mut self, vector: Virtual, lane: Type, number: u8) -> Virtual {
        let mask = Mask::of_lanes(lane.bytes() as usize, |own| if own == 0 { number } else { ANY });
        if number == 0 { vector } else { self.shuffled(mask, [vector; 2], lane.is_float()) }
    }

    pub(super) fn extract(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, lane, number) = (self.result(value), instruction.ty, self.lane_number(instruction.operand(1)));
        let vector = self.vector(instruction.operand(0));
        let by_number = [vector.into(), i32::from(number).into()];
        let has_all = self.has(Features::SSE41);
        match lane {
            Type::I16 if number != 0 || self.owes_zeros(value) => self.make_into(into, Row::Pextrw, &by_number),
            Type::I8 if number != 0 && has_all => self.make_into(into, Row::Pextrb, &by_number),
            Type::I32 if number != 0 && has_all => self.make_into(into, Row::Pextrd, &by_number),
            Type::I64 if number != 0 && has_all => self.make_into(into, Row::Pextrq, &by_number),
            Type::I8 if number != 0 => {
                let word = if number % 2 == 0 { into } else { self.general(Width::Bits32) };
                self.make_into(word, Row::Pextrw, &[vector.into(), i32::from(number / 2).into()]);
                if word != into {
                    self.binary(Row::Shr, Width::Bits32, into, word, 8);
                }
            }
            _ => {
                let first = self.moved_to_first_lane(vector, lane, number);
                match lane {
                    Type::F32 | Type::F64 => self.copy(into, first),
                    Type::I64 => self.make_into(into, Row::MovqFromVector, &[first.into()]),
                    _ => self.make_into(into, Row::MovdFromVector, &[first.into()]),
                }
            }
        }
    }
}

impl X86Rules<'_> {
    /// Stores the result of `extract` straight from its vector, if that can be done.
    #[inline(never)]
    pub(in crate::select) fn store_lane(&mut self, extract: &Instruction, memory: Memory) -> bool {
        let mut vectors = self.vectors(Width::Bits128);
        let (lane, number) = (extract.ty, vectors.lane_number(extract.operand(1)));
        let (row, is_numbered) = match (lane.bits(), number) {
            (64, 1) => (Row::MovhpsStore, false),
            (64, _) | (32, 0) => (Row::Movss.scalar(width_of(lane)), false),
            (32, _) => (Row::Extractps, true),
            (16, _) => (Row::PextrwStore, true),
            _ => (Row::Pextrb, true),
        };
        if !vectors.offers(row) {
            return false;
        }
        let vector = vectors.vector(extract.operand(0));
        let store = self.draft(row, Width::Bits128).to(memory).from(vector);
        self.put(if is_numbered { store.from(i32::from(number)) } else { store });
        true
    }
}
