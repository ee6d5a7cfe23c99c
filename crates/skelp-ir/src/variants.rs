//! What tells apart the operations of one family, such as the condition of a comparison.

use crate::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Unsigned,
    Signed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Checked {
    UnsignedAdd,
    SignedAdd,
    UnsignedSubtract,
    SignedSubtract,
    UnsignedMultiply,
    SignedMultiply,
}

impl Checked {
    /// The wrapping operation.
    pub fn op(self) -> Op {
        match self {
            Self::UnsignedAdd | Self::SignedAdd => Op::Add,
            Self::UnsignedSubtract | Self::SignedSubtract => Op::Subtract,
            Self::UnsignedMultiply | Self::SignedMultiply => Op::Multiply,
        }
    }

    pub fn sign(self) -> Sign {
        match self {
            Self::UnsignedAdd | Self::UnsignedSubtract | Self::UnsignedMultiply => Sign::Unsigned,
            Self::SignedAdd | Self::SignedSubtract | Self::SignedMultiply => Sign::Signed,
        }
    }
}

/// An integer comparison. "Below" and "above" are unsigned; "less" and "greater" are signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal,
    NotEqual,
    Above,
    AboveOrEqual,
    Below,
    BelowOrEqual,
    Greater,
    GreaterOrEqual,
    Less,
    LessOrEqual,
}

impl Condition {
    /// The condition that holds when this one does not.
    #[inline]
    pub fn inverse(self) -> Self {
        use Condition::*;
        [NotEqual, Equal, BelowOrEqual, Below, AboveOrEqual, Above, LessOrEqual, Less, GreaterOrEqual, Greater]
            [self as usize]
    }

    /// The same test with its operands exchanged.
    #[inline]
    pub fn swapped(self) -> Self {
        use Condition::*;
        [Equal, NotEqual, Below, BelowOrEqual, Above, AboveOrEqual, Less, LessOrEqual, Greater, GreaterOrEqual]
            [self as usize]
    }

    #[inline]
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    /// How narrow operands are extended; equality counts as unsigned.
    #[inline]
    pub fn sign(self) -> Sign {
        if self as u8 >= Self::Greater as u8 { Sign::Signed } else { Sign::Unsigned }
    }
}

bitflags::bitflags! {
    /// A floating-point comparison, as the set of outcomes for which it holds. The bits are LLVM's predicate numbers.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct FloatCondition: u8 {
        const EQUAL = 1;
        const GREATER = 2;
        const LESS = 4;
        const UNORDERED = 8;
    }
}

impl FloatCondition {
    /// The same test with its operands exchanged.
    pub fn swapped(self) -> Self {
        if self.contains(Self::GREATER) == self.contains(Self::LESS) {
            self
        } else {
            self ^ (Self::GREATER | Self::LESS)
        }
    }
}

/// Floating-point functions. One that LLVM gives two results is two operations here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Math {
    Absolute,
    CopySign,
    SquareRoot,
    /// `frem`.
    Remainder,
    FusedMultiplyAdd,
    /// `llvm.fmuladd`: fused or not, whichever is faster.
    MultiplyAdd,
    MinNum,
    MaxNum,
    Minimum,
    Maximum,
    MinimumNum,
    MaximumNum,
    Canonicalize,
    Floor,
    Ceil,
    Trunc,
    Rint,
    NearbyInt,
    Round,
    RoundEven,
    /// `llvm.lround` and `llvm.llround`.
    RoundToInteger,
    /// `llvm.lrint` and `llvm.llrint`.
    RintToInteger,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Exp2,
    Exp10,
    Log,
    Log2,
    Log10,
    Pow,
    PowI,
    Ldexp,
    /// The two results of `llvm.frexp`.
    FrexpFraction,
    FrexpExponent,
    /// The first result of `llvm.modf`; the second is `Trunc`.
    ModfFraction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Add,
    Multiply,
    And,
    Or,
    Xor,
    SignedMinimum,
    SignedMaximum,
    UnsignedMinimum,
    UnsignedMaximum,
    FloatAdd,
    FloatMultiply,
    FloatMinNum,
    FloatMaxNum,
    FloatMinimum,
    FloatMaximum,
}

impl Reduction {
    /// What combines two lanes.
    pub fn op(self) -> Op {
        match self {
            Self::Add => Op::Add,
            Self::Multiply => Op::Multiply,
            Self::And => Op::And,
            Self::Or => Op::Or,
            Self::Xor => Op::Xor,
            Self::SignedMinimum => Op::Minimum(Sign::Signed),
            Self::SignedMaximum => Op::Maximum(Sign::Signed),
            Self::UnsignedMinimum => Op::Minimum(Sign::Unsigned),
            Self::UnsignedMaximum => Op::Maximum(Sign::Unsigned),
            Self::FloatAdd => Op::FloatAdd,
            Self::FloatMultiply => Op::FloatMultiply,
            Self::FloatMinNum => Op::Math(Math::MinNum),
            Self::FloatMaxNum => Op::Math(Math::MaxNum),
            Self::FloatMinimum => Op::Math(Math::Minimum),
            Self::FloatMaximum => Op::Math(Math::Maximum),
        }
    }
}

/// What becomes of a lane that does not fit in half its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Narrowing {
    Wrap,
    /// Read as signed, it is clamped to the signed range.
    SaturateSigned,
    /// Read as signed, it is clamped to the unsigned range.
    SaturateUnsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    FloatToFloat,
    SignedToFloat,
    FloatToSigned,
    /// Lanes of `half` are held as `i16`.
    HalfToFloat,
    FloatToHalf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MaskedAccess {
    Load,
    Gather,
    ExpandLoad,
    Store,
    Scatter,
    CompressStore,
}

impl MaskedAccess {
    #[inline]
    pub fn writes(self) -> bool {
        matches!(self, Self::Store | Self::Scatter | Self::CompressStore)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Exchange,
    Add,
    Subtract,
    And,
    Nand,
    Or,
    Xor,
    SignedMaximum,
    SignedMinimum,
    UnsignedMaximum,
    UnsignedMinimum,
    FloatAdd,
    FloatSubtract,
    FloatMaxNum,
    FloatMinNum,
    IncrementWrapping,
    DecrementWrapping,
    SubtractIfNoBorrow,
    SubtractSaturating,
    FloatMaximum,
    FloatMinimum,
}

/// A memory ordering; `unordered` counts as `Relaxed`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ordering {
    #[default]
    None,
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

/// Operations on the state of the machine, each of which only a target can supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum System {
    Trap,
    DebugTrap,
    /// (check number).
    SanitizerTrap,
    ReadCycleCounter,
    GetRounding,
    SetRounding,
    /// (start, end).
    ClearCache,
    /// Only legalisation makes these: (address) to the integer there, and (address, integer) to whether nothing has
    /// written there since, in which case the integer is stored.
    LoadLinked,
    StoreConditional,
    /// `llvm.eh.unwind.init`: the function saves every callee-saved register.
    SaveAllRegisters,
    /// `llvm.eh.sjlj.setjmp` and `longjmp`: (buffer).
    SetJump,
    LongJump,
    /// `llvm.eh.return`: (bytes to add to the stack pointer, handler). It leaves the function for the handler.
    ReturnToHandler,
}

/// What a prefetch expects, in the one byte that an operation can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PrefetchHint(pub(crate) u8);

impl PrefetchHint {
    pub fn new(locality: u8, writes: bool, is_code: bool) -> Self {
        Self(locality & 3 | u8::from(writes) << 2 | u8::from(is_code) << 3)
    }

    /// From 0, for memory that is used once, to 3, for memory that belongs in the nearest cache.
    pub fn locality(self) -> u8 {
        self.0 & 3
    }

    pub fn writes(self) -> bool {
        self.0 & 4 != 0
    }

    pub fn is_code(self) -> bool {
        self.0 & 8 != 0
    }
}
