//! The machine IR, every target-independent pass, and the interface that a target implements.
//!
//! [`pipeline`] lists the passes in order.

pub mod allocate;
pub mod context;
pub mod control_flow;
pub mod debug;
pub mod emit;
pub mod frame;
pub mod layout;
pub mod legalize;
pub mod machine;
pub mod observer;
pub mod options;
pub mod pipeline;
pub mod prepare;
pub mod schedule;
pub mod select;
pub mod statistics;
pub mod target;
pub mod whereabouts;

pub use context::Context;
pub use options::{Level, Options};
pub use statistics::{Counter, Mechanism};
pub use target::Target;
