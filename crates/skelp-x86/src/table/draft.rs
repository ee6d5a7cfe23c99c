//! Builds an instruction and its operand list from a row.

use skelp_codegen::machine::{Address, Function, Instruction, Operand, Register, Role, Traits, Virtual, Width};

use super::{Condition, Field, Memory, Properties, Row, Shape};
use crate::registers::{RCX, xmm};
use crate::{Features, X86};

bitflags::bitflags! {
    /// `Instruction::form`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Form: u8 {
        /// One operand is the memory at `Instruction::address`.
        const MEMORY = 1 << 0;
        /// That operand comes first: it is the destination, or the left side of a comparison.
        const MEMORY_FIRST = 1 << 1;
        const IMMEDIATE = 1 << 2;
        /// The immediate, or the target of a call, is `Instruction::address`.
        const SYMBOL = 1 << 3;
        /// The immediate is `Instruction::wide_immediate`.
        const WIDE = 1 << 4;
        /// VEX, or EVEX at 512 bits.
        const VEX = 1 << 5;
        const LOCK = 1 << 6;
        const NO_TRACK = 1 << 7;
    }
}

impl Form {
    #[inline]
    pub fn of(instruction: &Instruction) -> Self {
        Self::from_bits_retain(instruction.form)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Register(Operand),
    Immediate(i32),
    Memory(Memory),
    /// A symbol's address as an immediate, or the target of a direct call.
    Symbol(Address),
}

#[derive(Clone, Copy, Debug)]
pub enum Destination {
    Register(Operand),
    Memory(Memory),
}

macro_rules! conversions {
    ($($from:ty => $to:ident :: $variant:ident,)*) => {$(
        impl From<$from> for $to {
            #[inline]
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions! {
    Virtual => Source::Register,
    Register => Source::Register,
    Operand => Source::Register,
    i32 => Source::Immediate,
    Memory => Source::Memory,
    Virtual => Destination::Register,
    Register => Destination::Register,
    Operand => Destination::Register,
    Memory => Destination::Memory,
}

impl X86 {
    #[inline(always)]
    pub fn draft(&self, row: Row, width: Width) -> Draft {
        Draft::new(row, width, self.features)
    }
}

/// An instruction that is being given its operands.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Draft {
    /// All but its operands. It may be adjusted freely; with no registers it is complete, as a recipe is.
    pub instruction: Instruction,
    shape: Shape,
    ties: bool,
    /// How many of the shape's fields are filled.
    position: u8,
    /// Whether the last operand was a tied definition.
    awaits_tie: bool,
    count: u8,
    registers: [Operand; 4],
    base: Operand,
    index: Operand,
}

impl Draft {
    #[inline(always)]
    pub fn new(row: Row, width: Width, features: Features) -> Self {
        let description = row.description();
        let properties = description.properties;
        let vex = properties.contains(Properties::VEX_ONLY)
            || properties.contains(Properties::VEX) && features.contains(Features::AVX);
        let draft = Self {
            instruction: row.instruction(width),
            shape: description.shape,
            ties: description.shape.ties(vex),
            position: 0,
            awaits_tie: false,
            count: 0,
            registers: [Operand::NONE; 4],
            base: Operand::NONE,
            index: Operand::NONE,
        };
        draft.in_form(if vex { Form::VEX } else { Form::empty() })
    }

    /// Gives the destination. Memory stands for the tied source too.
    #[inline(always)]
    pub fn to(mut self, destination: impl Into<Destination>) -> Self {
        match destination.into() {
            Destination::Register(operand) => {
                self.awaits_tie = self.ties;
                self.with_register(operand, if self.ties { Role::TiedDefinition } else { Role::Definition })
            }
            Destination::Memory(memory) => {
                self = self.with_memory(memory).with_traits(Traits::EFFECT);
                self.position += u8::from(self.ties);
                self
            }
        }
    }

    /// Gives the next source.
    #[inline(always)]
    pub fn from(mut self, source: impl Into<Source>) -> Self {
        match source.into() {
            Source::Register(operand) if self.awaits_tie => {
                self.awaits_tie = false;
                self.with_register(operand, Role::TiedUse)
            }
            Source::Register(operand) => {
                let is_extra = self.shape.fields().get(usize::from(self.position)) == Some(&Field::Extra);
                if is_extra && self.ties {
                    let register = if self.shape == Shape::Blend { xmm(0) } else { RCX };
                    self.with_register(Operand { register, ..operand }, Role::FixedUse)
                } else {
                    self.with_register(operand, Role::Use)
                }
            }
            Source::Immediate(immediate) => {
                self.instruction.immediate = immediate;
                self.in_form(Form::IMMEDIATE)
            }
            Source::Memory(memory) => self.with_memory(memory),
            Source::Symbol(address) => {
                self.instruction.address = address;
                self.in_form(Form::IMMEDIATE | Form::SYMBOL)
            }
        }
    }

    /// Gives a `Mov` to a register an immediate of any size.
    #[inline(always)]
    pub fn wide(mut self, immediate: i64) -> Self {
        if self.instruction.width < Width::Bits64 || i32::try_from(immediate).is_ok() {
            return self.from(immediate as i32);
        }
        self.instruction.set_wide_immediate(immediate);
        self.in_form(Form::IMMEDIATE | Form::WIDE)
    }

    #[inline(always)]
    pub fn when(mut self, condition: Condition) -> Self {
        self.instruction.condition = condition as u8;
        self
    }

    #[inline(always)]
    pub fn locked(self) -> Self {
        self.in_form(Form::LOCK).with_traits(Traits::EFFECT)
    }

    /// Exempts an indirect call or jump from branch tracking.
    #[inline(always)]
    pub fn untracked(self) -> Self {
        self.in_form(Form::NO_TRACK)
    }

    #[inline(always)]
    pub fn with_traits(mut self, traits: Traits) -> Self {
        self.instruction.traits |= traits;
        self
    }

    /// Appends the operands to the function's. The instruction is not yet in any block.
    #[inline(always)]
    pub fn finish(self, function: &mut Function) -> Instruction {
        self.finish_with(function, &[])
    }

    /// As `finish`, with further operands that are not encoded, such as the registers of a call.
    #[inline(always)]
    pub fn finish_with(self, function: &mut Function, extra: &[Operand]) -> Instruction {
        let (Self { mut instruction, count, .. }, pool) = (self, &mut function.operands);
        let first = pool.len();
        // Copying all four is cheaper than copying a number that varies.
        pool.extend_from_slice(&self.registers);
        pool.truncate(first + usize::from(count));
        if !extra.is_empty() {
            pool.extend_from_slice(extra);
        }
        if instruction.address.has_base {
            pool.push(self.base);
        }
        if instruction.address.scale != 0 {
            pool.push(self.index);
        }
        if count < 3 {
            instruction.traits -= Traits::COMMUTES;
        }
        Instruction { first_operand: first as u32, operand_count: (pool.len() - first) as u8, ..instruction }
    }

    #[inline(always)]
    fn in_form(mut self, form: Form) -> Self {
        self.instruction.form |= form.bits();
        self
    }

    #[inline(always)]
    fn with_register(mut self, operand: Operand, role: Role) -> Self {
        let role = if operand.role == Role::Use { role } else { operand.role };
        self.registers[usize::from(self.count)] = Operand { role, ..operand };
        self.count += 1;
        self.position += 1;
        self
    }

    #[inline(always)]
    fn with_memory(mut self, memory: Memory) -> Self {
        (self.instruction.address, self.base, self.index) = (memory.address, memory.base, memory.index);
        self.position += 1;
        self.in_form(if self.position == 1 { Form::MEMORY | Form::MEMORY_FIRST } else { Form::MEMORY })
    }
}
