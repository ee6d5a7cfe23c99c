//! Rows that move lanes: insertions, extractions, shuffles, blends and broadcasts.

use skelp_codegen::machine::Width::{Bits256, Bits512};

use super::Shape::*;
use super::notation::*;
use crate::Features;

/// A row that moves data between the halves of 256 bits.
const fn crossing(mnemonic: &'static str, shape: Shape, code: &str, features: Features) -> Description {
    packed(mnemonic, shape, code).at_least(Bits256).vex_only(features)
}

/// A row for 512 bits alone.
const fn widest(mnemonic: &'static str, shape: Shape, code: &str, lane: Size) -> Description {
    packed(mnemonic, shape, code).at_least(Bits512).takes_byte().evex_only(lane, Features::AVX512F)
}

const fn broadcast(mnemonic: &'static str, code: &str, lane: Size, features: Features) -> Description {
    packed(mnemonic, Unary, code).source(XMM).accesses(lane).vex_only(features).evex(lane)
}

super::rows! {
    super::packed_integer::END;
    /// `a`, with the low lane of `m`.
    MovssMerge = scalar("movss", Binary, "F3 0F 10", LONG).stores("F3 0F 11").register_only(),
    MovsdMerge = scalar("movsd", Binary, "F2 0F 10", QUAD).stores("F2 0F 11").register_only(),
    Movlps = scalar("movlps", Binary, "0F 12", QUAD).memory_only(),
    Movhps = scalar("movhps", Binary, "0F 16", QUAD).memory_only(),
    MovhpsStore = scalar("movhps", Extract, "0F 17", QUAD).memory_only(),
    Pinsrb = scalar("pinsrb", Binary, "66 0F 3A 20", BYTE).general_source(LONG).takes_byte().needs(Features::SSE41),
    Pextrb = scalar("pextrb", Extract, "66 0F 3A 14", BYTE).general_source(LONG).takes_byte().needs(Features::SSE41),
    Pinsrd = scalar("pinsrd", Binary, "66 0F 3A 22", LONG).general_source(LONG).takes_byte().needs(Features::SSE41),
    Pextrd = scalar("pextrd", Extract, "66 0F 3A 16", LONG).general_source(LONG).takes_byte().needs(Features::SSE41),
    Pinsrq = scalar("pinsrq", Binary, "66 0F 3A 22 W1", QUAD).general_source(QUAD).takes_byte().needs(Features::SSE41),
    Pextrq = scalar("pextrq", Extract, "66 0F 3A 16 W1", QUAD).general_source(QUAD).takes_byte().needs(Features::SSE41),
    Insertps = scalar("insertps", Binary, "66 0F 3A 21", LONG).takes_byte().with(Properties::NO_FOLDING).needs(Features::SSE41),
    Extractps = scalar("extractps", Extract, "66 0F 3A 17", LONG).general_source(LONG).takes_byte().needs(Features::SSE41),

    Shufps = packed("shufps", Binary, "0F C6").takes_byte().evex(LONG),
    Shufpd = packed("shufpd", Binary, "66 0F C6").takes_byte().evex(QUAD),
    Unpcklps = packed("unpcklps", Binary, "0F 14").evex(LONG),
    Unpcklpd = packed("unpcklpd", Binary, "66 0F 14").evex(QUAD),
    Unpckhps = packed("unpckhps", Binary, "0F 15").evex(LONG),
    Unpckhpd = packed("unpckhpd", Binary, "66 0F 15").evex(QUAD),
    Punpcklbw = lanes("punpcklbw", Binary, "66 0F 60").evex(BYTE),
    Punpcklwd = lanes("punpcklwd", Binary, "66 0F 61").evex(WORD),
    Punpckldq = lanes("punpckldq", Binary, "66 0F 62").evex(LONG),
    Punpcklqdq = lanes("punpcklqdq", Binary, "66 0F 6C").evex(QUAD),
    Punpckhbw = lanes("punpckhbw", Binary, "66 0F 68").evex(BYTE),
    Punpckhwd = lanes("punpckhwd", Binary, "66 0F 69").evex(WORD),
    Punpckhdq = lanes("punpckhdq", Binary, "66 0F 6A").evex(LONG),
    Punpckhqdq = lanes("punpckhqdq", Binary, "66 0F 6D").evex(QUAD),
    Pshufd = lanes("pshufd", Unary, "66 0F 70").takes_byte().evex(LONG),
    Pshuflw = lanes("pshuflw", Unary, "F2 0F 70").takes_byte().evex(WORD),
    Pshufhw = lanes("pshufhw", Unary, "F3 0F 70").takes_byte().evex(WORD),
    Pshufb = lanes("pshufb", Binary, "66 0F 38 00").needs(Features::SSSE3).evex(BYTE),
    Palignr = lanes("palignr", Binary, "66 0F 3A 0F").takes_byte().needs(Features::SSSE3).evex(BYTE),
    Movddup = scalar("movddup", Unary, "F2 0F 12", QUAD).needs(Features::SSE3),

    Blendps = packed("blendps", Binary, "66 0F 3A 0C").takes_byte().needs(Features::SSE41),
    Blendpd = packed("blendpd", Binary, "66 0F 3A 0D").takes_byte().needs(Features::SSE41),
    Pblendw = lanes("pblendw", Binary, "66 0F 3A 0E").takes_byte().needs(Features::SSE41),
    Pblendd = lanes("pblendd", Binary, "66 0F 3A 02").takes_byte().vex_only(Features::AVX2),
    /// `d = if mask < 0 { m } else { a }`, lane by lane.
    Blendvps = packed("blendvps", Blend, "66 0F 38 14").in_vex("66 0F 3A 4A").needs(Features::SSE41),
    Blendvpd = packed("blendvpd", Blend, "66 0F 38 15").in_vex("66 0F 3A 4B").needs(Features::SSE41),
    Pblendvb = lanes("pblendvb", Blend, "66 0F 38 10").in_vex("66 0F 3A 4C").needs(Features::SSE41),

    PermilpsImmediate = packed("permilps", Unary, "66 0F 3A 04").takes_byte().vex_only(Features::AVX).evex(LONG),
    PermilpdImmediate = packed("permilpd", Unary, "66 0F 3A 05").takes_byte().vex_only(Features::AVX).evex(QUAD),
    Permilps = packed("permilps", Binary, "66 0F 38 0C").vex_only(Features::AVX).evex(LONG),
    Permilpd = packed("permilpd", Binary, "66 0F 38 0D").vex_only(Features::AVX).evex(QUAD),
    /// The indices are the first source.
    Permps = crossing("permps", Binary, "66 0F 38 16", Features::AVX2).evex(LONG),
    Permpd = crossing("permpd", Unary, "66 0F 3A 01 W1", Features::AVX2).takes_byte().evex(QUAD),
    Permd = crossing("permd", Binary, "66 0F 38 36", Features::AVX2).evex(LONG),
    Permq = crossing("permq", Unary, "66 0F 3A 00 W1", Features::AVX2).takes_byte().evex(QUAD),
    Perm2f128 = crossing("perm2f128", Binary, "66 0F 3A 06", Features::AVX).takes_byte(),
    Perm2i128 = crossing("perm2i128", Binary, "66 0F 3A 46", Features::AVX2).takes_byte(),
    Insertf128 = crossing("insertf128", Binary, "66 0F 3A 18", Features::AVX).source(XMM).takes_byte(),
    Extractf128 = crossing("extractf128", Extract, "66 0F 3A 19", Features::AVX).source(XMM).takes_byte(),
    Inserti128 = crossing("inserti128", Binary, "66 0F 3A 38", Features::AVX2).source(XMM).takes_byte(),
    Extracti128 = crossing("extracti128", Extract, "66 0F 3A 39", Features::AVX2).source(XMM).takes_byte(),
    Inserti64x4 = widest("inserti64x4", Binary, "66 0F 3A 3A", QUAD).source(Size::Half),
    Extracti64x4 = widest("extracti64x4", Extract, "66 0F 3A 3B", QUAD).source(Size::Half),

    /// These two take a register only with AVX2.
    Broadcastss = broadcast("broadcastss", "66 0F 38 18", LONG, Features::AVX),
    Broadcastsd = broadcast("broadcastsd", "66 0F 38 19", QUAD, Features::AVX).at_least(Bits256),
    Pbroadcastb = broadcast("pbroadcastb", "66 0F 38 78", BYTE, Features::AVX2),
    Pbroadcastw = broadcast("pbroadcastw", "66 0F 38 79", WORD, Features::AVX2),
    Pbroadcastd = broadcast("pbroadcastd", "66 0F 38 58", LONG, Features::AVX2),
    Pbroadcastq = broadcast("pbroadcastq", "66 0F 38 59", QUAD, Features::AVX2),
}
