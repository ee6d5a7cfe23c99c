//! The instruction table. Building, folding, encoding and printing all read an instruction's one [`Row`].
//!
//! A row covers every width and form of its instruction, and a vector row covers its legacy and VEX encodings. An
//! instruction is built in three-address order, destination first, and the row decides what is tied or fixed:
//!
//! ```text
//! x86.draft(Row::Add, width).to(sum).from(a).from(b).finish(function)       sum = a + b, with sum tied to a
//! x86.draft(Row::Add, width).to(sum).from(a).from(memory)                   or .from(5)
//! x86.draft(Row::Add, width).to(memory).from(b).locked()                    memory += b
//! x86.draft(Row::Mov, width).to(memory).from(7)
//! x86.draft(Row::Mov, Bits64).to(a).wide(bits)                              the shortest move of any constant
//! x86.draft(Row::Cmp, width).from(memory).from(0)
//! x86.draft(Row::Shl, width).to(d).from(a).from(count)                      count is fixed in rcx
//! x86.draft(Row::Addss.scalar(width), width).to(d).from(a).from(b)          tied only without AVX
//! x86.draft(Row::Cmov, width).when(condition).to(d).from(otherwise).from(then)
//! x86.draft(Row::Div, width).from(divisor).finish_with(function, &fixed)    the caller adds rax and rdx
//! x86.draft(Row::Call, Bits64).from(Source::Symbol(address))                or .from(pointer), .from(memory)
//! ```
//!
//! Wherever a register goes, a `Virtual`, a physical `Register` or a whole `Operand` will do; an operand keeps any role
//! other than `Use`. The operand list holds the row's registers, then the caller's extra ones, then the address's.

mod address;
mod condition;
mod description;
mod draft;
mod float;
mod general;
mod notation;
mod packed_float;
mod packed_integer;
mod shape;
mod shuffle;
mod special;
mod state;
mod system;

pub use address::*;
pub use condition::Condition;
pub use description::*;
pub use draft::*;
pub use shape::*;
use skelp_codegen::machine::{Instruction, Opcode, Width};

/// A row of the table. The rows are constants of this type, named by their mnemonics.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Row(u16);

/// Defines a family of rows, numbered from `$first`, with `ROWS` and `END`.
macro_rules! rows {
    ($first:expr; $($(#[$attribute:meta])* $name:ident = $description:expr,)*) => {
        enum Number { $($name,)* }

        #[allow(non_upper_case_globals)]
        impl super::Row {
            $($(#[$attribute])* pub const $name: Self = Self($first + Number::$name as u16);)*
        }

        pub(super) const ROWS: &[super::Description] = &[$($description,)*];
        pub(super) const END: u16 = $first + ROWS.len() as u16;
    };
}
use rows;

const FAMILIES: &[&[Description]] = &[
    general::ROWS,
    system::ROWS,
    float::ROWS,
    packed_float::ROWS,
    packed_integer::ROWS,
    shuffle::ROWS,
    special::ROWS,
    state::ROWS,
];
const ROW_COUNT: usize = state::END as usize;

static TABLE: [Description; ROW_COUNT] = {
    let mut table = [general::ROWS[0]; ROW_COUNT];
    let (mut families, mut rest) = (FAMILIES, table.as_mut_slice());
    while let [family, later @ ..] = families {
        let (own, others) = rest.split_at_mut(family.len());
        own.copy_from_slice(family);
        (families, rest) = (later, others);
    }
    table
};

impl Row {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..ROW_COUNT as u16).map(Self)
    }

    /// `None` for the opcodes that all targets share.
    #[inline]
    pub fn of(instruction: &Instruction) -> Option<Self> {
        let number = instruction.opcode.0.wrapping_sub(Opcode::FIRST_OF_TARGET);
        (usize::from(number) < ROW_COUNT).then_some(Self(number))
    }

    #[inline]
    pub const fn opcode(self) -> Opcode {
        Opcode(self.0 + Opcode::FIRST_OF_TARGET)
    }

    #[inline]
    pub fn description(self) -> &'static Description {
        &TABLE[usize::from(self.0)]
    }

    /// Given a row for `float`, the row for a float of `width`: each `sd` row follows its `ss` row, and each `pd` row its
    /// `ps` row.
    #[inline]
    pub fn scalar(self, width: Width) -> Self {
        Self(self.0 + u16::from(width == Width::Bits64))
    }

    /// An instruction with this row's opcode and traits, and no operands.
    #[inline]
    pub fn instruction(self, width: Width) -> Instruction {
        Instruction { traits: self.description().traits, ..Instruction::new(self.opcode(), width) }
    }
}

impl std::fmt::Debug for Row {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.description().mnemonic)
    }
}
