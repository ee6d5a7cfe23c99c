//! What the calling convention and the unwinder need to know of calls and functions.

use crate::{Alignment, GlobalId, Sign, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    /// Also `x86_64_sysvcc`.
    #[default]
    C,
    Fast,
    Cold,
    Tail,
    Ghc,
    PreserveMost,
    PreserveAll,
    PreserveNone,
    Win64,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct PassingFlags: u16 {
        const ZERO_EXTEND = 1 << 0;
        const SIGN_EXTEND = 1 << 1;
        /// A pointer to `size` bytes, which are copied to the stack.
        const BY_VALUE = 1 << 2;
        const STRUCT_RETURN = 1 << 3;
        const NEST = 1 << 4;
        /// One of the variable arguments.
        const VARIADIC = 1 << 5;
        /// A later part of a value that legalisation split.
        const CONTINUES = 1 << 6;
        /// The first part of a value that legalisation split.
        const SPLIT = 1 << 7;
        /// A leaf, other than the first, of an array whose leaves all have one type.
        const LATER_ELEMENT = 1 << 8;
        /// A leaf of a structure or array.
        const MEMBER = 1 << 9;
        /// The first leaf of an array whose leaves all have one type.
        const FIRST_ELEMENT = 1 << 10;
        /// A value that legalisation gave another type, but did not split.
        const RETYPED = 1 << 11;
    }
}

/// How one argument or parameter is passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Passing {
    pub flags: PassingFlags,
    /// Of the `BY_VALUE` copy, of a `SPLIT` or `RETYPED` value as it was, or as `alignstack` states it.
    pub alignment: Alignment,
    /// The bytes of a `BY_VALUE` copy or of an indirect assembly operand, or the bits of a `SPLIT` scalar.
    pub size: u32,
}

impl Passing {
    #[inline]
    pub fn extension(self) -> Option<Sign> {
        if self.flags.contains(PassingFlags::SIGN_EXTEND) {
            Some(Sign::Signed)
        } else {
            self.flags.contains(PassingFlags::ZERO_EXTEND).then_some(Sign::Unsigned)
        }
    }
}

bitflags::bitflags! {
    /// Attributes of a call, merged with those of its callee.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct CallFlags: u16 {
        const VARIADIC = 1 << 0;
        /// `tail` or `musttail`: the callee does not touch the caller's locals.
        const TAIL = 1 << 1;
        const MUST_TAIL = 1 << 2;
        const NO_RETURN = 1 << 3;
        const NO_UNWIND = 1 << 4;
        const RETURNS_TWICE = 1 << 5;
        const COLD = 1 << 6;
        /// The callee is not to be treated as the library function of its name.
        const NO_BUILTIN = 1 << 7;
        /// `nocf_check`.
        const NO_CONTROL_FLOW_CHECK = 1 << 8;
        const NO_MERGE = 1 << 9;
        /// It is in `Function::safepoints`.
        const SAFEPOINT = 1 << 10;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Callee {
    /// The instruction's last operand, which the other kinds do not have.
    #[default]
    Operand,
    /// An index into [`crate::Function::assemblies`].
    Assembly(u32),
    /// An intrinsic of the target, such as `llvm.x86.sse2.pause`, which is the name of this global.
    Intrinsic(GlobalId),
    /// A sequentially consistent compare-exchange of two words, which legalisation makes:
    /// (address, expected low, expected high, new low, new high) to (old low, old high).
    CompareExchangePair,
    /// An access of structures that has a vector for each field, which legalisation makes: (address) to the vectors,
    /// or (vectors, address) to nothing.
    Interleaved,
    /// Nothing is called: it is only a safepoint.
    StackMap,
}

/// How results lie in memory, which is where they come back if the registers cannot hold them.
#[derive(Clone, Copy, Debug, Default)]
pub struct ResultLayout {
    /// One entry of `Function::words` for each leaf of a structure or array; none for a scalar or a vector.
    pub offsets: Span,
    pub alignment: Alignment,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct CallSite {
    pub callee: Callee,
    pub convention: Convention,
    pub flags: CallFlags,
    /// One entry of `Function::passing` per argument.
    pub passing: Span,
    /// The `Op::Result` values, in `Function::lists`.
    pub results: Span,
    pub result_layout: ResultLayout,
    pub result_extension: Option<Sign>,
}

/// The function's own side of its calling convention.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub convention: Convention,
    pub variadic: bool,
    /// One entry of `Function::passing` per parameter of the entry block.
    pub passing: Span,
    pub results: Vec<crate::Type>,
    pub result_layout: ResultLayout,
    pub result_extension: Option<Sign>,
}

/// An inline assembly template.
///
/// `callbr` is a call with one more result, of type `i32`, followed by a `Switch` on it: 0 if the template fell
/// through, and `n` if it left by its `n`th label.
#[derive(Clone, Debug, Default)]
pub struct Assembly {
    pub template: Vec<u8>,
    pub constraints: Vec<u8>,
    pub intel_syntax: bool,
    pub has_effect: bool,
    pub aligns_stack: bool,
    pub may_unwind: bool,
    /// The labels of a `callbr`, or `None` for a plain call.
    pub labels: Option<u32>,
}

/// What a landing pad handles. A type of `None` stands for every exception.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct LandingPad {
    pub cleanup: bool,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Clause {
    Catch(Option<GlobalId>),
    Filter(Vec<Option<GlobalId>>),
}
