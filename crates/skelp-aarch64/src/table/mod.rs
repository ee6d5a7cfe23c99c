//! The instruction table. Building, encoding and printing all read an instruction's one [`Row`].
//!
//! A row has a mnemonic, the fixed bits of its encoding and a [`Shape`], which lists the fields that vary. It covers
//! every size of its instruction. A machine instruction names its row and carries the [`Details`]:
//!
//! ```text
//! Row::Add.at(Bits64).shifted(Shift::Left, 3)      add x0, x1, x2, lsl #3
//! Row::Csel.at(Bits32).when(Condition::Less)       csel w0, w1, w2, lt
//! Row::AddVector.on(Bits16, Bits128)               add v0.8h, v1.8h, v2.8h
//! ```
//!
//! Its operands are the shape's registers, then any that the encoding does not name, then those of the address.

mod details;
mod encode;
pub mod immediate;
mod print;
mod relatives;
mod rows;
mod shape;

pub use details::*;
pub use encode::Concrete;
pub use print::{CNTVCT_EL0, FPCR, FPSR, TPIDR_EL0};
pub use rows::Row;
pub use shape::*;
use skelp_codegen::machine::{Instruction, Traits, Width};

use crate::Features;

#[derive(Clone, Copy, Debug)]
pub struct Description {
    pub mnemonic: &'static str,
    pub bits: u32,
    pub shape: Shape,
    pub traits: Traits,
    pub features: Features,
}

impl Row {
    /// `None` for the opcodes that all targets share.
    #[inline]
    pub fn of(instruction: &Instruction) -> Option<Self> {
        Self::with_opcode(instruction.opcode)
    }

    /// A scalar instruction with no operands yet.
    #[inline]
    pub fn at(self, width: Width) -> Instruction {
        Instruction { traits: self.description().traits, ..Instruction::new(self.opcode(), width) }
    }

    /// An instruction on vectors of `width` with lanes of `lane`, or a conversion between `width` and a float of `lane`.
    #[inline]
    pub fn on(self, lane: Width, width: Width) -> Instruction {
        self.at(width).with_lane(lane)
    }

    /// Whether the form of this size needs the feature for arithmetic on `half`.
    pub(crate) fn computes_with_halves(self, lane: Width, width: Width) -> bool {
        let description = self.description();
        let has_float_lanes = matches!(description.shape.sizing, Sizing::Conversion | Sizing::FloatLanes(_))
            || matches!(self, Self::ScvtfFixed | Self::UcvtfFixed | Self::FcvtzsFixed | Self::FcvtzuFixed)
            || description.features.contains(Features::COMPLXNUM);
        has_float_lanes && lane == Width::Bits16 || description.shape.sizing == Sizing::Float && width == Width::Bits16
    }

    /// Whether the row has a form of this size. Scalar rows have a `lane` of eight bits.
    #[inline]
    pub fn allows(self, lane: Width, width: Width) -> bool {
        self.description().shape.sizes.contains(lane, width)
    }
}
