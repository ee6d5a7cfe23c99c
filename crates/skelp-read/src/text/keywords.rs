//! The keywords that instructions and constant expressions share, and others that are mere lists.

use skelp_ir::{AtomicOp, Condition, Ordering};

use crate::program::{Binary, Cast, Predicate};

/// Also tells whether the operator is for floats.
#[inline]
pub fn binary(word: &[u8]) -> Option<(Binary, bool)> {
    Some(match word {
        b"add" => (Binary::Add, false),
        b"sub" => (Binary::Subtract, false),
        b"mul" => (Binary::Multiply, false),
        b"udiv" => (Binary::UnsignedDivide, false),
        b"sdiv" => (Binary::SignedDivide, false),
        b"urem" => (Binary::UnsignedRemainder, false),
        b"srem" => (Binary::SignedRemainder, false),
        b"shl" => (Binary::ShiftLeft, false),
        b"lshr" => (Binary::LogicalShiftRight, false),
        b"ashr" => (Binary::ArithmeticShiftRight, false),
        b"and" => (Binary::And, false),
        b"or" => (Binary::Or, false),
        b"xor" => (Binary::Xor, false),
        b"fadd" => (Binary::Add, true),
        b"fsub" => (Binary::Subtract, true),
        b"fmul" => (Binary::Multiply, true),
        b"fdiv" => (Binary::SignedDivide, true),
        b"frem" => (Binary::SignedRemainder, true),
        _ => return None,
    })
}

#[inline]
pub fn cast(word: &[u8]) -> Option<Cast> {
    Some(match word {
        b"trunc" => Cast::Truncate,
        b"zext" => Cast::ZeroExtend,
        b"sext" => Cast::SignExtend,
        b"fptoui" => Cast::FloatToUnsigned,
        b"fptosi" => Cast::FloatToSigned,
        b"uitofp" => Cast::UnsignedToFloat,
        b"sitofp" => Cast::SignedToFloat,
        b"fptrunc" => Cast::FloatTruncate,
        b"fpext" => Cast::FloatExtend,
        b"ptrtoint" | b"ptrtoaddr" => Cast::PointerToInteger,
        b"inttoptr" => Cast::IntegerToPointer,
        b"bitcast" => Cast::Bits,
        b"addrspacecast" => Cast::AddressSpace,
        _ => return None,
    })
}

#[inline]
pub fn integer_predicate(word: &[u8]) -> Option<Predicate> {
    Some(Predicate::Integer(match word {
        b"eq" => Condition::Equal,
        b"ne" => Condition::NotEqual,
        b"ugt" => Condition::Above,
        b"uge" => Condition::AboveOrEqual,
        b"ult" => Condition::Below,
        b"ule" => Condition::BelowOrEqual,
        b"sgt" => Condition::Greater,
        b"sge" => Condition::GreaterOrEqual,
        b"slt" => Condition::Less,
        b"sle" => Condition::LessOrEqual,
        _ => return None,
    }))
}

pub fn float_predicate(word: &[u8]) -> Option<Predicate> {
    Predicate::of_floats(word).map(Predicate::Float)
}

pub fn ordering(word: &[u8]) -> Option<Ordering> {
    Some(match word {
        b"unordered" | b"monotonic" => Ordering::Relaxed,
        b"acquire" => Ordering::Acquire,
        b"release" => Ordering::Release,
        b"acq_rel" => Ordering::AcquireRelease,
        b"seq_cst" => Ordering::SequentiallyConsistent,
        _ => return None,
    })
}

pub fn atomic(word: &[u8]) -> Option<AtomicOp> {
    Some(match word {
        b"xchg" => AtomicOp::Exchange,
        b"add" => AtomicOp::Add,
        b"sub" => AtomicOp::Subtract,
        b"and" => AtomicOp::And,
        b"nand" => AtomicOp::Nand,
        b"or" => AtomicOp::Or,
        b"xor" => AtomicOp::Xor,
        b"max" => AtomicOp::SignedMaximum,
        b"min" => AtomicOp::SignedMinimum,
        b"umax" => AtomicOp::UnsignedMaximum,
        b"umin" => AtomicOp::UnsignedMinimum,
        b"fadd" => AtomicOp::FloatAdd,
        b"fsub" => AtomicOp::FloatSubtract,
        b"fmax" => AtomicOp::FloatMaxNum,
        b"fmin" => AtomicOp::FloatMinNum,
        b"fmaximum" => AtomicOp::FloatMaximum,
        b"fminimum" => AtomicOp::FloatMinimum,
        b"uinc_wrap" => AtomicOp::IncrementWrapping,
        b"udec_wrap" => AtomicOp::DecrementWrapping,
        b"usub_cond" => AtomicOp::SubtractIfNoBorrow,
        b"usub_sat" => AtomicOp::SubtractSaturating,
        _ => return None,
    })
}

/// What follows the keyword of an attribute.
#[derive(Clone, Copy)]
pub enum Argument {
    None,
    Number,
    Type,
    /// Perhaps something in parentheses, which does not bear on code generation.
    Ignored,
}

/// Nothing marks the end of a run of attributes, so even those that are ignored must be known.
#[inline]
pub fn attribute(word: &[u8]) -> Option<Argument> {
    Some(match word {
        b"align" | b"alignstack" => Argument::Number,
        b"byref" | b"byval" | b"elementtype" | b"inalloca" | b"preallocated" | b"sret" => Argument::Type,
        b"allockind" | b"allocsize" | b"captures" | b"dead_on_return" | b"dereferenceable" => Argument::Ignored,
        b"dereferenceable_or_null" | b"initializes" | b"memory" | b"nofpclass" | b"range" => Argument::Ignored,
        b"uwtable" | b"vscale_range" => Argument::Ignored,
        // Of parameters and results.
        b"allocalign" | b"allocptr" | b"dead_on_unwind" | b"immarg" | b"inreg" | b"nest" | b"noalias" => Argument::None,
        b"nocapture" | b"noext" | b"nofree" | b"nonnull" | b"noundef" | b"readnone" | b"readonly" => Argument::None,
        b"returned" | b"signext" | b"swiftasync" | b"swifterror" | b"swiftself" | b"writable" => Argument::None,
        b"writeonly" | b"zeroext" => Argument::None,
        // Of functions and calls.
        b"alwaysinline" | b"argmemonly" | b"builtin" | b"cold" | b"convergent" | b"coro_elide_safe" => Argument::None,
        b"coro_only_destroy_when_complete" | b"disable_sanitizer_instrumentation" | b"hot" => Argument::None,
        b"fn_ret_thunk_extern" | b"hybrid_patchable" | b"inaccessiblemem_or_argmemonly" | b"naked" => Argument::None,
        b"inaccessiblememonly" | b"inlinehint" | b"jumptable" | b"minsize" | b"mustprogress" => Argument::None,
        b"nobuiltin" | b"nocallback" | b"nocf_check" | b"nocreateundeforpoison" | b"noduplicate" => Argument::None,
        b"nodivergencesource" | b"noimplicitfloat" | b"noinline" | b"nomerge" | b"nonlazybind" => Argument::None,
        b"noprofile" | b"norecurse" | b"noredzone" | b"noreturn" | b"nosanitize_bounds" | b"nosync" => Argument::None,
        b"nosanitize_coverage" | b"nounwind" | b"null_pointer_is_valid" | b"optdebug" | b"optnone" => Argument::None,
        b"optforfuzzing" | b"optsize" | b"presplitcoroutine" | b"returns_twice" | b"safestack" => Argument::None,
        b"sanitize_address" | b"sanitize_alloc_token" | b"sanitize_hwaddress" | b"sanitize_memory" => Argument::None,
        b"sanitize_memtag" | b"sanitize_numerical_stability" | b"sanitize_realtime" | b"ssp" => Argument::None,
        b"sanitize_realtime_blocking" | b"sanitize_thread" | b"sanitize_type" | b"shadowcallstack" => Argument::None,
        b"skipprofile" | b"speculatable" | b"speculative_load_hardening" | b"sspreq" | b"sspstrong" => Argument::None,
        b"strictfp" | b"willreturn" => Argument::None,
        _ => return None,
    })
}
