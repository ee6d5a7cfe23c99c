//! Processor features, and the processors that have them.

use skelp_codegen::target::feature_changes;
use skelp_ir::{Error, Result};

bitflags::bitflags! {
    /// The features beyond SSE2 that change the code, and SSE2 itself, which kernels switch off.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u32 {
        const X87 = 1 << 0;
        const SSE2 = 1 << 1;
        const SSE3 = 1 << 2;
        const SSSE3 = 1 << 3;
        const SSE41 = 1 << 4;
        const SSE42 = 1 << 5;
        const AVX = 1 << 6;
        const AVX2 = 1 << 7;
        const AVX512F = 1 << 8;
        const FMA = 1 << 9;
        const F16C = 1 << 10;
        const BMI = 1 << 11;
        const BMI2 = 1 << 12;
        const LZCNT = 1 << 13;
        const POPCNT = 1 << 14;
        const MOVBE = 1 << 15;
        const CX16 = 1 << 16;
        const PRFCHW = 1 << 17;
        const CRC32 = 1 << 18;
        const AES = 1 << 19;
        const PCLMUL = 1 << 20;
        const SHA = 1 << 21;
        const GFNI = 1 << 22;
        const VAES = 1 << 23;
        const VPCLMULQDQ = 1 << 24;
        const AVX512VL = 1 << 25;
        const AVX512BW = 1 << 26;
        const AVX512DQ = 1 << 27;
        const RDRND = 1 << 28;
        const RDSEED = 1 << 29;
        const AVXVNNI = 1 << 30;
    }
}

use Features as F;

const fn union(mut parts: &[Features]) -> Features {
    let mut all = F::empty();
    while let [first, rest @ ..] = parts {
        (all, parts) = (all.union(*first), rest);
    }
    all
}

/// LLVM's name for each feature, and what it implies. A feature comes after all that it implies.
const NAMED: &[(&str, Features, Features)] = &[
    ("x87", F::X87, F::empty()),
    ("sse2", F::SSE2, F::empty()),
    ("sse3", F::SSE3, F::SSE2),
    ("ssse3", F::SSSE3, F::SSE3),
    ("sse4.1", F::SSE41, F::SSSE3),
    ("sse4.2", F::SSE42, F::SSE41),
    ("avx", F::AVX, F::SSE42),
    ("avx2", F::AVX2, F::AVX),
    ("fma", F::FMA, F::AVX),
    ("f16c", F::F16C, F::AVX),
    ("avx512f", F::AVX512F, union(&[F::AVX2, F::FMA, F::F16C])),
    ("avx512vl", F::AVX512VL, F::AVX512F),
    ("avx512bw", F::AVX512BW, F::AVX512F),
    ("avx512dq", F::AVX512DQ, F::AVX512F),
    ("aes", F::AES, F::SSE2),
    ("pclmul", F::PCLMUL, F::SSE2),
    ("sha", F::SHA, F::SSE2),
    ("gfni", F::GFNI, F::SSE2),
    ("vaes", F::VAES, union(&[F::AES, F::AVX2])),
    ("vpclmulqdq", F::VPCLMULQDQ, union(&[F::PCLMUL, F::AVX])),
    ("avxvnni", F::AVXVNNI, F::AVX2),
    ("bmi", F::BMI, F::empty()),
    ("bmi2", F::BMI2, F::empty()),
    ("lzcnt", F::LZCNT, F::empty()),
    ("popcnt", F::POPCNT, F::empty()),
    ("movbe", F::MOVBE, F::empty()),
    ("cx16", F::CX16, F::empty()),
    ("prfchw", F::PRFCHW, F::empty()),
    ("crc32", F::CRC32, F::empty()),
    ("rdrnd", F::RDRND, F::empty()),
    ("rdseed", F::RDSEED, F::empty()),
];

/// The features that make no difference of their own, but imply some that do.
fn implied_by_other(name: &str) -> Features {
    match name {
        "kl" | "widekl" => F::SSE2,
        "sse4a" => F::SSE3,
        "fma4" | "xop" | "sm3" => F::AVX,
        "avxvnniint8" | "avxvnniint16" | "avxifma" | "avxneconvert" | "sha512" | "sm4" => F::AVX2,
        "avx512bf16" | "avx512bitalg" | "avx512fp16" | "avx512vbmi" | "avx512vbmi2" => F::AVX512BW,
        _ if name.starts_with("avx512") => F::AVX512F,
        _ if name.starts_with("avx10.") => AVX512,
        _ => F::empty(),
    }
}

/// The features that ask for hardening or for a calling convention that skelp does not have.
fn is_refused(name: &str) -> bool {
    ["retpoline", "lvi-", "harden-sls-"].iter().any(|family| name.starts_with(family))
        || matches!(name, "seses" | "soft-float" | "tagged-globals" | "16bit-mode" | "32bit-mode" | "x32")
}

// Each of these leaves out what its members imply.
const BASELINE: Features = union(&[F::X87, F::SSE2]);
const LEVEL_2: Features = union(&[F::SSE42, F::CRC32, F::POPCNT, F::CX16]);
const LEVEL_3: Features = union(&[LEVEL_2, F::AVX2, F::FMA, F::F16C, F::BMI, F::BMI2, F::LZCNT, F::MOVBE]);
const AVX512: Features = union(&[F::AVX512VL, F::AVX512BW, F::AVX512DQ]);
const SILVERMONT: Features = union(&[LEVEL_2, F::MOVBE, F::PCLMUL, F::PRFCHW, F::RDRND]);
const GOLDMONT: Features = union(&[SILVERMONT, F::AES, F::SHA, F::RDSEED]);
const SANDY_BRIDGE: Features = union(&[LEVEL_2, F::AVX, F::PCLMUL]);
const HASWELL: Features = union(&[LEVEL_3, F::PCLMUL, F::RDRND]);
const BROADWELL: Features = union(&[HASWELL, F::PRFCHW, F::RDSEED]);
const SKYLAKE: Features = union(&[BROADWELL, F::AES]);
const ZEN_3: Features = union(&[SKYLAKE, F::SHA, F::VAES, F::VPCLMULQDQ]);
const BARCELONA: Features = union(&[F::SSE3, F::CX16, F::LZCNT, F::POPCNT, F::PRFCHW]);
const BULLDOZER: Features = union(&[BARCELONA, SANDY_BRIDGE, F::AES]);

/// The features of the 64-bit processor that LLVM calls `name`, beyond the baseline.
fn of_processor(name: &str) -> Option<Features> {
    Some(match name {
        "" | "generic" | "x86-64" => F::empty(),
        "x86-64-v2" | "nehalem" | "corei7" | "core_i7_sse4_2" => LEVEL_2,
        "x86-64-v3" => LEVEL_3,
        "x86-64-v4" => LEVEL_3 | AVX512,
        "native" => of_host()?,

        "nocona" => F::SSE3 | F::CX16,
        "core2" | "core_2_duo_ssse3" => F::SSSE3 | F::CX16,
        "penryn" | "core_2_duo_sse4_1" => F::SSE41 | F::CX16,
        "westmere" | "core_aes_pclmulqdq" => LEVEL_2 | F::PCLMUL,
        "sandybridge" | "corei7-avx" | "core_2nd_gen_avx" => SANDY_BRIDGE,
        "ivybridge" | "core-avx-i" | "core_3rd_gen_avx" => SANDY_BRIDGE | F::F16C | F::RDRND,
        "haswell" | "core-avx2" | "core_4th_gen_avx" | "core_4th_gen_avx_tsx" => HASWELL,
        "broadwell" | "core_5th_gen_avx" | "core_5th_gen_avx_tsx" => BROADWELL,
        "skylake" => SKYLAKE,
        "knl" | "knm" | "mic_avx512" => SKYLAKE | F::AVX512F,
        "skylake-avx512" | "skylake_avx512" | "skx" | "cascadelake" | "cooperlake" => SKYLAKE | AVX512,
        "cannonlake" => SKYLAKE | AVX512 | F::SHA,
        "icelake-client" | "icelake_client" | "icelake-server" | "icelake_server" | "rocketlake" | "tigerlake"
        | "sapphirerapids" | "emeraldrapids" | "graniterapids" | "graniterapids-d" | "graniterapids_d"
        | "diamondrapids" | "novalake" | "znver4" | "znver5" => ZEN_3 | F::GFNI | AVX512,
        "alderlake" | "raptorlake" | "meteorlake" | "arrowlake" | "arrowlake-s" | "arrowlake_s" | "lunarlake"
        | "pantherlake" | "wildcatlake" | "gracemont" | "sierraforest" | "grandridge" | "clearwaterforest" => {
            ZEN_3 | F::GFNI | F::AVXVNNI
        }

        "atom" | "bonnell" => F::SSSE3 | F::CX16 | F::MOVBE,
        "silvermont" | "slm" | "atom_sse4_2" | "atom_sse4_2_movbe" => SILVERMONT,
        "goldmont" | "goldmont-plus" | "goldmont_plus" => GOLDMONT,
        "tremont" => GOLDMONT | F::GFNI,

        "k8" | "opteron" | "athlon64" | "athlon-fx" => F::PRFCHW,
        "k8-sse3" | "opteron-sse3" | "athlon64-sse3" => F::PRFCHW | F::SSE3,
        "amdfam10" | "barcelona" => BARCELONA,
        "btver1" => BARCELONA | F::SSSE3,
        "btver2" => BULLDOZER | F::BMI | F::F16C | F::MOVBE,
        "bdver1" => BULLDOZER,
        "bdver2" | "bdver3" => BULLDOZER | F::BMI | F::F16C | F::FMA,
        "bdver4" => BULLDOZER | HASWELL,
        "znver1" | "znver2" => SKYLAKE | F::SHA,
        "znver3" => ZEN_3,
        _ => return None,
    })
}

#[cfg(target_arch = "x86_64")]
fn of_host() -> Option<Features> {
    macro_rules! detect {
        ($($name:tt $feature:ident)*) => {
            F::empty() $(| if std::arch::is_x86_feature_detected!($name) { F::$feature } else { F::empty() })*
        };
    }
    Some(detect! {
        "sse3" SSE3 "ssse3" SSSE3 "sse4.1" SSE41 "sse4.2" SSE42 "sse4.2" CRC32 "avx" AVX "avx2" AVX2 "fma" FMA "f16c" F16C
        "avx512f" AVX512F "avx512vl" AVX512VL "avx512bw" AVX512BW "avx512dq" AVX512DQ
        "aes" AES "pclmulqdq" PCLMUL "sha" SHA "gfni" GFNI "avxvnni" AVXVNNI "vaes" VAES "vpclmulqdq" VPCLMULQDQ
        "bmi1" BMI "bmi2" BMI2 "lzcnt" LZCNT "popcnt" POPCNT "movbe" MOVBE "cmpxchg16b" CX16 "rdrand" RDRND "rdseed" RDSEED
    })
}

#[cfg(not(target_arch = "x86_64"))]
fn of_host() -> Option<Features> {
    None
}

impl Features {
    /// The features of `processor`, changed in turn by each item of a list such as `+avx2,-bmi`. A name that makes no
    /// difference to skelp's code, as those for tuning do not, is ignored.
    pub fn parse(processor: &str, changes: &str) -> Result<Self> {
        let Some(own) = of_processor(processor) else {
            return Err(Error::unsupported(format_args!("the processor '{processor}' for x86-64")));
        };
        let (mut features, mut refused) = ((own | BASELINE).with_implied(), Vec::new());
        for (is_on, name) in feature_changes(changes) {
            let named = NAMED.iter().find(|entry| entry.0 == name).map(|entry| entry.1);
            if !is_on {
                // SSE without SSE2 is not used.
                features = features.without(named.unwrap_or(if name == "sse" { F::SSE2 } else { F::empty() }));
                refused.retain(|&other| other != name);
            } else if is_refused(name) {
                refused.push(name);
            } else {
                features |= named.unwrap_or_else(|| implied_by_other(name)).with_implied();
            }
        }
        match refused.first() {
            Some(name) => Err(Error::unsupported(format_args!("the target feature {name}"))),
            None => Ok(features),
        }
    }

    fn with_implied(self) -> Self {
        NAMED
            .iter()
            .rev()
            .fold(self, |all, &(_, feature, implied)| if all.contains(feature) { all | implied } else { all })
    }

    /// Less `removed` and all that implies it.
    fn without(self, removed: Self) -> Self {
        self - NAMED
            .iter()
            .fold(removed, |all, &(_, feature, implied)| if all.intersects(implied) { all | feature } else { all })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn implications_run_both_ways() {
        let added = Features::parse("", "+avx512vbmi").unwrap();
        assert!(added.contains(F::AVX512BW | F::AVX512F | F::FMA | F::AVX2 | F::SSE3) && !added.contains(F::AVX512VL));
        let removed = Features::parse("znver4", "-sse4.1").unwrap();
        assert!(removed.contains(F::SSSE3 | F::AES | F::BMI2) && !removed.intersects(F::AVX | F::VAES | F::AVX512DQ));
        assert_eq!(Features::parse("x86-64", "-sse,+slow-lea,-x87").unwrap(), F::empty());
    }

    #[test]
    fn hardening_and_unknown_processors_are_refused_by_name() {
        let message = |processor, changes| Features::parse(processor, changes).unwrap_err().to_string();
        assert!(message("", "+sse2,+retpoline-indirect-calls").contains("retpoline-indirect-calls"));
        assert!(message("i386", "").contains("i386"));
        assert!(Features::parse("", "+soft-float,-soft-float").is_ok());
    }
}
