//! The instruction table. Building, encoding, printing and packing all read an instruction's one [`Row`].
//!
//! A row has a class, the assembler's syntax and the bits of the encoding, in the [`notation`]:
//!
//! ```text
//! LoadIf = load("if (!Pp.new) Vd = mem%(Rb+##u6$)", "01000!n1zzwbbbbb--0ppiiiiiiddddd")
//!
//! Row::LoadIf.at(Bits16).marked(Marks::NEGATED | Marks::UNSIGNED)        if (!p0) r1 = memuh(r2+#6)
//! ```
//!
//! An instruction's operands are the row's registers in the order of [`Field`], and then any that the encoding does not
//! name, such as the arguments of a call. A slot has no base register until the frame is finished.

mod encode;
mod notation;
mod print;
mod rows;

pub use encode::{Concrete, Words, deposit};
pub use notation::{Field, Immediate};
pub use rows::Row;
use skelp_codegen::machine::{Address, Instruction, Opcode, Traits, Width};

/// The architecture's classes, which decide what may share a packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Alu32,
    Xtype,
    Load,
    Store,
    /// Reads, changes and writes memory.
    Memop,
    /// A store or jump that takes a register from another instruction of its packet.
    NewValue,
    Jump,
    JumpRegister,
    Control,
    System,
}

#[derive(Clone, Copy, Debug)]
pub struct Description {
    pub kind: Kind,
    /// A bit for each slot that it may go in.
    pub slots: u8,
    /// Whether it reads or writes memory. A row with a size accesses the instruction's width.
    pub loads: bool,
    pub stores: bool,
    pub is_float: bool,
    pub syntax: &'static str,
    /// The fixed bits, and the bits of each field. The parse bits are zero.
    bits: u32,
    masks: [u32; Field::ALL.len()],
    /// A bit for each field that it has.
    fields: u32,
    /// What `Field::Number` and `Field::Second` hold.
    pub immediates: [Immediate; 2],
    /// The register that comes from another instruction of the packet.
    pub new_value: Option<Field>,
    /// Whether the word means something else without an extender.
    pub is_always_extended: bool,
    /// The same operation under a guard, and as a new-value store. Their immediates may be shorter.
    pub predicated: Option<Row>,
    pub forwarded: Option<Row>,
}

impl Description {
    #[inline]
    pub const fn has(&self, field: Field) -> bool {
        self.fields >> field as u32 & 1 != 0
    }

    /// Where the register of `field` is among the operands. `Field::Tied` has two, the definition first.
    #[inline]
    pub const fn position(&self, field: Field) -> usize {
        let before = self.fields & ((1 << field as u32) - 1);
        (before.count_ones() + (before >> Field::Tied as u32 & 1)) as usize
    }

    /// What `field` holds, which is `Field::Number` or `Field::Second`.
    #[inline]
    pub const fn immediate(&self, field: Field) -> &Immediate {
        &self.immediates[field as usize - Field::REGISTERS]
    }

    /// How many operands the encoding names.
    #[inline]
    pub const fn named_operands(&self) -> usize {
        self.position(Field::Number)
    }
}

bitflags::bitflags! {
    /// The variations of a row, in `Instruction::condition`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u8 {
        /// A guard must be false, or a comparison gives the opposite answer.
        const NEGATED = 1;
        /// The guard is computed in the same packet.
        const NEW = 2;
        /// A jump is likely.
        const TAKEN = 4;
        /// A narrow load fills with zeros.
        const UNSIGNED = 8;
        /// A jump within the function has an extender.
        const FAR = 16;
        /// These two are of its packet: see `packet::Seat`.
        const ENDS_LOOP = 32;
        const ORDERED = 64;
    }
}

/// The choice of a row that shifts, in the low bits of `Instruction::form`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    RightSigned,
    Right,
    Left,
    Rotate,
}

impl Row {
    /// The row of an instruction that has code. That includes copies, spills, reloads and plain jumps.
    #[inline]
    pub fn of(instruction: &Instruction) -> Option<Self> {
        match instruction.opcode {
            Opcode::COPY if instruction.width == Width::Bits64 => Some(Self::TransferPair),
            Opcode::COPY => Some(Self::Transfer),
            Opcode::SPILL => Some(Self::Store),
            Opcode::RELOAD => Some(Self::Load),
            Opcode::JUMP => Some(Self::Jump),
            Opcode::LOOP_START if instruction.operand_count == 1 => Some(Self::Loop0Immediate),
            Opcode::LOOP_START => Some(Self::Loop0),
            opcode => Self::with_opcode(opcode),
        }
    }

    /// An instruction with no operands yet. Only a row with a size reads `width`.
    #[inline]
    pub fn at(self, width: Width) -> Instruction {
        let description = self.description();
        let has_effect = description.stores || description.kind == Kind::System;
        let traits = if has_effect { Traits::EFFECT } else { Traits::empty() };
        Instruction { traits, ..Instruction::new(self.opcode(), width) }
    }

    #[inline]
    pub fn plain(self) -> Instruction {
        self.at(Width::Bits32)
    }

    /// The row `count` further down the table, where related rows are in order.
    #[inline]
    pub fn plus(self, count: usize) -> Self {
        Self::ALL[self as usize + count]
    }

    /// An instruction whose `Field::Second` is `immediate`.
    #[inline]
    pub fn with(self, immediate: i32) -> Instruction {
        Instruction { immediate, ..self.plain() }
    }

    /// An instruction whose `Field::Number` is `number`.
    #[inline]
    pub fn numbered(self, number: i32) -> Instruction {
        self.plain().with_address(Address { displacement: number, ..Address::default() })
    }

    /// Whether `value` fits `field`, which is one of the two immediates, with no extender.
    #[inline]
    pub fn holds(self, field: Field, value: i32, width: Width) -> bool {
        self.description().immediate(field).scaled(value, width).is_some()
    }
}

/// The parts of an instruction that rows read.
pub trait Details: Sized {
    fn marks(&self) -> Marks;

    fn marked(self, marks: Marks) -> Self;

    fn shifting(self, shift: Shift) -> Self;

    fn with_address(self, address: Address) -> Self;

    fn with_second(self, immediate: i32) -> Self;

    /// Until the frame is finished: that only the lower (0) or upper (1) half of the pair at `position` is meant.
    fn with_half(self, position: usize, half: usize) -> Self;

    fn half_at(&self, position: usize) -> Option<usize>;

    /// It stays where it is, even if nothing uses its result.
    fn volatile(self) -> Self;

    /// The same operands and details for another row.
    fn as_row(&self, row: Row) -> Self;
}

impl Details for Instruction {
    #[inline]
    fn marks(&self) -> Marks {
        Marks::from_bits_retain(self.condition)
    }

    #[inline]
    fn marked(self, marks: Marks) -> Self {
        Self { condition: self.condition | marks.bits(), ..self }
    }

    #[inline]
    fn shifting(self, shift: Shift) -> Self {
        Self { form: self.form & !3 | shift as u8, ..self }
    }

    #[inline]
    fn with_address(self, address: Address) -> Self {
        Self { address, ..self }
    }

    #[inline]
    fn with_second(self, immediate: i32) -> Self {
        Self { immediate, ..self }
    }

    #[inline]
    fn with_half(mut self, position: usize, half: usize) -> Self {
        self.address.modifier |= 1 << position;
        self.form |= (half as u8) << (2 + position);
        self
    }

    #[inline]
    fn half_at(&self, position: usize) -> Option<usize> {
        (self.address.modifier >> position & 1 != 0).then(|| usize::from(self.form >> (2 + position) & 1))
    }

    #[inline]
    fn volatile(self) -> Self {
        Self { traits: self.traits | Traits::EFFECT | Traits::UNIQUE, ..self }
    }

    #[inline]
    fn as_row(&self, row: Row) -> Self {
        Self { opcode: row.opcode(), ..*self }
    }
}
