//! The shapes of instructions: which fields vary, where they go in the word, and how they are printed.
//!
//! Hundreds of instructions differ only in their fixed bits, so a row has those bits and names a shape. The word is the
//! row's bits with three things put in, which the printer reads too:
//!
//! ```text
//! add x0, x1, x2, lsl #3      each Field     the registers, at bits 0, 5 and 16
//!                             the Sizing     bit 31, for 64 bits
//!                             the Detail     the shift
//! ```

use skelp_codegen::machine::Width;

/// How a register is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// `w` or `x`, by the instruction's width.
    General,
    /// Likewise, where number 31 is the stack pointer.
    GeneralOrStack,
    W,
    X,
    /// `w` or `x`, by the lane.
    GeneralLane,
    /// `w` or `x`, by the extension.
    Extended,
    /// `b` to `q`, by the instruction's width.
    Scalar,
    /// Likewise by the lane, and by twice the lane.
    ScalarLane,
    ScalarWide,
    /// A vector of the instruction's width and lane.
    Vector,
    /// Of 128 bits, with lanes twice as wide.
    Wide,
    /// Of the instruction's width, with lanes twice as wide.
    Paired,
    /// Of the instruction's width, in bytes.
    Bytes,
    /// One lane, numbered by the first or the second immediate.
    FirstElement,
    Element,
    /// This many consecutive registers as `Vector`, as 16 bytes each, or as `Element`.
    List(u8),
    Table(u8),
    ElementList(u8),
    /// A letter before the number and text after it.
    Spelled(u8, &'static str),
}

/// The lowest bit of a register's field, and its view.
pub type Field = (u8, View);

/// Where the width and the lane go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sizing {
    Fixed,
    /// Bit 31 for 64 bits.
    General,
    /// And bit 22 too.
    BitField,
    /// And bit 10 too.
    Reverse,
    /// The type in bits 22 and 23.
    Float,
    /// `General` for the width and `Float` for the lane.
    Conversion,
    /// `Float` for the lane, which is the source, and the width's type in bits 15 and 16.
    FloatToFloat,
    /// The size in bits 30 and 31. Bytes and halfwords add a letter to the mnemonic.
    Access,
    /// Likewise, and so do words.
    SignedAccess,
    VectorAccess,
    VectorPair,
    /// Bit 30 for 128 bits.
    Whole,
    /// And the lane in bits 22 and 23.
    Lanes,
    /// And bit 22 for lanes of 64 bits. For lanes of 16, these bits of the row's are inverted.
    FloatLanes(u32),
    /// And bit 22 for narrow lanes of 32 bits.
    NarrowFloatLanes,
    /// And the lane in bits 10 and 11.
    Structures,
    /// Bit 30 for 64 bits.
    FromLane,
    /// The size of the data in bits 10 and 11, and in the mnemonic.
    Checksum,
}

/// What follows the registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    None,
    /// It has no encoding of its own: emission expands it.
    Pseudo,
    /// Printed, and implied by the fixed bits.
    Text(&'static str),
    /// An unsigned immediate with this lowest bit and this many bits.
    Number(u8, u8),
    /// A shift other than a rotation, any shift, and an extension of the last register.
    Shift,
    ShiftOrRotation,
    Extension,
    /// Twelve bits, or the low bits of a symbol.
    Arithmetic,
    /// In the wide immediate.
    Logical,
    /// Sixteen bits and then two that say where they go, or such a part of a symbol.
    Halfword,
    /// A rotation and a top bit.
    BitField,
    BitNumber,
    Condition,
    /// The flags for when the condition fails; and before them, five bits to compare with.
    Flags,
    NumberAndFlags,
    FloatImmediate,
    /// Every addressing mode of one register.
    Memory,
    Pair,
    /// Only a base register.
    Base,
    /// Likewise, with the bits for acquiring and for releasing.
    Ordered(u8, u8),
    /// A hint in the place of the register.
    Prefetch,
    /// Distances in `address.displacement`, or symbols.
    Page,
    Jump,
    Branch,
    BranchIf,
    BitBranch,
    /// The number of a system register, after or before the general one.
    ReadSystem,
    WriteSystem,
    /// An amount for every lane.
    LaneShiftLeft,
    LaneShiftRight,
    /// The lane's width, with the number of the `Element`; with that of the `FirstElement` too.
    LaneNumber,
    LaneNumbers,
    /// The `Element` that multiplies every lane.
    Multiplier,
    /// The `Element` that is loaded or stored, and a base register.
    LaneAccess,
    ByteNumber,
    /// Eight bits and how far they are shifted in each lane.
    LaneImmediate,
    /// One bit for each byte of 64.
    ByteMask,
    LaneFloatImmediate,
}

/// A set of lane widths and whole widths.
#[derive(Clone, Copy, Debug)]
pub struct Sizes(u32);

impl Sizes {
    /// Each lane of `lanes` with each width of `widths`. Both have bit `n` for `8 << n` bits.
    const fn of(lanes: u32, widths: u32) -> Self {
        let spread = widths & 1 | (widths & 2) << 3 | (widths & 4) << 6 | (widths & 8) << 9 | (widths & 16) << 12;
        Self(lanes * spread)
    }

    pub const fn scalars(widths: u32) -> Self {
        Self::of(B, widths)
    }

    /// There are no vectors of one lane.
    pub const fn vectors(lanes: u32) -> Self {
        Self::of(lanes & !D, D).and(Self::of(lanes, Q))
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn contains(self, lane: Width, width: Width) -> bool {
        self.0 >> (4 * width as u32 + lane as u32) & 1 != 0
    }
}

pub(super) const B: u32 = 1;
pub(super) const H: u32 = 2;
pub(super) const S: u32 = 4;
pub(super) const D: u32 = 8;
pub(super) const Q: u32 = 16;

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub fields: &'static [Field],
    /// How many of the fields, from the first, are written.
    pub results: u8,
    /// Whether the first is read too.
    pub is_tied: bool,
    /// Whether a width of 128 bits means the upper half of the narrow vector, and adds a 2 to the mnemonic.
    pub has_upper_form: bool,
    pub sizing: Sizing,
    pub sizes: Sizes,
    pub detail: Detail,
}

impl Shape {
    const fn new(fields: &'static [Field], sizing: Sizing, sizes: Sizes) -> Self {
        let results = !fields.is_empty() as u8;
        Self { fields, results, is_tied: false, has_upper_form: false, sizing, sizes, detail: Detail::None }
    }

    pub(super) const fn then(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    pub(super) const fn results(self, results: u8) -> Self {
        Self { results, ..self }
    }

    pub(super) const fn tied(self) -> Self {
        Self { is_tied: true, ..self }
    }

    const fn halved(self) -> Self {
        Self { has_upper_form: true, ..self }
    }

    pub(super) const fn sized(self, sizing: Sizing) -> Self {
        Self { sizing, ..self }
    }

    pub(super) const fn widths(self, widths: u32) -> Self {
        Self { sizes: Sizes::scalars(widths), ..self }
    }

    pub(super) const fn lanes(self, lanes: u32) -> Self {
        Self { sizes: Sizes::vectors(lanes), ..self }
    }

    pub(super) const fn only(self, lanes: u32, widths: u32) -> Self {
        Self { sizes: Sizes::of(lanes, widths), ..self }
    }

    /// Whether the instruction has an address with registers.
    pub fn reaches_memory(&self) -> bool {
        use Detail::*;
        matches!(self.detail, Memory | Pair | Base | Ordered(..) | Prefetch | LaneAccess)
    }
}

/// The shapes, named for the rows' use.
pub(super) mod shapes {
    use super::View::*;
    use super::{B, D, Detail, Field, H, Q, S, Shape, Sizes, Sizing};

    pub const fn general(fields: &'static [Field]) -> Shape {
        Shape::new(fields, Sizing::General, Sizes::scalars(S | D))
    }

    /// Of one size, for which the width is 64 bits.
    pub const fn fixed(fields: &'static [Field]) -> Shape {
        Shape::new(fields, Sizing::Fixed, Sizes::scalars(D))
    }

    pub const fn access(fields: &'static [Field]) -> Shape {
        Shape::new(fields, Sizing::Access, Sizes::scalars(B | H | S | D)).then(Detail::Base)
    }

    pub const fn float(fields: &'static [Field]) -> Shape {
        Shape::new(fields, Sizing::Float, Sizes::scalars(H | S | D))
    }

    pub const fn vector(fields: &'static [Field]) -> Shape {
        Shape::new(fields, Sizing::Lanes, Sizes::vectors(B | H | S | D))
    }

    /// On whole vectors, whose lanes the fields spell out.
    pub const fn cipher(fields: &'static [Field]) -> Shape {
        fixed(fields).widths(Q)
    }

    pub const fn structures(fields: &'static [Field]) -> Shape {
        vector(fields).sized(Sizing::Structures).then(Detail::Base)
    }

    pub const fn element_access(fields: &'static [Field]) -> Shape {
        fixed(fields).only(B | H | S | D, Q).then(Detail::LaneAccess)
    }

    pub const NOTHING: Shape = fixed(&[]);
    pub const PSEUDO: Shape = NOTHING.then(Detail::Pseudo);
    pub const PSEUDO_VALUE: Shape = general(&[(0, General)]).then(Detail::Pseudo);

    pub const UNARY: Shape = general(&[(0, General), (5, General)]);
    pub const BINARY: Shape = general(&[(0, General), (5, General), (16, General)]);
    pub const TERNARY: Shape = general(&[(0, General), (5, General), (16, General), (10, General)]);
    pub const SHIFTED: Shape = BINARY.then(Detail::Shift);
    pub const LOGICAL: Shape = BINARY.then(Detail::ShiftOrRotation);
    pub const EXTENDED: Shape =
        general(&[(0, GeneralOrStack), (5, GeneralOrStack), (16, Extended)]).then(Detail::Extension);
    pub const EXTENDED_TEST: Shape =
        general(&[(0, General), (5, GeneralOrStack), (16, Extended)]).then(Detail::Extension);
    pub const IMMEDIATE: Shape = general(&[(0, GeneralOrStack), (5, GeneralOrStack)]).then(Detail::Arithmetic);
    pub const IMMEDIATE_TEST: Shape = general(&[(0, General), (5, GeneralOrStack)]).then(Detail::Arithmetic);
    pub const MASK: Shape = general(&[(0, GeneralOrStack), (5, General)]).then(Detail::Logical);
    pub const HALFWORD: Shape = general(&[(0, General)]).then(Detail::Halfword);
    pub const BIT_FIELD: Shape = UNARY.sized(Sizing::BitField).then(Detail::BitField);
    pub const LONG_PRODUCT: Shape = fixed(&[(0, X), (5, W), (16, W), (10, X)]);
    pub const HIGH_PRODUCT: Shape = fixed(&[(0, X), (5, X), (16, X)]);
    pub const CHOICE: Shape = BINARY.then(Detail::Condition);
    pub const CHAINED: Shape = general(&[(5, General), (16, General)]).results(0).then(Detail::Flags);
    pub const CHAINED_IMMEDIATE: Shape = general(&[(5, General)]).results(0).then(Detail::NumberAndFlags);
    pub const CHECKSUM: Shape = general(&[(0, W), (5, W), (16, General)]).sized(Sizing::Checksum).widths(B | H | S | D);
    pub const TESTED: Shape = general(&[(0, General)]).results(0);
    pub const TARGET: Shape = fixed(&[(5, X)]).results(0);

    pub const LOAD: Shape = access(&[(0, General)]);
    pub const VECTOR_LOAD: Shape =
        access(&[(0, Scalar)]).sized(Sizing::VectorAccess).widths(B | H | S | D | Q).then(Detail::Memory);
    pub const PAIR: Shape = general(&[(0, General), (10, General)]).results(2).then(Detail::Pair);
    pub const VECTOR_PAIR: Shape =
        float(&[(0, Scalar), (10, Scalar)]).sized(Sizing::VectorPair).widths(S | D | Q).results(2).then(Detail::Pair);
    pub const EXCLUSIVE_STORE: Shape = access(&[(16, W), (0, General)]);
    pub const EXCLUSIVE_PAIR: Shape = fixed(&[(0, X), (10, X)]).results(2).then(Detail::Base);
    pub const EXCLUSIVE_PAIR_STORE: Shape = fixed(&[(16, W), (0, X), (10, X)]).then(Detail::Base);
    /// The operand comes first, and the old value second.
    pub const ATOMIC: Shape = access(&[(16, General), (0, General)]).then(Detail::Ordered(23, 22));

    pub const FLOAT_UNARY: Shape = float(&[(0, Scalar), (5, Scalar)]);
    pub const FLOAT_BINARY: Shape = float(&[(0, Scalar), (5, Scalar), (16, Scalar)]);
    pub const FLOAT_TERNARY: Shape = float(&[(0, Scalar), (5, Scalar), (16, Scalar), (10, Scalar)]);
    pub const FLOAT_COMPARE: Shape = float(&[(5, Scalar), (16, Scalar)]).results(0);
    pub const FLOAT_COMPARE_ZERO: Shape = float(&[(5, Scalar)]).results(0).then(Detail::Text("#0.0"));
    pub const TO_GENERAL: Shape =
        float(&[(0, General), (5, ScalarLane)]).sized(Sizing::Conversion).only(H | S | D, S | D);
    pub const FROM_GENERAL: Shape = Shape { fields: &[(0, ScalarLane), (5, General)], ..TO_GENERAL };
    /// For moves between the banks.
    pub const SAME_SIZE: Sizes = Sizes::of(S, S).and(Sizes::of(D, D));
    pub const FLOAT_TO_FLOAT: Shape = Shape {
        sizes: Sizes::of(H, S | D).and(Sizes::of(S, H | D)).and(Sizes::of(D, H | S)),
        ..float(&[(0, Scalar), (5, ScalarLane)]).sized(Sizing::FloatToFloat)
    };

    pub const SAME: Shape = vector(&[(0, Vector), (5, Vector), (16, Vector)]);
    pub const SAME_SHORT: Shape = SAME.lanes(B | H | S);
    pub const BITWISE: Shape = SAME.sized(Sizing::Whole).lanes(B);
    pub const FLOAT_SAME: Shape = SAME.sized(Sizing::FloatLanes(0x0060_c000)).lanes(H | S | D);
    pub const ONE: Shape = vector(&[(0, Vector), (5, Vector)]);
    pub const ONE_BYTES: Shape = ONE.sized(Sizing::Whole).lanes(B);
    pub const FLOAT_ONE: Shape = ONE.sized(Sizing::FloatLanes(0x0058_0000)).lanes(H | S | D);
    pub const FIXED_POINT: Shape = RIGHT.lanes(H | S | D);
    pub const COMPLEX: Shape = SAME.lanes(H | S | D);
    pub const MATRIX: Shape = cipher(&[(0, WORDS4), (5, BYTES16), (16, BYTES16)]).tied();
    pub const WITH_ZERO: Shape = ONE.then(Detail::Text("#0"));
    pub const LONG: Shape = vector(&[(0, Wide), (5, Vector), (16, Vector)]).lanes(B | H | S).halved();
    pub const WIDE: Shape = Shape { fields: &[(0, Wide), (5, Wide), (16, Vector)], ..LONG };
    pub const HIGH_NARROW: Shape = Shape { fields: &[(0, Vector), (5, Wide), (16, Wide)], ..LONG };
    pub const NARROW: Shape = Shape { fields: &[(0, Vector), (5, Wide)], ..LONG };
    pub const WIDEN: Shape = Shape { fields: &[(0, Wide), (5, Vector)], ..LONG };
    pub const PAIRWISE_LONG: Shape = vector(&[(0, Paired), (5, Vector)]).lanes(B | H | S);
    pub const ACROSS: Shape =
        Shape { sizes: Sizes::vectors(B | H).and(Sizes::of(S, Q)), ..vector(&[(0, ScalarLane), (5, Vector)]) };
    pub const ACROSS_LONG: Shape = Shape { fields: &[(0, ScalarWide), (5, Vector)], ..ACROSS };
    pub const FLOAT_ACROSS: Shape =
        Shape { sizes: Sizes::vectors(H).and(Sizes::of(S, Q)), ..ACROSS.sized(Sizing::FloatLanes(0x2000_0000)) };
    pub const LEFT: Shape = ONE.sized(Sizing::Whole).then(Detail::LaneShiftLeft);
    pub const RIGHT: Shape = ONE.sized(Sizing::Whole).then(Detail::LaneShiftRight);
    pub const NARROW_RIGHT: Shape = NARROW.sized(Sizing::Whole).then(Detail::LaneShiftRight);
    pub const BY_ELEMENT: Shape = vector(&[(0, Vector), (5, Vector), (16, Element)])
        .sized(Sizing::FloatLanes(0))
        .lanes(S | D)
        .then(Detail::Multiplier);
    pub const LANE_IMMEDIATE: Shape = vector(&[(0, Vector)]).sized(Sizing::Whole).then(Detail::LaneImmediate);
    pub const DOT: Shape = vector(&[(0, Vector), (5, Bytes), (16, Bytes)]).lanes(S).tied();

    pub const fn lookup(fields: &'static [Field]) -> Shape {
        Shape { fields, ..BITWISE }
    }

    pub const BYTES16: super::View = Spelled(b'v', ".16b");
    pub const WORDS4: super::View = Spelled(b'v', ".4s");
    pub const LONGS2: super::View = Spelled(b'v', ".2d");
    pub const QUAD: super::View = Spelled(b'q', "");
    pub const SINGLE: super::View = Spelled(b's', "");
}
