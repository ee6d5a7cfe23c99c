//! How often each value is used and where it is defined. Sinking fills this in, and later passes keep it true.

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, Value};

#[derive(Clone, Copy, Default)]
pub struct Uses {
    /// By instructions that are themselves needed, and by edges.
    pub count: u32,
    /// The block of the definition; meaningless for a constant. Until sinking gets there, one that dominates the uses.
    pub block: Block,
}

pub type UseTable = IndexVec<Value, Uses>;
