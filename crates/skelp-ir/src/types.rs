//! The types of values, and alignments.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Void,
    Integer,
    Half,
    BFloat,
    Float,
    Double,
    /// `x86_fp80`.
    Extended,
    /// `fp128`.
    Quad,
}

/// A scalar or vector type, packed so that it needs no table.
///
/// Bits 0 to 2 hold the kind and bit 3 marks a vector. Above them a scalar has its width; a vector has twelve bits of
/// lane width and sixteen of lane count.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Type(u32);

const KIND_MASK: u32 = 7;
const VECTOR: u32 = 8;
const WIDTH_SHIFT: u32 = 4;
const LANES_SHIFT: u32 = 16;

impl Type {
    pub const MAX_INTEGER_BITS: u32 = 1 << 23;
    pub const MAX_LANE_BITS: u32 = (1 << 12) - 1;
    pub const MAX_LANES: u32 = (1 << 16) - 1;

    pub const VOID: Self = Self(0);
    pub const I1: Self = Self::integer(1);
    pub const I8: Self = Self::integer(8);
    pub const I16: Self = Self::integer(16);
    pub const I32: Self = Self::integer(32);
    pub const I64: Self = Self::integer(64);
    pub const F16: Self = Self::scalar(Kind::Half, 16);
    pub const BF16: Self = Self::scalar(Kind::BFloat, 16);
    pub const F32: Self = Self::scalar(Kind::Float, 32);
    pub const F64: Self = Self::scalar(Kind::Double, 64);
    pub const F80: Self = Self::scalar(Kind::Extended, 80);
    pub const F128: Self = Self::scalar(Kind::Quad, 128);

    const fn scalar(kind: Kind, bits: u32) -> Self {
        Self(kind as u32 | bits << WIDTH_SHIFT)
    }

    #[inline]
    pub const fn integer(bits: u32) -> Self {
        Self::scalar(Kind::Integer, bits)
    }

    /// A vector of this scalar. The caller keeps to `MAX_LANE_BITS` and `MAX_LANES`.
    #[inline]
    pub const fn vector(self, lanes: u32) -> Self {
        debug_assert!(!self.is_vector() && self.lane_bits() <= Self::MAX_LANE_BITS && lanes <= Self::MAX_LANES);
        Self(self.0 | VECTOR | lanes << LANES_SHIFT)
    }

    /// The kind of this scalar, or of this vector's lanes.
    #[inline]
    pub const fn kind(self) -> Kind {
        match self.0 & KIND_MASK {
            0 => Kind::Void,
            1 => Kind::Integer,
            2 => Kind::Half,
            3 => Kind::BFloat,
            4 => Kind::Float,
            5 => Kind::Double,
            6 => Kind::Extended,
            _ => Kind::Quad,
        }
    }

    #[inline]
    pub const fn is_vector(self) -> bool {
        self.0 & VECTOR != 0
    }

    /// Whether this is a scalar integer.
    #[inline]
    pub const fn is_integer(self) -> bool {
        self.0 & (KIND_MASK | VECTOR) == Kind::Integer as u32
    }

    /// Whether this is a scalar integer that fits in a `u64`.
    #[inline]
    pub const fn is_small_integer(self) -> bool {
        self.is_integer() && self.bits() <= 64
    }

    /// Whether this is a scalar floating-point type.
    #[inline]
    pub const fn is_float(self) -> bool {
        !self.is_vector() && self.0 & KIND_MASK > Kind::Integer as u32
    }

    /// The type of one lane; a scalar is its own lane.
    #[inline]
    pub const fn lane(self) -> Self {
        if self.is_vector() { Self(self.0 & ((1 << LANES_SHIFT) - 1) & !VECTOR) } else { self }
    }

    #[inline]
    pub const fn lanes(self) -> u32 {
        if self.is_vector() { self.0 >> LANES_SHIFT } else { 1 }
    }

    /// This shape, scalar or vector, with lanes of another type.
    #[inline]
    pub const fn with_lane(self, lane: Self) -> Self {
        if self.is_vector() { lane.vector(self.lanes()) } else { lane }
    }

    /// This shape with integer lanes of the same width.
    #[inline]
    pub const fn as_integer(self) -> Self {
        Self(self.0 & !KIND_MASK | Kind::Integer as u32)
    }

    #[inline]
    pub const fn lane_bits(self) -> u32 {
        self.lane().0 >> WIDTH_SHIFT
    }

    #[inline]
    pub const fn bits(self) -> u32 {
        self.lane_bits() * self.lanes()
    }

    /// The bytes that a store of this type writes.
    #[inline]
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The bits of a lane that fit in one word, all set.
    #[inline]
    pub const fn mask(self) -> u64 {
        if self.lane_bits() >= 64 { u64::MAX } else { (1 << self.lane_bits()) - 1 }
    }

    /// Reads `bits` as a signed lane of this type, which is 1 to 64 bits wide.
    #[inline]
    pub const fn signed(self, bits: u64) -> i64 {
        let unused = 64u32.saturating_sub(self.lane_bits());
        (bits as i64) << unused >> unused
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_vector() {
            return write!(out, "<{} x {}>", self.lanes(), self.lane());
        }
        out.write_str(match self.kind() {
            Kind::Integer => return write!(out, "i{}", self.bits()),
            Kind::Void => "void",
            Kind::Half => "half",
            Kind::BFloat => "bfloat",
            Kind::Float => "float",
            Kind::Double => "double",
            Kind::Extended => "x86_fp80",
            Kind::Quad => "fp128",
        })
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// A power of two of bytes, held as its logarithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Alignment(pub u8);

impl Alignment {
    pub const BYTE: Self = Self(0);

    /// The least alignment of `bytes` or more.
    #[inline]
    pub const fn at_least(bytes: u64) -> Self {
        Self(bytes.next_power_of_two().trailing_zeros() as u8)
    }

    #[inline]
    pub const fn bytes(self) -> u64 {
        1 << self.0
    }

    #[inline]
    pub const fn round_up(self, offset: u64) -> u64 {
        (offset + (self.bytes() - 1)) & !(self.bytes() - 1)
    }

    /// What is known of an address `offset` bytes past one with this alignment.
    #[inline]
    pub fn at_offset(self, offset: u64) -> Self {
        Self(self.0.min(offset.trailing_zeros() as u8))
    }
}
