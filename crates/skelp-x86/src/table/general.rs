//! Integer moves and arithmetic. An 8 or 16-bit result leaves the rest of its register as it was.

use skelp_codegen::machine::Width::{Bits16, Bits32, Bits64};

use super::Shape::*;
use super::notation::*;
use crate::Features;

const fn arithmetic(mnemonic: &'static str, shape: Shape, [load, store, immediate]: [&str; 3]) -> Description {
    integer(mnemonic, shape, load)
        .stores(store)
        .or_immediate(immediate, Immediate::FullOrByte)
        .bytes()
        .flags()
        .with(Properties::ACCUMULATOR)
}

const fn shift(mnemonic: &'static str, by_register: &str, by_immediate: &str) -> Description {
    integer(mnemonic, Shift, by_register).or_immediate(by_immediate, Immediate::Byte).bytes().flags()
}

/// With a register for the bit number, the memory form reaches beyond its operand.
const fn bit(mnemonic: &'static str, shape: Shape, by_register: &str, by_immediate: &str) -> Description {
    integer(mnemonic, shape, by_register)
        .or_immediate(by_immediate, Immediate::Byte)
        .flags()
        .with(Properties::NO_FOLDING)
}

const fn bmi(mnemonic: &'static str, shape: Shape, code: &str, features: Features) -> Description {
    integer(mnemonic, shape, code).at_least(Bits32).vex_only(features)
}

const fn random(mnemonic: &'static str, code: &str) -> Description {
    integer(mnemonic, Single, code).register_only().flags().effect().with(Properties::NO_SUFFIX)
}

super::rows! {
    0;
    Mov = integer("mov", Unary, "8B").stores("89").or_immediate("C7 /0", Immediate::Full).bytes().short_register(),
    /// The width of an extension is the result's.
    Movzx8 = integer("movzb", Unary, "0F B6").source(BYTE),
    Movzx16 = integer("movzw", Unary, "0F B7").source(WORD).at_least(Bits32),
    Movsx8 = integer("movsb", Unary, "0F BE").source(BYTE),
    Movsx16 = integer("movsw", Unary, "0F BF").source(WORD).at_least(Bits32),
    Movsx32 = integer("movsl", Unary, "63").source(LONG).at_least(Bits64),
    Movbe = integer("movbe", Unary, "0F 38 F0").stores("0F 38 F1").memory_only().needs(Features::MOVBE),
    Lea = integer("lea", Unary, "8D").memory_only(),
    /// `d = -carry`, by `sbb`.
    Borrow = integer("sbb", Idiom, "19").reads_flags().flags(),
    Set = plain("set", Single, "0F 90").source(BYTE).conditional(),
    /// `d = if condition { m } else { a }`.
    Cmov = integer("cmov", Binary, "0F 40").conditional().commutes(),

    Add = arithmetic("add", Binary, ["03", "01", "81 /0"]).commutes(),
    Or = arithmetic("or", Binary, ["0B", "09", "81 /1"]).commutes(),
    Adc = arithmetic("adc", Binary, ["13", "11", "81 /2"]).commutes().reads_flags(),
    Sbb = arithmetic("sbb", Binary, ["1B", "19", "81 /3"]).reads_flags(),
    And = arithmetic("and", Binary, ["23", "21", "81 /4"]).commutes(),
    Sub = arithmetic("sub", Binary, ["2B", "29", "81 /5"]),
    Xor = arithmetic("xor", Binary, ["33", "31", "81 /6"]).commutes(),
    Cmp = arithmetic("cmp", Compare, ["3B", "39", "81 /7"]),
    Test = arithmetic("test", Compare, ["85", "85", "F7 /0"]).takes(Immediate::Full),
    Inc = integer("inc", Modify, "FF /0").bytes().flags(),
    Dec = integer("dec", Modify, "FF /1").bytes().flags(),
    Not = integer("not", Modify, "F7 /2").bytes(),
    Neg = integer("neg", Modify, "F7 /3").bytes().flags(),

    Imul = integer("imul", Binary, "0F AF").flags().commutes(),
    /// `d = m * immediate`, not tied.
    ImulImmediate = integer("imul", Unary, "69").takes(Immediate::FullOrByte).flags(),
    /// The caller adds `rax` and `rdx` to these four, and to the next two.
    Mul = integer("mul", Single, "F7 /4").bytes().flags(),
    ImulWide = integer("imul", Single, "F7 /5").bytes().flags(),
    Div = integer("div", Single, "F7 /6").bytes().flags(),
    Idiv = integer("idiv", Single, "F7 /7").bytes().flags(),
    Cdq = plain("cltd", Bare, "99"),
    Cqo = plain("cqto", Bare, "99 W1"),

    Rol = shift("rol", "D3 /0", "C1 /0"),
    Ror = shift("ror", "D3 /1", "C1 /1"),
    Shl = shift("shl", "D3 /4", "C1 /4"),
    Shr = shift("shr", "D3 /5", "C1 /5"),
    Sar = shift("sar", "D3 /7", "C1 /7"),
    Shld = integer("shld", DoubleShift, "0F A5").or_immediate("0F A4", Immediate::Byte).flags(),
    Shrd = integer("shrd", DoubleShift, "0F AD").or_immediate("0F AC", Immediate::Byte).flags(),

    Bt = bit("bt", Probe, "0F A3", "0F BA /4"),
    Bts = bit("bts", Combine, "0F AB", "0F BA /5"),
    Btr = bit("btr", Combine, "0F B3", "0F BA /6"),
    Btc = bit("btc", Combine, "0F BB", "0F BA /7"),
    Bsr = integer("bsr", Unary, "0F BD").flags(),
    /// `d = if m == 0 { a } else { bsf m }`: processors leave the destination alone when the source is zero.
    BsfOr = integer("bsf", Binary, "0F BC").flags(),
    BsrOr = integer("bsr", Binary, "0F BD").flags(),
    /// `tzcnt` where there is one, and else `bsf`.
    RepBsf = integer("rep bsf", Unary, "F3 0F BC").flags(),
    Tzcnt = integer("tzcnt", Unary, "F3 0F BC").flags().needs(Features::BMI),
    Lzcnt = integer("lzcnt", Unary, "F3 0F BD").flags().needs(Features::LZCNT),
    Popcnt = integer("popcnt", Unary, "F3 0F B8").flags().needs(Features::POPCNT),
    Bswap = integer("bswap", Modify, "0F C8").at_least(Bits32).register_only().short_register(),
    /// The width is the source's.
    Crc32 = integer("crc32", Binary, "F2 0F 38 F1").at_least(Bits32).needs(Features::CRC32),
    Crc32Byte = plain("crc32b", Binary, "F2 0F 38 F0").register(LONG).source(BYTE).needs(Features::CRC32),
    Crc32Word = integer("crc32", Binary, "F2 0F 38 F1").register(LONG).widths(Bits16, Bits16).needs(Features::CRC32),
    /// The carry flag says whether the result is good.
    Rdrand = random("rdrand", "0F C7 /6").needs(Features::RDRND),
    Rdseed = random("rdseed", "0F C7 /7").needs(Features::RDSEED),

    /// `d = !a & m`.
    Andn = bmi("andn", Binary, "0F 38 F2", Features::BMI).flags(),
    Blsr = bmi("blsr", Modify, "0F 38 F3 /1", Features::BMI).flags(),
    Blsi = bmi("blsi", Modify, "0F 38 F3 /3", Features::BMI).flags(),
    Bextr = bmi("bextr", Swapped, "0F 38 F7", Features::BMI).flags(),
    Bzhi = bmi("bzhi", Swapped, "0F 38 F5", Features::BMI2).flags(),
    Shlx = bmi("shlx", Swapped, "66 0F 38 F7", Features::BMI2),
    Shrx = bmi("shrx", Swapped, "F2 0F 38 F7", Features::BMI2),
    Sarx = bmi("sarx", Swapped, "F3 0F 38 F7", Features::BMI2),
    Rorx = bmi("rorx", Unary, "F2 0F 3A F0", Features::BMI2).takes_byte(),
    Pdep = bmi("pdep", Binary, "F2 0F 38 F5", Features::BMI2),
    Pext = bmi("pext", Binary, "F3 0F 38 F5", Features::BMI2),
}
