//! A machine instruction and its memory operand.

use skelp_ir::{GlobalId, Location, Span};

use super::{Operand, SlotId, Width};

/// A row of the target's instruction table, or one of the few opcodes that every target shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opcode(pub u16);

impl Opcode {
    /// (definition, use), of one class. Before allocation it is a hint to share a register.
    pub const COPY: Self = Self(0);
    /// (use), stored to the slot in `address`.
    pub const SPILL: Self = Self(1);
    /// (definition), loaded from the slot in `address`.
    pub const RELOAD: Self = Self(2);
    /// No code, only its operands: it defines an undefined value or the function's parameters, or keeps values alive.
    pub const NOTHING: Self = Self(3);
    /// The slot in `address` holds nothing before its start or after its end.
    pub const LIFETIME_START: Self = Self(4);
    pub const LIFETIME_END: Self = Self(5);
    /// `Frame::unwind[immediate]` holds from here on.
    pub const UNWIND: Self = Self(6);
    /// The terminator of `Exit::Jump`.
    pub const JUMP: Self = Self(7);
    /// A terminator of `Exit::Unreachable` that has no code.
    pub const UNREACHABLE: Self = Self(8);
    /// ([count], definition of the loop counter). It sets the hardware to repeat the loop that the block `address.id`
    /// ends; `immediate` times if it has no count.
    pub const LOOP_START: Self = Self(9);
    /// (use of the loop counter). The terminator of such a block, whose first edge goes round again.
    pub const LOOP_END: Self = Self(10);
    /// Marks `Function::safepoints.list[immediate]`. It counts as a call, and a stack map has its values as uses.
    pub const SAFEPOINT: Self = Self(11);
    /// The first row of a target's table.
    pub const FIRST_OF_TARGET: u16 = 16;
}

bitflags::bitflags! {
    /// What the shared passes need to know of an instruction. The target copies these from its table.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Traits: u8 {
        /// Operands 1 and 2 may be exchanged, their roles staying where they are.
        const COMMUTES = 1 << 0;
        const READS_FLAGS = 1 << 1;
        const WRITES_FLAGS = 1 << 2;
        /// A later instruction reads the flags that this one writes. Until layout, flags never outlive their block.
        const FLAGS_USED = 1 << 3;
        /// It does more than write its definitions and the flags, so it stays even if they are dead.
        const EFFECT = 1 << 4;
        /// A call that returns here, and so needs an aligned stack.
        const CALL = 1 << 5;
        const MAY_THROW = 1 << 6;
        /// It must be neither duplicated nor merged with its like.
        const UNIQUE = 1 << 7;
    }
}

/// What an address is counted from, besides its registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Anchor {
    #[default]
    None,
    /// The frame supplies the base register, which is an operand only if the target adds it then.
    Slot,
    Global,
    /// Indices into the function's lists.
    External,
    Constant,
    Table,
    /// The label numbered `displacement` of the function that is the global `id`.
    Label,
}

/// A memory operand, or the target of a direct call. Its registers are the instruction's last operands: base, then index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Address {
    pub displacement: i32,
    /// Which slot, global, external, constant or table. With no anchor, it may be the [`skelp_ir::Origin`] of an access.
    pub id: u32,
    pub anchor: Anchor,
    pub has_base: bool,
    /// What the index register is multiplied by; zero if there is none.
    pub scale: u8,
    /// The target's: how a symbol is reached, or a segment.
    pub modifier: u8,
}

impl Address {
    #[inline]
    pub fn anchored(anchor: Anchor, id: u32) -> Self {
        Self { anchor, id, ..Self::default() }
    }

    #[inline]
    pub fn of_slot(slot: SlotId) -> Self {
        Self::anchored(Anchor::Slot, slot.raw())
    }

    #[inline]
    pub fn of_global(global: GlobalId) -> Self {
        Self::anchored(Anchor::Global, global.raw())
    }

    #[inline]
    pub fn slot(&self) -> Option<SlotId> {
        (self.anchor == Anchor::Slot).then(|| SlotId::from_raw(self.id))
    }

    #[inline]
    pub fn register_count(&self) -> usize {
        usize::from(self.has_base) + usize::from(self.scale != 0)
    }
}

/// An address with its registers. `base` counts only if `address.has_base`, and `index` only if `address.scale` is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    pub address: Address,
    pub base: Operand,
    pub index: Operand,
}

impl Memory {
    /// A slot, a symbol or an absolute address, with no registers yet.
    #[inline]
    pub fn at(address: Address) -> Self {
        Self { address, base: Operand::NONE, index: Operand::NONE }
    }

    #[inline]
    pub fn based(base: impl Into<Operand>, displacement: i32) -> Self {
        Self::at(Address { displacement, ..Address::default() }).with_base(base)
    }

    #[inline]
    pub fn with_base(self, base: impl Into<Operand>) -> Self {
        Self { address: Address { has_base: true, ..self.address }, base: base.into(), ..self }
    }

    #[inline]
    pub fn with_index(self, index: impl Into<Operand>, scale: u8) -> Self {
        Self { address: Address { scale, ..self.address }, index: index.into(), ..self }
    }

    /// The memory `bytes` further on.
    #[inline]
    pub fn plus(mut self, bytes: i32) -> Self {
        self.address.displacement = self.address.displacement.wrapping_add(bytes);
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub opcode: Opcode,
    pub width: Width,
    /// The target's: which of the row's forms this is.
    pub form: u8,
    /// The target's: a condition code or the like.
    pub condition: u8,
    pub traits: Traits,
    /// An index into `Function::clobbers`, whose first set is empty.
    pub clobbers: u8,
    pub operand_count: u8,
    /// An index into `Function::operands`.
    pub first_operand: u32,
    /// A 64-bit immediate has its upper half in `address.displacement`.
    pub immediate: i32,
    pub address: Address,
    pub location: Location,
}

const _: () = assert!(size_of::<Instruction>() == 32);

impl Instruction {
    /// An instruction with no operands yet.
    #[inline]
    pub fn new(opcode: Opcode, width: Width) -> Self {
        Self {
            opcode,
            width,
            form: 0,
            condition: 0,
            traits: Traits::empty(),
            clobbers: 0,
            operand_count: 0,
            first_operand: 0,
            immediate: 0,
            address: Address::default(),
            location: Location::default(),
        }
    }

    /// No code, and so far no operands.
    #[inline]
    pub fn nothing() -> Self {
        Self::new(Opcode::NOTHING, Width::default())
    }

    /// The terminator of `Exit::Jump`.
    #[inline]
    pub fn jump() -> Self {
        Self::new(Opcode::JUMP, Width::default())
    }

    #[inline]
    pub fn operands(&self) -> Span {
        Span { start: self.first_operand, end: self.first_operand + u32::from(self.operand_count) }
    }

    #[inline]
    pub fn wide_immediate(&self) -> i64 {
        i64::from(self.address.displacement) << 32 | i64::from(self.immediate as u32)
    }

    #[inline]
    pub fn set_wide_immediate(&mut self, immediate: i64) {
        (self.immediate, self.address.displacement) = (immediate as i32, (immediate >> 32) as i32);
    }
}
