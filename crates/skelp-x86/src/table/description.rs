//! What a row says, and the words in which rows are written.

use skelp_codegen::machine::{Traits, Width};

use crate::Features;

/// Where an operand goes in the encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// The `reg` field of the ModRM byte.
    Register,
    /// Its `r/m` field: the one operand that may be memory.
    Memory,
    /// The `vvvv` field of VEX. Without VEX the operand is tied to its neighbour, and is not encoded.
    Vex,
    /// `cl`, or the mask of a blend: `xmm0`, or with VEX any register.
    Extra,
    /// A tied use, which is not encoded.
    Tied,
}

/// The operands of a row in the order that they are given. `m` may be memory; an immediate may follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// None.
    Bare,
    /// `m`, read or written.
    Single,
    /// `d = op m`. A row with a store code also has `m = a`.
    Unary,
    /// `d = op m`, in the low lane only; the other lanes are left undefined.
    Convert,
    /// `m = op a`.
    Extract,
    /// `d = a op m`, tied without VEX. A row with a store code also has `m op= b`.
    Binary,
    /// `d = m op b`.
    Swapped,
    /// `d = op m`, tied without VEX.
    Modify,
    /// `d = m op count`, tied, by an immediate or `cl`.
    Shift,
    /// `d = m op b`, tied.
    Combine,
    /// `d = op(m, b, count)`, tied, by an immediate or `cl`.
    DoubleShift,
    /// `a, m`. A row with a store code also has `m, b`.
    Compare,
    /// `m, b`.
    Probe,
    /// `d = a`, tied, exchanged with `m`.
    Exchange,
    /// `d = op(a, b, m)`, always tied.
    Ternary,
    /// `d = op(a, m, mask)`. Without VEX it is tied, and the mask is in `xmm0`.
    Blend,
    /// `m = mask, a`.
    MaskedStore,
    /// `d = a`, tied; `scratch = mask`, tied; then memory with a vector index.
    Gather,
    /// `d`, which also fills the fields of the sources.
    Idiom,
}

impl Shape {
    #[inline(always)]
    pub const fn fields(self) -> &'static [Field] {
        use Field::*;
        match self {
            Self::Bare => &[],
            Self::Single => &[Memory],
            Self::Idiom => &[Register],
            Self::Unary | Self::Convert | Self::Compare => &[Register, Memory],
            Self::Extract | Self::Probe => &[Memory, Register],
            Self::Binary | Self::Exchange => &[Register, Vex, Memory],
            Self::Swapped => &[Register, Memory, Vex],
            Self::Modify => &[Vex, Memory],
            Self::Shift => &[Vex, Memory, Extra],
            Self::Combine => &[Vex, Memory, Register],
            Self::DoubleShift => &[Vex, Memory, Register, Extra],
            Self::Ternary => &[Register, Tied, Vex, Memory],
            Self::Blend => &[Register, Vex, Memory, Extra],
            Self::MaskedStore => &[Memory, Vex, Register],
            Self::Gather => &[Register, Tied, Vex, Tied, Memory],
        }
    }

    /// Whether the destination shares a register with the first source.
    #[inline(always)]
    pub const fn ties(self, vex: bool) -> bool {
        match self {
            Self::Binary | Self::Modify | Self::Blend => !vex,
            Self::Shift | Self::Combine | Self::DoubleShift | Self::Exchange | Self::Ternary | Self::Gather => true,
            _ => false,
        }
    }
}

/// The size of a register or of a memory access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// The instruction's width.
    Whole,
    Half,
    Quarter,
    Eighth,
    Fixed(Width),
}

impl Size {
    #[inline]
    pub fn at(self, width: Width) -> Width {
        match self {
            Self::Whole => width,
            Self::Half => Width::holding(width.bits() / 2),
            Self::Quarter => Width::holding(width.bits() / 4),
            Self::Eighth => Width::holding(width.bits() / 8),
            Self::Fixed(width) => width,
        }
    }
}

pub(super) const BYTE: Size = Size::Fixed(Width::Bits8);
pub(super) const WORD: Size = Size::Fixed(Width::Bits16);
pub(super) const LONG: Size = Size::Fixed(Width::Bits32);
pub(super) const QUAD: Size = Size::Fixed(Width::Bits64);
pub(super) const XMM: Size = Size::Fixed(Width::Bits128);

/// The immediate that a row takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Immediate {
    None,
    Byte,
    Word,
    /// As wide as the operation, up to 32 bits.
    Full,
    /// As `Full`, or one sign-extended byte with bit 1 of the opcode set.
    FullOrByte,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Properties: u16 {
        /// The width chooses the operand-size prefix or the W bit, and the mnemonic's suffix.
        const SIZED = 1 << 0;
        /// It has an 8-bit form, with bit 0 of the opcode clear.
        const BYTES = 1 << 1;
        /// It has a VEX form, named with a `v`.
        const VEX = 1 << 2;
        const VEX_ONLY = 1 << 3;
        /// The width chooses the vector length.
        const PACKED = 1 << 4;
        /// It has a 512-bit form, in which the W bit is clear or set.
        const EVEX_W0 = 1 << 5;
        const EVEX_W1 = 1 << 6;
        const MEMORY_ONLY = 1 << 7;
        const REGISTER_ONLY = 1 << 8;
        /// Its memory form does not behave as its register form does.
        const NO_FOLDING = 1 << 9;
        /// The condition is added to the opcode and to the mnemonic.
        const CONDITIONAL = 1 << 10;
        /// It stands for a sequence of instructions.
        const PSEUDO = 1 << 11;
        /// Its register may be added to an opcode, it has a direct form, or it is irregular in some other way.
        const IRREGULAR = 1 << 12;
        /// It narrows its source, so the mnemonic of a memory form ends with the source's `x` or `y`.
        const NARROWS = 1 << 13;
        /// `Field::Register` or `Field::Memory`, in a vector row, is a general register.
        const GENERAL_REGISTER = 1 << 14;
        const GENERAL_MEMORY = 1 << 15;
    }
}

/// The fixed bytes of an encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    /// None, 66, F3 or F2, numbered as VEX does.
    pub prefix: u8,
    /// None, 0F, 0F 38 or 0F 3A, likewise.
    pub map: u8,
    pub opcode: u8,
    /// The digit in the `reg` field, or for `Shape::Bare` a whole further byte if it is not zero.
    pub digit: u8,
    pub w: bool,
}

impl Code {
    /// Reads the notation of the processor manuals, such as `66 0F 3A 22 W1` or `F7 /3`.
    const fn parse(text: &str) -> Self {
        const fn nibble(digit: u8) -> u8 {
            (digit as char).to_digit(16).expect("a hexadecimal digit") as u8
        }
        let mut code = Self { prefix: 0, map: 0, opcode: 0, digit: 0, w: false };
        let (mut rest, mut has_opcode) = (text.as_bytes(), false);
        while let [first, second, tail @ ..] = rest {
            match (&[*first, *second], code.map, has_opcode) {
                (b"W1", ..) => code.w = true,
                ([b'/', digit], ..) => code.digit = nibble(*digit),
                (_, _, true) => code.digit = nibble(*first) << 4 | nibble(*second),
                (b"66", 0, _) => code.prefix = 1,
                (b"F3", 0, _) => code.prefix = 2,
                (b"F2", 0, _) => code.prefix = 3,
                (b"0F", 0, _) => code.map = 1,
                (b"38", 1, _) => code.map = 2,
                (b"3A", 1, _) => code.map = 3,
                _ => (code.opcode, has_opcode) = (nibble(*first) << 4 | nibble(*second), true),
            }
            rest = tail.trim_ascii_start();
        }
        code
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Description {
    /// In AT&T syntax, without the `v`, the condition or the size.
    pub mnemonic: &'static str,
    pub shape: Shape,
    pub code: Code,
    /// For `m, b`, where `code` is for `a, m`.
    pub store_code: Option<Code>,
    /// For `m, immediate`, where the immediate stands for a register. Otherwise an immediate is a further operand.
    pub immediate_code: Option<Code>,
    pub immediate: Immediate,
    /// Of the registers in `Field::Register` and `Field::Vex`, of one in `Field::Memory`, and of memory there.
    pub register_size: Size,
    pub source_size: Size,
    pub access: Size,
    /// The least and greatest widths that the encoding can express.
    pub narrowest: Width,
    pub widest: Width,
    pub properties: Properties,
    pub traits: Traits,
    /// What the narrowest form needs.
    pub features: Features,
    /// What the 256-bit form needs besides.
    pub wide_features: Features,
}

/// A row whose encoding does not depend on the width.
pub(super) const fn plain(mnemonic: &'static str, shape: Shape, code: &str) -> Description {
    Description {
        mnemonic,
        shape,
        code: Code::parse(code),
        store_code: None,
        immediate_code: None,
        immediate: Immediate::None,
        register_size: QUAD,
        source_size: QUAD,
        access: QUAD,
        narrowest: Width::Bits8,
        widest: Width::Bits512,
        properties: Properties::empty(),
        traits: Traits::empty(),
        features: Features::empty(),
        wide_features: Features::empty(),
    }
}

/// A row for integers of 16 to 64 bits.
pub(super) const fn integer(mnemonic: &'static str, shape: Shape, code: &str) -> Description {
    let row = plain(mnemonic, shape, code).register(Size::Whole).source(Size::Whole);
    row.widths(Width::Bits16, Width::Bits64).with(Properties::SIZED)
}

/// A row for `xmm` registers, with a VEX form, that accesses `access` in memory. It ignores the width.
pub(super) const fn scalar(mnemonic: &'static str, shape: Shape, code: &str, access: Size) -> Description {
    plain(mnemonic, shape, code).register(XMM).source(XMM).accesses(access).with(Properties::VEX).needs(Features::SSE2)
}

/// A row for vectors of 128 bits, and with VEX of 256. A smaller width means 128.
pub(super) const fn packed(mnemonic: &'static str, shape: Shape, code: &str) -> Description {
    let row = scalar(mnemonic, shape, code, Size::Whole).register(Size::Whole).source(Size::Whole);
    Description { wide_features: Features::AVX, ..row.widths(Width::Bits8, Width::Bits256).with(Properties::PACKED) }
}

/// A row with no operands that is kept for its effect.
pub(super) const fn bare(mnemonic: &'static str, code: &str) -> Description {
    plain(mnemonic, Shape::Bare, code).effect()
}

pub(super) const fn pseudo(name: &'static str, shape: Shape) -> Description {
    plain(name, shape, "").with(Properties::PSEUDO)
}

impl Description {
    /// Whether a processor with `features` has this row at `width`.
    pub fn is_available(&self, features: Features, width: Width) -> bool {
        let wide = match width {
            _ if !self.properties.contains(Properties::PACKED) => Features::empty(),
            Width::Bits256 => self.wide_features,
            Width::Bits512 => self.wide_features | Features::AVX512F,
            _ => Features::empty(),
        };
        (self.narrowest..=self.widest).contains(&width) && features.contains(self.features | wide)
    }

    pub(super) const fn with(self, properties: Properties) -> Self {
        Self { properties: self.properties.union(properties), ..self }
    }

    pub(super) const fn with_traits(self, traits: Traits) -> Self {
        Self { traits: self.traits.union(traits), ..self }
    }

    pub(super) const fn needs(self, features: Features) -> Self {
        Self { features: self.features.union(features), ..self }
    }

    pub(super) const fn wide_needs(self, features: Features) -> Self {
        Self { wide_features: self.wide_features.union(features), ..self }
    }

    pub(super) const fn widths(self, narrowest: Width, widest: Width) -> Self {
        Self { narrowest, widest, ..self }
    }

    pub(super) const fn bytes(self) -> Self {
        self.widths(Width::Bits8, self.widest).with(Properties::BYTES)
    }

    pub(super) const fn at_least(self, narrowest: Width) -> Self {
        self.widths(narrowest, self.widest)
    }

    pub(super) const fn register(self, register_size: Size) -> Self {
        Self { register_size, ..self }
    }

    pub(super) const fn source(self, size: Size) -> Self {
        Self { source_size: size, access: size, ..self }
    }

    pub(super) const fn accesses(self, access: Size) -> Self {
        Self { access, ..self }
    }

    /// `Field::Register` is a general register of this size.
    pub(super) const fn general_register(self, size: Size) -> Self {
        self.register(size).with(Properties::GENERAL_REGISTER)
    }

    /// `Field::Memory` is memory or a general register of this size.
    pub(super) const fn general_source(self, source_size: Size) -> Self {
        Self { source_size, ..self.with(Properties::GENERAL_MEMORY) }
    }

    pub(super) const fn stores(self, code: &str) -> Self {
        Self { store_code: Some(Code::parse(code)), ..self }
    }

    pub(super) const fn or_immediate(self, code: &str, immediate: Immediate) -> Self {
        Self { immediate_code: Some(Code::parse(code)), immediate, ..self }
    }

    pub(super) const fn takes(self, immediate: Immediate) -> Self {
        Self { immediate, ..self }
    }

    pub(super) const fn takes_byte(self) -> Self {
        self.takes(Immediate::Byte)
    }

    pub(super) const fn flags(self) -> Self {
        self.with_traits(Traits::WRITES_FLAGS)
    }

    pub(super) const fn reads_flags(self) -> Self {
        self.with_traits(Traits::READS_FLAGS)
    }

    pub(super) const fn conditional(self) -> Self {
        self.reads_flags().with(Properties::CONDITIONAL)
    }

    pub(super) const fn commutes(self) -> Self {
        self.with_traits(Traits::COMMUTES)
    }

    pub(super) const fn effect(self) -> Self {
        self.with_traits(Traits::EFFECT)
    }

    pub(super) const fn irregular(self) -> Self {
        self.with(Properties::IRREGULAR)
    }

    pub(super) const fn memory_only(self) -> Self {
        self.with(Properties::MEMORY_ONLY)
    }

    pub(super) const fn register_only(self) -> Self {
        self.with(Properties::REGISTER_ONLY)
    }

    pub(super) const fn vex_only(self, features: Features) -> Self {
        self.with(Properties::VEX_ONLY).needs(features)
    }

    /// Adds the 512-bit form, for lanes of this size.
    pub(super) const fn evex(self, lane: Size) -> Self {
        let w = if matches!(lane, Size::Fixed(Width::Bits64)) { Properties::EVEX_W1 } else { Properties::EVEX_W0 };
        self.widths(self.narrowest, Width::Bits512).with(w)
    }
}
