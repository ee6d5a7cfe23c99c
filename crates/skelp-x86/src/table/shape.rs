//! The arrangements of operands that rows have.

use super::{Description, Form};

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

/// `Description::positions`, by shape, by whether an immediate replaces a register, and by the two bits for memory.
static POSITIONS: [[[[u8; 4]; 4]; 2]; Shape::ALL.len()] = {
    let mut table = [[[[Description::ABSENT; 4]; 4]; 2]; Shape::ALL.len()];
    let mut index = 0;
    while index < Shape::ALL.len() * 8 {
        let (shape, replaces, form) = (Shape::ALL[index / 8], index / 4 % 2, Form::from_bits_retain(index as u8 % 4));
        let (mut fields, mut position) = (shape.fields_when(form.contains(Form::MEMORY_FIRST), replaces == 1), 0);
        while let [field, rest @ ..] = fields {
            match field {
                Field::Memory if form.contains(Form::MEMORY) => {}
                Field::Tied => position += 1,
                _ => {
                    table[shape as usize][replaces][form.bits() as usize][*field as usize] = position;
                    position += 1;
                }
            }
            fields = rest;
        }
        index += 1;
    }
    table
};

impl Shape {
    #[rustfmt::skip]
    const ALL: [Self; Self::Idiom as usize + 1] = {
        use Shape::*;
        [
            Bare, Single, Unary, Convert, Extract, Binary, Swapped, Modify, Shift, Combine, DoubleShift, Compare, Probe,
            Exchange, Ternary, Blend, MaskedStore, Gather, Idiom,
        ]
    };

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

    /// Whether memory comes first only by another opcode.
    #[inline(always)]
    pub(super) const fn has_two_directions(self) -> bool {
        matches!(self, Self::Unary | Self::Binary | Self::Compare)
    }

    /// The fields that are left when memory comes first, or when an immediate `replaces` the last register.
    pub(super) const fn fields_when(self, memory_first: bool, replaces: bool) -> &'static [Field] {
        use Field::*;
        let fields: &[Field] = match self {
            Self::Binary | Self::Shift | Self::Combine if replaces => &[Vex, Memory],
            Self::DoubleShift if replaces => &[Vex, Memory, Register],
            Self::Unary | Self::Compare | Self::Probe if replaces => &[Memory],
            _ if replaces => &[],
            _ if memory_first && self.has_two_directions() => &[Memory, Register],
            _ => self.fields(),
        };
        match fields {
            [Vex, rest @ ..] if memory_first => rest,
            _ => fields,
        }
    }

    #[inline(always)]
    pub(super) fn positions(self, form: Form, replaces: bool) -> [u8; 4] {
        let memory = (form & (Form::MEMORY | Form::MEMORY_FIRST)).bits();
        POSITIONS[self as usize][usize::from(replaces)][usize::from(memory)]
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
