//! Arithmetic and conversions on vectors of `float` and `double`. Each `pd` row follows its `ps` row.

use super::Shape::*;
use super::notation::*;
use crate::Features;

const fn narrowing(mnemonic: &'static str, code: &str) -> Description {
    packed(mnemonic, Unary, code).register(Size::Half).with(Properties::NARROWS).evex(QUAD)
}

const fn fused(mnemonic: &'static str, code: &str, lane: Size) -> Description {
    packed(mnemonic, Ternary, code).vex_only(Features::FMA).evex(lane)
}

super::rows! {
    super::float::END;
    Addps = packed("addps", Binary, "0F 58").commutes().evex(LONG),
    Addpd = packed("addpd", Binary, "66 0F 58").commutes().evex(QUAD),
    Subps = packed("subps", Binary, "0F 5C").evex(LONG),
    Subpd = packed("subpd", Binary, "66 0F 5C").evex(QUAD),
    Mulps = packed("mulps", Binary, "0F 59").commutes().evex(LONG),
    Mulpd = packed("mulpd", Binary, "66 0F 59").commutes().evex(QUAD),
    Divps = packed("divps", Binary, "0F 5E").evex(LONG),
    Divpd = packed("divpd", Binary, "66 0F 5E").evex(QUAD),
    Minps = packed("minps", Binary, "0F 5D").evex(LONG),
    Minpd = packed("minpd", Binary, "66 0F 5D").evex(QUAD),
    Maxps = packed("maxps", Binary, "0F 5F").evex(LONG),
    Maxpd = packed("maxpd", Binary, "66 0F 5F").evex(QUAD),
    Sqrtps = packed("sqrtps", Unary, "0F 51").evex(LONG),
    Sqrtpd = packed("sqrtpd", Unary, "66 0F 51").evex(QUAD),
    Cmpps = packed("cmpps", Binary, "0F C2").takes_byte(),
    Cmppd = packed("cmppd", Binary, "66 0F C2").takes_byte(),
    Movmskps = packed("movmskps", Unary, "0F 50").general_register(LONG).register_only(),
    Movmskpd = packed("movmskpd", Unary, "66 0F 50").general_register(LONG).register_only(),
    Addsubps = packed("addsubps", Binary, "F2 0F D0").needs(Features::SSE3),
    Addsubpd = packed("addsubpd", Binary, "66 0F D0").needs(Features::SSE3),
    Haddps = packed("haddps", Binary, "F2 0F 7C").needs(Features::SSE3),
    Haddpd = packed("haddpd", Binary, "66 0F 7C").needs(Features::SSE3),
    Hsubps = packed("hsubps", Binary, "F2 0F 7D").needs(Features::SSE3),
    Hsubpd = packed("hsubpd", Binary, "66 0F 7D").needs(Features::SSE3),
    Roundps = packed("roundps", Unary, "66 0F 3A 08").takes_byte().needs(Features::SSE41),
    Roundpd = packed("roundpd", Unary, "66 0F 3A 09").takes_byte().needs(Features::SSE41),
    Dpps = packed("dpps", Binary, "66 0F 3A 40").takes_byte().needs(Features::SSE41),
    Dppd = scalar("dppd", Binary, "66 0F 3A 41", XMM).takes_byte().needs(Features::SSE41),
    Testps = packed("testps", Compare, "66 0F 38 0E").flags().vex_only(Features::AVX),
    Testpd = packed("testpd", Compare, "66 0F 38 0F").flags().vex_only(Features::AVX),
    Rcpps = packed("rcpps", Unary, "0F 53"),
    Rsqrtps = packed("rsqrtps", Unary, "0F 52"),

    // The width of a conversion is that of its wider side.
    Cvtdq2ps = packed("cvtdq2ps", Unary, "0F 5B").evex(LONG),
    Cvtps2dq = packed("cvtps2dq", Unary, "66 0F 5B").evex(LONG),
    Cvttps2dq = packed("cvttps2dq", Unary, "F3 0F 5B").evex(LONG),
    Cvtps2pd = packed("cvtps2pd", Unary, "0F 5A").source(Size::Half).evex(LONG),
    Cvtdq2pd = packed("cvtdq2pd", Unary, "F3 0F E6").source(Size::Half).evex(LONG),
    Cvtpd2ps = narrowing("cvtpd2ps", "66 0F 5A"),
    Cvtpd2dq = narrowing("cvtpd2dq", "F2 0F E6"),
    Cvttpd2dq = narrowing("cvttpd2dq", "66 0F E6"),

    // The sources are as for the scalar rows.
    Fmadd213ps = fused("fmadd213ps", "66 0F 38 A8", LONG).commutes(),
    Fmadd213pd = fused("fmadd213pd", "66 0F 38 A8 W1", QUAD).commutes(),
    Fmadd231ps = fused("fmadd231ps", "66 0F 38 B8", LONG),
    Fmadd231pd = fused("fmadd231pd", "66 0F 38 B8 W1", QUAD),
    Fmsub213ps = fused("fmsub213ps", "66 0F 38 AA", LONG).commutes(),
    Fmsub213pd = fused("fmsub213pd", "66 0F 38 AA W1", QUAD).commutes(),
    Fmsub231ps = fused("fmsub231ps", "66 0F 38 BA", LONG),
    Fmsub231pd = fused("fmsub231pd", "66 0F 38 BA W1", QUAD),
    Fnmadd213ps = fused("fnmadd213ps", "66 0F 38 AC", LONG).commutes(),
    Fnmadd213pd = fused("fnmadd213pd", "66 0F 38 AC W1", QUAD).commutes(),
    Fnmadd231ps = fused("fnmadd231ps", "66 0F 38 BC", LONG),
    Fnmadd231pd = fused("fnmadd231pd", "66 0F 38 BC W1", QUAD),
    Fnmsub213ps = fused("fnmsub213ps", "66 0F 38 AE", LONG).commutes(),
    Fnmsub213pd = fused("fnmsub213pd", "66 0F 38 AE W1", QUAD).commutes(),
    Fnmsub231ps = fused("fnmsub231ps", "66 0F 38 BE", LONG),
    Fnmsub231pd = fused("fnmsub231pd", "66 0F 38 BE W1", QUAD),
    Fmaddsub213ps = fused("fmaddsub213ps", "66 0F 38 A6", LONG).commutes(),
    Fmaddsub213pd = fused("fmaddsub213pd", "66 0F 38 A6 W1", QUAD).commutes(),
}
