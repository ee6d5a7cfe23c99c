//! What each intrinsic becomes, and the types that it may have.
//!
//! A signature lists the leaves of the result, a colon, and the arguments; `|` separates alternatives. One type, T, is
//! overloaded, and is that of the first letter to name it. The commonest intrinsics check their own types instead.
//!
//! | Letters | Type |
//! |---|---|
//! | `i`, `f` | T, which has integers or floats |
//! | `I`, `F`, `V` | T, which is a vector of integers, of floats, or of either |
//! | `j`, `g`, `m`, `P` | Integers, floats, `i1`s or pointers, in the shape of T |
//! | `e`, `W` | A lane of T; a vector of any number of them |
//! | `p`, `b`, `B`, `h`, `w`, `n` | A pointer, `i1`, `i8`, `i16`, `i32`; any scalar integer |

use skelp_ir::Sign::{Signed, Unsigned};
use skelp_ir::{Checked, Kind, MaskedAccess, Math, Op, Reduction, Sign, System, Type};

use super::arithmetic::same_shape;
use super::rewrite::{self, Rewrite};
use super::safepoint::SafepointCall;

#[derive(Clone, Copy)]
pub enum Lowering {
    Unknown,
    OfTarget,
    /// It has no effect, and its result, if any, is never looked at.
    Hint,
    /// The result is the first argument.
    Identity,
    Number(i64),
    IsConstant,
    Lifetime(Op),
    ThreadLocal,
    /// One operation on all the arguments.
    One(Op),
    /// One operation on all the arguments for each of two results.
    Two(Op, Op),
    /// One operation, whose `index` is the last argument.
    Indexed(Op),
    Trap(System),
    Masked(MaskedAccess),
    Memory(Transfer),
    FixedPoint(Op, Sign, Saturates),
    Safepoint(SafepointCall),
    /// `llvm.gcroot`.
    Root,
    /// Also needs the string in its metadata argument.
    Described(Rewrite),
    Custom(Rewrite),
}

#[derive(Clone, Copy)]
pub enum Transfer {
    Copy { inline: bool },
    Move,
    Set { inline: bool },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Saturates {
    No,
    Yes,
}

#[derive(Clone, Copy)]
pub struct Intrinsic {
    pub(super) lowering: Lowering,
    signature: &'static str,
    pub(super) is_constrained: bool,
}

impl Intrinsic {
    /// `name` starts with `llvm.`, and may end with the names of types.
    pub fn named(name: &[u8]) -> Self {
        let name = str::from_utf8(name).ok().and_then(|name| name.strip_prefix("llvm.")).unwrap_or_default();
        let suffix = name.match_indices('.').map(|found| found.0).find(|&dot| names_type(&name[dot + 1..]));
        let name = &name[..suffix.unwrap_or(name.len())];
        let constrained = name.strip_prefix("experimental.constrained.");
        let (lowering, signature) = constrained.map_or_else(|| row(name), constrained_row);
        Self { lowering, signature, is_constrained: constrained.is_some() }
    }

    pub fn is_hint(self) -> bool {
        matches!(self.lowering, Lowering::Hint)
    }

    /// Whether a call without a result makes no code.
    #[inline]
    pub fn is_ignored(self, optimize: bool) -> bool {
        self.is_hint() || !optimize && matches!(self.lowering, Lowering::Lifetime(_))
    }

    pub fn is_statepoint(self) -> bool {
        matches!(self.lowering, Lowering::Safepoint(SafepointCall::Statepoint))
    }

    pub fn is_of_target(self) -> bool {
        matches!(self.lowering, Lowering::OfTarget)
    }

    pub fn wants_metadata(self) -> bool {
        matches!(self.lowering, Lowering::Described(_))
    }

    pub(super) fn accepts(self, results: &[Type], arguments: &[Type], pointer: Type) -> bool {
        self.signature.as_bytes().split(|&letter| letter == b'|').any(|signature| {
            if signature.len() != results.len() + 1 + arguments.len() || signature[results.len()] != b':' {
                return false;
            }
            let letters = signature.iter().filter(|&&letter| letter != b':');
            let mut pairs = letters.zip(results.iter().chain(arguments));
            let overloaded = pairs.clone().find(|(letter, _)| matches!(letter, b'i' | b'f' | b'I' | b'F' | b'V'));
            let overloaded = overloaded.map_or(Type::VOID, |pair| *pair.1);
            pairs.all(|(&letter, &ty)| fits(letter, ty, overloaded, pointer))
        })
    }
}

fn fits(letter: u8, ty: Type, overloaded: Type, pointer: Type) -> bool {
    let integers = ty.kind() == Kind::Integer;
    match letter {
        b'i' | b'f' => ty == overloaded && integers == (letter == b'i'),
        b'I' | b'F' => ty == overloaded && integers == (letter == b'I') && ty.is_vector(),
        b'V' => ty == overloaded && ty.is_vector(),
        b'j' | b'g' => same_shape(ty, overloaded) && integers == (letter == b'j'),
        b'm' => ty == overloaded.with_lane(Type::I1),
        b'P' => ty == overloaded.with_lane(pointer),
        b'e' => ty == overloaded.lane(),
        b'W' => ty.is_vector() && ty.lane() == overloaded.lane(),
        b'p' => ty == pointer,
        b'b' => ty == Type::I1,
        b'B' => ty == Type::I8,
        b'h' => ty == Type::I16,
        b'w' => ty == Type::I32,
        _ => ty.is_integer(),
    }
}

/// Whether `text` starts as the mangled name of a type does.
fn names_type(text: &str) -> bool {
    let letters = text.trim_start_matches(|letter: char| letter.is_ascii_lowercase());
    match &text[..text.len() - letters.len()] {
        "i" | "f" | "bf" | "ppcf" | "p" | "v" | "nxv" | "a" => {
            letters.starts_with(|digit: char| digit.is_ascii_digit())
        }
        "s" | "sl" => letters.starts_with('_'),
        _ => false,
    }
}

fn constrained_row(name: &str) -> (Lowering, &'static str) {
    use Lowering::*;
    match name {
        "fadd" => (One(Op::FloatAdd), "f:ff"),
        "fsub" => (One(Op::FloatSubtract), "f:ff"),
        "fmul" => (One(Op::FloatMultiply), "f:ff"),
        "fdiv" => (One(Op::FloatDivide), "f:ff"),
        "frem" => (One(Op::Math(Math::Remainder)), "f:ff"),
        "fptrunc" | "fpext" => (Custom(rewrite::convert), "f:g"),
        "fptoui" => (One(Op::FloatToInteger(Unsigned)), "j:f"),
        "fptosi" => (One(Op::FloatToInteger(Signed)), "j:f"),
        "uitofp" => (One(Op::IntegerToFloat(Unsigned)), "f:j"),
        "sitofp" => (One(Op::IntegerToFloat(Signed)), "f:j"),
        "fcmp" => (Described(rewrite::quiet_compare), "m:ff"),
        "fcmps" => (Described(rewrite::signalling_compare), "m:ff"),
        _ => math_row(name),
    }
}

fn math_row(name: &str) -> (Lowering, &'static str) {
    let (math, signature) = match name {
        "fabs" => (Math::Absolute, "f:f"),
        "copysign" => (Math::CopySign, "f:ff"),
        "sqrt" => (Math::SquareRoot, "f:f"),
        "fma" => (Math::FusedMultiplyAdd, "f:fff"),
        "fmuladd" => (Math::MultiplyAdd, "f:fff"),
        "minnum" => (Math::MinNum, "f:ff"),
        "maxnum" => (Math::MaxNum, "f:ff"),
        "minimum" => (Math::Minimum, "f:ff"),
        "maximum" => (Math::Maximum, "f:ff"),
        "minimumnum" => (Math::MinimumNum, "f:ff"),
        "maximumnum" => (Math::MaximumNum, "f:ff"),
        "canonicalize" => (Math::Canonicalize, "f:f"),
        "floor" => (Math::Floor, "f:f"),
        "ceil" => (Math::Ceil, "f:f"),
        "trunc" => (Math::Trunc, "f:f"),
        "rint" => (Math::Rint, "f:f"),
        "nearbyint" => (Math::NearbyInt, "f:f"),
        "round" => (Math::Round, "f:f"),
        "roundeven" => (Math::RoundEven, "f:f"),
        "lround" | "llround" => (Math::RoundToInteger, "j:f"),
        "lrint" | "llrint" => (Math::RintToInteger, "j:f"),
        "sin" => (Math::Sin, "f:f"),
        "cos" => (Math::Cos, "f:f"),
        "tan" => (Math::Tan, "f:f"),
        "asin" => (Math::Asin, "f:f"),
        "acos" => (Math::Acos, "f:f"),
        "atan" => (Math::Atan, "f:f"),
        "atan2" => (Math::Atan2, "f:ff"),
        "sinh" => (Math::Sinh, "f:f"),
        "cosh" => (Math::Cosh, "f:f"),
        "tanh" => (Math::Tanh, "f:f"),
        "exp" => (Math::Exp, "f:f"),
        "exp2" => (Math::Exp2, "f:f"),
        "exp10" => (Math::Exp10, "f:f"),
        "log" => (Math::Log, "f:f"),
        "log2" => (Math::Log2, "f:f"),
        "log10" => (Math::Log10, "f:f"),
        "pow" => (Math::Pow, "f:ff"),
        "powi" => (Math::PowI, "f:fn"),
        "ldexp" => (Math::Ldexp, "f:fj"),
        _ => return (Lowering::Unknown, ""),
    };
    (Lowering::One(Op::Math(math)), signature)
}

fn row(name: &str) -> (Lowering, &'static str) {
    use Lowering::*;
    let overflow = |checked: Checked| (Two(checked.op(), Op::Overflows(checked)), "im:ii");
    let reduce = |reduction, signature| (One(Op::Reduce(reduction)), signature);
    let system = |system, signature| (One(Op::System(system)), signature);
    let fixed = |op, sign, saturates| (FixedPoint(op, sign, saturates), "i:iiw");
    match name.strip_prefix("experimental.").unwrap_or(name) {
        "assume"
        | "noalias.scope.decl"
        | "sideeffect"
        | "donothing"
        | "fake.use"
        | "pseudoprobe"
        | "va_end"
        | "dbg.declare"
        | "dbg.value"
        | "dbg.label"
        | "dbg.assign"
        | "dbg.addr"
        | "invariant.start"
        | "invariant.end"
        | "var.annotation"
        | "codeview.annotation"
        | "pcmarker" => (Hint, ""),
        "expect"
        | "expect.with.probability"
        | "launder.invariant.group"
        | "strip.invariant.group"
        | "annotation"
        | "ptr.annotation"
        | "ssa.copy" => (Identity, ""),
        "allow.ubsan.check" | "allow.runtime.check" | "widenable.condition" => (Number(1), ""),
        "get.dynamic.area.offset" | "readsteadycounter" => (Number(0), ""),
        "is.constant" => (IsConstant, ""),
        "objectsize" => (Custom(rewrite::object_size), "n:pbbb"),
        "lifetime.start" => (Lifetime(Op::LifetimeStart), ""),
        "lifetime.end" => (Lifetime(Op::LifetimeEnd), ""),

        "smin" => (One(Op::Minimum(Signed)), "i:ii"),
        "smax" => (One(Op::Maximum(Signed)), "i:ii"),
        "umin" => (One(Op::Minimum(Unsigned)), "i:ii"),
        "umax" => (One(Op::Maximum(Unsigned)), "i:ii"),
        "sadd.sat" => (One(Op::AddSaturating(Signed)), "i:ii"),
        "uadd.sat" => (One(Op::AddSaturating(Unsigned)), "i:ii"),
        "ssub.sat" => (One(Op::SubtractSaturating(Signed)), "i:ii"),
        "usub.sat" => (One(Op::SubtractSaturating(Unsigned)), "i:ii"),
        "sshl.sat" => (One(Op::ShiftLeftSaturating(Signed)), "i:ii"),
        "ushl.sat" => (One(Op::ShiftLeftSaturating(Unsigned)), "i:ii"),
        "sadd.with.overflow" => overflow(Checked::SignedAdd),
        "uadd.with.overflow" => overflow(Checked::UnsignedAdd),
        "ssub.with.overflow" => overflow(Checked::SignedSubtract),
        "usub.with.overflow" => overflow(Checked::UnsignedSubtract),
        "smul.with.overflow" => overflow(Checked::SignedMultiply),
        "umul.with.overflow" => overflow(Checked::UnsignedMultiply),
        "smul.fix" => fixed(Op::Multiply, Signed, Saturates::No),
        "umul.fix" => fixed(Op::Multiply, Unsigned, Saturates::No),
        "smul.fix.sat" => fixed(Op::Multiply, Signed, Saturates::Yes),
        "umul.fix.sat" => fixed(Op::Multiply, Unsigned, Saturates::Yes),
        "sdiv.fix" => fixed(Op::Divide(Signed), Signed, Saturates::No),
        "udiv.fix" => fixed(Op::Divide(Unsigned), Unsigned, Saturates::No),
        "sdiv.fix.sat" => fixed(Op::Divide(Signed), Signed, Saturates::Yes),
        "udiv.fix.sat" => fixed(Op::Divide(Unsigned), Unsigned, Saturates::Yes),
        "scmp" => (One(Op::ThreeWayCompare(Signed)), "j:ii"),
        "ucmp" => (One(Op::ThreeWayCompare(Unsigned)), "j:ii"),
        "fshl" => (One(Op::FunnelShiftLeft), "i:iii"),
        "fshr" => (One(Op::FunnelShiftRight), "i:iii"),
        "abs" => (Custom(rewrite::absolute), "i:ib"),
        "ctpop" => (One(Op::CountOnes), "i:i"),
        "ctlz" => (Custom(rewrite::leading_zeros), "i:ib"),
        "cttz" => (Custom(rewrite::trailing_zeros), "i:ib"),
        "bswap" => (Custom(rewrite::swap_bytes), "i:i"),
        "bitreverse" => (One(Op::ReverseBits), "i:i"),
        "clmul" => (Custom(rewrite::carryless_multiply), "i:ii"),
        "ptrmask" => (One(Op::And), "i:ii"),

        "frexp" => (Two(Op::Math(Math::FrexpFraction), Op::Math(Math::FrexpExponent)), "fj:f"),
        "modf" => (Two(Op::Math(Math::ModfFraction), Op::Math(Math::Trunc)), "ff:f"),
        "sincos" => (Two(Op::Math(Math::Sin), Op::Math(Math::Cos)), "ff:f"),
        "is.fpclass" => (Indexed(Op::FloatClass), "m:fw"),
        "fptosi.sat" => (One(Op::FloatToIntegerSaturating(Signed)), "j:f"),
        "fptoui.sat" => (One(Op::FloatToIntegerSaturating(Unsigned)), "j:f"),
        "arithmetic.fence" => (One(Op::Freeze), "f:f"),
        "convert.to.fp16" => (Custom(rewrite::to_half), "h:f"),
        "convert.from.fp16" => (Custom(rewrite::from_half), "f:h"),

        "vector.reduce.add" => reduce(Reduction::Add, "e:I"),
        "vector.reduce.mul" => reduce(Reduction::Multiply, "e:I"),
        "vector.reduce.and" => reduce(Reduction::And, "e:I"),
        "vector.reduce.or" => reduce(Reduction::Or, "e:I"),
        "vector.reduce.xor" => reduce(Reduction::Xor, "e:I"),
        "vector.reduce.smin" => reduce(Reduction::SignedMinimum, "e:I"),
        "vector.reduce.smax" => reduce(Reduction::SignedMaximum, "e:I"),
        "vector.reduce.umin" => reduce(Reduction::UnsignedMinimum, "e:I"),
        "vector.reduce.umax" => reduce(Reduction::UnsignedMaximum, "e:I"),
        "vector.reduce.fadd" => reduce(Reduction::FloatAdd, "e:eF"),
        "vector.reduce.fmul" => reduce(Reduction::FloatMultiply, "e:eF"),
        "vector.reduce.fmin" => reduce(Reduction::FloatMinNum, "e:F"),
        "vector.reduce.fmax" => reduce(Reduction::FloatMaxNum, "e:F"),
        "vector.reduce.fminimum" => reduce(Reduction::FloatMinimum, "e:F"),
        "vector.reduce.fmaximum" => reduce(Reduction::FloatMaximum, "e:F"),
        "vector.partial.reduce.add" => (Custom(rewrite::partial_sum), "I:IW"),
        "vector.partial.reduce.fadd" => (Custom(rewrite::partial_sum), "F:FW"),
        "vector.insert" => (Custom(rewrite::insert_vector), "V:VWn"),
        "vector.extract" => (Custom(rewrite::extract_vector), "V:Wn"),
        "vector.reverse" => (Custom(rewrite::reverse), "V:V"),
        "vector.splice" | "vector.splice.left" => (Custom(rewrite::splice), "V:VVw"),
        "vector.splice.right" => (Custom(rewrite::splice_right), "V:VVw"),
        "vector.interleave2" => (Custom(rewrite::interleave), "W:VV"),
        "vector.deinterleave2" => (Custom(rewrite::deinterleave), "VV:W"),
        "vector.extract.last.active" => (Custom(rewrite::last_active), "e:Vme"),
        "stepvector" => (Custom(rewrite::steps), "I:"),
        "get.active.lane.mask" => (Custom(rewrite::active_lanes), "I:nn"),
        "cttz.elts" => (Custom(rewrite::first_set_lane), "n:Ib"),

        // Before LLVM 22, the first four had an alignment among their arguments.
        "masked.load" => (Masked(MaskedAccess::Load), "V:pmV|V:pwmV"),
        "masked.store" => (Masked(MaskedAccess::Store), ":Vpm|:Vpwm"),
        "masked.gather" => (Masked(MaskedAccess::Gather), "V:PmV|V:PwmV"),
        "masked.scatter" => (Masked(MaskedAccess::Scatter), ":VPm|:VPwm"),
        "masked.expandload" => (Masked(MaskedAccess::ExpandLoad), "V:pmV"),
        "masked.compressstore" => (Masked(MaskedAccess::CompressStore), ":Vpm"),
        "memcpy" => (Memory(Transfer::Copy { inline: false }), ""),
        "memcpy.inline" => (Memory(Transfer::Copy { inline: true }), ""),
        "memmove" => (Memory(Transfer::Move), ""),
        "memset" => (Memory(Transfer::Set { inline: false }), ""),
        "memset.inline" => (Memory(Transfer::Set { inline: true }), ""),
        "prefetch" => (Custom(rewrite::prefetch), ":pwww"),
        "reloc.none" => (Described(rewrite::refer_to_symbol), ":"),
        "load.relative" => (Custom(rewrite::load_relative), "p:pn"),

        "stacksave" | "stackaddress" => (One(Op::StackSave), "p:"),
        "stackrestore" => (One(Op::StackRestore), ":p"),
        "read_register" | "read_volatile_register" => (Described(rewrite::read_register), "p:"),
        "write_register" => (Described(rewrite::write_register), ":p"),
        "frameaddress" => (Indexed(Op::FrameAddress), "p:w"),
        "returnaddress" => (Indexed(Op::ReturnAddress), "p:w"),
        "addressofreturnaddress" => (One(Op::AddressOfReturnAddress), "p:"),
        "sponentry" => (One(Op::CallFrameAddress), "p:"),
        "eh.dwarf.cfa" => (Custom(rewrite::call_frame_address), "p:w"),
        "stackguard" => (One(Op::StackGuard), "p:"),
        "stackprotector" => (Custom(rewrite::store_guard), ":pp"),
        "thread.pointer" => (One(Op::ThreadPointer), "p:"),
        "threadlocal.address" => (ThreadLocal, ""),
        "va_start" => (Custom(rewrite::start_variadic), ":p"),
        "va_copy" => (One(Op::VariadicCopy), ":pp"),
        "eh.typeid.for" => (Custom(rewrite::type_selector), "w:p"),
        "eh.unwind.init" => system(System::SaveAllRegisters, ":"),
        "eh.return" => system(System::ReturnToHandler, ":pp"),
        "eh.sjlj.setjmp" => system(System::SetJump, "w:p"),
        "eh.sjlj.longjmp" => system(System::LongJump, ":p"),
        "trap" => (Trap(System::Trap), ":"),
        "debugtrap" => (Trap(System::DebugTrap), ":"),
        "ubsantrap" => (Trap(System::SanitizerTrap), ":B"),
        "readcyclecounter" => system(System::ReadCycleCounter, "n:"),
        "get.rounding" | "flt.rounds" => system(System::GetRounding, "w:"),
        "set.rounding" => system(System::SetRounding, ":w"),
        "clear_cache" => system(System::ClearCache, ":pp"),

        "gc.statepoint" => (Safepoint(SafepointCall::Statepoint), ""),
        "gc.relocate" => (Safepoint(SafepointCall::Relocate), ""),
        "gc.result" => (Safepoint(SafepointCall::Result), ""),
        "stackmap" => (Safepoint(SafepointCall::StackMap), ""),
        "gcroot" => (Root, ""),
        "gcread" => (Custom(rewrite::read_field), "p:pp"),
        "gcwrite" => (Custom(rewrite::write_field), ":ppp"),

        _ if ["x86.", "aarch64.", "hexagon."].iter().any(|target| name.starts_with(target)) => (OfTarget, ""),
        _ => math_row(name),
    }
}
