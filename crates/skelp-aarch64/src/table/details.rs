//! What an instruction holds besides its row, its width and its registers.

use skelp_codegen::machine::{Address, Instruction, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Equal,
    NotEqual,
    AboveOrEqual,
    Below,
    Negative,
    NotNegative,
    Overflow,
    NoOverflow,
    Above,
    BelowOrEqual,
    GreaterOrEqual,
    Less,
    Greater,
    LessOrEqual,
}

impl Condition {
    pub const NAMES: [&str; 14] = ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"];

    #[inline]
    pub fn from_number(number: u8) -> Self {
        use Condition::*;
        let of_one_flag = [Equal, NotEqual, AboveOrEqual, Below, Negative, NotNegative, Overflow, NoOverflow];
        let of_several = [Above, BelowOrEqual, GreaterOrEqual, Less, Greater, LessOrEqual, Equal, Equal];
        (if number < 8 { of_one_flag } else { of_several })[usize::from(number & 7)]
    }

    #[inline]
    pub fn inverted(self) -> Self {
        Self::from_number(self as u8 ^ 1)
    }

    /// A setting of the flags N, Z, C and V for which it holds.
    pub fn witness(self) -> u8 {
        use Condition::*;
        match self {
            Negative | Less => 8,
            Equal | LessOrEqual => 4,
            AboveOrEqual | Above => 2,
            Overflow => 1,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Left,
    Right,
    RightSigned,
    Rotate,
}

/// How an address is used, kept in `Address::modifier`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Of a symbol: its own address, in a page and the low twelve bits.
    Plain,
    /// The index has 32 bits.
    UnsignedIndex,
    SignedIndex,
    /// The displacement is added to the base register, before or after the access.
    PreIndex,
    PostIndex,
    /// The symbol's entry in the global offset table.
    Got,
    /// The entry there that holds its offset from the thread pointer.
    ThreadGot,
    /// The entry there that holds a function to find that offset, and its argument.
    Descriptor,
    /// The two halves of that offset.
    ThreadHigh,
    ThreadLow,
    /// The symbol's own address, 16 bits at a time.
    Far,
}

impl Mode {
    #[inline]
    pub fn of(address: &Address) -> Self {
        use Mode::*;
        const ALL: [Mode; 11] = [
            Plain,
            UnsignedIndex,
            SignedIndex,
            PreIndex,
            PostIndex,
            Got,
            ThreadGot,
            Descriptor,
            ThreadHigh,
            ThreadLow,
            Far,
        ];
        ALL.get(usize::from(address.modifier)).copied().unwrap_or(Plain)
    }

    #[inline]
    pub fn apply(self, address: Address) -> Address {
        Address { modifier: self as u8, ..address }
    }
}

/// The address `displacement` bytes from a base register.
#[inline]
pub fn from_base(displacement: i32) -> Address {
    Address { displacement, has_base: true, ..Address::default() }
}

/// The bits of `Instruction::condition` in an atomic instruction.
pub const ACQUIRE: u8 = 1;
pub const RELEASE: u8 = 2;

// `Instruction::form` has a bit for each of four register fields that names the zero register, then these.
const LANE_SHIFT: u8 = 4;
const VOLATILE: u8 = 1 << 6;

pub trait Details: Sized {
    /// The width of a lane, or of the float in a conversion.
    fn lane(&self) -> Width;
    fn with_lane(self, lane: Width) -> Self;

    /// Whether register field number `field` names the zero register, and so has no operand.
    fn is_zero(&self, field: usize) -> bool;
    fn with_zero(self, field: usize) -> Self;

    /// Whether an access must stay as it is.
    fn is_volatile(&self) -> bool;
    fn volatile(self) -> Self;

    fn with(self, immediate: i32) -> Self;
    fn with_wide(self, immediate: i64) -> Self;
    fn with_address(self, address: Address) -> Self;
    fn when(self, condition: Condition) -> Self;

    /// Two small immediates, in the order in which they are printed.
    fn with_pair(self, first: u32, second: u32) -> Self {
        self.with((first << 8 | second) as i32)
    }

    fn shifted(self, shift: Shift, amount: u32) -> Self {
        self.with_pair(shift as u32, amount)
    }

    /// The last register is extended from `from`, and then shifted left.
    fn extended(self, from: Width, is_signed: bool, amount: u32) -> Self {
        self.with_pair(from as u32 | u32::from(is_signed) << 2, amount)
    }
}

impl Details for Instruction {
    #[inline]
    fn lane(&self) -> Width {
        [Width::Bits8, Width::Bits16, Width::Bits32, Width::Bits64][usize::from(self.form >> LANE_SHIFT & 3)]
    }

    #[inline]
    fn with_lane(self, lane: Width) -> Self {
        Self { form: self.form & !(3 << LANE_SHIFT) | (lane as u8 & 3) << LANE_SHIFT, ..self }
    }

    #[inline]
    fn is_zero(&self, field: usize) -> bool {
        self.form >> field & 1 != 0
    }

    #[inline]
    fn with_zero(self, field: usize) -> Self {
        Self { form: self.form | 1 << field, ..self }
    }

    #[inline]
    fn is_volatile(&self) -> bool {
        self.form & VOLATILE != 0
    }

    #[inline]
    fn volatile(self) -> Self {
        Self { form: self.form | VOLATILE, traits: self.traits | skelp_codegen::machine::Traits::EFFECT, ..self }
    }

    #[inline]
    fn with(self, immediate: i32) -> Self {
        Self { immediate, ..self }
    }

    #[inline]
    fn with_wide(mut self, immediate: i64) -> Self {
        self.set_wide_immediate(immediate);
        self
    }

    #[inline]
    fn with_address(self, address: Address) -> Self {
        Self { address, ..self }
    }

    #[inline]
    fn when(self, condition: Condition) -> Self {
        Self { condition: condition as u8, ..self }
    }
}
