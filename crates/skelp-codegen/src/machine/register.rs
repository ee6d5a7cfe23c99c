//! Physical and virtual registers, and operands.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use skelp_ir::index_type;

/// A physical register, numbered by the target from 0 to 63. Its narrower views share the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(pub u8);

impl Register {
    pub const NONE: Self = Self(u8::MAX);

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// On a target with pairs, the one made of `low`, which is even and below 32, and the register after it.
    #[inline]
    pub const fn pair(low: Self) -> Self {
        Self(32 + low.0)
    }

    #[inline]
    pub const fn is_pair(self) -> bool {
        self.0 & 0xe1 == 32
    }

    /// On a target with pairs, the others that share bits with this one: its halves, or its pair.
    #[inline]
    pub const fn overlaps(self) -> RegisterSet {
        match self.0 {
            ..32 => RegisterSet(1 << (32 + (self.0 & !1))),
            _ if self.is_pair() => RegisterSet(3 << (self.0 - 32)),
            _ => RegisterSet::EMPTY,
        }
    }

    /// The lower and the upper half of a pair.
    #[inline]
    pub const fn halves(self) -> [Self; 2] {
        [Self(self.0 - 32), Self(self.0 - 31)]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegisterSet(pub u64);

impl RegisterSet {
    pub const EMPTY: Self = Self(0);
    /// What [`Register::pair`] can give.
    pub const PAIRS: Self = Self(0x5555_5555 << 32);

    pub const fn of(mut registers: &[Register]) -> Self {
        let mut set = Self::EMPTY;
        while let [first, rest @ ..] = registers {
            (set, registers) = (set.with(*first), rest);
        }
        set
    }

    #[inline]
    pub const fn with(self, register: Register) -> Self {
        Self(self.0 | 1 << register.0)
    }

    #[inline]
    pub const fn without(self, register: Register) -> Self {
        Self(self.0 & !(1 << register.0))
    }

    #[inline]
    pub const fn contains(self, register: Register) -> bool {
        self.0 >> register.0 & 1 != 0
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn first(self) -> Option<Register> {
        (!self.is_empty()).then(|| Register(self.0.trailing_zeros() as u8))
    }

    /// On a target with pairs, the set with each pair replaced by its halves.
    #[inline]
    pub const fn unpaired(self) -> Self {
        Self((self.0 & !Self::PAIRS.0) | (((self.0 & Self::PAIRS.0) >> 32) * 3))
    }

    /// On a target with pairs, every register that shares bits with one of these.
    #[inline]
    pub const fn overlapping(self) -> Self {
        let halves = self.unpaired().0;
        Self(halves | (halves | halves >> 1) << 32 & Self::PAIRS.0)
    }

    /// The registers in order of number.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Register> {
        std::iter::from_fn(move || self.first().inspect(|_| self.0 &= self.0 - 1))
    }
}

impl BitOr for RegisterSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for RegisterSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegisterSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for RegisterSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// A bank of interchangeable registers. No register is in two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    General,
    /// Floating-point and vector registers.
    Vector,
}

impl Class {
    pub const ALL: [Self; 2] = [Self::General, Self::Vector];
    /// A target that keeps 64 bits in two general registers has no others, and its pairs are the second class.
    pub const PAIR: Self = Self::Vector;
}

/// The size of an operation or of a register's contents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    #[default]
    Bits8,
    Bits16,
    Bits32,
    Bits64,
    Bits128,
    Bits256,
    Bits512,
}

impl Width {
    /// The least width that holds `bits`, which is 1 to 512.
    #[inline]
    pub const fn holding(bits: u32) -> Self {
        use Width::*;
        let logarithm = 32 - (bits.saturating_sub(1) >> 3).leading_zeros();
        [Bits8, Bits16, Bits32, Bits64, Bits128, Bits256, Bits512, Bits512][logarithm as usize & 7]
    }

    #[inline]
    pub const fn bytes(self) -> u32 {
        1 << self as u32
    }

    #[inline]
    pub const fn bits(self) -> u32 {
        8 << self as u32
    }
}

index_type! {
    pub struct Virtual = "%{}"
}

index_type! {
    pub struct RecipeId = "recipe{}"
}

#[derive(Clone, Copy, Debug)]
pub struct VirtualData {
    pub class: Class,
    /// What a copy or spill must preserve: at least 32 bits. It may be more than the definition writes, where a use
    /// relies on the zeros above.
    pub width: Width,
    /// How to make the value again anywhere, or `NONE`.
    pub recipe: RecipeId,
    /// Set if no instruction defines it. Its uses are then only of the kinds that copy (`FixedUse`, `TiedUse` and edge
    /// arguments), and each is served by its recipe.
    pub floating: bool,
}

/// What an instruction does with an operand.
///
/// An instruction runs in four steps: (0) fixed and tied uses are copied, all at once, to where they must be; (1) uses
/// are read, and early and tied definitions begin; (2) clobbers and the other definitions are written; (3) fixed
/// definitions are copied out, all at once. Values that are only copied need not be in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Use,
    /// Wanted in `Operand::register`, which keeps it unless the instruction defines or clobbers that register.
    FixedUse,
    /// Wanted in the register of the `TiedDefinition` just before it in the list.
    TiedUse,
    Definition,
    /// Shares a register with no use. A scratch register is an early definition that nothing uses.
    EarlyDefinition,
    TiedDefinition,
    /// Appears in `Operand::register`, which a `Use` may share. An instruction that writes the register before it has
    /// read its uses also gives it a `FixedUse`.
    FixedDefinition,
}

impl Role {
    #[inline]
    pub fn is_definition(self) -> bool {
        self as u8 >= Self::Definition as u8
    }

    #[inline]
    pub fn is_fixed(self) -> bool {
        matches!(self, Self::FixedUse | Self::FixedDefinition)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// Still set after allocation. `NONE` for a fixed operand that only reserves its register, for a bare `Use` of a
    /// register that is never allocated, and in code made after allocation.
    pub value: Virtual,
    pub role: Role,
    /// `NONE` before allocation, unless the role is fixed or `value` is `NONE`.
    pub register: Register,
}

impl Operand {
    /// What fills a place that has no operand.
    pub const NONE: Self = Self::physical(Role::Use, Register::NONE);

    #[inline]
    pub const fn new(role: Role, value: Virtual) -> Self {
        Self { value, role, register: Register::NONE }
    }

    #[inline]
    pub const fn used(value: Virtual) -> Self {
        Self::new(Role::Use, value)
    }

    #[inline]
    pub const fn defined(value: Virtual) -> Self {
        Self::new(Role::Definition, value)
    }

    #[inline]
    pub const fn fixed_use(value: Virtual, register: Register) -> Self {
        Self { value, role: Role::FixedUse, register }
    }

    #[inline]
    pub const fn fixed_definition(value: Virtual, register: Register) -> Self {
        Self { value, role: Role::FixedDefinition, register }
    }

    /// An operand that allocation leaves alone, such as the stack pointer.
    #[inline]
    pub const fn physical(role: Role, register: Register) -> Self {
        Self { value: Virtual::NONE, role, register }
    }
}

impl From<Virtual> for Operand {
    #[inline]
    fn from(value: Virtual) -> Self {
        Self::used(value)
    }
}

impl From<Register> for Operand {
    #[inline]
    fn from(register: Register) -> Self {
        Self::physical(Role::Use, register)
    }
}
