//! Checks that each value's definition dominates its uses, which every pass takes for granted.
//!
//! Most uses are of a constant, of a value of the entry block, or of one from earlier in their own block. The test that
//! a slot is defined at all lets those through, since a slot holds its [`Home`] in place of a flag. The rest are noted,
//! and only a body that has some pays for a dominator tree.

use std::fmt::Display;

use skelp_ir::graph::{Dominators, Search};
use skelp_ir::{Block, Error, Function, Op, PadId};

use super::Builder;

/// Where a value is defined. A use needs no further check if that is no less than the home of the block being read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Home(u32);

impl Home {
    pub const UNDEFINED: Self = Self(0);
    /// Of the constants, the parameters and the entry block.
    pub const EVERYWHERE: Self = Self(u32::MAX);

    /// Of a block other than the entry.
    #[inline]
    pub fn within(block: Block) -> Self {
        Self(block.raw() << 1)
    }

    /// Of the result of the block's `invoke` or `callbr`.
    pub fn after(block: Block) -> Self {
        Self(block.raw() << 1 | 1)
    }

    #[inline]
    pub fn block(self) -> Block {
        if self == Self::EVERYWHERE { Block::ENTRY } else { Block::from_raw(self.0 >> 1) }
    }

    /// The block at whose end the value is first there. An invoke's result comes only along its normal edge, and that
    /// leads to a block with no other way in.
    #[inline]
    fn first_block(self, function: &Function) -> Block {
        let block = self.block();
        let is_invoked = self == Self::after(block) && function[function.terminator(block)].op == Op::Invoke;
        if is_invoked { function.edges_of(block)[0].target } else { block }
    }
}

#[derive(Clone, Copy)]
pub struct Use {
    pub slot: u32,
    /// For a phi, the block that the value comes from.
    pub block: Block,
}

impl Use {
    /// For a use of the value named `value` in the block named `block`.
    pub fn error(value: impl Display, block: impl Display) -> Error {
        Error::malformed(format_args!("the definition of %{value} does not dominate its use in the block %{block}"))
    }
}

#[derive(Default)]
pub struct State {
    /// The uses whose values come from another block, or from later in their own.
    pub(super) doubtful: Vec<Use>,
    search: Search,
    dominators: Dominators,
}

impl Builder<'_> {
    /// Notes that a phi in `target` takes `slot` on the edge from `source`.
    #[inline]
    pub(super) fn note_phi_use(&mut self, slot: u32, source: Block, target: Block) {
        let home = self.state.slots.home(slot);
        let is_near = home == Home::EVERYWHERE
            || home == Home::within(source)
            || home == Home::after(source) && self.out.blocks[target].pad == PadId::NONE;
        if !is_near {
            self.state.dominance.doubtful.push(Use { slot, block: source });
        }
    }

    /// The first use in a reachable block that its definition does not dominate. The edges must be final.
    #[inline(never)]
    pub(super) fn undominated_use(&mut self) -> Option<Use> {
        let (State { doubtful, search, dominators }, slots) = (&mut self.state.dominance, &self.state.slots);
        search.run(self.out, Block::ENTRY.raw());
        dominators.run(search);
        let subtrees = dominators.subtrees(search);
        doubtful.iter().copied().find(|&Use { slot, block }| {
            let home = slots.home(slot);
            let is_dominated = home.block() != block
                && subtrees[home.first_block(self.out).index()].contains(&subtrees[block.index()].start);
            !is_dominated && search.reaches(block.raw())
        })
    }
}
