//! Reduces a function's types and operations to those that the target has.

mod legality;

pub use legality::*;
