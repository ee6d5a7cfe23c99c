//! LLVM's types, with their sizes and their leaves.
//!
//! Scalars and vectors need no table. Structures, arrays and function types are interned by shape, so two types are
//! the same exactly when their [`SourceType`]s are equal, and the name of a structure plays no part.

use std::fmt;

use skelp_ir::{Alignment, Error, Kind, Result, Type};
use smallvec::SmallVec;

use super::Scope;
use super::layout::Alignments;
use crate::limits;

/// An LLVM type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourceType {
    /// The type in skelp's IR, or `VOID` if this is not a scalar or a vector.
    pub ir: Type,
    /// For pointers and vectors of them, the address space plus one. Under `VOID`, a position in `SPECIAL`, or that
    /// table's length plus the number of a composite.
    tag: u32,
}

const SPECIAL: [&str; 11] = [
    "void",
    "label",
    "metadata",
    "an opaque structure",
    "token",
    "ppc_fp128",
    "x86_amx",
    "a scalable vector",
    "a target extension type",
    "a pointer of another width than the target's",
    "a vector of more than 65535 lanes, or with lanes of more than 4095 bits",
];

impl SourceType {
    pub const VOID: Self = Self::special(0);
    pub const LABEL: Self = Self::special(1);
    pub const METADATA: Self = Self::special(2);
    pub const OPAQUE: Self = Self::special(3);
    // A module may name the types from here on, but is refused if it uses them.
    pub const TOKEN: Self = Self::special(4);
    pub const DOUBLE_DOUBLE: Self = Self::special(5);
    pub const TILE: Self = Self::special(6);
    pub const SCALABLE: Self = Self::special(7);
    pub const EXTENSION: Self = Self::special(8);
    const ODD_POINTER: Self = Self::special(9);
    const HUGE_VECTOR: Self = Self::special(10);

    pub const I1: Self = Self::plain(Type::I1);
    pub const I8: Self = Self::plain(Type::I8);
    pub const I32: Self = Self::plain(Type::I32);
    pub const MMX: Self = Self::plain(Type::I64.vector(1));

    const fn special(tag: u32) -> Self {
        Self { ir: Type::VOID, tag }
    }

    pub const fn plain(ir: Type) -> Self {
        Self { ir, tag: 0 }
    }

    pub fn integer(bits: u64) -> Result<Self> {
        require!((1..=Type::MAX_INTEGER_BITS.into()).contains(&bits), "an integer type cannot have {bits} bits");
        Ok(Self::plain(Type::integer(bits as u32)))
    }

    pub fn vector(self, lanes: u64) -> Result<Self> {
        if self.is_refused() {
            return Ok(self);
        }
        require!(self.is_leaf() && !self.ir.is_vector() && lanes > 0, "there is no vector of {lanes} x {self}");
        if lanes > Type::MAX_LANES.into() || self.ir.bits() > Type::MAX_LANE_BITS {
            return Ok(Self::HUGE_VECTOR);
        }
        Ok(Self { ir: self.ir.vector(lanes as u32), ..self })
    }

    /// Whether this is a scalar or a vector.
    #[inline]
    pub fn is_leaf(self) -> bool {
        self.ir != Type::VOID
    }

    /// Whether this is an integer or a vector of them; likewise the next two.
    #[inline]
    pub fn has_integers(self) -> bool {
        self.tag == 0 && self.ir.kind() == Kind::Integer
    }

    #[inline]
    pub fn has_floats(self) -> bool {
        self.is_leaf() && self.ir.kind() != Kind::Integer
    }

    #[inline]
    pub fn has_pointers(self) -> bool {
        self.is_leaf() && self.tag != 0
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        self.tag == 0 && self.ir.is_integer()
    }

    #[inline]
    pub fn is_pointer(self) -> bool {
        self.tag != 0 && self.ir.is_integer()
    }

    /// Of a type that `has_pointers`.
    #[inline]
    pub fn address_space(self) -> u16 {
        (self.tag - 1) as u16
    }

    #[inline]
    pub fn lane(self) -> Self {
        Self { ir: self.ir.lane(), ..self }
    }

    /// This scalar in as many lanes as `shape` has.
    #[inline]
    pub fn shaped_as(self, shape: Type) -> Self {
        Self { ir: shape.with_lane(self.ir), ..self }
    }

    pub fn is_refused(self) -> bool {
        !self.is_leaf() && (Self::TOKEN.tag..=Self::HUGE_VECTOR.tag).contains(&self.tag)
    }

    #[inline]
    fn composite_number(self) -> Option<usize> {
        if self.is_leaf() { None } else { (self.tag as usize).checked_sub(SPECIAL.len()) }
    }

    /// The error for finding this type where `wanted` should be.
    #[cold]
    pub fn unexpected(self, wanted: impl fmt::Display) -> Error {
        if self.is_refused() {
            return Error::unsupported(format_args!("a value whose type is {self}"));
        }
        Error::malformed(format_args!("expected {wanted}, found {self}"))
    }
}

impl fmt::Display for SourceType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.tag {
            tag if !self.is_leaf() => {
                out.write_str(SPECIAL.get(tag as usize).unwrap_or(&"a structure, array or function type"))
            }
            0 => self.ir.fmt(out),
            _ if self.ir.is_vector() => write!(out, "<{} x {}>", self.ir.lanes(), self.lane()),
            1 => out.write_str("ptr"),
            _ => write!(out, "ptr addrspace({})", self.address_space()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Structure {
        packed: bool,
    },
    /// Has one part, its element.
    Array {
        length: u64,
    },
    /// The parts are the result and then the parameters.
    Function {
        variadic: bool,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Shape {
    pub form: Form,
    pub parts: SmallVec<[SourceType; 6]>,
}

/// What follows from the shape of a type that has a size.
#[derive(Clone, Copy, Default)]
pub struct Measure {
    /// With the padding at its end.
    pub size: u64,
    pub alignments: Alignments,
    /// The scalars and vectors in it. This count and the next saturate.
    pub leaves: u32,
    /// Itself and its members at all levels.
    pub members: u32,
    depth: u32,
    /// The longest array of bytes in it, or zero if it has only other arrays, or `None` if it has no arrays.
    pub buffer: Option<u64>,
}

pub struct Composite {
    pub shape: Shape,
    /// The measure, or the part that has none.
    measure: Result<Measure, SourceType>,
    /// Each member of a structure, or the second element of an array.
    members: Vec<Member>,
}

/// One member of a structure or array.
#[derive(Clone, Copy)]
pub struct Member {
    pub ty: SourceType,
    pub offset: u64,
    pub first_leaf: u32,
}

impl Composite {
    /// The number of members.
    pub fn length(&self) -> u64 {
        match self.shape.form {
            Form::Array { length } => length,
            _ => self.members.len() as u64,
        }
    }

    #[inline(always)]
    pub fn member(&self, index: u64) -> Result<Member> {
        require!(index < self.length(), "the aggregate has no member {}", { index });
        let Some(second) = self.second_element() else { return Ok(self.members[index as usize]) };
        Ok(Member { offset: second.offset * index, first_leaf: second.first_leaf.wrapping_mul(index as u32), ..second })
    }

    /// If this is an array.
    #[inline(always)]
    pub fn second_element(&self) -> Option<Member> {
        matches!(self.shape.form, Form::Array { .. }).then(|| self.members[0])
    }
}

#[derive(Clone, Copy)]
pub struct FunctionType<'a> {
    pub result: SourceType,
    pub parameters: &'a [SourceType],
    pub variadic: bool,
}

impl Scope<'_> {
    #[inline]
    pub fn pointer(&self, address_space: u64) -> Result<SourceType> {
        if address_space != 0 {
            refuse!(address_space > u16::MAX.into(), "the address space {address_space}");
            if !self.layout.has_ordinary_pointers(address_space as u32) {
                return Ok(SourceType::ODD_POINTER);
            }
        }
        Ok(SourceType { ir: self.layout.pointer, tag: address_space as u32 + 1 })
    }

    pub fn intern(&mut self, shape: Shape) -> Result<SourceType> {
        if let Some(&ty) = self.outer.shapes.get(&shape).or_else(|| self.inner.shapes.get(&shape)) {
            return Ok(ty);
        }
        let ty =
            SourceType::special((SPECIAL.len() + self.outer.composites.len() + self.inner.composites.len()) as u32);
        let mut members = Vec::new();
        let measure = match (shape.form, shape.parts.iter().find_map(|&part| self.try_measure(part).err())) {
            (Form::Function { .. }, _) => Err(ty),
            (_, Some(part)) => Err(part),
            (Form::Array { length }, None) => Ok(self.measure_array(shape.parts[0], length, &mut members)?),
            (Form::Structure { packed }, None) => Ok(self.measure_structure(&shape.parts, packed, &mut members)?),
        };
        if let Ok(measure) = measure {
            refuse!(measure.size > limits::TYPE_BYTES, "a type of more than {} bytes", limits::TYPE_BYTES);
            refuse!(measure.depth > limits::NESTING, "types nested more than {} deep", limits::NESTING);
        }
        self.inner.shapes.insert(shape.clone(), ty);
        self.inner.composites.push(Composite { shape, measure, members });
        Ok(ty)
    }

    fn measure_array(&self, element: SourceType, length: u64, members: &mut Vec<Member>) -> Result<Measure> {
        let one = self.measure(element)?;
        let count = u32::try_from(length).unwrap_or(u32::MAX);
        members.push(Member { ty: element, offset: one.size, first_leaf: one.leaves });
        Ok(Measure {
            size: one.size.saturating_mul(length),
            alignments: one.alignments,
            leaves: one.leaves.saturating_mul(count),
            members: one.members.saturating_mul(count).saturating_add(1),
            depth: one.depth + 1,
            buffer: if element == SourceType::I8 { Some(length) } else { one.buffer.max(Some(0)) },
        })
    }

    fn measure_structure(&self, parts: &[SourceType], packed: bool, members: &mut Vec<Member>) -> Result<Measure> {
        let mut whole = Measure { members: 1, ..Measure::default() };
        let mut alignment = Alignment::BYTE;
        members.reserve_exact(parts.len());
        for &part in parts {
            let one = self.measure(part)?;
            if !packed {
                alignment = alignment.max(one.alignments.required);
                whole.size = one.alignments.required.round_up(whole.size);
            }
            members.push(Member { ty: part, offset: whole.size, first_leaf: whole.leaves });
            whole.size = (whole.size + one.size).min(limits::TYPE_BYTES + 1);
            whole.leaves = whole.leaves.saturating_add(one.leaves);
            whole.members = whole.members.saturating_add(one.members);
            whole.depth = whole.depth.max(one.depth + 1);
            whole.buffer = whole.buffer.max(one.buffer);
        }
        let required = if packed { alignment } else { alignment.max(self.layout.aggregate.required) };
        whole.alignments = Alignments { required, preferred: required.max(self.layout.aggregate.preferred) };
        whole.size = required.round_up(whole.size);
        Ok(whole)
    }

    #[inline(always)]
    pub fn composite(&self, ty: SourceType) -> Option<&Composite> {
        let number = ty.composite_number()?;
        self.outer.composites.get(number).or_else(|| self.inner.composites.get(number - self.outer.composites.len()))
    }

    /// A structure or array that has a size.
    #[inline(always)]
    pub fn aggregate(&self, ty: SourceType) -> Result<&Composite> {
        match self.composite(ty) {
            Some(composite @ Composite { measure: Ok(_), .. }) => Ok(composite),
            Some(Composite { measure: Err(part), .. }) => Err(part.unexpected("a type with a size")),
            None => Err(ty.unexpected("a structure or array")),
        }
    }

    #[inline]
    pub fn function_type(&self, ty: SourceType) -> Result<FunctionType<'_>> {
        self.composite(ty).and_then(Composite::as_function).ok_or_else(|| ty.unexpected("a function type"))
    }

    #[inline(always)]
    fn try_measure(&self, ty: SourceType) -> Result<Measure, SourceType> {
        if !ty.is_leaf() {
            return self.composite(ty).ok_or(ty)?.measure;
        }
        let alignments = if ty.is_pointer() { self.layout.pointer_alignments } else { self.layout.alignments(ty.ir) };
        let size = alignments.required.round_up(ty.ir.bytes().into());
        Ok(Measure { size, alignments, leaves: 1, members: 1, depth: 0, buffer: None })
    }

    #[inline(always)]
    pub fn measure(&self, ty: SourceType) -> Result<Measure> {
        self.try_measure(ty).map_err(|part| part.unexpected("a type with a size"))
    }

    #[inline(never)]
    pub fn size_of(&self, ty: SourceType) -> Result<u64> {
        Ok(self.measure(ty)?.size)
    }

    /// Appends the type and offset of each leaf of `ty`, whose size the caller has checked.
    pub fn flatten(&self, ty: SourceType, offset: u64, leaves: &mut Vec<(Type, u64)>) -> Result<()> {
        if ty.is_leaf() {
            leaves.push((ty.ir, offset));
            return Ok(());
        }
        let composite = self.aggregate(ty)?;
        for index in 0..composite.length() {
            match composite.member(index)? {
                Member { ty, offset: inner, .. } if ty.is_leaf() => leaves.push((ty.ir, offset + inner)),
                member => self.flatten(member.ty, offset + member.offset, leaves)?,
            }
        }
        Ok(())
    }
}

impl Composite {
    #[inline]
    pub fn as_function(&self) -> Option<FunctionType<'_>> {
        let Form::Function { variadic } = self.shape.form else { return None };
        let (&result, parameters) = self.shape.parts.split_first()?;
        Some(FunctionType { result, parameters, variadic })
    }
}

impl super::Pool {
    /// As [`Scope::function_type`], for a type of the module, and without borrowing a scope.
    #[inline]
    pub fn function_type(&self, ty: SourceType) -> Result<FunctionType<'_>> {
        let composite = ty.composite_number().and_then(|number| self.composites.get(number));
        composite.and_then(Composite::as_function).ok_or_else(|| ty.unexpected("a function type"))
    }
}
