//! What the legaliser asks of a target, and what it promises in return.
//!
//! # Scalars
//!
//! `i1` and the powers of two from `i8` to the word are legal. In a register `i1` is 0 or 1, and the bits above any
//! other integer are undefined. Every target has, without being asked:
//!
//! - for every legal type: constants, plain `Load` and `Store`, `Select` on an `i1`, `Freeze`, parameters and calls;
//! - for integers: `And`, `Or`, `Xor`, `Extend`, `Truncate` and tests for equality;
//! - from `i8` on: `Add`, `Subtract`, `Multiply`, shifts, every `Compare`, and atomic loads and stores.
//!
//! No `Switch` comes this far, since preparation lowers them all.
//!
//! # Vectors
//!
//! A legal vector fills a register with lanes of `i8` to `i64`, `float` or `double`. There are no vectors of `i1`: a
//! *mask* has integer lanes that are all ones or all zeros. `Compare` and `FloatCompare` give the mask of their
//! operands' lane width; `Select` and `Masked` take the mask of their values' lane width.
//!
//! Every target has `Bitcast` between vectors of one size. Everything else is put to [`Legality::supports`], and any
//! answer gives right code: what is refused is halved, rewritten in other vector operations, or done lane by lane.
//!
//! | Asked about | With |
//! |---|---|
//! | Arithmetic, `Math`, comparisons and `Select` | One lane width and count throughout |
//! | Shifts | A vector of amounts, which is a `Splat` or a uniform `Words` if it was one before |
//! | `IntegerToFloat`, `FloatToInteger` | Lanes of one width; other conversions are `ConvertLow` |
//! | `ExtendLanes`, `Pack` | In place of `Extend` and `Truncate`; the operand of `ExtendLanes` is no larger than its result |
//! | `Shuffle` | Operands of the result's type; the second is `Undefined` if only one is read |
//! | `ExtractLane`, `InsertLane` | A constant lane that exists |
//! | `Masked` | Only `Load`, `Store` and `Gather` |
//! | `Average`, `SumProducts`, `SumDistances` | Operands that fill the register; they are only ever an improvement |
//! | `Splat`, `Reduce`, `SignBits`, `Concatenate`, `Half` | Legal types |
//!
//! A short vector is padded to fill its register. The padding may hold anything and goes through arithmetic, but it is
//! never stored, divided by, or given to a constrained operation.

use skelp_ir::{Alignment, AtomicOp, Convention, Function, Instruction, Kind, Type};

pub trait Legality {
    fn types(&self) -> LegalTypes;

    /// Whether the selector takes `instruction`, whose type and operands are all legal.
    ///
    /// The answer may depend on operands that are constants, `Undefined` or a `Splat`, but on no others.
    fn supports(&self, function: &Function, instruction: &Instruction) -> bool;

    /// Whether the selector takes `Atomic(op)` on legal integers where nothing uses the old value.
    fn updates_in_place(&self, op: AtomicOp) -> bool;

    /// Whether a loop's access of `ty` at `base + counter * scale + offset` is better given a pointer that it steps.
    fn prefers_pointer(&self, _ty: Type, _scale: i64, _offset: i64) -> bool {
        false
    }

    /// Whether the selector takes `Callee::Interleaved` with three and with four legal vectors.
    fn interleaves(&self) -> bool {
        false
    }

    /// Whether the selector takes `System::LoadLinked` and `System::StoreConditional` on `i32` and up to the word.
    fn links_accesses(&self) -> bool {
        false
    }

    /// The ABI's name for the arithmetic helper that libgcc calls `name`.
    fn helper_name(&self, name: String) -> String {
        name
    }

    /// Whether the convention has registers for results of these legal types. It must for any one of them.
    fn returns_in_registers(&self, convention: Convention, types: &[Type]) -> bool;

    /// The bytes of a `va_list` in a function of this convention.
    fn variadic_list_size(&self, convention: Convention) -> u64;

    /// Where `va_arg` finds a value of `ty`, which need not be legal.
    fn variadic_argument(&self, convention: Convention, ty: Type) -> VariadicPlace;
}

/// The types that fit a register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LegalTypes {
    /// The widest integer.
    pub word: Type,
    /// Whether there are registers for `half`, `bfloat`, `float` and `double`; else their bits are held as integers.
    pub floats: bool,
    /// Likewise for `x86_fp80` and `fp128`.
    pub extended: bool,
    pub quad: bool,
    /// The sizes in bits of the least and the greatest vector register, with every power of two between; or zeros.
    pub narrowest_vector: u32,
    pub widest_vector: u32,
    /// Whether a vector of integers that fills at most half a register crosses a call in wider lanes, not padded.
    pub widens_short_arguments: bool,
    /// The most lanes of `i1` that cross a call in one vector register.
    pub longest_mask_argument: u32,
    /// The type of the C library's functions whose names end in `l`.
    pub long_double: Type,
    /// Whether the selector takes `Callee::CompareExchangePair`.
    pub exchanges_pairs: bool,
    /// Whether a load or store must be aligned to its size.
    pub needs_alignment: bool,
}

impl LegalTypes {
    #[inline]
    pub fn contains(&self, ty: Type) -> bool {
        let bits = ty.bits();
        if ty.is_vector() {
            let fills_register = bits.is_power_of_two() && (self.narrowest_vector..=self.widest_vector).contains(&bits);
            return fills_register && self.is_lane(ty.lane());
        }
        match ty.kind() {
            Kind::Void => true,
            Kind::Integer => bits == 1 || bits.is_power_of_two() && (8..=self.word.bits()).contains(&bits),
            Kind::Half | Kind::BFloat | Kind::Float | Kind::Double => self.floats,
            Kind::Extended => self.extended,
            Kind::Quad => self.quad,
        }
    }

    /// Whether one access of `bytes` may have `alignment`.
    #[inline]
    pub fn allows_access(&self, bytes: u32, alignment: Alignment) -> bool {
        !self.needs_alignment || alignment.bytes() >= u64::from(bytes)
    }

    /// The most of `bytes`, a power of two, that one access with `alignment` may take.
    pub fn widest_access(&self, bytes: u32, alignment: Alignment) -> u32 {
        if self.allows_access(bytes, alignment) { bytes } else { alignment.bytes() as u32 }
    }

    /// Whether vector registers hold lanes of this scalar.
    #[inline]
    pub fn is_lane(&self, lane: Type) -> bool {
        self.widest_vector != 0 && matches!(lane, Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F32 | Type::F64)
    }
}

/// How to take the next argument from a `va_list`. Offsets are of the list's fields.
#[derive(Clone, Copy, Debug)]
pub struct VariadicPlace {
    /// Where the argument is while registers last, if it can be passed in them.
    pub saved: Option<SavedRegisters>,
    /// The pointer to the next argument on the stack.
    pub stack_offset: i64,
    /// The pointer is first rounded up to `alignment`, and afterwards advanced by `size`.
    pub alignment: u64,
    pub size: u64,
}

/// The argument is at `base + counter` if `counter + step <= limit`, and the counter then advances by `step`.
#[derive(Clone, Copy, Debug)]
pub struct SavedRegisters {
    pub base_offset: i64,
    /// A signed 32-bit field.
    pub counter_offset: i64,
    pub step: i64,
    pub limit: i64,
}
