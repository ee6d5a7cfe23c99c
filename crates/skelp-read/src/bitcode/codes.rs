//! The numbers that the bitcode format gives to blocks, records and their fields.

use skelp_ir::{Alignment, AtomicOp, Condition, Error, FloatCondition, Ordering, Result};

use crate::program::{Binary, Cast, Predicate};

macro_rules! codes {
    ($($module:ident: $ty:ty { $($name:ident = $number:literal),* $(,)? })*) => {
        $(pub mod $module { $(pub const $name: $ty = $number;)* })*
    };
}

codes! {
    block: u32 {
        INFO = 0, MODULE = 8, ATTRIBUTE_LISTS = 9, ATTRIBUTE_GROUPS = 10, CONSTANTS = 11, FUNCTION = 12,
        IDENTIFICATION = 13, NAMES = 14, METADATA = 15, ATTACHMENTS = 16, TYPES = 17, BUNDLE_TAGS = 21,
        METADATA_KINDS = 22, STRINGS = 23,
    }
    module: u64 {
        VERSION = 1, TRIPLE = 2, DATA_LAYOUT = 3, ASSEMBLY = 4, SECTION = 5, LIBRARY = 6, VARIABLE = 7, FUNCTION = 8,
        COLLECTOR = 11, COMDAT = 12, SYMBOL_TABLE_OFFSET = 13, ALIAS = 14, SOURCE_NAME = 16, HASH = 17, IFUNC = 18,
    }
    ty: u64 {
        COUNT = 1, VOID = 2, FLOAT = 3, DOUBLE = 4, LABEL = 5, OPAQUE = 6, INTEGER = 7, TYPED_POINTER = 8, HALF = 10,
        ARRAY = 11, VECTOR = 12, EXTENDED = 13, QUAD = 14, DOUBLE_DOUBLE = 15, METADATA = 16, MMX = 17,
        LITERAL_STRUCTURE = 18, NAME = 19, NAMED_STRUCTURE = 20, FUNCTION = 21, TOKEN = 22, BFLOAT = 23, TILE = 24,
        POINTER = 25, EXTENSION = 26,
    }
    constant: u64 {
        SET_TYPE = 1, NULL = 2, UNDEFINED = 3, INTEGER = 4, WIDE_INTEGER = 5, FLOAT = 6, AGGREGATE = 7, STRING = 8,
        C_STRING = 9, BINARY = 10, CAST = 11, PLAIN_ADDRESS = 12, SELECT = 13, EXTRACT_ELEMENT = 14,
        INSERT_ELEMENT = 15, SHUFFLE = 16, COMPARE = 17, RESIZING_SHUFFLE = 19, INBOUNDS_ADDRESS = 20,
        BLOCK_ADDRESS = 21, DATA = 22, ADDRESS_WITH_INDEX_RANGE = 24, UNARY = 25, POISON = 26, LOCAL_EQUIVALENT = 27,
        NO_CFI = 29, ASSEMBLY = 30, ADDRESS_WITH_RANGE = 31, ADDRESS = 32, SIGNED_POINTER = 33, SIGNED_POINTER_2 = 34,
    }
    instruction: u64 {
        DECLARE_BLOCKS = 1, BINARY = 2, CAST = 3, EXTRACT_ELEMENT = 6, INSERT_ELEMENT = 7, SHUFFLE = 8, RETURN = 10,
        BRANCH = 11, SWITCH = 12, INVOKE = 13, UNREACHABLE = 15, PHI = 16, ALLOCA = 19, LOAD = 20, VA_ARG = 23,
        EXTRACT_VALUE = 26, INSERT_VALUE = 27, COMPARE = 28, SELECT = 29, INDIRECT_BRANCH = 31, SAME_LOCATION = 33,
        CALL = 34, LOCATION = 35, FENCE = 36, RESUME = 39, ATOMIC_LOAD = 41, ADDRESS = 43, STORE = 44,
        ATOMIC_STORE = 45, COMPARE_EXCHANGE = 46, LANDING_PAD = 47, FIRST_FUNCLET = 48, LAST_FUNCLET = 52, BUNDLE = 55,
        UNARY = 56, CALL_BRANCH = 57, FREEZE = 58, ATOMIC = 59, LABEL_USERS = 60, FIRST_DEBUG_RECORD = 61,
        DEBUG_DECLARE = 62, DEBUG_ASSIGN = 63, DEBUG_SIMPLE_VALUE = 64, DEBUG_LABEL = 65, LAST_DEBUG_RECORD = 66,
    }
    metadata: u64 {
        VALUE = 2, NODE = 3, NAME = 4, DISTINCT_NODE = 5, KIND = 6, NAMED_NODE = 10, STRINGS = 35,
        GLOBAL_ATTACHMENT = 36, INDEX_OFFSET = 38, INDEX = 39, ARGUMENT_LIST = 46,
    }
    attachment: u64 {
        DEBUG = 0, PROFILE = 2, UNPREDICTABLE = 15, ABSOLUTE_SYMBOL = 21, ASSOCIATED = 22, FUNCTION_SIGNATURE = 32,
    }
}

/// The newest LLVM whose codes are all here.
pub const NEWEST_VERSION: u32 = 22;
pub const OLDEST_VERSION: u32 = 14;

#[cold]
pub fn unknown(what: &str, number: u64) -> Error {
    Error::unsupported(format_args!("the bitcode {what} {number}"))
}

#[inline]
pub fn pick<T: Copy>(table: &[T], number: u64, what: &str) -> Result<T> {
    table.get(number as usize).copied().ok_or_else(|| unknown(what, number))
}

#[inline]
pub fn binary(number: u64) -> Result<Binary> {
    use Binary::*;
    const TABLE: &[Binary] = &[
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
    ];
    pick(TABLE, number, "operator")
}

#[inline]
pub fn cast(number: u64) -> Result<Cast> {
    use Cast::*;
    const TABLE: &[Cast] = &[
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
        PointerToInteger,
    ];
    pick(TABLE, number, "cast")
}

#[inline]
pub fn predicate(number: u64) -> Result<Predicate> {
    use Condition::*;
    const TABLE: &[Condition] =
        &[Equal, NotEqual, Above, AboveOrEqual, Below, BelowOrEqual, Greater, GreaterOrEqual, Less, LessOrEqual];
    Ok(match number {
        0..16 => Predicate::Float(FloatCondition::from_bits_retain(number as u8)),
        32..42 => Predicate::Integer(TABLE[number as usize - 32]),
        _ => return Err(unknown("predicate", number)),
    })
}

pub fn atomic(number: u64) -> Result<AtomicOp> {
    use AtomicOp::*;
    const TABLE: &[AtomicOp] = &[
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
    ];
    pick(TABLE, number, "atomic operation")
}

pub fn ordering(number: u64) -> Result<Ordering> {
    use Ordering::*;
    pick(&[None, Relaxed, Relaxed, Acquire, Release, AcquireRelease, SequentiallyConsistent], number, "ordering")
}

/// Stored as its logarithm plus one, or zero if there is none.
#[inline]
pub fn alignment(number: u64) -> Result<Option<Alignment>> {
    require!(number <= 33, "an alignment is greater than 2^32");
    Ok(number.checked_sub(1).map(|exponent| Alignment(exponent as u8)))
}

/// The keyword of an attribute that matters to code generation, an empty string for the others, and `None` for one
/// that is newer than this table.
pub fn attribute(number: u64) -> Option<&'static str> {
    Some(match number {
        1 => "align",
        3 => "byval",
        5 => "inreg",
        6 => "minsize",
        7 => "naked",
        8 => "nest",
        9 => "noalias",
        10 => "nobuiltin",
        13 => "noimplicitfloat",
        15 => "nonlazybind",
        16 => "noredzone",
        17 => "noreturn",
        18 => "nounwind",
        19 => "optsize",
        23 => "returns_twice",
        24 => "signext",
        25 => "alignstack",
        26 => "ssp",
        27 => "sspreq",
        28 => "sspstrong",
        29 => "sret",
        33 => "uwtable",
        34 => "zeroext",
        36 => "cold",
        37 => "optnone",
        38 => "inalloca",
        44 => "safestack",
        46 => "swiftself",
        47 => "swifterror",
        54 => "strictfp",
        56 => "nocf_check",
        58 => "shadowcallstack",
        59 => "speculative_load_hardening",
        64 => "sanitize_memtag",
        65 => "preallocated",
        66 => "nomerge",
        72 => "hot",
        75 => "swiftasync",
        77 => "elementtype",
        83 => "presplitcoroutine",
        84 => "fn_ret_thunk_extern",
        ..=105 => "",
        _ => return None,
    })
}
