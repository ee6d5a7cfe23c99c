//! Memory operands, and what `Address::modifier` means: a [`Reach`] in the low four bits and a [`Segment`] above.

use skelp_codegen::machine::Address;
pub use skelp_codegen::machine::Memory;

/// How a symbol is reached. Globals, externals, constants, tables and labels are all symbols.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reach {
    /// `symbol(%rip)`, which takes no registers, or the target of a direct call.
    #[default]
    Relative,
    /// `symbol(base, index)` or `$symbol`, in static code.
    Absolute32,
    /// `movabs $symbol`.
    Absolute64,
    /// `symbol@GOTPCREL(%rip)`: the entry that holds the address.
    Got,
    /// `call symbol@PLT`.
    Plt,
    /// `symbol@GOTTPOFF(%rip)`: the entry that holds the offset from the thread pointer.
    GotThreadOffset,
    /// `symbol@TPOFF(base, index)`: the offset from the thread pointer.
    ThreadOffset,
    /// `symbol@DTPOFF(base, index)`: the offset from the result of `Row::LocalDynamic`.
    ModuleOffset,
    /// `movabs $symbol@GOTOFF`: the symbol's distance from the global offset table.
    GotOffset64,
    /// `movabs $symbol@GOT`: the distance of its entry from the start of that table.
    GotEntry64,

    // The rest occur only in the expansions of pseudo rows.
    GeneralDynamic,
    LocalDynamic,
    /// The global offset table itself, as a relative operand or as the distance of a `movabs` from it.
    GotStart,
    GotStart64,
    /// `0(%rip)`, with no symbol.
    NextInstruction,
}

impl Reach {
    #[inline]
    pub fn of(address: &Address) -> Self {
        match address.modifier & 15 {
            1 => Self::Absolute32,
            2 => Self::Absolute64,
            3 => Self::Got,
            4 => Self::Plt,
            5 => Self::GotThreadOffset,
            6 => Self::ThreadOffset,
            7 => Self::ModuleOffset,
            8 => Self::GotOffset64,
            9 => Self::GotEntry64,
            10 => Self::GeneralDynamic,
            11 => Self::LocalDynamic,
            12 => Self::GotStart,
            13 => Self::GotStart64,
            14 => Self::NextInstruction,
            _ => Self::Relative,
        }
    }

    /// `address`, reached this way.
    #[inline]
    pub fn apply(self, address: Address) -> Address {
        Address { modifier: address.modifier & !15 | self as u8, ..address }
    }

    /// Whether it is counted from the instruction, and so leaves no room for registers.
    #[inline]
    pub fn is_relative(self) -> bool {
        !self.is_wide() && !matches!(self, Self::Absolute32 | Self::ThreadOffset | Self::ModuleOffset)
    }

    #[inline]
    pub fn is_wide(self) -> bool {
        matches!(self, Self::Absolute64 | Self::GotOffset64 | Self::GotEntry64 | Self::GotStart64)
    }

    /// What follows the symbol's name in assembly text.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Got => "@GOTPCREL",
            Self::Plt => "@PLT",
            Self::GotThreadOffset => "@GOTTPOFF",
            Self::ThreadOffset => "@TPOFF",
            Self::ModuleOffset => "@DTPOFF",
            Self::GotOffset64 => "@GOTOFF",
            Self::GotEntry64 => "@GOT",
            Self::GeneralDynamic => "@TLSGD",
            Self::LocalDynamic => "@TLSLD",
            _ => "",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Segment {
    Fs = 1 << 4,
    Gs = 2 << 4,
}

impl Segment {
    #[inline]
    pub fn of(address: &Address) -> Option<Self> {
        match address.modifier >> 4 {
            0 => None,
            1 => Some(Self::Fs),
            _ => Some(Self::Gs),
        }
    }

    /// `address`, in this segment.
    #[inline]
    pub fn apply(self, address: Address) -> Address {
        Address { modifier: address.modifier & 15 | self as u8, ..address }
    }
}
