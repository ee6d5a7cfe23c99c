//! Scalar floating point in SSE and x87, with the vector moves and logic that it uses.
//!
//! `Row::scalar` relies on each row for `double` following the row for `float`.

use skelp_codegen::machine::Width::{Bits32, Bits64};

use super::Shape::*;
use super::notation::*;
use crate::Features;

/// A conversion whose width is the integer's.
const fn sized(row: Description) -> Description {
    row.widths(Bits32, Bits64).with(Properties::SIZED)
}

const fn fused(mnemonic: &'static str, code: &str, access: Size) -> Description {
    scalar(mnemonic, Ternary, code, access).vex_only(Features::FMA)
}

/// The x87 registers are not allocated, so these rows are all kept, and in order.
const fn x87(mnemonic: &'static str, code: &str) -> Description {
    bare(mnemonic, code).needs(Features::X87)
}

const fn x87_memory(mnemonic: &'static str, code: &str) -> Description {
    plain(mnemonic, Single, code).memory_only().effect().needs(Features::X87)
}

super::rows! {
    super::system::END;
    /// Loads, which clear the other lanes, and stores.
    Movss = scalar("movss", Unary, "F3 0F 10", LONG).stores("F3 0F 11").memory_only(),
    Movsd = scalar("movsd", Unary, "F2 0F 10", QUAD).stores("F2 0F 11").memory_only(),
    Movaps = packed("movaps", Unary, "0F 28").stores("0F 29").evex(LONG),
    Movups = packed("movups", Unary, "0F 10").stores("0F 11").evex(LONG),
    MovdToVector = scalar("movd", Unary, "66 0F 6E", LONG).general_source(LONG),
    MovqToVector = scalar("movq", Unary, "66 0F 6E W1", QUAD).general_source(QUAD).with(Properties::ADJUSTED),
    MovdFromVector = scalar("movd", Extract, "66 0F 7E", LONG).general_source(LONG),
    MovqFromVector = scalar("movq", Extract, "66 0F 7E W1", QUAD).general_source(QUAD).with(Properties::ADJUSTED),
    /// The low 64 bits of a vector register or memory, with zeros above.
    Movq = scalar("movq", Unary, "F3 0F 7E", QUAD).stores("66 0F D6"),
    Pinsrw = scalar("pinsrw", Binary, "66 0F C4", WORD).general_source(LONG).takes_byte(),
    Pextrw = scalar("pextrw", Unary, "66 0F C5", WORD).general_register(LONG).takes_byte().register_only(),
    PextrwStore = scalar("pextrw", Extract, "66 0F 3A 15", WORD).takes_byte().memory_only().needs(Features::SSE41),
    /// `d = 0`, at any width.
    ZeroVector = scalar("xorps", Idiom, "0F 57", XMM),
    /// `d = !0`.
    OnesVector = packed("pcmpeqd", Idiom, "66 0F 76").wide_needs(Features::AVX2),

    Addss = scalar("addss", Binary, "F3 0F 58", LONG).commutes(),
    Addsd = scalar("addsd", Binary, "F2 0F 58", QUAD).commutes(),
    Subss = scalar("subss", Binary, "F3 0F 5C", LONG),
    Subsd = scalar("subsd", Binary, "F2 0F 5C", QUAD),
    Mulss = scalar("mulss", Binary, "F3 0F 59", LONG).commutes(),
    Mulsd = scalar("mulsd", Binary, "F2 0F 59", QUAD).commutes(),
    Divss = scalar("divss", Binary, "F3 0F 5E", LONG),
    Divsd = scalar("divsd", Binary, "F2 0F 5E", QUAD),
    Minss = scalar("minss", Binary, "F3 0F 5D", LONG),
    Minsd = scalar("minsd", Binary, "F2 0F 5D", QUAD),
    Maxss = scalar("maxss", Binary, "F3 0F 5F", LONG),
    Maxsd = scalar("maxsd", Binary, "F2 0F 5F", QUAD),
    Sqrtss = scalar("sqrtss", Convert, "F3 0F 51", LONG),
    Sqrtsd = scalar("sqrtsd", Convert, "F2 0F 51", QUAD),
    Cmpss = scalar("cmpss", Binary, "F3 0F C2", LONG).takes_byte(),
    Cmpsd = scalar("cmpsd", Binary, "F2 0F C2", QUAD).takes_byte(),
    Ucomiss = scalar("ucomiss", Compare, "0F 2E", LONG).flags(),
    Ucomisd = scalar("ucomisd", Compare, "66 0F 2E", QUAD).flags(),
    Comiss = scalar("comiss", Compare, "0F 2F", LONG).flags(),
    Comisd = scalar("comisd", Compare, "66 0F 2F", QUAD).flags(),
    Roundss = scalar("roundss", Convert, "66 0F 3A 0A", LONG).takes_byte().needs(Features::SSE41),
    Roundsd = scalar("roundsd", Convert, "66 0F 3A 0B", QUAD).takes_byte().needs(Features::SSE41),
    Andps = packed("andps", Binary, "0F 54").commutes().evex_with(LONG, Features::AVX512DQ),
    /// `d = !a & m`.
    Andnps = packed("andnps", Binary, "0F 55").evex_with(LONG, Features::AVX512DQ),
    Orps = packed("orps", Binary, "0F 56").commutes().evex_with(LONG, Features::AVX512DQ),
    Xorps = packed("xorps", Binary, "0F 57").commutes().evex_with(LONG, Features::AVX512DQ),
    Rcpss = scalar("rcpss", Convert, "F3 0F 53", LONG),
    Rsqrtss = scalar("rsqrtss", Convert, "F3 0F 52", LONG),

    Cvtss2sd = scalar("cvtss2sd", Convert, "F3 0F 5A", LONG),
    Cvtsd2ss = scalar("cvtsd2ss", Convert, "F2 0F 5A", QUAD),
    /// The width of these six is the integer's.
    Cvtsi2ss = sized(scalar("cvtsi2ss", Convert, "F3 0F 2A", Size::Whole)).general_source(Size::Whole),
    Cvtsi2sd = sized(scalar("cvtsi2sd", Convert, "F2 0F 2A", Size::Whole)).general_source(Size::Whole),
    Cvttss2si = sized(scalar("cvttss2si", Unary, "F3 0F 2C", LONG)).general_register(Size::Whole),
    Cvttsd2si = sized(scalar("cvttsd2si", Unary, "F2 0F 2C", QUAD)).general_register(Size::Whole),
    Cvtss2si = sized(scalar("cvtss2si", Unary, "F3 0F 2D", LONG)).general_register(Size::Whole),
    Cvtsd2si = sized(scalar("cvtsd2si", Unary, "F2 0F 2D", QUAD)).general_register(Size::Whole),
    Cvtph2ps = packed("cvtph2ps", Unary, "66 0F 38 13").source(Size::Half).vex_only(Features::F16C).evex(LONG),
    Cvtps2ph = packed("cvtps2ph", Extract, "66 0F 3A 1D").source(Size::Half).takes_byte().vex_only(Features::F16C).evex(LONG),

    // Of the sources (a, b, m), 213 is a * b + m and 231 is b * m + a.
    Fmadd213ss = fused("fmadd213ss", "66 0F 38 A9", LONG).commutes(),
    Fmadd213sd = fused("fmadd213sd", "66 0F 38 A9 W1", QUAD).commutes(),
    Fmadd231ss = fused("fmadd231ss", "66 0F 38 B9", LONG),
    Fmadd231sd = fused("fmadd231sd", "66 0F 38 B9 W1", QUAD),
    Fmsub213ss = fused("fmsub213ss", "66 0F 38 AB", LONG).commutes(),
    Fmsub213sd = fused("fmsub213sd", "66 0F 38 AB W1", QUAD).commutes(),
    Fmsub231ss = fused("fmsub231ss", "66 0F 38 BB", LONG),
    Fmsub231sd = fused("fmsub231sd", "66 0F 38 BB W1", QUAD),
    Fnmadd213ss = fused("fnmadd213ss", "66 0F 38 AD", LONG).commutes(),
    Fnmadd213sd = fused("fnmadd213sd", "66 0F 38 AD W1", QUAD).commutes(),
    Fnmadd231ss = fused("fnmadd231ss", "66 0F 38 BD", LONG),
    Fnmadd231sd = fused("fnmadd231sd", "66 0F 38 BD W1", QUAD),
    Fnmsub213ss = fused("fnmsub213ss", "66 0F 38 AF", LONG).commutes(),
    Fnmsub213sd = fused("fnmsub213sd", "66 0F 38 AF W1", QUAD).commutes(),
    Fnmsub231ss = fused("fnmsub231ss", "66 0F 38 BF", LONG),
    Fnmsub231sd = fused("fnmsub231sd", "66 0F 38 BF W1", QUAD),

    Fld32 = x87_memory("flds", "D9 /0"),
    Fld64 = x87_memory("fldl", "DD /0"),
    Fld80 = x87_memory("fldt", "DB /5"),
    Fstp32 = x87_memory("fstps", "D9 /3"),
    Fstp64 = x87_memory("fstpl", "DD /3"),
    Fstp80 = x87_memory("fstpt", "DB /7"),
    Fild32 = x87_memory("fildl", "DB /0"),
    Fild64 = x87_memory("fildll", "DF /5"),
    Fistp32 = x87_memory("fistpl", "DB /3"),
    Fistp64 = x87_memory("fistpll", "DF /7"),
    Fisttp32 = x87_memory("fisttpl", "DB /1").needs(Features::SSE3),
    Fisttp64 = x87_memory("fisttpll", "DD /1").needs(Features::SSE3),
    Fnstcw = x87_memory("fnstcw", "D9 /7"),
    Fldcw = x87_memory("fldcw", "D9 /5"),
    /// `st1 = st1 op st0`, and pop. AT&T syntax calls these the reversed subtraction and division.
    Faddp = x87("faddp %st, %st(1)", "DE C1"),
    Fsubp = x87("fsubrp %st, %st(1)", "DE E9"),
    Fmulp = x87("fmulp %st, %st(1)", "DE C9"),
    Fdivp = x87("fdivrp %st, %st(1)", "DE F9"),
    Fchs = x87("fchs", "D9 E0"),
    Fabs = x87("fabs", "D9 E1"),
    Fsqrt = x87("fsqrt", "D9 FA"),
    /// Compares `st0` with `st1`, and pops.
    Fucomip = x87("fucomip %st(1), %st", "DF E9").flags(),
    Fcomip = x87("fcomip %st(1), %st", "DF F1").flags(),
    /// Drops `st0`.
    Fpop = x87("fstp %st(0)", "DD D8"),
}
