//! The places at which a run-time system may inspect a frame, and move the objects that it points to.
//!
//! To the passes, a safepoint is a call that takes some values and gives back others:
//!
//! ```text
//! Record v1 #0                  v1 is to be found during the call
//! Call f [SAFEPOINT]
//! v2 = Relocated #0             what the collector left in its place
//! ```
//!
//! Nothing relates `v2` to `v1`, and no access to memory moves past a call. So whatever a pass computes from `v1`, and
//! wherever it does that, it never stands in for what the input computes from `v2`.

use crate::{GlobalId, Span, Value};

/// A `gc.statepoint`, or a stack map if its call is of [`crate::Callee::StackMap`].
#[derive(Clone, Copy, Debug)]
pub struct Safepoint {
    /// The front end's own number for it.
    pub id: u64,
    /// In `Function::calls`.
    pub site: u32,
    /// The bytes that the run-time system may overwrite: in place of the call, or after a stack map.
    pub patch_bytes: u16,
    /// In `Safepoints::entries`.
    pub entries: Span,
    /// In `Safepoints::records`.
    pub records: Span,
}

/// One location of a stack map. Several may name one record.
#[derive(Clone, Copy, Debug)]
pub enum MapEntry {
    Constant(i64),
    Record(u32),
}

/// What is said of the operand of an `Op::Record`.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub kind: RecordKind,
    /// In bytes.
    pub size: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    /// A scalar that is only read.
    Value,
    /// A pointer that the collector may change.
    Root,
    /// The address of a local.
    Address,
    /// What the local at this address holds.
    Contents,
}

#[derive(Clone, Debug, Default)]
pub struct Safepoints {
    /// In the order of their sites.
    pub list: Vec<Safepoint>,
    pub entries: Vec<MapEntry>,
    pub records: Vec<Record>,
    /// Set if the function has an `llvm.gcroot`, until preparation has linked its frame.
    pub shadow_stack: Option<Box<ShadowStack>>,
}

impl Safepoints {
    #[inline]
    pub fn clear(&mut self) {
        if !self.list.is_empty() || self.shadow_stack.is_some() {
            *self = Self::default();
        }
    }

    /// The position in `list` of a site that has `CallFlags::SAFEPOINT`.
    pub fn number_of(&self, site: u32) -> usize {
        self.list.partition_point(|safepoint| safepoint.site < site)
    }
}

#[derive(Clone, Debug)]
pub struct ShadowStack {
    /// The variable that points to the newest frame.
    pub chain: GlobalId,
    /// The constant that describes this function's frames.
    pub map: GlobalId,
    /// The addresses of locals, in the order of the map.
    pub roots: Vec<Value>,
}
