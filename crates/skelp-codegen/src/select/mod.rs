//! Instruction selection: legal IR to machine IR, in one backward walk over the whole function.
//!
//! Walking backwards meets every use of a value before its definition. A use either asks for the value's register or
//! folds the value into its own instruction, and a definition whose register nobody asked for is skipped. So
//!
//! ```text
//! v1 = offset v0, 8
//! v2 = load v1           becomes      %3 = add %4, [%0 + 8]
//! v3 = add v4, v2
//! ```
//!
//! with no pass to sink the address or to delete the two leftovers, even if they are in other blocks.
//!
//! This module holds the walk and whatever does not depend on the instruction set. A target wraps a [`Selection`] and
//! implements [`Rules`].
//!
//! In a register, the bits above a narrow integer are undefined until a use asks for [`Operands::extended`]; an `i1`
//! is 0 or 1 in the low byte.

mod address;
mod assembly;
mod bits;
mod calls;
mod conditions;
mod constants;
mod convention;
mod facts;
mod folding;
mod frame_bases;
mod lanes;
mod lifetimes;
mod operands;
mod safepoints;
mod selection;
mod sharing;
mod stack;
mod tail_calls;
mod variadic;
mod walk;

use std::ops::DerefMut;

use skelp_ir::{Result, Sign, Type, Value};

pub use address::AddressParts;
pub use assembly::{AssemblyRules, Choice};
pub use calls::{CallRules, OperandList, Transfer, copy_in_pieces};
pub use convention::{ArgumentLayout, Place, Placement, ResultPlaces};
pub use frame_bases::through_frame_base;
pub use lanes::LaneBits;
pub use lifetimes::Lifetimes;
pub use operands::Operands;
pub use selection::{Selection, Selector, width_of, working_width};
pub use stack::StackRules;
pub use variadic::{Unnamed, forward_unnamed};
pub use walk::select_function;

use crate::machine::{Recipe, Virtual, Width};

/// The part of a target that selects instructions.
pub trait Selecting {
    /// Wraps `selection` in the target's [`Rules`] and calls [`select_function`].
    fn select(&self, selection: Selection) -> Result<()>;
}

/// Lets a target's rules, which have a field `selection`, use that as their own.
#[macro_export]
macro_rules! wraps_selection {
    ($rules:ident) => {
        impl<'a> std::ops::Deref for $rules<'a> {
            type Target = $crate::select::Selection<'a>;

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &self.selection
            }
        }

        impl std::ops::DerefMut for $rules<'_> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.selection
            }
        }
    };
}

/// A target's instructions for each operation. A rule emits them in program order, and reports what it cannot do with
/// [`Selection::refuse`].
pub trait Rules<'a>: DerefMut<Target = Selection<'a>> + CallRules<'a> + AssemblyRules {
    /// Any instruction but a terminator, a call of a function, a free cast or a lifetime marker.
    fn instruction(&mut self, value: Value);

    /// The terminator that takes the block's first edge if `condition` is true.
    fn branch(&mut self, condition: Value);

    /// The terminator that jumps through entry `number` of the machine function's table `table`.
    fn jump_through_table(&mut self, number: Value, table: u32);

    fn jump_to_label(&mut self, address: Value);

    fn trap(&mut self);

    /// One instruction that makes `constant` from nothing, if there is one. Narrow integers come zero-extended.
    fn recipe(&mut self, constant: Value) -> Option<Recipe>;

    /// Makes a constant that has no recipe.
    fn materialize(&mut self, constant: Value) -> Virtual;

    /// Extends the integer `value` to `width`, which is 32 or 64 bits, whatever is known of it.
    fn extend(&mut self, value: Value, sign: Sign, width: Width, into: Virtual);

    /// Whether `instruction` leaves zeros above its narrow integer result at no cost, given which values do. Its rule
    /// must then do so whenever [`Selection::owes_zeros`].
    fn leaves_zeros(instruction: &skelp_ir::Instruction, has_zeros: impl Fn(Value) -> bool) -> bool;

    /// Whether an access of type `ty`, or a plain address computation if that is void, can use `parts`.
    fn accepts_address(&self, parts: &AddressParts, ty: Type) -> bool;
}
