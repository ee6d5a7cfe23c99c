//! Loads and stores of illegal types or alignments.

use skelp_ir::{Build, Flags, Instruction, Op, Sign, Type, Value};
use smallvec::{SmallVec, smallvec};

use super::build::Place;
use super::lowering::{List, Lowering};
use super::parts::Shape;

/// Offsets and sizes in bytes.
type Pieces = SmallVec<[(u32, u32); 16]>;

/// Covers `bytes` with powers of two up to `widest`, the largest first. If they may overlap, one ends the job.
pub fn pieces(bytes: u32, widest: u32, may_overlap: bool) -> Pieces {
    let (mut pieces, mut offset) = (Pieces::new(), 0);
    while offset < bytes {
        let left = bytes - offset;
        let overlaps = may_overlap && offset != 0 && left < widest;
        let size = if overlaps { left.next_power_of_two() } else { widest.min(1 << left.ilog2()) };
        pieces.push((offset.min(bytes - size), size));
        offset += size;
    }
    pieces
}

impl Lowering<'_> {
    pub fn lower_load(&mut self, load: Instruction) -> Value {
        let (ty, place) = (load.ty, Place::of(&load));
        match self.shape(ty) {
            _ if ty.is_vector() => self.load_vector(ty, place),
            _ if ty.is_float() => {
                let bits = self.load(ty.as_integer(), place);
                self.bitcast(bits, ty)
            }
            Shape::Promoted(container) => {
                let container = self.load_bytes(container, ty.bytes(), place);
                self.promoted(ty, container, ty.bits().is_multiple_of(8).then_some(Sign::Unsigned))
            }
            _ => self.load_bytes(ty, ty.bytes(), place),
        }
    }

    /// An integer of `ty`, which is legal or whole words, zero-extended from `bytes` of memory.
    fn load_bytes(&mut self, ty: Type, bytes: u32, place: Place) -> Value {
        let (part, count) = self.layout(ty);
        let mut parts: List = smallvec![self.constant(part, 0); count as usize];
        for (offset, size) in pieces(bytes, self.types.widest_access(part.bytes(), place.access.alignment), false) {
            let piece = self.load(Type::integer(8 * size), place.at(offset));
            let piece = self.resize(piece, Sign::Unsigned, part);
            let piece = self.shift_left(piece, 8 * (offset % part.bytes()));
            let whole = &mut parts[(offset / part.bytes()) as usize];
            *whole = self.emit(Instruction::new(Op::Or, part, [*whole, piece]).with_flags(Flags::DISJOINT));
        }
        self.joined(ty, &parts)
    }

    pub fn lower_store(&mut self, store: Instruction) -> Value {
        let (value, place) = (store.operand(0), Place::of(&store));
        let ty = self.type_of(value);
        if ty.is_vector() {
            self.store_vector(value, place);
        } else if ty.is_float() {
            let bits = self.bits_of(value);
            self.store(bits, place);
        } else {
            let fills_bytes = ty.bits().is_multiple_of(8);
            let value =
                if fills_bytes { self.container(value) } else { self.extended_container(value, Sign::Unsigned) };
            let part_bytes = self.layout(self.type_of(value)).0.bytes();
            for (offset, size) in
                pieces(ty.bytes(), self.types.widest_access(part_bytes, place.access.alignment), false)
            {
                let part = self.part(value, offset / part_bytes);
                let (position, ty) = (8 * (offset % part_bytes), Type::integer(8 * size));
                let piece = self.loaded_piece(part, position, ty).unwrap_or_else(|| {
                    let piece = self.shift_right(Sign::Unsigned, part, position);
                    self.resize(piece, Sign::Unsigned, ty)
                });
                self.store(piece, place.at(offset));
            }
        }
        Value::NONE
    }

    /// The piece of type `ty` at bit `position` of `whole`, if `load_bytes` put that together from such pieces. A
    /// copy then need not join them only to split them again.
    fn loaded_piece(&self, mut whole: Value, position: u32, ty: Type) -> Option<Value> {
        let narrow = |value: Value| {
            let extension = Some(&self.function[value]).filter(|row| row.op == Op::Extend(Sign::Unsigned))?;
            Some(extension.operand(0)).filter(|&piece| self.type_of(piece) == ty)
        };
        // The pieces are joined from the lowest, so each step down the left leads to lower ones.
        let mut found = None;
        for above in (1..(self.type_of(whole).bits() / ty.bits()).min(8)).rev().map(|piece| piece * ty.bits()) {
            let (lower, upper) = Some(&self.function[whole]).filter(|row| row.op == Op::Or)?.pair();
            let is_raised = |row: &&Instruction| {
                row.op == Op::ShiftLeft && self.function.as_constant(row.operand(1)) == Some(above.into())
            };
            let piece = narrow(Some(&self.function[upper]).filter(is_raised)?.operand(0))?;
            (whole, found) = (lower, if above == position { Some(piece) } else { found });
        }
        narrow(whole).and_then(|lowest| if position == 0 { Some(lowest) } else { found })
    }
}
