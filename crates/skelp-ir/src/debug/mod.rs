//! Debug information, as the readers hand it on.
//!
//! Metadata stays in the input. Whoever needs a node asks [`Nodes`] for it, and gets the same [`Node`] from either
//! format. What concerns one function's code is in its [`Body`], beside the instructions and never among them.

mod body;
mod expression;
mod node;

pub use body::*;
pub use expression::*;
pub use node::*;

use crate::{Error, GlobalId, Result};

/// The roots of a module's debug information.
#[derive(Clone, Debug, Default)]
pub struct Roots {
    /// The module flags `Dwarf Version` and `Debug Info Version`, or zero.
    pub dwarf_version: u64,
    pub metadata_version: u64,
    pub units: Vec<NodeId>,
    /// The `!dbg` attachments of variables, and those of functions that have no body.
    pub attachments: Vec<(GlobalId, NodeId)>,
    pub declarations: Vec<(GlobalId, NodeId)>,
}

impl Roots {
    /// The version of DWARF that is written.
    pub fn version(&self) -> u8 {
        if self.dwarf_version >= 5 { 5 } else { 4 }
    }

    /// LLVM too ignores metadata of any version but this one.
    #[inline]
    pub fn is_present(&self) -> bool {
        self.metadata_version == 3 && !self.units.is_empty()
    }
}

#[cold]
pub fn missing_node() -> Error {
    Error::malformed("debug information lacks a node that it needs")
}

#[cold]
pub fn cyclic_scope() -> Error {
    Error::malformed("a scope of the debug information lies within itself")
}

/// Decodes the metadata of a module, and of the body that was read last.
pub trait Nodes {
    fn node(&mut self, id: NodeId) -> Result<Node>;

    /// The bytes of a string, and none for `NodeId::NULL`.
    fn text(&mut self, id: NodeId) -> Result<&[u8]>;

    /// The numbers below this mean the same in every function.
    fn shared_end(&self) -> u32;

    /// The numbers from `shared_end` up to this belong to the body.
    fn end(&self) -> u32;

    /// A node that must be of this kind.
    fn expect(&mut self, id: NodeId, kind: Kind) -> Result<Node> {
        let node = self.node(id)?;
        if node.kind == kind { Ok(node) } else { Err(node.kind.unexpected(kind.name())) }
    }

    /// A tuple, or an empty one for `NodeId::NULL`.
    fn tuple(&mut self, id: NodeId) -> Result<Node> {
        if id == NodeId::NULL { Ok(Node::new(Kind::Tuple, &[])) } else { self.expect(id, Kind::Tuple) }
    }
}
