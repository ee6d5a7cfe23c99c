//! Shuffles of any length, as shuffles of at most two registers.

use skelp_ir::{Build, Instruction, Op, Span, Type, UNDEFINED_LANE, Value};
use smallvec::SmallVec;

use crate::Counter;
use crate::legalize::lowering::{List, Lowering};
use crate::legalize::parts::Shape;

/// The vector and lane that a lane of a result comes from, if it matters.
pub type Pick = Option<(Value, u32)>;

type Mask = SmallVec<[u64; 16]>;

impl Lowering<'_> {
    pub(super) fn lower_shuffle(&mut self, instruction: Instruction) -> Value {
        let (ty, sources) = (instruction.ty, [instruction.operand(0), instruction.operand(1)]);
        let count = self.type_of(sources[0]).lanes();
        let mask = Mask::from_slice(instruction.shuffle_mask(&self.function.words));
        let is_defined = sources.map(|source| self.function[source].op != Op::Undefined);
        let is_promoted = |ty| matches!(self.shape(ty), Shape::Promoted(_));
        let by_containers = is_promoted(ty) && is_promoted(self.type_of(sources[0]));
        let sources = if by_containers { self.matched_containers(sources) } else { sources };
        let pick = |&lane: &u64| {
            let side = (lane != UNDEFINED_LANE).then(|| lane as usize / count as usize)?;
            is_defined[side].then(|| (sources[side], lane as u32 % count))
        };
        let picks: SmallVec<[Pick; 16]> = mask.iter().map(pick).collect();
        let result = self.gather(ty.with_lane(self.type_of(sources[0]).lane()), &picks);
        self.promoted(ty, result, None)
    }

    /// `count` lanes of `vector`, from lane `first` on.
    pub(super) fn slice(&mut self, vector: Value, first: u32, count: u32) -> Value {
        let picks: SmallVec<[Pick; 16]> = (first..first + count).map(|lane| Some((vector, lane))).collect();
        self.gather(self.type_of(vector).lane().vector(count), &picks)
    }

    /// `vector`, followed by zeros up to `count` lanes.
    pub(super) fn with_zeros(&mut self, vector: Value, count: u32) -> Value {
        let ty = self.type_of(vector);
        if self.uniform(vector) == Some(0) {
            return self.constant(ty.lane().vector(count), 0);
        }
        let zeros = self.constant(ty, 0);
        let pick = |lane| Some((if lane < ty.lanes() { vector } else { zeros }, lane % ty.lanes()));
        self.gather(ty.lane().vector(count), &(0..count).map(pick).collect::<SmallVec<[Pick; 16]>>())
    }

    /// The vector of `ty` with these lanes, which come from vectors of one type.
    pub(super) fn gather(&mut self, ty: Type, picks: &[Pick]) -> Value {
        let Some(&(source, lane)) = picks.iter().flatten().next() else { return self.function.undefined(ty) };
        let source_type = self.type_of(source);
        if !self.is_in_registers(ty) || !self.is_in_registers(source_type) {
            return self.gather_by_lanes(ty, picks);
        }
        let own = self.register_for(source_type).lanes();
        if picks.iter().flatten().count() > 1 && picks.iter().flatten().all(|&pick| pick == (source, lane)) {
            let register = self.part(source, lane / own);
            if self.function[register].op == Op::Splat && self.type_of(register) == self.register_for(ty) {
                return self.assemble(ty, smallvec::smallvec![register; self.layout(ty).1 as usize]);
            }
            if let Some(scalar) = self.known_lane(register, lane % own) {
                return self.unary(Op::Splat, ty, scalar);
            }
        }
        self.gather_in(ty, own.min(self.register_for(ty).lanes()), picks)
    }

    fn gather_by_lanes(&mut self, ty: Type, picks: &[Pick]) -> Value {
        let lane = |&pick: &Pick| match pick {
            Some((vector, lane)) => self.lane(vector, lane),
            None => self.function.undefined(ty.lane()),
        };
        let lanes: List = picks.iter().map(lane).collect();
        self.vector_from(ty, &lanes)
    }

    /// Builds each register of `lanes` by merging in its source registers one at a time.
    fn gather_in(&mut self, ty: Type, lanes: u32, picks: &[Pick]) -> Value {
        let register = ty.lane().vector(lanes);
        let mut chunks = List::new();
        for picks in picks.chunks(lanes as usize) {
            let mut mask: Mask = smallvec::smallvec![UNDEFINED_LANE; lanes as usize];
            let mut operands = [self.function.undefined(register); 2];
            let mut taken = 0;
            for (position, &pick) in picks.iter().enumerate() {
                let Some((vector, lane)) = pick.filter(|_| mask[position] == UNDEFINED_LANE) else { continue };
                if taken == 2 {
                    operands[0] = self.shuffle_registers(operands, &mask);
                    mask.iter_mut()
                        .zip(0..)
                        .filter(|(from, _)| **from != UNDEFINED_LANE)
                        .for_each(|(from, own)| *from = own);
                    taken = 1;
                }
                operands[taken] = self.chunk(vector, lanes, lane / lanes);
                for (from, &pick) in mask.iter_mut().zip(picks) {
                    if let Some((_, other)) =
                        pick.filter(|&(source, other)| source == vector && other / lanes == lane / lanes)
                    {
                        *from = u64::from(taken as u32 * lanes + other % lanes);
                    }
                }
                taken += 1;
            }
            chunks.push(self.shuffle_registers(operands, &mask));
        }
        self.assemble(ty, chunks)
    }

    fn shuffle_registers(&mut self, operands: [Value; 2], mask: &[u64]) -> Value {
        let ty = self.type_of(operands[0]);
        if mask.iter().zip(0..).all(|(&from, own)| from == own || from == UNDEFINED_LANE) {
            return operands[0];
        }
        let shuffle = self.shuffle(operands, mask);
        if let Some(result) = self.attempt(shuffle) {
            return result;
        }
        let lanes = u64::from(ty.lanes());
        let pick =
            |&from: &u64| (from != UNDEFINED_LANE).then(|| (operands[(from / lanes) as usize], (from % lanes) as u32));
        let picks: SmallVec<[Pick; 16]> = mask.iter().map(pick).collect();
        if ty.bits() > self.types.narrowest_vector {
            return self.gather_in(ty, ty.lanes() / 2, &picks);
        }
        self.rules.context.count(Counter::Scalarized, 1);
        self.gather_by_lanes(ty, &picks)
    }

    fn shuffle(&mut self, operands: [Value; 2], mask: &[u64]) -> Instruction {
        let mask = Span::append(&mut self.function.words, mask.iter().copied());
        Instruction::new(Op::Shuffle, self.type_of(operands[0]), operands).with_index(mask.start)
    }

    /// Reverses the bytes of each lane, if the target has that shuffle.
    pub(super) fn swap_bytes_by_shuffle(&mut self, vector: Value) -> Option<Value> {
        let ty = self.type_of(vector);
        let bytes = Type::I8.vector(ty.bytes());
        if !self.is_in_registers(bytes) {
            return None;
        }
        let (view, flip) = (self.view(vector, bytes), u64::from(ty.lane().bytes() - 1));
        let swapped = self.by_registers(bytes, |this, register, index| {
            let mask: Mask = (0..u64::from(register.lanes())).map(|byte| byte ^ flip).collect();
            let operands = [this.chunk(view, register.lanes(), index), this.function.undefined(register)];
            Some(this.shuffle(operands, &mask))
        })?;
        Some(self.view(swapped, ty))
    }
}
