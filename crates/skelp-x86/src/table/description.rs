//! What a row says.

use skelp_codegen::machine::{Traits, Width};

use super::{Field, Form, Shape};
use crate::Features;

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
    pub struct Properties: u32 {
        /// The width chooses the operand-size prefix or the W bit, and the mnemonic's suffix.
        const SIZED = 1 << 0;
        /// It has an 8-bit form, with bit 0 of the opcode clear.
        const BYTES = 1 << 1;
        /// It has a VEX form, named with a `v`.
        const VEX = 1 << 2;
        const VEX_ONLY = 1 << 3;
        /// The width chooses the vector length.
        const PACKED = 1 << 4;
        /// The W bit is set in its EVEX form.
        const EVEX_W1 = 1 << 5;
        const MEMORY_ONLY = 1 << 6;
        const REGISTER_ONLY = 1 << 7;
        /// Its memory form does not behave as its register form does.
        const NO_FOLDING = 1 << 8;
        /// The condition is added to the opcode and to the mnemonic.
        const CONDITIONAL = 1 << 9;
        /// It stands for a sequence of instructions.
        const PSEUDO = 1 << 10;
        /// It has a form in which the register is added to the opcode.
        const SHORT_REGISTER = 1 << 11;
        /// It narrows its source, so the mnemonic of a memory form ends with the source's `x` or `y`.
        const NARROWS = 1 << 12;
        /// `Field::Register` or `Field::Memory`, in a vector row, is a general register.
        const GENERAL_REGISTER = 1 << 13;
        const GENERAL_MEMORY = 1 << 14;
        /// It has a shorter form for `rax` and an immediate.
        const ACCUMULATOR = 1 << 15;
        /// `Field::Memory` is a byte at every width.
        const BYTE_SOURCE = 1 << 16;
        /// Emission completes it, or may choose another row for it.
        const ADJUSTED = 1 << 17;
        /// It is `SIZED`, but the assembler takes no suffix.
        const NO_SUFFIX = 1 << 18;
        const EVEX_ONLY = 1 << 19;
        /// The mnemonic of its EVEX form ends with the `d` or `q` of its lanes.
        const EVEX_SUFFIX = 1 << 20;
        /// Its registers are vector registers, unless it says otherwise.
        const VECTOR = 1 << 21;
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

#[derive(Clone, Copy, Debug)]
pub struct Description {
    /// In AT&T syntax, without the `v`, the condition or the size.
    pub mnemonic: &'static str,
    pub shape: Shape,
    pub code: Code,
    /// What stands for `code` with VEX: nearly always the same.
    pub vex_code: Code,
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
    /// What the 256-bit form needs besides, and what the 512-bit form needs besides that.
    pub wide_features: Features,
    pub evex_features: Features,
}

impl Description {
    /// In `positions`, a field that holds no register.
    pub const ABSENT: u8 = u8::MAX;

    /// A vector narrower than 128 bits is worked on as 128.
    #[inline(always)]
    pub fn effective_width(&self, width: Width) -> Width {
        if self.properties.contains(Properties::PACKED) { width.max(Width::Bits128) } else { width }
    }

    /// What the form for `width` needs.
    pub fn features_at(&self, width: Width) -> Features {
        match width {
            _ if !self.properties.contains(Properties::PACKED) => self.features,
            Width::Bits512 => self.features | self.wide_features | self.evex_features,
            _ if self.properties.contains(Properties::EVEX_ONLY) => self.features | Features::AVX512VL,
            Width::Bits256 => self.features | self.wide_features,
            _ => self.features,
        }
    }

    /// Whether a processor with `features` has this row at `width`.
    pub fn is_available(&self, features: Features, width: Width) -> bool {
        let width = self.effective_width(width);
        (self.narrowest..=self.widest).contains(&width) && features.contains(self.features_at(width))
    }

    #[inline(always)]
    fn immediate_replaces(&self, form: Form) -> bool {
        form.contains(Form::IMMEDIATE) & self.immediate_code.is_some()
    }

    /// The encoding of `form`, if the row has that form.
    #[inline(always)]
    pub fn code_for(&self, form: Form) -> Option<Code> {
        if form.contains(Form::MEMORY | Form::SYMBOL) {
            None
        } else if self.immediate_replaces(form) {
            self.immediate_code
        } else if form.contains(Form::MEMORY_FIRST) && self.shape.has_two_directions() {
            self.store_code
        } else {
            Some(if form.contains(Form::VEX) { self.vex_code } else { self.code })
        }
    }

    /// The fields of the operands of `form`, memory included, in the order that they are given.
    #[inline]
    pub fn fields(&self, form: Form) -> &'static [Field] {
        self.shape.fields_when(form.contains(Form::MEMORY_FIRST), self.immediate_replaces(form))
    }

    /// For each field, the position of its register among the instruction's operands.
    #[inline(always)]
    pub fn positions(&self, form: Form) -> [u8; 4] {
        // A direct call has no operand in the place of its pointer.
        let replaces = self.immediate_replaces(form) | (form.contains(Form::SYMBOL) & (self.shape == Shape::Single));
        self.shape.positions(form, replaces)
    }

    /// Whether a register in `field` is a vector register.
    pub fn is_vector(&self, field: Field) -> bool {
        let general = if field == Field::Memory { Properties::GENERAL_MEMORY } else { Properties::GENERAL_REGISTER };
        self.properties & (Properties::VECTOR | general) == Properties::VECTOR
    }
}
