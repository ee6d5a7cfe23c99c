//! What emission asks of a target, and what it offers the target to write with.

use std::borrow::Cow;

use skelp_ir::{Alignment, GlobalId, Result};
use skelp_object::{Fragment, Position, Referent, UnwindStep};

use crate::Context;
use crate::machine::{Address, Anchor, Function, Instruction};

pub trait Emitting {
    /// Encodes or prints the first `count` of `instructions`. The others are the rest of their block.
    fn write(&self, output: &mut Output, instructions: &[Instruction], count: usize) -> Result<()>;

    /// Whether `write` makes one machine instruction of these two when it is given both.
    fn fuses(&self, _: &mut Output, _first: &Instruction, _second: &Instruction) -> bool {
        false
    }

    /// Prints `branch`, which is `Opcode::JUMP` or the terminator of an `Exit::Branch`.
    fn print_branch(&self, output: &mut Output, branch: &Instruction, label: Position) -> Result<()>;

    /// The encodings of such a branch, from the shortest to the longest.
    fn branch_forms(&self, branch: &Instruction) -> &'static [BranchForm];

    /// Fills `code`, which has the size of one of those forms, for a target at `distance` from its start.
    fn encode_branch(&self, function: &Function, branch: &Instruction, distance: i32, code: &mut [u8]);

    /// Whether the assembler chooses among those forms. If not, emission goes by `most_bytes`.
    fn assembler_relaxes(&self) -> bool {
        true
    }

    fn most_bytes(&self, _: &Function, _: &Instruction) -> u64 {
        0
    }

    /// `None` if instructions run one by one.
    fn packing(&self) -> Option<&dyn crate::schedule::Packing> {
        None
    }

    /// Fills `code` with instructions that do nothing.
    fn encode_padding(&self, code: &mut [u8]);

    fn marker(&self, marker: Marker) -> Instruction;

    /// `jump`, an indirect one, in a form whose target needs no marker, if there is one.
    fn unchecked_jump(&self, _jump: Instruction) -> Option<Instruction> {
        None
    }

    /// The rule for the call frame address on entry to a function.
    fn entry_frame(&self) -> UnwindStep;

    fn function_alignment(&self, favors_size: bool) -> Alignment;
}

#[derive(Clone, Copy, Debug)]
pub struct BranchForm {
    pub size: u8,
    /// The distances that it reaches, counted from its start.
    pub least: i32,
    pub most: i32,
}

impl BranchForm {
    #[inline]
    pub fn reaches(&self, distance: i64) -> bool {
        (i64::from(self.least) <= distance) & (distance <= i64::from(self.most))
    }
}

/// An instruction with no operands that emission adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Nothing,
    Trap,
    /// Where an indirect call or an indirect jump may land, under branch protection.
    CallTarget,
    JumpTarget,
}

/// A function on its way into a fragment.
pub struct Output<'a> {
    pub context: &'a Context<'a>,
    pub function: &'a Function,
    pub fragment: &'a mut Fragment,
    /// The labels of text are the blocks' numbers, and then these.
    next_label: Position,
}

impl<'a> Output<'a> {
    pub fn new(context: &'a Context<'a>, function: &'a Function, fragment: &'a mut Fragment) -> Self {
        Self { context, function, fragment, next_label: function.blocks.len() as Position }
    }

    /// A label for text, not yet defined.
    pub fn new_label(&mut self) -> Position {
        self.next_label += 1;
        self.next_label - 1
    }

    /// The end of the code so far.
    pub fn here(&mut self) -> Position {
        if !self.fragment.is_text {
            return self.fragment.code.len() as Position;
        }
        let label = self.new_label();
        self.fragment.write_label(label);
        label
    }

    /// Notes that `step` holds from here on.
    pub fn unwind(&mut self, step: UnwindStep) {
        if self.fragment.is_text {
            self.fragment.write_unwind_step(step);
        } else if self.fragment.has_unwind_entry {
            self.fragment.unwind.push((self.fragment.code.len() as Position, step));
        }
    }

    /// The address of a symbol that selection did not name.
    pub fn external(&mut self, name: impl Into<Cow<'static, str>>) -> Address {
        let (externals, name) = (&mut self.fragment.externals, name.into());
        let index = externals.iter().position(|known| *known == name).unwrap_or_else(|| {
            externals.push(name);
            externals.len() - 1
        });
        Address::anchored(Anchor::External, index as u32)
    }
}

impl Address {
    /// The symbol that it is counted from, if any, and the offset from that.
    #[inline]
    pub fn referent(&self) -> Option<(Referent, i32)> {
        let referent = match self.anchor {
            Anchor::None | Anchor::Slot => return None,
            Anchor::Global => Referent::Global(GlobalId::from_raw(self.id)),
            Anchor::External => Referent::External(self.id),
            Anchor::Constant => Referent::Constant(self.id),
            Anchor::Table => Referent::Table(self.id),
            Anchor::Label => return Some((Referent::Label(GlobalId::from_raw(self.id), self.displacement as u32), 0)),
        };
        Some((referent, self.displacement))
    }
}
