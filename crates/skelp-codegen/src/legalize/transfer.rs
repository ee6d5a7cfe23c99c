//! Copies and fills of memory: in line if they are short or must be, and else by the C library.

use skelp_ir::{Alignment, Build, CallFlags, Condition, Flags, FunctionFlags, Instruction, Op, Sign, Type, Value};
use smallvec::smallvec;

use super::build::Place;
use super::lowering::{List, Lowering};
use super::memory::pieces;
use super::rules::Rules;
use crate::Mechanism;

impl Lowering<'_> {
    /// A `MemoryCopy`, `MemoryMove` or `MemorySet`.
    pub fn lower_transfer(&mut self, instruction: Instruction, alignment: Alignment) -> Value {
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
            self.transfer_in_loop(instruction);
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

    /// Byte by byte, for one that may not be a call.
    fn transfer_in_loop(&mut self, instruction: Instruction) {
        let [destination, source, length] = [0, 1, 2].map(|position| instruction.operand(position));
        let (fills, flags) = (matches!(instruction.op, Op::MemorySet(_)), instruction.flags & Flags::PINNED);
        let (zero, is_needed) =
            (self.constant(self.function.pointer, 0), self.compare_with(Condition::NotEqual, length, 0));
        self.when(is_needed, &[], |this| {
            this.repeat(&[zero], |this, done| {
                let byte_at = |this: &mut Self, base| Place {
                    flags,
                    ..Place::new(this.binary(Op::Add, base, done[0]), Alignment::BYTE)
                };
                let byte = if fills {
                    source
                } else {
                    let from = byte_at(this, source);
                    this.load(Type::I8, from)
                };
                let to = byte_at(this, destination);
                this.store(byte, to);
                let done = this.binary_with(Op::Add, done[0], 1);
                (this.compare(Condition::NotEqual, done, length), smallvec![done])
            });
            List::new()
        });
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
}

/// The most bytes to move at once. 512-bit registers are left alone, since they slow some processors down.
pub fn widest_piece(rules: &Rules) -> u32 {
    let may_use_vectors = !rules.context.attributes.flags.contains(FunctionFlags::NO_IMPLICIT_FLOAT);
    let vector = if may_use_vectors { rules.types.widest_vector.min(256) } else { 0 };
    vector.max(rules.types.word.bits()) / 8
}
