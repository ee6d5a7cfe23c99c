//! The words in which rows are written.

use skelp_codegen::machine::{Traits, Width};

pub(super) use super::{Code, Description, Immediate, Properties, Shape, Size};
use crate::Features;

pub(super) const BYTE: Size = Size::Fixed(Width::Bits8);
pub(super) const WORD: Size = Size::Fixed(Width::Bits16);
pub(super) const LONG: Size = Size::Fixed(Width::Bits32);
pub(super) const QUAD: Size = Size::Fixed(Width::Bits64);
pub(super) const XMM: Size = Size::Fixed(Width::Bits128);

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

/// A row whose encoding does not depend on the width.
pub(super) const fn plain(mnemonic: &'static str, shape: Shape, code: &str) -> Description {
    Description {
        mnemonic,
        shape,
        code: Code::parse(code),
        vex_code: Code::parse(code),
        store_code: None,
        immediate_code: None,
        immediate: Immediate::None,
        register_size: QUAD,
        source_size: QUAD,
        access: QUAD,
        narrowest: Width::Bits8,
        widest: Width::Bits512,
        properties: if matches!(shape, Shape::Idiom | Shape::Convert) {
            Properties::ADJUSTED
        } else {
            Properties::empty()
        },
        traits: Traits::empty(),
        features: Features::empty(),
        wide_features: Features::empty(),
        evex_features: Features::empty(),
    }
}

/// A row for integers of 16 to 64 bits.
pub(super) const fn integer(mnemonic: &'static str, shape: Shape, code: &str) -> Description {
    let row = plain(mnemonic, shape, code).register(Size::Whole).source(Size::Whole);
    row.widths(Width::Bits16, Width::Bits64).with(Properties::SIZED)
}

/// A row for `xmm` registers, with a VEX form, that accesses `access` in memory. It ignores the width.
pub(super) const fn scalar(mnemonic: &'static str, shape: Shape, code: &str, access: Size) -> Description {
    plain(mnemonic, shape, code)
        .register(XMM)
        .source(XMM)
        .accesses(access)
        .with(Properties::VEX.union(Properties::VECTOR))
        .needs(Features::SSE2)
}

/// A row for vectors of 128 bits, and with VEX of 256. A smaller width means 128.
pub(super) const fn packed(mnemonic: &'static str, shape: Shape, code: &str) -> Description {
    let row = scalar(mnemonic, shape, code, Size::Whole).register(Size::Whole).source(Size::Whole);
    Description { wide_features: Features::AVX, ..row.widths(Width::Bits128, Width::Bits256).with(Properties::PACKED) }
}

/// Likewise for integer lanes, whose 256-bit forms came with AVX2.
pub(super) const fn lanes(mnemonic: &'static str, shape: Shape, code: &str) -> Description {
    packed(mnemonic, shape, code).wide_needs(Features::AVX2)
}

/// A row with no operands that is kept for its effect.
pub(super) const fn bare(mnemonic: &'static str, code: &str) -> Description {
    plain(mnemonic, Shape::Bare, code).effect()
}

pub(super) const fn pseudo(name: &'static str, shape: Shape) -> Description {
    plain(name, shape, "").with(Properties::PSEUDO)
}

impl Description {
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
        let byte = if matches!(size, BYTE) { Properties::BYTE_SOURCE } else { Properties::empty() };
        Self { source_size: size, access: size, ..self.with(byte) }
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

    pub(super) const fn in_vex(self, code: &str) -> Self {
        Self { vex_code: Code::parse(code), ..self }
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
        self.reads_flags().with(Properties::CONDITIONAL).with(Properties::ADJUSTED)
    }

    pub(super) const fn commutes(self) -> Self {
        self.with_traits(Traits::COMMUTES)
    }

    pub(super) const fn effect(self) -> Self {
        self.with_traits(Traits::EFFECT)
    }

    pub(super) const fn short_register(self) -> Self {
        self.with(Properties::SHORT_REGISTER)
    }

    pub(super) const fn memory_only(self) -> Self {
        self.with(Properties::MEMORY_ONLY)
    }

    pub(super) const fn register_only(self) -> Self {
        self.with(Properties::REGISTER_ONLY)
    }

    pub(super) const fn legacy_only(self) -> Self {
        Self { properties: self.properties.difference(Properties::VEX), ..self }
    }

    pub(super) const fn vex_only(self, features: Features) -> Self {
        self.with(Properties::VEX_ONLY).needs(features)
    }

    /// Adds the 512-bit form, for lanes of this size.
    pub(super) const fn evex(self, lane: Size) -> Self {
        self.evex_with(lane, if matches!(lane, BYTE | WORD) { Features::AVX512BW } else { Features::AVX512F })
    }

    pub(super) const fn evex_with(self, lane: Size, evex_features: Features) -> Self {
        let w = if matches!(lane, QUAD) { Properties::EVEX_W1 } else { Properties::empty() };
        Self { evex_features, ..self.widths(self.narrowest, Width::Bits512).with(w) }
    }

    pub(super) const fn evex_only(self, lane: Size, features: Features) -> Self {
        self.evex_with(lane, features).vex_only(features).with(Properties::EVEX_ONLY)
    }
}
