//! Arithmetic, logic and changes of lane size on vectors of integers.

use super::Shape::*;
use super::notation::*;
use crate::Features;

const fn logic(mnemonic: &'static str, code: &str) -> Description {
    lanes(mnemonic, Binary, code).evex(QUAD).with(Properties::EVEX_SUFFIX)
}

const fn shift(mnemonic: &'static str, code: &str) -> Description {
    lanes(mnemonic, Modify, code).takes_byte().register_only()
}

const fn extension(mnemonic: &'static str, code: &str, source: Size) -> Description {
    lanes(mnemonic, Unary, code).source(source).needs(Features::SSE41)
}

/// Without the prefix in its mnemonic, the assembler would choose the EVEX form, which is another feature.
const fn dot_product(mnemonic: &'static str, code: &str) -> Description {
    lanes(mnemonic, Ternary, code).legacy_only().vex_only(Features::AVXVNNI)
}

super::rows! {
    super::packed_float::END;
    Pand = logic("pand", "66 0F DB").commutes(),
    /// `d = !a & m`.
    Pandn = logic("pandn", "66 0F DF"),
    Por = logic("por", "66 0F EB").commutes(),
    Pxor = logic("pxor", "66 0F EF").commutes(),
    Ptest = packed("ptest", Compare, "66 0F 38 17").flags().needs(Features::SSE41),
    Pmovmskb = lanes("pmovmskb", Unary, "66 0F D7").general_register(LONG).register_only(),

    Paddb = lanes("paddb", Binary, "66 0F FC").commutes().evex(BYTE),
    Paddw = lanes("paddw", Binary, "66 0F FD").commutes().evex(WORD),
    Paddd = lanes("paddd", Binary, "66 0F FE").commutes().evex(LONG),
    Paddq = lanes("paddq", Binary, "66 0F D4").commutes().evex(QUAD),
    Paddsb = lanes("paddsb", Binary, "66 0F EC").commutes().evex(BYTE),
    Paddsw = lanes("paddsw", Binary, "66 0F ED").commutes().evex(WORD),
    Paddusb = lanes("paddusb", Binary, "66 0F DC").commutes().evex(BYTE),
    Paddusw = lanes("paddusw", Binary, "66 0F DD").commutes().evex(WORD),
    Psubb = lanes("psubb", Binary, "66 0F F8").evex(BYTE),
    Psubw = lanes("psubw", Binary, "66 0F F9").evex(WORD),
    Psubd = lanes("psubd", Binary, "66 0F FA").evex(LONG),
    Psubq = lanes("psubq", Binary, "66 0F FB").evex(QUAD),
    Psubsb = lanes("psubsb", Binary, "66 0F E8").evex(BYTE),
    Psubsw = lanes("psubsw", Binary, "66 0F E9").evex(WORD),
    Psubusb = lanes("psubusb", Binary, "66 0F D8").evex(BYTE),
    Psubusw = lanes("psubusw", Binary, "66 0F D9").evex(WORD),
    Pavgb = lanes("pavgb", Binary, "66 0F E0").commutes().evex(BYTE),
    Pavgw = lanes("pavgw", Binary, "66 0F E3").commutes().evex(WORD),
    Pminsb = lanes("pminsb", Binary, "66 0F 38 38").commutes().needs(Features::SSE41).evex(BYTE),
    Pminsw = lanes("pminsw", Binary, "66 0F EA").commutes().evex(WORD),
    Pminsd = lanes("pminsd", Binary, "66 0F 38 39").commutes().needs(Features::SSE41).evex(LONG),
    Pminub = lanes("pminub", Binary, "66 0F DA").commutes().evex(BYTE),
    Pminuw = lanes("pminuw", Binary, "66 0F 38 3A").commutes().needs(Features::SSE41).evex(WORD),
    Pminud = lanes("pminud", Binary, "66 0F 38 3B").commutes().needs(Features::SSE41).evex(LONG),
    Pmaxsb = lanes("pmaxsb", Binary, "66 0F 38 3C").commutes().needs(Features::SSE41).evex(BYTE),
    Pmaxsw = lanes("pmaxsw", Binary, "66 0F EE").commutes().evex(WORD),
    Pmaxsd = lanes("pmaxsd", Binary, "66 0F 38 3D").commutes().needs(Features::SSE41).evex(LONG),
    Pmaxub = lanes("pmaxub", Binary, "66 0F DE").commutes().evex(BYTE),
    Pmaxuw = lanes("pmaxuw", Binary, "66 0F 38 3E").commutes().needs(Features::SSE41).evex(WORD),
    Pmaxud = lanes("pmaxud", Binary, "66 0F 38 3F").commutes().needs(Features::SSE41).evex(LONG),
    Pabsb = lanes("pabsb", Unary, "66 0F 38 1C").needs(Features::SSSE3).evex(BYTE),
    Pabsw = lanes("pabsw", Unary, "66 0F 38 1D").needs(Features::SSSE3).evex(WORD),
    Pabsd = lanes("pabsd", Unary, "66 0F 38 1E").needs(Features::SSSE3).evex(LONG),
    Psignb = lanes("psignb", Binary, "66 0F 38 08").needs(Features::SSSE3),
    Psignw = lanes("psignw", Binary, "66 0F 38 09").needs(Features::SSSE3),
    Psignd = lanes("psignd", Binary, "66 0F 38 0A").needs(Features::SSSE3),
    Pcmpeqb = lanes("pcmpeqb", Binary, "66 0F 74").commutes(),
    Pcmpeqw = lanes("pcmpeqw", Binary, "66 0F 75").commutes(),
    Pcmpeqd = lanes("pcmpeqd", Binary, "66 0F 76").commutes(),
    Pcmpeqq = lanes("pcmpeqq", Binary, "66 0F 38 29").commutes().needs(Features::SSE41),
    Pcmpgtb = lanes("pcmpgtb", Binary, "66 0F 64"),
    Pcmpgtw = lanes("pcmpgtw", Binary, "66 0F 65"),
    Pcmpgtd = lanes("pcmpgtd", Binary, "66 0F 66"),
    Pcmpgtq = lanes("pcmpgtq", Binary, "66 0F 38 37").needs(Features::SSE42),

    Pmullw = lanes("pmullw", Binary, "66 0F D5").commutes().evex(WORD),
    Pmulld = lanes("pmulld", Binary, "66 0F 38 40").commutes().needs(Features::SSE41).evex(LONG),
    Pmulhw = lanes("pmulhw", Binary, "66 0F E5").commutes().evex(WORD),
    Pmulhuw = lanes("pmulhuw", Binary, "66 0F E4").commutes().evex(WORD),
    Pmulhrsw = lanes("pmulhrsw", Binary, "66 0F 38 0B").commutes().needs(Features::SSSE3).evex(WORD),
    Pmuludq = lanes("pmuludq", Binary, "66 0F F4").commutes().evex(QUAD),
    Pmuldq = lanes("pmuldq", Binary, "66 0F 38 28").commutes().needs(Features::SSE41).evex(QUAD),
    Pmaddwd = lanes("pmaddwd", Binary, "66 0F F5").commutes().evex(WORD),
    Pmaddubsw = lanes("pmaddubsw", Binary, "66 0F 38 04").needs(Features::SSSE3).evex(WORD),
    Pdpbusd = dot_product("{vex} vpdpbusd", "66 0F 38 50"),
    Pdpbusds = dot_product("{vex} vpdpbusds", "66 0F 38 51"),
    Pdpwssd = dot_product("{vex} vpdpwssd", "66 0F 38 52"),
    Pdpwssds = dot_product("{vex} vpdpwssds", "66 0F 38 53"),
    Psadbw = lanes("psadbw", Binary, "66 0F F6").commutes().evex(WORD),
    Mpsadbw = lanes("mpsadbw", Binary, "66 0F 3A 42").takes_byte().needs(Features::SSE41),
    Phaddw = lanes("phaddw", Binary, "66 0F 38 01").needs(Features::SSSE3),
    Phaddd = lanes("phaddd", Binary, "66 0F 38 02").needs(Features::SSSE3),
    Phaddsw = lanes("phaddsw", Binary, "66 0F 38 03").needs(Features::SSSE3),
    Phsubw = lanes("phsubw", Binary, "66 0F 38 05").needs(Features::SSSE3),
    Phsubd = lanes("phsubd", Binary, "66 0F 38 06").needs(Features::SSSE3),
    Phsubsw = lanes("phsubsw", Binary, "66 0F 38 07").needs(Features::SSSE3),
    Phminposuw = scalar("phminposuw", Unary, "66 0F 38 41", XMM).needs(Features::SSE41),

    // Shifts by an immediate, by the low 64 bits of a vector, and lane by lane.
    PsllwImmediate = shift("psllw", "66 0F 71 /6").evex(WORD),
    PslldImmediate = shift("pslld", "66 0F 72 /6").evex(LONG),
    PsllqImmediate = shift("psllq", "66 0F 73 /6").evex(QUAD),
    PsrlwImmediate = shift("psrlw", "66 0F 71 /2").evex(WORD),
    PsrldImmediate = shift("psrld", "66 0F 72 /2").evex(LONG),
    PsrlqImmediate = shift("psrlq", "66 0F 73 /2").evex(QUAD),
    PsrawImmediate = shift("psraw", "66 0F 71 /4").evex(WORD),
    PsradImmediate = shift("psrad", "66 0F 72 /4").evex(LONG),
    /// By bytes, within each 128 bits.
    Pslldq = shift("pslldq", "66 0F 73 /7").evex(BYTE),
    Psrldq = shift("psrldq", "66 0F 73 /3").evex(BYTE),
    Psllw = lanes("psllw", Binary, "66 0F F1").source(XMM).evex(WORD),
    Pslld = lanes("pslld", Binary, "66 0F F2").source(XMM).evex(LONG),
    Psllq = lanes("psllq", Binary, "66 0F F3").source(XMM).evex(QUAD),
    Psrlw = lanes("psrlw", Binary, "66 0F D1").source(XMM).evex(WORD),
    Psrld = lanes("psrld", Binary, "66 0F D2").source(XMM).evex(LONG),
    Psrlq = lanes("psrlq", Binary, "66 0F D3").source(XMM).evex(QUAD),
    Psraw = lanes("psraw", Binary, "66 0F E1").source(XMM).evex(WORD),
    Psrad = lanes("psrad", Binary, "66 0F E2").source(XMM).evex(LONG),
    Psllvd = lanes("psllvd", Binary, "66 0F 38 47").vex_only(Features::AVX2).evex(LONG),
    Psllvq = lanes("psllvq", Binary, "66 0F 38 47 W1").vex_only(Features::AVX2).evex(QUAD),
    Psrlvd = lanes("psrlvd", Binary, "66 0F 38 45").vex_only(Features::AVX2).evex(LONG),
    Psrlvq = lanes("psrlvq", Binary, "66 0F 38 45 W1").vex_only(Features::AVX2).evex(QUAD),
    Psravd = lanes("psravd", Binary, "66 0F 38 46").vex_only(Features::AVX2).evex(LONG),

    // The width of an extension is the result's.
    Pmovsxbw = extension("pmovsxbw", "66 0F 38 20", Size::Half).evex(WORD),
    Pmovsxbd = extension("pmovsxbd", "66 0F 38 21", Size::Quarter).evex(LONG),
    Pmovsxbq = extension("pmovsxbq", "66 0F 38 22", Size::Eighth).evex(LONG),
    Pmovsxwd = extension("pmovsxwd", "66 0F 38 23", Size::Half).evex(LONG),
    Pmovsxwq = extension("pmovsxwq", "66 0F 38 24", Size::Quarter).evex(LONG),
    Pmovsxdq = extension("pmovsxdq", "66 0F 38 25", Size::Half).evex(LONG),
    Pmovzxbw = extension("pmovzxbw", "66 0F 38 30", Size::Half).evex(WORD),
    Pmovzxbd = extension("pmovzxbd", "66 0F 38 31", Size::Quarter).evex(LONG),
    Pmovzxbq = extension("pmovzxbq", "66 0F 38 32", Size::Eighth).evex(LONG),
    Pmovzxwd = extension("pmovzxwd", "66 0F 38 33", Size::Half).evex(LONG),
    Pmovzxwq = extension("pmovzxwq", "66 0F 38 34", Size::Quarter).evex(LONG),
    Pmovzxdq = extension("pmovzxdq", "66 0F 38 35", Size::Half).evex(LONG),
    Packsswb = lanes("packsswb", Binary, "66 0F 63").evex(BYTE),
    Packssdw = lanes("packssdw", Binary, "66 0F 6B").evex(WORD),
    Packuswb = lanes("packuswb", Binary, "66 0F 67").evex(BYTE),
    Packusdw = lanes("packusdw", Binary, "66 0F 38 2B").needs(Features::SSE41).evex(WORD),
}
