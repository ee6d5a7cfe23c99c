//! Memory that outlasts a compilation.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use skelp_codegen::observer::Observer;
use skelp_codegen::pipeline::Pipeline;

/// The passes' buffers, kept from one compilation for the next. Growing them afresh is a good part of the work on a small
/// module. Clones share the buffers, on any number of threads, and the output is the same with or without them.
#[derive(Clone, Default)]
pub struct Workspace(Arc<Mutex<Idle>>);

/// A pipeline is too large to move about.
type Idle = Vec<Box<Pipeline>>;

impl Workspace {
    pub(crate) fn take(&self) -> Option<Box<Pipeline>> {
        self.idle().pop()
    }

    pub(crate) fn put_back(&self, mut pipeline: Box<Pipeline>) {
        pipeline.observer = Observer::default();
        self.idle().push(pipeline);
    }

    fn idle(&self) -> MutexGuard<'_, Idle> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Workspace")
    }
}
