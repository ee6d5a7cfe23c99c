//! Vector rows with a special purpose: masked and streaming memory, gathers, strings and cryptography.

use skelp_codegen::machine::Width::Bits256;

use super::Shape::*;
use super::notation::*;
use crate::Features;

const fn gather(mnemonic: &'static str, code: &str) -> Description {
    packed(mnemonic, Gather, code).memory_only().vex_only(Features::AVX2)
}

const fn hash(mnemonic: &'static str, shape: Shape, code: &str) -> Description {
    scalar(mnemonic, shape, code, XMM).legacy_only().needs(Features::SHA)
}

super::rows! {
    super::shuffle::END;
    Lddqu = packed("lddqu", Unary, "F2 0F F0").memory_only().needs(Features::SSE3),
    /// `.from(data).from(mask)`; the caller adds `rdi`.
    Maskmovdqu = scalar("maskmovdqu", Compare, "66 0F F7", XMM).register_only().effect(),
    /// `.to(d).from(mask).from(memory)`.
    Maskmovps = packed("maskmovps", Binary, "66 0F 38 2C").memory_only().vex_only(Features::AVX),
    MaskmovpsStore = packed("maskmovps", MaskedStore, "66 0F 38 2E").memory_only().vex_only(Features::AVX),
    Maskmovpd = packed("maskmovpd", Binary, "66 0F 38 2D").memory_only().vex_only(Features::AVX),
    MaskmovpdStore = packed("maskmovpd", MaskedStore, "66 0F 38 2F").memory_only().vex_only(Features::AVX),
    Pmaskmovd = packed("pmaskmovd", Binary, "66 0F 38 8C").memory_only().vex_only(Features::AVX2),
    PmaskmovdStore = packed("pmaskmovd", MaskedStore, "66 0F 38 8E").memory_only().vex_only(Features::AVX2),
    Pmaskmovq = packed("pmaskmovq", Binary, "66 0F 38 8C W1").memory_only().vex_only(Features::AVX2),
    PmaskmovqStore = packed("pmaskmovq", MaskedStore, "66 0F 38 8E W1").memory_only().vex_only(Features::AVX2),

    // The width of a gather is that of its data or of its indices, whichever is more.
    Gatherdps = gather("gatherdps", "66 0F 38 92"),
    Gatherdpd = gather("gatherdpd", "66 0F 38 92 W1").source(Size::Half),
    Gatherqps = gather("gatherqps", "66 0F 38 93").register(Size::Half),
    Gatherqpd = gather("gatherqpd", "66 0F 38 93 W1"),
    Pgatherdd = gather("pgatherdd", "66 0F 38 90"),
    Pgatherdq = gather("pgatherdq", "66 0F 38 90 W1").source(Size::Half),
    Pgatherqd = gather("pgatherqd", "66 0F 38 91").register(Size::Half),
    Pgatherqq = gather("pgatherqq", "66 0F 38 91 W1"),

    /// The caller adds the result, `rcx` or `xmm0`, and for explicit lengths `rax` and `rdx`.
    Pcmpestrm = scalar("pcmpestrm", Compare, "66 0F 3A 60", XMM).takes_byte().flags().needs(Features::SSE42),
    Pcmpestri = scalar("pcmpestri", Compare, "66 0F 3A 61", XMM).takes_byte().flags().needs(Features::SSE42),
    Pcmpistrm = scalar("pcmpistrm", Compare, "66 0F 3A 62", XMM).takes_byte().flags().needs(Features::SSE42),
    Pcmpistri = scalar("pcmpistri", Compare, "66 0F 3A 63", XMM).takes_byte().flags().needs(Features::SSE42),

    /// AMD's SSE4A. The length and the position of the field are bytes 0 and 1 of the source, or bytes 8 and 9.
    Extrq = scalar("extrq", Binary, "66 0F 79", XMM).legacy_only().register_only(),
    Insertq = scalar("insertq", Binary, "F2 0F 79", XMM).legacy_only().register_only(),

    Aesenc = packed("aesenc", Binary, "66 0F 38 DC").needs(Features::AES).wide_needs(Features::VAES).evex(LONG),
    Aesenclast = packed("aesenclast", Binary, "66 0F 38 DD").needs(Features::AES).wide_needs(Features::VAES).evex(LONG),
    Aesdec = packed("aesdec", Binary, "66 0F 38 DE").needs(Features::AES).wide_needs(Features::VAES).evex(LONG),
    Aesdeclast = packed("aesdeclast", Binary, "66 0F 38 DF").needs(Features::AES).wide_needs(Features::VAES).evex(LONG),
    Aesimc = scalar("aesimc", Unary, "66 0F 38 DB", XMM).needs(Features::AES),
    Aeskeygenassist = scalar("aeskeygenassist", Unary, "66 0F 3A DF", XMM).takes_byte().needs(Features::AES),
    Pclmulqdq = packed("pclmulqdq", Binary, "66 0F 3A 44").takes_byte().needs(Features::PCLMUL).wide_needs(Features::VPCLMULQDQ).evex(LONG),
    Gf2p8mulb = packed("gf2p8mulb", Binary, "66 0F 38 CF").commutes().needs(Features::GFNI).evex(LONG),
    Gf2p8affineqb = packed("gf2p8affineqb", Binary, "66 0F 3A CE").in_vex("66 0F 3A CE W1").takes_byte().needs(Features::GFNI).evex(QUAD),
    Gf2p8affineinvqb = packed("gf2p8affineinvqb", Binary, "66 0F 3A CF").in_vex("66 0F 3A CF W1").takes_byte().needs(Features::GFNI).evex(QUAD),
    Sha1rnds4 = hash("sha1rnds4", Binary, "0F 3A CC").takes_byte(),
    Sha1nexte = hash("sha1nexte", Binary, "0F 38 C8"),
    Sha1msg1 = hash("sha1msg1", Binary, "0F 38 C9"),
    Sha1msg2 = hash("sha1msg2", Binary, "0F 38 CA"),
    Sha256rnds2 = hash("sha256rnds2", Blend, "0F 38 CB"),
    Sha256msg1 = hash("sha256msg1", Binary, "0F 38 CC"),
    Sha256msg2 = hash("sha256msg2", Binary, "0F 38 CD"),
    Vzeroall = bare("vzeroall", "0F 77").with(Properties::PACKED).widths(Bits256, Bits256).vex_only(Features::AVX),
}
