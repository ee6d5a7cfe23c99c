//! The limits on input. A module that passes one is refused as unsupported.
//!
//! A build for fuzzing has lower limits on expansion, so that only a fault can use up its time or its memory.

/// How deeply types, constants, unnumbered metadata in text and chains of aliases may nest.
pub const NESTING: u32 = 200;

/// The bytes of one type.
pub const TYPE_BYTES: u64 = 1 << 61;

/// The members, at all levels, of a structure or array that is held as a value rather than in memory.
pub const AGGREGATE_MEMBERS: u32 = 1 << 18;

/// How many values and constant words the aggregates and wide constants of a function may expand to, in all: a fixed
/// part, and a part for each byte of its body. The bytes of a module's names are limited in the same way.
pub const EXPANSION: u64 = if cfg!(fuzzing) { 1 << 13 } else { 1 << 22 };
pub const EXPANSION_PER_BYTE: u64 = 16;

/// The bytes of one initialiser, not counting the zeros at its end.
pub const INITIALIZER_BYTES: u64 = if cfg!(fuzzing) { 1 << 20 } else { 1 << 31 };

/// The bytes of a function's prefix data, and of its prologue data.
pub const ENTRY_BYTES: u64 = 1 << 16;

/// The alignment that a module may say that its stack has.
pub const STACK_ALIGNMENT: u64 = 1 << 12;

/// The bytes of the `byval` arguments of one call, with the padding that their alignments may need.
pub const ARGUMENT_BYTES: u64 = 1 << 29;

/// The operators in one constant expression of an initialiser.
pub const EXPRESSION_OPERATORS: u32 = 256;

/// The digits of one integer in text.
pub const DIGITS: usize = 20_000;

/// The operands of one abbreviation in bitcode.
pub const ABBREVIATION_OPERANDS: u64 = 64;

/// The bytes of a module.
pub const INPUT_BYTES: usize = u32::MAX as usize;
