//! The kinds of metadata node and their fields.
//!
//! A node is a list of numbers, laid out as its record in bitcode is, so that reading bitcode moves nothing. The table
//! below gives each field's position to those who read it, and its name to the reader of text.

use std::marker::PhantomData;

use smallvec::SmallVec;

use crate::Error;

/// A node or a string, as numbered by the reader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    pub const NULL: Self = Self(0);

    #[inline]
    pub fn is_null(self) -> bool {
        self == Self::NULL
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    /// Those that are missing count as zero.
    pub fields: SmallVec<[u64; 26]>,
}

impl Node {
    #[inline]
    pub fn new(kind: Kind, fields: &[u64]) -> Self {
        Self { kind, fields: SmallVec::from_slice(fields) }
    }

    #[inline]
    pub fn get<T: FieldType>(&self, field: Field<T>) -> T {
        T::from_bits(self.fields.get(field.position).map_or(0, |bits| bits >> field.shift))
    }

    /// The operands of a tuple.
    pub fn items(&self) -> impl ExactSizeIterator<Item = NodeId> {
        self.fields.iter().map(|&bits| NodeId::from_bits(bits))
    }
}

impl Kind {
    #[cold]
    pub fn unexpected(self, wanted: &str) -> Error {
        Error::malformed(format_args!("debug information has {} in the place of {wanted}", self.name()))
    }
}

pub struct Field<T> {
    pub position: usize,
    shift: u32,
    ty: PhantomData<T>,
}

pub trait FieldType {
    const IS_REFERENCE: bool = false;

    fn from_bits(bits: u64) -> Self;
}

impl FieldType for u64 {
    #[inline]
    fn from_bits(bits: u64) -> Self {
        bits
    }
}

impl FieldType for u32 {
    #[inline]
    fn from_bits(bits: u64) -> Self {
        bits as u32
    }
}

impl FieldType for bool {
    #[inline]
    fn from_bits(bits: u64) -> Self {
        bits & 1 != 0
    }
}

impl FieldType for NodeId {
    const IS_REFERENCE: bool = true;

    #[inline]
    fn from_bits(bits: u64) -> Self {
        Self(bits.try_into().unwrap_or(u32::MAX))
    }
}

/// A field as text names it.
#[derive(Clone, Copy, Debug)]
pub struct NamedField {
    pub name: &'static str,
    pub position: usize,
    pub shift: u32,
    pub is_reference: bool,
}

macro_rules! nodes {
    ($(
        $($kind:ident = $code:literal $spelling:literal),+ => $module:ident {
            $($field:ident $name:literal: $ty:ty = $position:literal $(bit $shift:literal)?),* $(,)?
        }
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            Text,
            /// Its fields are its operands.
            Tuple,
            /// An integer or the bits of a float, with the fields of [`constant`].
            Constant,
            /// The address of the global in its first field.
            Address,
            /// Nothing that skelp reads.
            Other,
            $($($kind,)+)*
        }

        impl Kind {
            /// The kind of a record of bitcode.
            #[inline]
            pub fn of_code(code: u64) -> Self {
                match code {
                    $($($code => Self::$kind,)+)*
                    _ => Self::Other,
                }
            }

            pub fn named(name: &[u8]) -> Self {
                $($(if name == $spelling.as_bytes() { return Self::$kind; })+)*
                Self::Other
            }

            pub fn name(self) -> &'static str {
                match self {
                    Self::Text => "a string",
                    Self::Tuple => "a tuple",
                    Self::Constant | Self::Address => "a constant",
                    Self::Other => "other metadata",
                    $($(Self::$kind => concat!("a ", $spelling),)+)*
                }
            }

            pub fn fields(self) -> &'static [NamedField] {
                match self {
                    $($(Self::$kind)|+ => $module::ALL,)*
                    _ => &[],
                }
            }
        }

        $(pub mod $module {
            use super::*;

            $(pub const $field: Field<$ty> = Field { position: $position, shift: 0 $(+ $shift)?, ty: PhantomData };)*

            pub(super) const ALL: &[NamedField] = &[$(NamedField {
                name: $name,
                position: $position,
                shift: $field.shift,
                is_reference: <$ty>::IS_REFERENCE,
            }),*];
        })*
    };
}

nodes! {
    Location = 7 "DILocation" => location {
        LINE "line": u32 = 1, COLUMN "column": u32 = 2, SCOPE "scope": NodeId = 3, INLINED_AT "inlinedAt": NodeId = 4,
    }
    LocalVariable = 28 "DILocalVariable" => local {
        NAME "name": NodeId = 2, ARGUMENT "arg": u32 = 6, SCOPE "scope": NodeId = 1, FILE "file": NodeId = 3,
        LINE "line": u32 = 4, TYPE "type": NodeId = 5, FLAGS "flags": u32 = 7, ALIGNMENT "align": u64 = 8,
    }
    // The operations follow the first field.
    Expression = 29 "DIExpression" => operations {}
    LexicalBlock = 22 "DILexicalBlock" => block { SCOPE "scope": NodeId = 1, FILE "file": NodeId = 2 }
    LexicalBlockFile = 23 "DILexicalBlockFile" => block_file {
        SCOPE "scope": NodeId = 1, FILE "file": NodeId = 2, DISCRIMINATOR "discriminator": u32 = 3,
    }
    DerivedType = 17 "DIDerivedType", CompositeType = 18 "DICompositeType" => ty {
        TAG "tag": u32 = 1, NAME "name": NodeId = 2, SCOPE "scope": NodeId = 5, FILE "file": NodeId = 3,
        LINE "line": u32 = 4, BASE "baseType": NodeId = 6, SIZE "size": u64 = 7, ALIGNMENT "align": u64 = 8,
        OFFSET "offset": u64 = 9, FLAGS "flags": u32 = 10, EXTRA "extraData": NodeId = 11,
        ELEMENTS "elements": NodeId = 11, TABLE_HOLDER "vtableHolder": NodeId = 13,
        PARAMETERS "templateParams": NodeId = 14, DISCRIMINATOR "discriminator": NodeId = 16,
        DATA "dataLocation": NodeId = 17, ASSOCIATED "associated": NodeId = 18, ALLOCATED "allocated": NodeId = 19,
        RANK "rank": NodeId = 20,
    }
    Subprogram = 21 "DISubprogram" => subprogram {
        NAME "name": NodeId = 2, LINKAGE_NAME "linkageName": NodeId = 3, SCOPE "scope": NodeId = 1,
        FILE "file": NodeId = 4, LINE "line": u32 = 5, TYPE "type": NodeId = 6, SCOPE_LINE "scopeLine": u32 = 7,
        FLAGS "flags": u32 = 11, PROPERTIES "spFlags": u32 = 9, UNIT "unit": NodeId = 12,
        PARAMETERS "templateParams": NodeId = 13, DECLARATION "declaration": NodeId = 14,
        RETAINED "retainedNodes": NodeId = 15, TABLE_HOLDER "containingType": NodeId = 8,
        TABLE_INDEX "virtualIndex": u64 = 10, VIRTUALITY "virtuality": u32 = 9, IS_LOCAL "isLocal": bool = 9 bit 2,
        IS_OPTIMIZED "isOptimized": bool = 9 bit 4,
    }
    SubroutineType = 19 "DISubroutineType" => signature {
        FLAGS "flags": u32 = 1, TYPES "types": NodeId = 2, CONVENTION "cc": u32 = 3,
    }
    TemplateType = 25 "DITemplateTypeParameter" => template_type {
        NAME "name": NodeId = 1, TYPE "type": NodeId = 2, IS_DEFAULT "defaulted": bool = 3,
    }
    TemplateValue = 26 "DITemplateValueParameter" => template_value {
        TAG "tag": u32 = 1, NAME "name": NodeId = 2, TYPE "type": NodeId = 3, IS_DEFAULT "defaulted": bool = 4,
        VALUE "value": NodeId = 5,
    }
    Namespace = 24 "DINamespace" => namespace {
        NAME "name": NodeId = 2, SCOPE "scope": NodeId = 1, IS_INLINE "exportSymbols": bool = 0 bit 1,
    }
    Enumerator = 14 "DIEnumerator" => enumerator {
        NAME "name": NodeId = 4, VALUE "value": u64 = 2, IS_UNSIGNED "isUnsigned": bool = 0 bit 1,
    }
    BasicType = 15 "DIBasicType", FixedPointType = 49 "DIFixedPointType" => basic {
        TAG "tag": u32 = 1, NAME "name": NodeId = 2, SIZE "size": u64 = 3, ENCODING "encoding": u32 = 5,
        FLAGS "flags": u32 = 6,
    }
    Subrange = 13 "DISubrange", GenericSubrange = 45 "DIGenericSubrange" => subrange {
        COUNT "count": NodeId = 1, LOWER "lowerBound": NodeId = 2, UPPER "upperBound": NodeId = 3,
        STRIDE "stride": NodeId = 4,
    }
    File = 16 "DIFile" => file {
        NAME "filename": NodeId = 1, DIRECTORY "directory": NodeId = 2, CHECKSUM_KIND "checksumkind": u32 = 3,
        CHECKSUM "checksum": NodeId = 4,
    }
    GlobalVariable = 27 "DIGlobalVariable" => global {
        SCOPE "scope": NodeId = 1, NAME "name": NodeId = 2, LINKAGE_NAME "linkageName": NodeId = 3,
        FILE "file": NodeId = 4, LINE "line": u32 = 5, TYPE "type": NodeId = 6, IS_LOCAL "isLocal": bool = 7,
        IS_DEFINITION "isDefinition": bool = 8, DECLARATION "declaration": NodeId = 9,
        PARAMETERS "templateParams": NodeId = 10, ALIGNMENT "align": u64 = 11,
    }
    GlobalExpression = 37 "DIGlobalVariableExpression" => global_expression {
        VARIABLE "var": NodeId = 1, EXPRESSION "expr": NodeId = 2,
    }
    Import = 31 "DIImportedEntity" => import {
        TAG "tag": u32 = 1, SCOPE "scope": NodeId = 2, ENTITY "entity": NodeId = 3, LINE "line": u32 = 4,
        NAME "name": NodeId = 5, FILE "file": NodeId = 6,
    }
    Label = 40 "DILabel" => label {
        SCOPE "scope": NodeId = 1, NAME "name": NodeId = 2, FILE "file": NodeId = 3, LINE "line": u32 = 4,
    }
    Unit = 20 "DICompileUnit" => unit {
        LANGUAGE "language": u64 = 1, FILE "file": NodeId = 2, PRODUCER "producer": NodeId = 3,
        EMISSION "emissionKind": u32 = 8, ENUMERATIONS "enums": NodeId = 9, RETAINED "retainedTypes": NodeId = 10,
        GLOBALS "globals": NodeId = 12, IMPORTS "imports": NodeId = 13,
    }
    Module = 32 "DIModule" => module { SCOPE "scope": NodeId = 2, NAME "name": NodeId = 3 }
    StringType = 41 "DIStringType" => string {
        NAME "name": NodeId = 2, LENGTH "stringLength": NodeId = 3, LENGTH_AT "stringLengthExpression": NodeId = 4,
        DATA "stringLocationExpression": NodeId = 5, SIZE "size": u64 = 6,
    }
    CommonBlock = 44 "DICommonBlock" => common_block { SCOPE "scope": NodeId = 1, NAME "name": NodeId = 3 }
}

/// The fields of a `Kind::Constant`, which an enumerator has too.
pub mod constant {
    use super::*;

    pub const BITS: Field<u32> = Field { position: 1, shift: 0, ty: PhantomData };
    pub const LOW: Field<u64> = Field { position: 2, shift: 0, ty: PhantomData };
    pub const HIGH: Field<u64> = Field { position: 3, shift: 0, ty: PhantomData };

    pub fn new(bits: u32, value: u128) -> Node {
        Node::new(Kind::Constant, &[0, bits.into(), value as u64, (value >> 64) as u64])
    }

    /// Its value, extended to 128 bits.
    pub fn value(node: &Node, is_signed: bool) -> u128 {
        let unused = 128 - node.get(BITS).clamp(1, 128);
        let value = (u128::from(node.get(HIGH)) << 64 | u128::from(node.get(LOW))) << unused;
        if is_signed { (value as i128 >> unused) as u128 } else { value >> unused }
    }
}

macro_rules! flags {
    ($($(#[$attribute:meta])* $module:ident { $($name:ident $spelling:literal = $value:expr),* $(,)? })*) => {
        $($(#[$attribute])* pub mod $module {
            $(pub const $name: u32 = $value;)*

            /// With their names in text.
            pub const ALL: &[(&str, u32)] = &[$(($spelling, $name)),*];
        })*
    };
}

flags! {
    /// The bits of a `FLAGS` field that DWARF can express.
    flag {
        PRIVATE "DIFlagPrivate" = 1, PROTECTED "DIFlagProtected" = 2, PUBLIC "DIFlagPublic" = 3,
        DECLARATION "DIFlagFwdDecl" = 1 << 2, VIRTUAL "DIFlagVirtual" = 1 << 5, ARTIFICIAL "DIFlagArtificial" = 1 << 6,
        EXPLICIT "DIFlagExplicit" = 1 << 7, PROTOTYPED "DIFlagPrototyped" = 1 << 8, VECTOR "DIFlagVector" = 1 << 11,
        STATIC_MEMBER "DIFlagStaticMember" = 1 << 12, LVALUE "DIFlagLValueReference" = 1 << 13,
        RVALUE "DIFlagRValueReference" = 1 << 14, EXPORTS "DIFlagExportSymbols" = 1 << 15,
        BIT_FIELD "DIFlagBitField" = 1 << 19, NO_RETURN "DIFlagNoReturn" = 1 << 20,
        BY_VALUE "DIFlagTypePassByValue" = 1 << 22, BY_REFERENCE "DIFlagTypePassByReference" = 1 << 23,
        ENUM_CLASS "DIFlagEnumClass" = 1 << 24, BIG_ENDIAN "DIFlagBigEndian" = 1 << 27,
        LITTLE_ENDIAN "DIFlagLittleEndian" = 1 << 28,
    }
    /// Likewise for a subprogram's `PROPERTIES`.
    property {
        VIRTUAL "DISPFlagVirtual" = 1, PURE_VIRTUAL "DISPFlagPureVirtual" = 2, LOCAL "DISPFlagLocalToUnit" = 1 << 2,
        OPTIMIZED "DISPFlagOptimized" = 1 << 4, MAIN "DISPFlagMainSubprogram" = 1 << 8,
        DELETED "DISPFlagDeleted" = 1 << 9,
    }
    /// The values of a unit's `EMISSION`.
    emission {
        NONE "NoDebug" = 0, FULL "FullDebug" = 1, LINES "LineTablesOnly" = 2, DIRECTIVES "DebugDirectivesOnly" = 3,
    }
    /// The values of a file's `CHECKSUM_KIND`.
    checksum { MD5 "CSK_MD5" = 1, SHA1 "CSK_SHA1" = 2, SHA256 "CSK_SHA256" = 3 }
}
