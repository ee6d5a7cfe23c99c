//! One row of a function's value table.

use crate::{Alignment, Op, Ordering, Span, Type, index_type};

index_type! {
    /// A row of [`crate::Function::values`]: an instruction, a parameter or a constant.
    pub struct Value = "v{}"
}

/// A place in the source program, as numbered by the reader; zero is "unknown".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location(pub u32);

bitflags::bitflags! {
    /// What an instruction promises or asks. Flags that never meet on one operation share a bit.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u8 {
        const NO_SIGNED_WRAP = 1;
        const NO_UNSIGNED_WRAP = 2;
        const NO_WRAP = Self::NO_SIGNED_WRAP.bits() | Self::NO_UNSIGNED_WRAP.bits();
        /// Of a division or right shift.
        const EXACT = 4;
        /// Of a parameter of the function: `noalias`.
        const UNALIASED = 4;
        /// Of an `Or`.
        const DISJOINT = 4;
        /// Of an unsigned extension or conversion.
        const NON_NEGATIVE = 4;
        /// Of a count of leading or trailing zeros.
        const NON_ZERO = 4;
        /// Of a memory copy or fill: never a call.
        const INLINE = 4;
        /// Of a constrained comparison: quiet NaNs raise the invalid exception too.
        const SIGNALLING = 4;
        const NO_NANS = 8;
        const NO_SIGNED_ZEROS = 16;
        const REASSOCIATE = 32;
        /// Of a vector of integers, during legalisation: only the sum of its lanes matters.
        const SUMMED = 32;
        /// Of a `Select` or `Branch`.
        const UNPREDICTABLE = 64;
        /// Of a terminator: its edges' weights count the cases of a switch, and come from no profile.
        const ESTIMATED = 32;
        /// Of floating-point arithmetic.
        const CONTRACT = 64;
        /// Of a memory copy or fill that was a `tail` call.
        const TAIL = 64;
        /// Volatile, atomic or constrained: runs exactly once, where it stands.
        const PINNED = 128;
    }
}

/// How a load, store or atomic operation reaches memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub alignment: Alignment,
    pub ordering: Ordering,
    pub address_space: u16,
}

impl Access {
    pub fn aligned(alignment: Alignment) -> Self {
        Self { alignment, ..Self::default() }
    }
}

/// What an address is derived from. Memory that is written through one known origin is not reached through another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin(pub u8);

impl Origin {
    pub const UNKNOWN: Self = Self(0);
    /// A global, or a parameter that others may alias.
    pub const OUTSIDE: Self = Self(1);
    /// Any of the function's own locals, since those may share space.
    pub const LOCALS: Self = Self(2);

    /// One for each `noalias` parameter, while they last.
    pub fn unaliased() -> impl Iterator<Item = Self> {
        (3..32).map(Self)
    }

    #[inline]
    pub fn excludes(self, other: Self) -> bool {
        self != other && self != Self::UNKNOWN && other != Self::UNKNOWN
    }
}

/// An operation, its type and three fields.
///
/// Operands fill the fields from the front, and [`Self::index`] or [`Self::immediate`] from the back. A longer or
/// varying list of operands lives in [`crate::Function::lists`], and the first two fields locate it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub op: Op,
    pub flags: Flags,
    count: u8,
    pub ty: Type,
    fields: [Value; 3],
    pub location: Location,
}

const LISTED: u8 = u8::MAX;

impl Instruction {
    #[inline]
    pub fn new<const N: usize>(op: Op, ty: Type, operands: [Value; N]) -> Self {
        let mut fields = [Value::from_raw(0); 3];
        fields[..N].copy_from_slice(&operands);
        Self { op, flags: Flags::empty(), count: N as u8, ty, fields, location: Location(0) }
    }

    /// As `new`, for up to three operands counted at run time.
    #[inline]
    pub fn from_slice(op: Op, ty: Type, operands: &[Value]) -> Self {
        let mut instruction = Self::new(op, ty, []);
        instruction.fields[..operands.len()].copy_from_slice(operands);
        instruction.count = operands.len() as u8;
        instruction
    }

    /// An instruction whose operands are `list` in the function's `lists`: `Call`, `Invoke` and `Return`.
    #[inline]
    pub fn listed(op: Op, ty: Type, list: Span) -> Self {
        Self { count: LISTED, ..Self::new(op, ty, [Value::from_raw(list.start), Value::from_raw(list.end)]) }
    }

    #[inline]
    pub fn with_flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    /// Sets the third field, which leaves room for two operands or a list.
    #[inline]
    pub fn with_index(mut self, index: u32) -> Self {
        self.fields[2] = Value::from_raw(index);
        self
    }

    #[inline]
    pub fn index(&self) -> u32 {
        self.fields[2].raw()
    }

    /// Sets two fields, which leaves room for an index if there are no operands, and else for one operand.
    #[inline]
    pub fn with_immediate(mut self, bits: u64) -> Self {
        let at = usize::from(self.count != 0);
        self.fields[at] = Value::from_raw(bits as u32);
        self.fields[at + 1] = Value::from_raw((bits >> 32) as u32);
        self
    }

    #[inline]
    pub fn immediate(&self) -> u64 {
        let at = usize::from(self.count != 0);
        u64::from(self.fields[at].raw()) | u64::from(self.fields[at + 1].raw()) << 32
    }

    /// Keeps a span of words or cases in the place of the immediate.
    #[inline]
    pub fn with_span(self, span: Span) -> Self {
        self.with_immediate(u64::from(span.start) | u64::from(span.end) << 32)
    }

    #[inline]
    pub fn span(&self) -> Span {
        Span { start: self.immediate() as u32, end: (self.immediate() >> 32) as u32 }
    }

    /// Keeps `access` in the place of the index, and pins the instruction if it is atomic.
    #[inline]
    pub fn with_access(mut self, access: Access) -> Self {
        if access.ordering != Ordering::None {
            self.flags |= Flags::PINNED;
        }
        let Access { alignment, ordering, address_space } = access;
        self.with_index(u32::from(alignment.0) | (ordering as u32) << 8 | u32::from(address_space) << 16)
    }

    #[inline]
    pub fn access(&self) -> Access {
        use Ordering::*;
        let bits = self.index();
        let orderings = [None, Relaxed, Acquire, Release, AcquireRelease, SequentiallyConsistent, None, None];
        let ordering = orderings[(bits >> 8 & 7) as usize];
        Access { alignment: Alignment(bits as u8), ordering, address_space: (bits >> 16) as u16 }
    }

    /// Of a load or store. It is unknown until preparation has found it.
    #[inline]
    pub fn origin(&self) -> Origin {
        Origin((self.index() >> 11 & 31) as u8)
    }

    #[inline]
    pub fn set_origin(&mut self, origin: Origin) {
        *self = self.with_index(self.index() & !(31 << 11) | u32::from(origin.0) << 11);
    }

    /// Of a load or store: whether it is neither volatile nor atomic, and is in the default address space.
    #[inline]
    pub fn is_plain_access(&self) -> bool {
        !self.flags.contains(Flags::PINNED) && self.access().address_space == 0
    }

    /// Of a load, store or atomic operation.
    #[inline]
    pub fn address(&self) -> Value {
        self.operand(self.address_position())
    }

    #[inline]
    pub fn set_address(&mut self, address: Value) {
        self.fields[self.address_position()] = address;
    }

    #[inline]
    fn address_position(&self) -> usize {
        usize::from(self.op == Op::Store)
    }

    /// Operand `position` of an instruction that has no list.
    #[inline]
    pub fn operand(&self, position: usize) -> Value {
        debug_assert!(self.count != LISTED && position < usize::from(self.count));
        self.fields[position]
    }

    /// The first two operands.
    #[inline]
    pub fn pair(&self) -> (Value, Value) {
        (self.operand(0), self.operand(1))
    }

    /// Where the operands are, if they are in the function's `lists`.
    #[inline]
    pub fn list(&self) -> Option<Span> {
        (self.count == LISTED).then(|| Span { start: self.fields[0].raw(), end: self.fields[1].raw() })
    }

    #[inline]
    pub fn operands<'a>(&'a self, lists: &'a [Value]) -> &'a [Value] {
        match self.list() {
            Some(list) => list.of(lists),
            None => &self.fields[..usize::from(self.count)],
        }
    }

    #[inline]
    pub fn operands_mut<'a>(&'a mut self, lists: &'a mut [Value]) -> &'a mut [Value] {
        match self.list() {
            Some(list) => list.of_mut(lists),
            None => &mut self.fields[..usize::from(self.count)],
        }
    }

    /// As [`crate::Function::shuffle_mask`], for a `Shuffle` that need not be in the function.
    #[inline]
    pub fn shuffle_mask<'a>(&self, words: &'a [u64]) -> &'a [u64] {
        &words[self.index() as usize..][..self.ty.lanes() as usize]
    }

    /// Whether this must run even if its value is unused, and no load may move past it.
    #[inline]
    pub fn has_effect(&self) -> bool {
        self.flags.contains(Flags::PINNED) || self.op.has_effect()
    }

    /// The names of its flags. The operation tells apart those that share a bit.
    pub fn flag_names(&self) -> impl Iterator<Item = &'static str> {
        let op = self.op;
        let is_transfer = matches!(op, Op::MemoryCopy(_) | Op::MemoryMove(_) | Op::MemorySet(_));
        self.flags.iter_names().map(move |(first_name, flag)| match (flag, op) {
            (Flags::UNALIASED, Op::Parameter) => "UNALIASED",
            (Flags::DISJOINT, Op::Or) => "DISJOINT",
            (Flags::NON_NEGATIVE, Op::Extend(_) | Op::IntegerToFloat(_)) => "NON_NEGATIVE",
            (Flags::NON_ZERO, Op::CountLeadingZeros | Op::CountTrailingZeros) => "NON_ZERO",
            (Flags::SIGNALLING, Op::FloatCompare(_)) => "SIGNALLING",
            (Flags::INLINE, _) if is_transfer => "INLINE",
            (Flags::SUMMED, Op::Extend(_) | Op::Multiply | Op::Absolute) => "SUMMED",
            (Flags::ESTIMATED, _) if op.is_terminator() => "ESTIMATED",
            (Flags::TAIL, _) if is_transfer => "TAIL",
            (Flags::CONTRACT, _) if op != Op::Select && !op.is_terminator() => "CONTRACT",
            _ => first_name,
        })
    }
}

const _: () = assert!(size_of::<Instruction>() == 24);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_that_share_a_bit_have_their_own_names() {
        let names = |op, flags| Vec::from_iter(Instruction::new(op, Type::VOID, []).with_flags(flags).flag_names());
        assert_eq!(names(Op::Or, Flags::DISJOINT), ["DISJOINT"]);
        assert_eq!(names(Op::Divide(crate::Sign::Signed), Flags::EXACT), ["EXACT"]);
        assert_eq!(names(Op::FloatAdd, Flags::REASSOCIATE | Flags::CONTRACT), ["REASSOCIATE", "CONTRACT"]);
        assert_eq!(names(Op::Branch, Flags::ESTIMATED | Flags::UNPREDICTABLE), ["ESTIMATED", "UNPREDICTABLE"]);
    }
}
