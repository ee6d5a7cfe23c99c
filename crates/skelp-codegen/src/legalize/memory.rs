//! Loads and stores of illegal types or alignments, and copies, fills and comparisons of blocks of memory.

use skelp_ir::{
    Alignment, CallFlags, Callee, Condition, Flags, Function, FunctionFlags, GlobalId, Instruction, Op, Sign, Type,
    Value,
};
use smallvec::{SmallVec, smallvec};

use super::build::Place;
use super::lowering::{List, Lowering};
use super::parts::Shape;
use super::rules::Rules;
use crate::Mechanism;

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
                let piece = self.shift_right(Sign::Unsigned, part, 8 * (offset % part_bytes));
                let piece = self.resize(piece, Sign::Unsigned, Type::integer(8 * size));
                self.store(piece, place.at(offset));
            }
        }
        Value::NONE
    }

    /// A `MemoryCopy`, `MemoryMove` or `MemorySet`.
    pub fn lower_block_operation(&mut self, instruction: Instruction, alignment: Alignment) -> Value {
        let [destination, mut source, length] = [0, 1, 2].map(|position| instruction.operand(position));
        let fills = matches!(instruction.op, Op::MemorySet(_));
        let (flags, context) = (instruction.flags & Flags::PINNED, self.rules.context);
        let place = |base| Place { flags, ..Place::new(base, alignment) };
        let is_forced = instruction.flags.contains(Flags::INLINE) && !matches!(instruction.op, Op::MemoryMove(_));
        let most = match (is_forced, context.favors_size()) {
            (true, _) => 64,
            (false, true) => 4,
            (false, false) => 8,
        } << u32::from(fills);

        // A fill with an unknown byte uses vectors only where spreading the byte is cheap.
        let bytes = Type::I8.vector(self.types.narrowest_vector / 8);
        let is_scalar = fills
            && self.function.as_constant(source).is_none()
            && !self.has(Instruction::new(Op::Splat, bytes, [source]));
        // Unoptimised code has often just stored the fields one by one, and a wider load would wait for them.
        let is_small_structure =
            !fills && !context.optimizes() && self.function.as_constant(length).is_some_and(|length| length <= 32);
        let widest = if is_scalar || is_small_structure { self.types.word.bytes() } else { widest_piece(self.rules) };
        let (widest, may_overlap) =
            (self.types.widest_access(widest, alignment), flags.is_empty() && !self.types.needs_alignment);
        let length_in_line = self.function.as_constant(length).filter(|&length| length <= u64::from(most * widest));
        if let Some(pieces) = length_in_line.map(|length| pieces(length as u32, widest, may_overlap))
            && pieces.len() <= most as usize
            && (is_forced || context.apply(Mechanism::InlineMemory))
        {
            if fills {
                self.fill(place(destination), source, &pieces);
            } else {
                // The areas of a move may overlap, so it reads everything first.
                let batch = if matches!(instruction.op, Op::MemoryMove(_)) { most } else { 2 };
                for batch in pieces.chunks(batch as usize) {
                    self.copy(place(destination), place(source), batch);
                }
            }
        } else if is_forced {
            let (zero, is_needed) =
                (self.constant(self.function.pointer, 0), self.compare_with(Condition::NotEqual, length, 0));
            self.when(is_needed, &[], |this| {
                this.repeat(&[zero], |this, done| {
                    let byte_at = |this: &mut Self, base| Place {
                        flags,
                        ..Place::new(this.binary(Op::Add, base, done[0]), Alignment::BYTE)
                    };
                    if !fills {
                        let from = byte_at(this, source);
                        source = this.load(Type::I8, from);
                    }
                    let to = byte_at(this, destination);
                    this.store(source, to);
                    let done = this.binary_with(Op::Add, done[0], 1);
                    (this.compare(Condition::NotEqual, done, length), smallvec![done])
                });
                List::new()
            });
        } else {
            let name = match instruction.op {
                Op::MemoryCopy(_) => "memcpy",
                Op::MemoryMove(_) => "memmove",
                _ => "memset",
            };
            if fills {
                source = self.resize(source, Sign::Unsigned, Type::I32);
            }
            let flags = if instruction.flags.contains(Flags::TAIL) { CallFlags::TAIL } else { CallFlags::empty() };
            self.call_library(name, flags, &[destination, source, length], Type::VOID);
        }
        Value::NONE
    }

    fn piece_type(&self, size: u32) -> Type {
        if size > self.types.word.bytes() { Type::I64.vector(size / 8) } else { Type::integer(8 * size) }
    }

    fn copy(&mut self, destination: Place, source: Place, pieces: &[(u32, u32)]) {
        let values: List =
            pieces.iter().map(|&(offset, size)| self.load(self.piece_type(size), source.at(offset))).collect();
        for (&(offset, _), value) in pieces.iter().zip(values) {
            self.store(value, destination.at(offset));
        }
    }

    fn fill(&mut self, destination: Place, byte: Value, pieces: &[(u32, u32)]) {
        const SPREAD: u64 = u64::MAX / 0xff;
        let mut value = Value::NONE;
        for &(offset, size) in pieces {
            let ty = self.piece_type(size);
            value = match self.function.as_constant(byte) {
                _ if value != Value::NONE && self.type_of(value) == ty => value,
                Some(byte) => self.pattern(ty, u128::from(byte * SPREAD)),
                None if ty.is_vector() => {
                    let bytes = self.unary(Op::Splat, Type::I8.vector(size), byte);
                    self.bitcast(bytes, ty)
                }
                None if value != Value::NONE && self.type_of(value).is_integer() => self.unary(Op::Truncate, ty, value),
                None => {
                    let wide = self.resize(byte, Sign::Unsigned, ty);
                    self.binary_with(Op::Multiply, wide, SPREAD as i64)
                }
            };
            self.store(value, destination.at(offset));
        }
    }

    pub fn compare_memory(&mut self, comparison: Comparison) {
        let Comparison { areas, bytes, is_ordered, result } = comparison;
        self.rules.context.applied(Mechanism::InlineMemory);
        let (ty, word) = (self.type_of(result), self.types.word);
        let read =
            |this: &mut Self, ty, offset| areas.map(|area| this.load(ty, Place::new(area, Alignment::BYTE).at(offset)));
        let mut answer = self.constant(ty, 0);
        if is_ordered {
            // Each piece, from the last, overrules those after it unless it is equal.
            for (position, (offset, size)) in pieces(bytes, word.bytes(), true).into_iter().rev().enumerate() {
                let [left, right] = read(self, Type::integer(8 * size), offset)
                    .map(|piece| if size == 1 { piece } else { self.operate(Op::SwapBytes, [piece]) });
                let order = self.emit(Instruction::new(Op::ThreeWayCompare(Sign::Unsigned), ty, [left, right]));
                let is_equal = self.compare(Condition::Equal, left, right);
                answer = if position == 0 { order } else { self.select(is_equal, answer, order) };
            }
        } else if bytes != 0 {
            let vector = Type::I8.vector(16);
            let sample = self.function.undefined(vector);
            let uses_vectors = bytes >= 16
                && widest_piece(self.rules) >= 16
                && self.has(Instruction::new(Op::SignBits, Type::I32, [sample]));
            let size = if uses_vectors { 16 } else { word.bytes().min(1 << bytes.ilog2()) };
            let mut all = None;
            for offset in (0..bytes).step_by(size as usize) {
                let piece = if uses_vectors { vector } else { Type::integer(8 * size) };
                let [left, right] = read(self, piece, offset.min(bytes - size));
                let (piece, merge) = match uses_vectors {
                    true => (self.compare(Condition::Equal, left, right), Op::And),
                    false if size == bytes => (self.compare(Condition::NotEqual, left, right), Op::Or),
                    false => (self.binary(Op::Xor, left, right), Op::Or),
                };
                all = Some(all.map_or(piece, |all| self.binary(merge, all, piece)));
            }
            let all = all.unwrap_or(answer);
            let differs = if uses_vectors {
                let equal = self.bitcast(all, Type::I16);
                self.compare_with(Condition::NotEqual, equal, -1)
            } else if size == bytes {
                all
            } else {
                self.compare_with(Condition::NotEqual, all, 0)
            };
            answer = self.resize(differs, Sign::Unsigned, ty);
        }
        self.define(result, answer);
    }
}

/// The most bytes to move at once. 512-bit registers are left alone, since they slow some processors down.
fn widest_piece(rules: &Rules) -> u32 {
    let may_use_vectors = !rules.context.attributes.flags.contains(FunctionFlags::NO_IMPLICIT_FLOAT);
    let vector = if may_use_vectors { rules.types.widest_vector.min(256) } else { 0 };
    vector.max(rules.types.word.bits()) / 8
}

/// A call of `memcmp` or `bcmp` that is short enough to do in line.
pub struct Comparison {
    areas: [Value; 2],
    bytes: u32,
    /// Whether the sign of the result matters.
    is_ordered: bool,
    result: Value,
}

#[inline]
pub fn inline_comparison(rules: &Rules, function: &Function, call: &Instruction) -> Option<Comparison> {
    let context = rules.context;
    let &[left, right, length, callee] = call.operands(&function.lists) else { return None };
    let (bytes, callee) = (function.as_constant(length)?, &function[callee]);
    if callee.op != Op::Global || callee.immediate() != 0 || call.op != Op::Call || !context.optimizes() {
        return None;
    }
    let global = GlobalId::from_raw(callee.index());
    let is_ordered = match context.module.name_of(global) {
        b"memcmp" => true,
        b"bcmp" => false,
        _ => return None,
    };
    let site = &function.calls[call.index() as usize];
    let &[result] = site.results.of(&function.lists) else { return None };
    let is_library = site.callee == Callee::Operand
        && !site.flags.intersects(CallFlags::NO_BUILTIN | CallFlags::MUST_TAIL)
        && !context.module.globals[global].linkage.is_local()
        && [left, right].iter().all(|&area| function.type_of(area) == function.pointer)
        && function.type_of(result) == Type::I32;
    let words = if context.favors_size() {
        1
    } else if is_ordered {
        2
    } else {
        4
    };
    let is_short = bytes <= if rules.types.needs_alignment { 1 } else { words * u64::from(rules.types.word.bytes()) };
    (is_library && is_short && context.allows(Mechanism::InlineMemory)).then_some(Comparison {
        areas: [left, right],
        bytes: bytes as u32,
        is_ordered,
        result,
    })
}
