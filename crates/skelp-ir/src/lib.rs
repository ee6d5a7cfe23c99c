//! skelp's intermediate representation.
//!
//! A [`Module`] describes symbols and is read-only once built. A [`Function`] holds one body in flat arrays, which a
//! worker reuses from one function to the next. The IR is lower than LLVM's in four ways:
//!
//! - Pointers are integers, and `getelementptr` is [`Op::Offset`] and [`Op::Index`].
//! - There are no aggregates: a structure or array value is its scalar and vector leaves, in order.
//! - There are no phis: blocks have parameters, and edges carry arguments.
//! - Intrinsics are ordinary operations, and those that are only hints do not appear.

pub mod arithmetic;
mod build;
mod call;
pub mod debug;
mod error;
mod function;
pub mod graph;
mod instruction;
mod module;
mod op;
mod print;
mod replacements;
mod safepoint;
mod span;
mod types;
mod variants;
mod verify;

pub use build::Build;
pub use call::*;
pub use error::*;
pub use function::*;
pub use instruction::*;
pub use module::*;
pub use op::*;
pub use print::*;
pub use replacements::*;
pub use safepoint::*;
pub use span::*;
pub use types::*;
pub use variants::*;
pub use verify::*;

#[doc(hidden)]
pub use index_vec;

/// Defines a 32-bit index type for an `IndexVec`, printed as `prefix` and its number, with a `NONE` sentinel.
#[macro_export]
macro_rules! index_type {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident = $format:literal) => {
        $crate::index_vec::define_index_type! {
            $(#[$attribute])*
            $visibility struct $name = u32;
            DISABLE_MAX_INDEX_CHECK = true;
            DEBUG_FORMAT = $format;
            DISPLAY_FORMAT = $format;
            DEFAULT = $name::NONE;
        }

        impl $name {
            /// Stands for "none" in arrays where an `Option` would double the size.
            pub const NONE: Self = Self::from_raw_unchecked(u32::MAX);
        }
    };
}
