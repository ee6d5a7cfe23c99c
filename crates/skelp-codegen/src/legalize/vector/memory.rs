//! Loads and stores of vectors, which touch only the bytes of the lanes asked for.

use skelp_ir::{Alignment, Build, Instruction, MaskedAccess, Op, Sign, Type, Value};
use smallvec::smallvec;

use crate::Counter;
use crate::legalize::build::{Place, with_operands};
use crate::legalize::lowering::{List, Lowering};
use crate::legalize::memory::pieces;
use crate::legalize::parts::Shape;

impl Lowering<'_> {
    /// The type to go through, if the lanes of `ty` are not bytes or are held as bits.
    fn memory_type(&self, ty: Type) -> Option<Type> {
        match self.shape(ty) {
            _ if !ty.lane_bits().is_multiple_of(8) => Some(Type::integer(ty.bits())),
            Shape::Promoted(bits) => Some(bits),
            _ => None,
        }
    }

    /// The registers in which `ty` is moved: its own if it fills them, and else the narrowest.
    fn transfer_register(&self, ty: Type) -> Type {
        let register = self.register_for(ty);
        if ty.lanes().is_multiple_of(register.lanes()) { register } else { self.narrowest_register(ty) }
    }

    /// `register` with lanes of `size` bytes, which stay floating-point if its own are.
    fn piece_lanes(register: Type, size: u32) -> Type {
        let lane = match size {
            4 if register.lane().is_float() => Type::F32,
            8 if register.lane().is_float() => Type::F64,
            _ => Type::integer(8 * size),
        };
        lane.vector(register.bytes() / size)
    }

    pub fn load_vector(&mut self, ty: Type, place: Place) -> Value {
        if let Some(stored) = self.memory_type(ty) {
            let bits = self.load(stored, place);
            return self.bitcast(bits, ty);
        }
        if self.shape(ty) == Shape::Lanes {
            let lanes: List =
                (0..ty.lanes()).map(|lane| self.load(ty.lane(), place.at(lane * ty.lane().bytes()))).collect();
            return self.joined(ty, &lanes);
        }
        let register = self.transfer_register(ty);
        let (whole, rest) = (ty.bytes() / register.bytes(), ty.bytes() % register.bytes());
        let mut chunks: List =
            (0..whole).map(|index| self.load(register, place.at(index * register.bytes()))).collect();
        if rest != 0 {
            let mut last = self.function.undefined(register);
            for (offset, size) in pieces(rest, self.types.word.bytes(), false) {
                let lanes = Self::piece_lanes(register, size);
                let piece = self.load(lanes.lane(), place.at(whole * register.bytes() + offset));
                let view = self.bitcast(last, lanes);
                last = self.register_with(view, piece, offset / size);
            }
            chunks.push(self.bitcast(last, register));
        }
        self.assemble(ty, chunks)
    }

    pub fn store_vector(&mut self, vector: Value, place: Place) {
        let ty = self.type_of(vector);
        if let Some(stored) = self.memory_type(ty) {
            let bits = self.bitcast(vector, stored);
            self.store(bits, place);
            return;
        }
        if self.shape(ty) == Shape::Lanes {
            for (lane, number) in self.parts(vector).into_iter().zip(0..) {
                self.store(lane, place.at(number * ty.lane().bytes()));
            }
            return;
        }
        let register = self.transfer_register(ty);
        let (whole, rest) = (ty.bytes() / register.bytes(), ty.bytes() % register.bytes());
        for index in 0..whole {
            let chunk = self.chunk(vector, register.lanes(), index);
            self.store(chunk, place.at(index * register.bytes()));
        }
        let last = self.chunk(vector, register.lanes(), whole);
        for (offset, size) in pieces(rest, self.types.word.bytes(), false) {
            let view = self.bitcast(last, Self::piece_lanes(register, size));
            let piece = self.lane(view, offset / size);
            self.store(piece, place.at(whole * register.bytes() + offset));
        }
    }

    pub(super) fn lower_masked(&mut self, instruction: Instruction, access: MaskedAccess) -> Value {
        let [data, address, truths] =
            if access.writes() { [0, 1, 2] } else { [2, 0, 1] }.map(|position| instruction.operand(position));
        let ty = self.type_of(data);
        if !ty.lane_bits().is_multiple_of(8) {
            return self.refuse(format_args!("a masked access to {ty}"), instruction.ty);
        }
        // With a constant mask a gather needs no branches, and plain loads are as fast.
        let is_gather = access == MaskedAccess::Gather && !self.function[truths].op.is_constant();
        if (is_gather || matches!(access, MaskedAccess::Load | MaskedAccess::Store))
            && self.is_in_registers(ty)
            && let Some(result) = self.masked_in_registers(instruction, [data, address, truths])
        {
            return result;
        }

        self.rules.context.count(Counter::Scalarized, 1);
        let (pointer, size) = (self.function.pointer, ty.lane().bytes());
        let (addresses, truths, mut lanes) = (self.lanes_of(address), self.lanes_of(truths), self.lanes_of(data));
        let mut next = address;
        for (number, (lane, truth)) in lanes.iter_mut().zip(truths).enumerate() {
            let place = match access {
                MaskedAccess::Load | MaskedAccess::Store => {
                    Place::new(address, Alignment::BYTE).at(number as u32 * size)
                }
                MaskedAccess::Gather | MaskedAccess::Scatter => Place::new(addresses[number], Alignment::BYTE),
                MaskedAccess::ExpandLoad | MaskedAccess::CompressStore => {
                    let step = self.resize(truth, Sign::Unsigned, pointer);
                    let after = self.emit(Instruction::new(Op::Index, pointer, [next, step]).with_index(size));
                    Place::new(std::mem::replace(&mut next, after), Alignment::BYTE)
                }
            };
            if access.writes() {
                self.when(truth, &[], |this| {
                    this.store(*lane, place);
                    List::new()
                });
            } else {
                *lane = self.when(truth, &[*lane], |this| smallvec![this.load(ty.lane(), place)])[0];
            }
        }
        if access.writes() { Value::NONE } else { self.vector_from(ty, &lanes) }
    }

    fn masked_in_registers(&mut self, instruction: Instruction, [data, address, truths]: [Value; 3]) -> Option<Value> {
        let (ty, writes) = (self.type_of(data), instruction.ty == Type::VOID);
        let access = |data, address, mask, register| match writes {
            true => with_operands(instruction, Type::VOID, &[data, address, mask]),
            false => with_operands(instruction, register, &[address, mask, data]),
        };
        let addresses = self.type_of(address);
        let register = self.register_choices(ty).find(|&register| {
            let address = if addresses.is_vector() { register.with_lane(addresses.lane()) } else { addresses };
            let [data, mask, address] = [register, register.as_integer(), address]
                .map(|ty| self.function.add(Instruction::new(Op::Parameter, ty, [])));
            self.has(access(data, address, mask, register))
        })?;

        // The padding is switched off.
        let (lanes, mask) = (register.lanes(), self.mask_of(truths, ty.lane().as_integer()));
        let padded = ty.lanes().next_multiple_of(lanes);
        let mask = self.with_zeros(mask, padded);
        let chunks: List = (0..padded / lanes)
            .map(|index| {
                let [data, mask] = [data, mask].map(|vector| self.chunk(vector, lanes, index));
                let address = match addresses.is_vector() {
                    true => self.chunk(address, lanes, index),
                    false => self.function.offset(address, i64::from(index * register.bytes())),
                };
                self.function.append(access(data, address, mask, register))
            })
            .collect();
        Some(if writes { Value::NONE } else { self.assemble(ty, chunks) })
    }
}
