//! The operations. Operands are listed in order in each comment; arithmetic works lane by lane on vectors.

use crate::{
    Alignment, AtomicOp, Checked, Condition, Conversion, FloatCondition, MaskedAccess, Math, Narrowing, Ordering,
    PrefetchHint, Reduction, Sign, System,
};

#[derive(Clone, Copy, Debug, Eq, Hash)]
#[expect(clippy::derived_hash_with_manual_eq, reason = "equality means what the derived one would")]
pub enum Op {
    // Floating values, which belong to no block's instruction list.
    /// A scalar of up to 64 bits, zero-extended in `immediate`.
    Constant,
    /// A wider scalar or a vector, in [`crate::Function::words_of`]. Each lane takes whole words, zero-extended.
    Words,
    /// `undef` or `poison`.
    Undefined,
    /// The address of the global `index`, plus `immediate`.
    Global,
    /// The address of the run-time helper `Function::externals[index]`.
    External,
    /// The address of the label numbered `immediate` in the function that is the global `index`.
    Label,
    /// The address of the fixed stack object `Function::locals[index]`.
    Local,
    /// A parameter of a block. Those of the entry block are the function's.
    Parameter,
    /// One result of a call, listed in its [`crate::CallSite`]. If legalisation split it, `index` numbers the parts.
    Result,
    /// The exception pointer (0) or selector (1); only an argument on an `Invoke`'s unwind edge.
    Exception(u8),

    // Integers: (left, right), of the result's type.
    Add,
    Subtract,
    Multiply,
    /// The upper half of the double-width product.
    MultiplyHigh(Sign),
    Divide(Sign),
    Remainder(Sign),
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight(Sign),
    Minimum(Sign),
    Maximum(Sign),
    AddSaturating(Sign),
    SubtractSaturating(Sign),
    ShiftLeftSaturating(Sign),
    /// (left, right) to `i1`: whether the operation overflows. The operation itself, if wanted, comes just before.
    Overflows(Checked),
    /// (left, right) to -1, 0 or 1 in the result's type.
    ThreeWayCompare(Sign),
    /// (left, right) to `i1`.
    Compare(Condition),
    /// (high, low, amount); a rotation when `high` and `low` are one value.
    FunnelShiftLeft,
    FunnelShiftRight,
    // Integers: (value).
    Absolute,
    CountOnes,
    CountLeadingZeros,
    CountTrailingZeros,
    SwapBytes,
    ReverseBits,

    /// (base) plus `immediate`, in the pointer's type.
    Offset,
    /// (base, index): base plus index times the unsigned `index` field, all in the pointer's type.
    Index,

    // Floating point.
    FloatAdd,
    FloatSubtract,
    FloatMultiply,
    FloatDivide,
    FloatNegate,
    /// (left, right) to `i1`.
    FloatCompare(FloatCondition),
    /// (value) to `i1`: whether it is in one of the classes of `llvm.is.fpclass` set in `index`.
    FloatClass,
    /// The operands of the LLVM intrinsic of that name.
    Math(Math),

    // Conversions: (value).
    Truncate,
    Extend(Sign),
    /// Between any two floating-point types.
    FloatConvert,
    FloatToInteger(Sign),
    FloatToIntegerSaturating(Sign),
    IntegerToFloat(Sign),
    Bitcast,
    /// The value itself, but one fixed value even where the operand is undefined.
    Freeze,

    /// (condition, if true, if false). The condition is `i1`, or a vector of `i1` to choose lane by lane.
    Select,

    // Vectors.
    /// (scalar) in every lane.
    Splat,
    /// (vector, lane number).
    ExtractLane,
    /// (vector, scalar, lane number).
    InsertLane,
    /// (left, right), with lane numbers in [`crate::Function::shuffle_mask`].
    Shuffle,
    /// (vector), or (start, vector) for `FloatAdd` and `FloatMultiply`.
    Reduce(Reduction),
    /// (address or addresses, mask, other lanes) for reads; (value, address or addresses, mask) for writes.
    Masked(MaskedAccess),

    // Vector registers: only legalisation makes these.
    /// (vector): its lanes from number `index` on, extended to the result's wider lanes. `index` is a multiple of the
    /// result's lane count.
    ExtendLanes(Sign),
    /// (low, high) to one vector of the same size, which holds the lanes of both at half their width, in order.
    Pack(Narrowing),
    /// (vector) to lanes of another width. The lanes that both types have are converted; the rest are undefined.
    ConvertLow(Conversion),
    /// (vector) to an `i32`, or an `i64` for 64 lanes, that has each lane's top bit at the lane's number, then zeros.
    SignBits,
    /// (low, high) to a vector twice as long.
    Concatenate,
    /// (vector) to its lower half if `index` is 0, and its upper half if it is 1.
    Half,
    /// (left, right), unsigned and rounded up.
    Average,
    /// (left, right) of signed lanes, to the sum of each two neighbouring products in a lane twice as wide.
    SumProducts,
    /// (left, right) of unsigned bytes, to the sum of each eight neighbouring absolute differences in an `i64`.
    SumDistances,

    // Memory. Those marked * have an [`crate::Access`].
    /// * (address).
    Load,
    /// * (value, address).
    Store,
    /// * (address, value) to the old value.
    Atomic(AtomicOp),
    /// (address, expected, new) to the old value. It never fails spuriously.
    CompareExchange(Ordering),
    /// `Ordering::None` orders only against signal handlers, and so needs no instruction.
    Fence(Ordering),
    /// (destination, source, length in the pointer's type), with the lesser alignment of the two.
    MemoryCopy(Alignment),
    MemoryMove(Alignment),
    /// (destination, byte, length in the pointer's type).
    MemorySet(Alignment),
    /// (address).
    Prefetch(PrefetchHint),

    // The stack and the thread.
    /// (bytes) to the address of new stack space.
    Allocate(Alignment),
    StackSave,
    /// (saved stack pointer).
    StackRestore,
    /// The local `index` holds nothing before its start or after its end.
    LifetimeStart,
    LifetimeEnd,
    /// Of the frame `index` calls up.
    FrameAddress,
    ReturnAddress,
    AddressOfReturnAddress,
    /// The stack pointer's value in the caller, before the call.
    CallFrameAddress,
    /// The stack protector's secret.
    StackGuard,
    ThreadPointer,
    /// This thread's address of the thread-local global `index`.
    ThreadLocal,
    /// (list).
    VariadicStart,
    /// (destination list, source list).
    VariadicCopy,
    /// (list) to the next argument.
    VariadicArgument,
    /// (type information address or null) to the selector that a landing pad gets for it.
    TypeSelector,
    /// The operands of the LLVM intrinsic of that name.
    System(System),

    /// (scalar), which the safepoint that follows reports as `Safepoints::records[index]`.
    Record,
    /// What the root of the record `index` has become. No other effect comes between it and that safepoint.
    Relocated,

    /// (arguments..., callee), described by `Function::calls[index]`. Its values are `Result`s.
    Call,

    // Terminators, whose edges are the block's.
    Jump,
    /// (condition): the first edge if true, else the second. Both may lead to one block.
    Branch,
    /// (integer of up to 64 bits), with [`crate::Function::cases_of`] in no order. The first edge is the default.
    Switch,
    /// (number in the pointer's type): takes the edge of the case at that position, which must exist.
    JumpTable,
    /// (address), with one case per edge whose value is the number of the label that leads there.
    IndirectJump,
    /// A `Call` with a normal and an unwind edge. If the call has results, the normal edge is the only way into its
    /// target, which has no parameters.
    Invoke,
    /// (results...).
    Return,
    Unreachable,
}

/// A derived comparison is too large to be inlined, which would make a call of every `op == Op::Load`.
impl PartialEq for Op {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn eq(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other) && self.payload() == other.payload()
    }
}

impl Op {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn payload(self) -> u8 {
        use Op::*;
        match self {
            Constant | Words | Undefined | Global | External | Label | Local | Parameter | Result | Add | Subtract => 0,
            Multiply | And | Or | Xor | ShiftLeft | FunnelShiftLeft | FunnelShiftRight | Absolute | CountOnes => 0,
            CountLeadingZeros | CountTrailingZeros | SwapBytes | ReverseBits | Offset | Index | FloatAdd => 0,
            FloatSubtract | FloatMultiply | FloatDivide | FloatNegate | FloatClass | Truncate | FloatConvert => 0,
            Bitcast | Freeze | Select | Splat | ExtractLane | InsertLane | Shuffle | SignBits | Concatenate | Half => 0,
            Load | Store | StackSave | StackRestore | LifetimeStart | LifetimeEnd | FrameAddress | ReturnAddress => 0,
            AddressOfReturnAddress | CallFrameAddress | StackGuard | ThreadPointer | ThreadLocal | VariadicStart => 0,
            VariadicCopy | VariadicArgument | TypeSelector | Call | Jump | Branch | Switch | JumpTable => 0,
            IndirectJump | Invoke | Return | Unreachable | Average | SumProducts | SumDistances => 0,
            Record | Relocated => 0,
            Exception(byte) | Prefetch(PrefetchHint(byte)) => byte,
            MultiplyHigh(sign) | Divide(sign) | Remainder(sign) | ShiftRight(sign) | Minimum(sign) => sign as u8,
            Maximum(sign) | AddSaturating(sign) | SubtractSaturating(sign) | ShiftLeftSaturating(sign) => sign as u8,
            ThreeWayCompare(sign) | Extend(sign) | FloatToInteger(sign) | FloatToIntegerSaturating(sign) => sign as u8,
            IntegerToFloat(sign) | ExtendLanes(sign) => sign as u8,
            Overflows(kind) => kind as u8,
            Compare(kind) => kind as u8,
            FloatCompare(condition) => condition.bits(),
            Math(kind) => kind as u8,
            Reduce(kind) => kind as u8,
            Masked(kind) => kind as u8,
            Pack(kind) => kind as u8,
            ConvertLow(kind) => kind as u8,
            Atomic(kind) => kind as u8,
            CompareExchange(kind) | Fence(kind) => kind as u8,
            MemoryCopy(alignment) | MemoryMove(alignment) | MemorySet(alignment) | Allocate(alignment) => alignment.0,
            System(kind) => kind as u8,
        }
    }

    /// Whether values of this kind stand outside the blocks' instruction lists.
    #[inline]
    pub fn is_floating(self) -> bool {
        self.is_constant() || matches!(self, Op::Parameter | Op::Result | Op::Exception(_))
    }

    /// Whether the value is the same throughout a call of the function, and needs no other value.
    #[inline]
    pub fn is_constant(self) -> bool {
        use Op::*;
        matches!(self, Constant | Words | Undefined | Global | External | Label | Local)
    }

    #[inline]
    pub fn is_terminator(self) -> bool {
        use Op::*;
        matches!(self, Jump | Branch | Switch | JumpTable | IndirectJump | Invoke | Return | Unreachable)
    }

    #[inline]
    pub fn is_commutative(self) -> bool {
        use Op::*;
        matches!(self, Add | Multiply | MultiplyHigh(_) | And | Or | Xor | Minimum(_) | Maximum(_))
            || matches!(self, AddSaturating(_) | FloatAdd | FloatMultiply)
    }

    /// Whether every instruction of this kind must run even if its value is unused, and no load may move past it.
    #[inline]
    pub fn has_effect(self) -> bool {
        use Op::*;
        match self {
            Masked(access) => access.writes(),
            Store | Atomic(_) | CompareExchange(_) | Fence(_) | MemoryCopy(_) | MemoryMove(_) | MemorySet(_) => true,
            Prefetch(_) | Allocate(_) | StackSave | StackRestore | LifetimeStart | LifetimeEnd => true,
            VariadicStart | VariadicCopy | VariadicArgument | System(_) | Record | Call => true,
            _ => self.is_terminator(),
        }
    }
}
