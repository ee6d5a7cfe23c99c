//! Promotes locals whose address goes nowhere to values.
//!
//! A front end may keep every variable in an `alloca` and leave the rest to the optimiser. Each such local is cut into
//! fields, each field becomes a variable, and each access becomes reads or writes of variables:
//!
//! ```text
//! store a, local+0;  store b, local+4;  v = load i64 local    =>    v = extend a | extend b << 32
//! ```
//!
//! Memory is taken to be little-endian.

mod fields;
mod variables;

use skelp_ir::{
    Access, Alignment, Block, Build, CallFlags, Function, Instruction, Local, LocalContents, Op, Replacements, Sign,
    Span, System, Type, Value,
};

use self::fields::{Field, Fields};
use self::variables::Variables;
use super::edit::Edit;
use super::locals::Place;
use crate::control_flow::{ControlFlow, ControlFlowAnalysis};
use crate::{Context, Mechanism};

#[derive(Default)]
pub struct Promotion {
    fields: Fields,
    variables: Variables,
    replacements: Replacements,
    analysis: ControlFlowAnalysis,
    /// The instructions that the blocks had, in their order.
    originals: Vec<Span>,
    copied: Vec<Value>,
}

impl Promotion {
    /// Returns whether it promoted anything. If so, `flow` has the order, predecessors and dominators.
    pub fn run(&mut self, context: &Context, function: &mut Function, flow: &mut ControlFlow) -> bool {
        if !context.allows(Mechanism::Promotion) || !self.fields.find(function) || may_return_twice(function) {
            return false;
        }
        self.analysis.find_dominators(function, flow);
        self.variables.reset(self.fields.fields.iter().map(|field| field.ty));
        self.replacements.clear();
        self.originals.clear();
        for &block in &flow.order {
            let old = function.begin_block(block);
            self.originals.push(old);
            let Self { fields, variables, replacements, copied, .. } = self;
            let mut rewriter = Rewriter { function, block, fields, variables, replacements, copied };
            old.range().for_each(|position| rewriter.rewrite(rewriter.function.order[position]));
            function.end_block(block);
        }
        if !self.variables.settle(function, flow, &mut self.replacements) {
            flow.order.iter().zip(&self.originals).for_each(|(&block, &old)| function.blocks[block].instructions = old);
            return false;
        }

        for block in function.blocks.indices().filter(|&block| !flow.blocks[block].is_reachable()) {
            function.clear_block(block);
        }
        self.replacements.apply(function);
        for local in (0..function.locals.len()).filter(|&local| self.fields.of(local).is_some()) {
            for field in self.fields.of(local).unwrap_or_default().of(&self.fields.fields) {
                function.debug.note_field(local, field.start..field.end, function.locals[local].size);
            }
            function.locals[local] = Local { size: 0, alignment: Alignment::BYTE, contents: LocalContents::Plain };
            context.applied(Mechanism::Promotion);
        }
        true
    }
}

/// After a second return, memory holds what was last stored, along a path that no edge shows.
fn may_return_twice(function: &Function) -> bool {
    function.calls.iter().any(|call| call.flags.contains(CallFlags::RETURNS_TWICE))
        || function.values.iter().any(|instruction| instruction.op == Op::System(System::SetJump))
}

/// Writes one block afresh.
struct Rewriter<'a> {
    function: &'a mut Function,
    block: Block,
    fields: &'a Fields,
    variables: &'a mut Variables,
    replacements: &'a mut Replacements,
    copied: &'a mut Vec<Value>,
}

impl Rewriter<'_> {
    #[inline]
    fn rewrite(&mut self, value: Value) {
        let instruction = self.function[value];
        self.function.location = instruction.location;
        match instruction.op {
            Op::Load if let Some(place) = self.promoted(instruction.operand(0)) => {
                let loaded = self.read(place, instruction.ty);
                self.replacements.insert(self.function, value, loaded);
            }
            Op::Store if let Some(place) = self.promoted(instruction.operand(1)) => {
                self.write(place, instruction.operand(0))
            }
            Op::Offset if self.promoted(value).is_some() => {}
            Op::MemorySet(_) if let Some(place) = self.promoted(instruction.operand(0)) => {
                self.fill(place, &instruction)
            }
            Op::MemoryCopy(alignment) | Op::MemoryMove(alignment)
                if self.promoted(instruction.operand(0)).or(self.promoted(instruction.operand(1))).is_some() =>
            {
                self.copy(&instruction, alignment);
            }
            Op::LifetimeStart | Op::LifetimeEnd if let Some(fields) = self.fields.of(instruction.index() as usize) => {
                for number in fields.range().filter(|_| instruction.op == Op::LifetimeStart) {
                    let undefined = self.function.undefined(self.fields.fields[number].ty);
                    self.assign(number, undefined);
                }
            }
            _ => self.function.order.push(value),
        }
    }

    #[inline]
    fn assign(&mut self, field: usize, value: Value) {
        self.function.debug.note_store(field, value, self.function.location);
        self.variables.write(self.block, field, value);
    }

    #[inline]
    fn promoted(&self, address: Value) -> Option<Place> {
        Place::of(self.function, address).filter(|place| self.fields.of(place.local).is_some())
    }

    #[inline]
    fn read(&mut self, place: Place, ty: Type) -> Value {
        let bits = Type::integer(8 * ty.bytes());
        let mut whole = None;
        for (number, field) in self.fields.overlapping(place, ty.bytes().into()) {
            let value = self.variables.read(self.function, self.block, number);
            if field.start == place.offset && field.ty.bytes() == ty.bytes() {
                return convert(self.function, value, ty);
            }
            let mut part = extract(self.function, value, place.offset.saturating_sub(field.start), bits);
            if field.start > place.offset {
                part = self.function.binary_with(Op::ShiftLeft, part, 8 * (field.start - place.offset) as i64);
            }
            whole = Some(whole.map_or(part, |lower| self.function.binary(Op::Or, lower, part)));
        }
        match whole {
            Some(whole) => convert(self.function, whole, ty),
            None => self.function.undefined(ty),
        }
    }

    #[inline]
    fn write(&mut self, place: Place, value: Value) {
        for (number, field) in self.fields.overlapping(place, self.function.type_of(value).bytes().into()) {
            let part = extract(self.function, value, field.start - place.offset, field.ty);
            self.assign(number, part);
        }
    }

    fn fill(&mut self, place: Place, instruction: &Instruction) {
        let [byte, size] = [1, 2].map(|position| self.function[instruction.operand(position)].immediate());
        let word = u64::from_ne_bytes([byte as u8; 8]);
        for (number, Field { ty, .. }) in self.fields.overlapping(place, size) {
            let bits = Type::integer(ty.bits());
            let value = match ty.bits() {
                _ if byte == 0 => self.function.splat_constant(ty, 0),
                ..=64 => self.function.constant(bits, word),
                _ => {
                    let words = (0..ty.bits()).step_by(64).map(|start| word & Type::integer(ty.bits() - start).mask());
                    self.function.wide_constant(bits, words)
                }
            };
            let value = convert(self.function, value, ty);
            self.assign(number, value);
        }
    }

    /// Copies field by field, to or from a promoted local.
    fn copy(&mut self, instruction: &Instruction, alignment: Alignment) {
        let (destination, source) = instruction.pair();
        let size = self.function[instruction.operand(2)].immediate();
        let access = |distance| Access::aligned(alignment.at_offset(distance));
        match (self.promoted(destination), self.promoted(source)) {
            (Some(to), from) => {
                // The two may be one local, so everything is read before anything is written.
                for (_, field) in self.fields.overlapping(to, size) {
                    let distance = field.start - to.offset;
                    let value = if let Some(from) = from {
                        self.read(Place { offset: from.offset + distance, ..from }, field.ty)
                    } else {
                        let address = self.function.offset(source, distance as i64);
                        self.function.load(field.ty, address, access(distance))
                    };
                    self.copied.push(value);
                }
                for (index, (number, _)) in self.fields.overlapping(to, size).enumerate() {
                    self.assign(number, self.copied[index]);
                }
                self.copied.clear();
            }
            (None, Some(from)) => {
                for (_, field) in self.fields.overlapping(from, size) {
                    let (start, end) = (field.start.max(from.offset), field.end.min(from.offset + size));
                    let is_whole = (start, end) == (field.start, field.end);
                    let ty = if is_whole { field.ty } else { Type::integer(8 * (end - start) as u32) };
                    let value = self.read(Place { offset: start, ..from }, ty);
                    let address = self.function.offset(destination, (start - from.offset) as i64);
                    self.function.store(value, address, access(start - from.offset));
                }
            }
            (None, None) => {}
        }
    }
}

/// What a load of `ty` gives, `offset` bytes past where `value` was stored, with zeros beyond its end.
#[inline]
fn extract(function: &mut Function, mut value: Value, offset: u64, ty: Type) -> Value {
    if offset != 0 {
        value = convert(function, value, Type::integer(8 * function.type_of(value).bytes()));
        value = function.binary_with(Op::ShiftRight(Sign::Unsigned), value, 8 * offset as i64);
    }
    convert(function, value, ty)
}

/// The bits of `value` as `ty`, cut short or extended with zeros.
#[inline]
fn convert(function: &mut Function, mut value: Value, ty: Type) -> Value {
    let from = function.type_of(value);
    if from == ty {
        return value;
    }
    if from.bits() != ty.bits() {
        value = function.bitcast(value, Type::integer(from.bits()));
        value = function.resize(value, Sign::Unsigned, Type::integer(ty.bits()));
    }
    function.bitcast(value, ty)
}
