//! Algorithms on the blocks of a function, in either IR.

mod dominators;
mod search;

pub use self::dominators::Dominators;
pub use self::search::{NONE, Search};
use crate::{Function, Span};

/// A directed graph whose nodes are numbered from zero.
pub trait Graph {
    fn node_count(&self) -> usize;

    /// The numbers of the edges that leave `node`.
    fn edges_from(&self, node: u32) -> Span;

    fn target_of(&self, edge: u32) -> u32;
}

/// Makes a [`Graph`] of a function that has `blocks`, each with a span of its `edges`.
#[macro_export]
macro_rules! graph_of_blocks {
    ($function:ty) => {
        impl $crate::graph::Graph for $function {
            #[inline]
            fn node_count(&self) -> usize {
                self.blocks.len()
            }

            #[inline]
            fn edges_from(&self, node: u32) -> $crate::Span {
                self.blocks.raw[node as usize].edges
            }

            #[inline]
            fn target_of(&self, edge: u32) -> u32 {
                self.edges[edge as usize].target.raw()
            }
        }
    };
}

graph_of_blocks!(Function);
