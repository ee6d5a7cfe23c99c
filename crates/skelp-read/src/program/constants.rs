//! Constants as the input states them. They become rows or bytes only when something uses them.

use skelp_ir::Sign::{Signed, Unsigned};
use skelp_ir::{Assembly, Condition, Error, Flags, FloatCondition, GlobalId, Op, Place, Result, Span, Type};

use super::{Scope, SourceType};

/// A position in the constants of a [`Scope`]. The first are the addresses of the globals, in order.
pub type ConstantId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Zero,
    Undefined,
    /// An integer, or the bits of a float, sign-extended or cut to the type. In a vector, every lane holds it.
    Number(i64),
    /// As `Number`, from little-endian bytes, followed by ones if it is `negative` and else by zeros.
    Wide {
        bytes: Span,
        negative: bool,
    },
    /// An array or vector of scalars of 1, 2, 4 or 8 bytes, end to end.
    Elements(Span),
    /// A structure, array or vector, with one operand per member.
    Aggregate(Span),
    Global(GlobalId),
    /// The address of a function's block, by its position.
    Label(GlobalId, u32),
    Expression(Operator, Span),
    /// `getelementptr` into this type, from a base and indices.
    Address(SourceType, Span),
    /// A position in the scope's assemblies.
    Assembly(u32),
    Refused(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Cast(Cast),
    Binary(Binary),
    Compare(Predicate),
    Negate,
    Select,
    ExtractElement,
    InsertElement,
    Shuffle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cast {
    Truncate,
    ZeroExtend,
    SignExtend,
    FloatToUnsigned,
    FloatToSigned,
    UnsignedToFloat,
    SignedToFloat,
    FloatTruncate,
    FloatExtend,
    PointerToInteger,
    IntegerToPointer,
    Bits,
    AddressSpace,
}

/// As in bitcode, floats share these with integers, and divide as the signed ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    UnsignedDivide,
    SignedDivide,
    UnsignedRemainder,
    SignedRemainder,
    ShiftLeft,
    LogicalShiftRight,
    ArithmeticShiftRight,
    And,
    Or,
    Xor,
}

impl Binary {
    /// The operation, and the flags that it may have.
    #[inline(always)]
    pub fn on_integers(self) -> (Op, Flags) {
        match self {
            Self::Add => (Op::Add, Flags::NO_WRAP),
            Self::Subtract => (Op::Subtract, Flags::NO_WRAP),
            Self::Multiply => (Op::Multiply, Flags::NO_WRAP),
            Self::UnsignedDivide => (Op::Divide(Unsigned), Flags::EXACT),
            Self::SignedDivide => (Op::Divide(Signed), Flags::EXACT),
            Self::UnsignedRemainder => (Op::Remainder(Unsigned), Flags::empty()),
            Self::SignedRemainder => (Op::Remainder(Signed), Flags::empty()),
            Self::ShiftLeft => (Op::ShiftLeft, Flags::NO_WRAP),
            Self::LogicalShiftRight => (Op::ShiftRight(Unsigned), Flags::EXACT),
            Self::ArithmeticShiftRight => (Op::ShiftRight(Signed), Flags::EXACT),
            Self::And => (Op::And, Flags::empty()),
            Self::Or => (Op::Or, Flags::DISJOINT),
            Self::Xor => (Op::Xor, Flags::empty()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    Integer(Condition),
    Float(FloatCondition),
}

impl Predicate {
    pub fn of_floats(name: &[u8]) -> Option<FloatCondition> {
        const NAMES: [&str; 16] = [
            "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
            "true",
        ];
        NAMES.iter().position(|known| known.as_bytes() == name).map(|bits| FloatCondition::from_bits_retain(bits as u8))
    }
}

/// The items of `span`, in a list that starts in `outer` and goes on in `inner`.
fn items<'a, T>(outer: &'a [T], inner: &'a [T], span: Span) -> &'a [T] {
    match (span.start as usize).checked_sub(outer.len()) {
        Some(start) => &inner[start..][..span.len()],
        None => span.of(outer),
    }
}

fn append<T>(outer: &[T], inner: &mut Vec<T>, new: impl IntoIterator<Item = T>) -> Span {
    let span = Span::append(inner, new);
    Span::new(outer.len() + span.start as usize, outer.len() + span.end as usize)
}

fn little_endian(bytes: &[u8], fill: u8) -> u64 {
    let mut word = [fill; 8];
    let length = bytes.len().min(8);
    word[..length].copy_from_slice(&bytes[..length]);
    u64::from_le_bytes(word)
}

impl Scope<'_> {
    #[inline]
    pub fn constant_count(&self) -> u32 {
        (self.outer.constants.len() + self.inner.constants.len()) as u32
    }

    #[inline(always)]
    pub fn add_constant(&mut self, ty: SourceType, constant: Constant) -> ConstantId {
        self.inner.constants.push((ty, constant));
        self.constant_count() - 1
    }

    /// For a constant of this scope's own that had to be added before its type was known.
    pub fn set_type_of_constant(&mut self, id: ConstantId, ty: SourceType) {
        self.inner.constants[id as usize - self.outer.constants.len()].0 = ty;
    }

    #[inline(always)]
    pub fn constant(&self, id: ConstantId) -> Result<(SourceType, Constant)> {
        let (outer, id) = (&self.outer.constants, id as usize);
        let found = outer.get(id).or_else(|| self.inner.constants.get(id - outer.len()));
        found.copied().ok_or_else(|| Error::malformed("expected a constant"))
    }

    pub fn add_operands(&mut self, operands: impl IntoIterator<Item = ConstantId>) -> Span {
        append(&self.outer.operands, &mut self.inner.operands, operands)
    }

    pub fn operand_count(&self) -> usize {
        self.outer.operands.len() + self.inner.operands.len()
    }

    pub fn operands(&self, span: Span) -> &[ConstantId] {
        items(&self.outer.operands, &self.inner.operands, span)
    }

    pub fn add_bytes(&mut self, bytes: impl IntoIterator<Item = u8>) -> Span {
        append(&self.outer.bytes, &mut self.inner.bytes, bytes)
    }

    /// As `add_bytes`, for those that `write` appends.
    pub fn write_bytes(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Span {
        let start = self.outer.bytes.len() + self.inner.bytes.len();
        write(&mut self.inner.bytes);
        Span::new(start, self.outer.bytes.len() + self.inner.bytes.len())
    }

    pub fn bytes(&self, span: Span) -> &[u8] {
        items(&self.outer.bytes, &self.inner.bytes, span)
    }

    /// A `Wide` constant from its words, the lowest first.
    pub fn wide(&mut self, words: impl IntoIterator<Item = u64>, negative: bool) -> Constant {
        Constant::Wide { bytes: self.add_bytes(words.into_iter().flat_map(u64::to_le_bytes)), negative }
    }

    pub fn expression(&mut self, operator: Operator, operands: &[ConstantId]) -> Constant {
        Constant::Expression(operator, self.add_operands(operands.iter().copied()))
    }

    pub fn add_assembly(&mut self, assembly: Assembly) -> Constant {
        Constant::Assembly(append(&self.outer.assemblies, &mut self.inner.assemblies, [assembly]).start)
    }

    pub fn assembly(&self, index: u32) -> &Assembly {
        &items(&self.outer.assemblies, &self.inner.assemblies, Span { start: index, end: index + 1 })[0]
    }

    /// The words of a scalar, as `Op::Words` holds them, if it is a plain number. Undefined counts as zero.
    pub fn words(&self, ty: Type, constant: Constant) -> Option<impl Iterator<Item = u64>> {
        let (number, bytes, negative) = match constant {
            Constant::Zero | Constant::Undefined => (Some(0), &[][..], false),
            Constant::Number(number) => (Some(number as u64), &[][..], number < 0),
            Constant::Wide { bytes, negative } => (None, self.bytes(bytes), negative),
            _ => return None,
        };
        let fill = if negative { u8::MAX } else { 0 };
        let words = number.into_iter().chain(bytes.chunks(8).map(move |chunk| little_endian(chunk, fill)));
        let words = words.chain(std::iter::repeat(little_endian(&[], fill)));
        Some((0..ty.bits()).step_by(64).zip(words).map(move |(at, word)| word & Type::integer(ty.bits() - at).mask()))
    }

    /// The low bits of an integer constant, zero-extended.
    pub fn integer(&self, (ty, constant): (SourceType, Constant)) -> Option<u64> {
        if ty.is_integer() { self.words(ty.ir, constant)?.next() } else { None }
    }

    /// Member `index` of a structure, array or vector.
    pub fn element(&self, ty: SourceType, constant: Constant, index: u64) -> Result<(SourceType, Constant)> {
        let (member, length) = if ty.ir.is_vector() {
            (ty.lane(), ty.ir.lanes().into())
        } else {
            let composite = self.aggregate(ty)?;
            (composite.member(index)?.ty, composite.length())
        };
        match constant {
            Constant::Zero | Constant::Undefined => Ok((member, constant)),
            Constant::Number(_) | Constant::Wide { .. } if ty.is_leaf() => Ok((member, constant)),
            Constant::Elements(bytes) => {
                let size = member.ir.bytes() as usize;
                let fits = (1..=8).contains(&size) && length.checked_mul(size as u64) == Some(bytes.len() as u64);
                require!(fits, "a constant's elements do not match its type");
                let bits = little_endian(&self.bytes(bytes)[index as usize * size..][..size], 0);
                Ok((member, Constant::Number(bits as i64)))
            }
            Constant::Aggregate(operands) => {
                require!(operands.len() as u64 == length, "expected {length} members, found {}", operands.len());
                let element = self.constant(self.operands(operands)[index as usize])?;
                if element.0 == member { Ok(element) } else { Err(element.0.unexpected(member)) }
            }
            _ => Err(constant.refusal()),
        }
    }

    /// The global whose address this is, through any casts; `None` for a null pointer.
    pub fn global_or_null(&self, constant: (SourceType, Constant)) -> Result<Option<GlobalId>> {
        let sum = self.evaluate(constant)?;
        match (sum.target, sum.base, sum.addend) {
            (None, None, 0) => Ok(None),
            (Some(Place::Global(global)), None, 0) => Ok(Some(global)),
            _ => Err(Error::unsupported("a constant expression in the place of a global")),
        }
    }
}

impl Constant {
    /// Why this constant cannot stand where it was found.
    #[cold]
    pub fn refusal(self) -> Error {
        match self {
            Self::Refused(what) => Error::unsupported(what),
            Self::Expression(operator, _) => {
                Error::unsupported(format_args!("the constant expression {operator:?} in an initialiser or aggregate"))
            }
            Self::Assembly(_) => Error::malformed("inline assembly can only be called"),
            _ => Error::malformed("a constant does not match its type"),
        }
    }
}
